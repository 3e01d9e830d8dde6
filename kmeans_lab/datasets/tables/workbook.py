"""Read the rows of a worksheet."""

import io
import re
import zipfile
import zlib

from .decisions import Decisions, refuse_past_limits
from .notation import spelled


def sheet_rows(data: bytes, decisions: Decisions) -> list[list]:
    """Return the chosen sheet, or the only one that holds a table. Cells are floats or text."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as zipped:
                refuse_past_limits(bytes_unpacked=sum(part.file_size for part in zipped.filelist))
                parts = (name for name in zipped.namelist() if name.startswith("xl/worksheets/"))
                refuse_past_limits(cells=sum(_xlsx_area(zipped.read(name)) for name in parts))
                if "content.xml" in zipped.namelist():
                    ods = zipped.read("content.xml").split(b"</table:table>")
                    refuse_past_limits(cells=sum(map(_ods_area, ods)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: book.get_sheet_by_name(name) for name in book.sheet_names}
    except (zipfile.BadZipFile, zlib.error, CalamineError) as error:
        raise ValueError("It seems damaged, locked or zipped. Save the table as CSV.") from error
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    decisions.sheets = filled = [name for name in visible if sheets[name].height] or list(sheets)
    tables = [name for name in filled if min(sheets[name].height, sheets[name].width) > 1] or filled
    first, *others = (sheets[name].height * sheets[name].width for name in tables)
    tables = tables[:1] if first > 10 * max(others, default=0) else tables  # Beside its codebook.
    name = decisions.settle("sheet", {n: n for n in tables}, "It has tables on several sheets.")
    if name not in sheets:
        raise ValueError(f"The workbook has no sheet {name!r}, only {', '.join(sheets)}.")
    among = f", one of {len(filled)} in the workbook" if len(filled) > 1 else ""
    decisions.notes[f"Read the sheet {name!r}{among}."] = "sheet"
    refuse_past_limits(cells=sheets[name].total_height * sheets[name].total_width)
    rows = sheets[name].to_python(skip_empty_area=False)
    return [[cell if type(cell) in (float, str) else spelled(cell) for cell in row] for row in rows]


def _xlsx_area(xml: bytes) -> int:
    """Return the cells from A1 to a sheet's last value: calamine makes room for them all."""
    columns = set(re.findall(rb' r="([A-Z]+)\d+"[^>/]*>', xml))
    last = re.match(rb'(?s).* r="[A-Z]+(\d+)"[^>/]*>', xml)
    widths = (sum((c - 64) * 26**i for i, c in enumerate(name[::-1])) for name in columns)
    return max(widths) * int(last[1]) if last else 0


def _ods_area(xml: bytes) -> int:
    """Return the same for a sheet of an .ods file, which says how often rows and cells repeat."""

    def count(tag: bytes, xml: bytes) -> int:
        used = xml.rpartition(b"value-type")[0]
        tags = re.findall(rb'<table:table-%b\b(?:[^>]*repeated="(\d+)")?' % tag, used)
        return sum(int(times or 1) for times in tags)

    return count(b"row", xml) * max(count(b"cell", row) for row in xml.split(b"</table:table-row>"))

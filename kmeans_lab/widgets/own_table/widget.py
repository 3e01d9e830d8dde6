"""The controls of the own-data widget, and what each of them sets in motion."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from inspect import signature
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display
from ipywidgets import HTML, Button, Text
from matplotlib.axes import Axes

from ...datasets.tables import AmbiguousTable, read_table
from ...datasets.tables.decisions import LIMITS
from ...metrics import METRICS
from ...plots import ColorKeeper
from ...plots.style import shorten, theme_of
from ..controls import WHOLE_LABEL, choice, main, row, seed_slider, slider, toggle
from ..lifetime import replace_children
from ..live import Live, Notice
from ..picture import static
from ..transfer import Copy, Download, Upload, unless_plain
from ..views import MOST_CLUSTERS, axis_menus, count, number, scaler_menu
from . import report
from .clustering import Clustering, Plan
from .download import with_clusters
from .inputs import Ticks, save_upload, short_names
from .picture import compare_k, draw
from .reading import Reading
from .settings import Settings, as_argument

HEADING = f'<style>{static("report.css")}</style><p class="kl-heading">How the file is read</p>'
PARTS = ["warnings", "profile", "saved", "curves", "preview", "heading", "code"]
CELLS = ["header_row", "odd_rows", "flags", "decimal", "missing"]
UNSETTLES = {"sheet": CELLS, "sep": CELLS, "encoding": ["missing"], "header_row": ["missing"]}


class OwnData(Live):
    """The widget that `own_data` returns. Its `result` is the clustering on screen, if any."""

    def __init__(self, path: Path, options: dict[str, Any]) -> None:
        signature(read_table).bind(path, **options)
        self.result: Clustering | None = None
        self._reading, self._keep_colors = Reading.of(path, options), ColorKeeper()
        self._plan: Plan | None = None  # All that the page shows now follows from this.
        controls = {"ticked": Ticks(), "k": main(slider("K", 1, MOST_CLUSTERS, 3))}
        controls |= {"seed": seed_slider(), "metric": choice("Metric", METRICS.keys())}
        controls |= {"scaler": scaler_menu(), "keep_missing": toggle("Missing is a category", True)}
        controls |= axis_menus(["x", "y", "z"])
        controls["scaler"].value = "standard"
        self.upload = Upload("Upload a table", "", int(LIMITS["bytes"]))
        self.upload.on_file = self.callback(lambda: self._open(save_upload(*self.upload.take())))
        self.file_name = Text(description="File name", style=WHOLE_LABEL, continuous_update=False)
        self.file_name.observe(self.callback(lambda _: self._open_named()), "value")
        self.download = Download("Download the table", self._as_file)
        self._copy, self._answers = Copy(label="Copy the code"), row()
        compare = self._button("Compare values of K", self._compare)
        self._outputs = row(compare, *unless_plain(self.download, self._copy))
        self._leave_out = self._button("Leave these rows out", self._drop_few)
        self._settings = Settings(self.callback(self._set))
        self._html = {name: HTML().add_class("kl-report") for name in PARTS}
        warnings, profile, *middle, code = self._html.values()
        open_named = self._button("Open", self._open_named)
        files = row(*unless_plain(self.upload), self.file_name, open_named)
        ticks, *rest = controls.values()
        above = [files, self._settings.on_top, self._answers, ticks, row(*rest)]
        below = [warnings, self._leave_out, profile, self._outputs, *middle, self._settings.below]
        super().__init__(self._show, controls, height=400, above=above, below=[*below, code])

    @property
    def table(self) -> pd.DataFrame:
        """The file's table, with a cluster column."""
        return self._clustered().table.copy()

    @property
    def code(self) -> str:
        """A program that makes the same table."""
        return self.result.code if self.result else ""

    def _clustered(self) -> Clustering:
        if self.result is None:
            raise ValueError(f"Nothing is clustered yet. {self.problem}")
        return self.result

    def _button(self, label: str, action: Callable[[], None]) -> Button:
        return self.button(shorten(label, 60), action, layout={"width": "max-content"})

    def _open(self, path: Path, **options: Any) -> None:
        """Read a file. If that fails, say why and leave the last one open."""
        try:
            self._reading = Reading.of(path, options)
        except (OSError, ValueError) as error:
            self._settings.show(self._reading.decisions)
            raise Notice(f"Cannot open {path.name}: {getattr(error, 'strerror', error)}") from error

    def _open_named(self) -> None:
        if name := self.file_name.value.strip().strip("\"'"):  # Windows copies a path with quotes.
            self._open(Path(name))

    def _set(self, argument: str, value: Any) -> None:
        self._decide(argument, as_argument(argument, value, [*self._reading.columns]))

    def _decide(self, argument: str, value: Any) -> None:
        """Read the file again, without the earlier answers that this one makes meaningless."""
        options = self._reading.decisions.given | dict.fromkeys(UNSETTLES.get(argument, []))
        self._open(self._reading.path, **options | {argument: value})

    def _drop_few(self) -> None:
        dropped = self._reading.decisions.made["odd_rows"]
        self._decide("odd_rows", dropped + report.few_rows(self._clustered()))

    def _compare(self) -> None:
        self._html["curves"].value = compare_k(self._clustered())

    def _as_file(self) -> tuple[str, bytes]:
        name, data, note = with_clusters(self._clustered())
        self._html["saved"].value = report.warning(note)
        return name, data

    def prepare(self) -> None:
        """Cluster the table as the controls now say, and fill in what stands below the picture."""
        last, plan = self._plan, self._next_plan()
        if plan == last and self.result:
            return
        page = {"heading": HEADING}
        if last and replace(last, k=plan.k) == plan:
            page |= {name: self._html[name].value for name in ("curves", "preview")}
        self._plan, self.result, few = plan, None, []
        try:
            if question := plan.reading.question:
                raise Notice(f"{plan.reading.path.name}: {question.cause} Choose a button above.")
            page["preview"] = page.get("preview") or report.preview(plan)
            if not plan.ticked:
                raise Notice("Check at least one column.")
            self.result = result = Clustering(plan)
            if not last and (first := next(iter(plan.reading.columns.values()))).discrete:
                self._keep_colors.remember(first.values[first.codes[result.rows]])  # As classes.
            self._colors = self._keep_colors(result.model.labels_, plan.k).tolist()
            self._offer_axes([] if plan.categories else short_names(result.features))
            page["warnings"] = report.warnings(result, few := report.few_rows(result))
            page["profile"] = self._html["profile"].value  # Until it is drawn, so nothing jumps.
            page["code"] = f"<p>{result.left_out}</p><pre>{escape(result.code)}</pre>"
        finally:
            for name, part in self._html.items():
                part.value = page.get(name, "")
            self._copy.text, self._outputs.layout.display = self.code, None if self.code else "none"
            self._leave_out.disabled = not few
            self._leave_out.layout.display = None if few else "none"

    def _next_plan(self) -> Plan:
        """Bring the controls in line with the reading and the metric, and return what they say."""
        last, reading, controls = self._plan, self._reading, self.controls
        if not last or last.reading is not reading:
            self._settings.show(reading.decisions)
            asked = reading.question or AmbiguousTable("", "", {})
            ways = {w: partial(self._decide, asked.argument, v) for w, v in asked.choices.items()}
            replace_children(self._answers, [self._button(way, ways[way]) for way in ways])
        if not last or [*last.reading.columns] != [*reading.columns]:
            no_numbers, no_words = (all(reading.objections(c).values()) for c in (False, True))
            self._offer_axes([])
            controls["metric"].value = "hamming" if no_numbers and not no_words else "euclidean"
        categories = METRICS[controls["metric"].value].categorical
        if not last or (last.reading, last.categories) != (reading, categories):
            controls["ticked"].offer(reading, categories)
        plan = Plan(reading, *[control.value for control in controls.values()][:6])
        controls["scaler"].disabled = categories
        controls["keep_missing"].disabled = len(plan.numbers) == len(plan.ticked)
        return plan

    def _offer_axes(self, labels: list[str]) -> None:
        for menu in self.controls["across"], self.controls["up"]:
            menu.disabled = len(labels) <= 2
            options = (menu.options[0], *((x, i) for i, x in enumerate(labels) if len(labels) > 2))
            if menu.options != options:  # The first is the projection.
                menu.index, menu.options = 0, options

    def _show(self, ax: Axes, k: int, across: int, up: int, **_: Any) -> str:
        result = self._clustered()
        self._html["profile"].value = report.profile(result, self._colors, theme_of(ax))
        found = len(pd.unique(result.model.labels_))
        return (
            f"{self._reading.path.name}: {len(result.rows):,} of {count(len(result.table), 'row')} "
            f"in {count(found, 'cluster')}{', as no other rows differ' if found < k else ''}. "
            f"Inertia {number(result.model.inertia_)}. {draw(ax, result, self._colors, across, up)}"
        )

    def _ipython_display_(self) -> None:
        """Add the profile to the still picture, for a page that has no kernel."""
        super()._ipython_display_()
        profile = f'<div class="kl-still {self._still}">{self._html["profile"].value}</div>'
        display({"text/html": profile, "text/plain": "<The clusters' profile>"}, raw=True)

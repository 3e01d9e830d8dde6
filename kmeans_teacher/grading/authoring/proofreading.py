"""Proofread a master, for mistyped settings and for what would give students an answer."""

import base64
import difflib
import re
from collections.abc import Iterable, Iterator

from nbformat import NotebookNode

from kmeans_teacher.grading.authoring.master import OWN_FORMAT, Master
from kmeans_teacher.grading.authoring.otter_format import ASSIGNMENT_KEYS
from kmeans_teacher.questions.sources import TELLING_LENGTH

# Otter's markers, and the ways they get mistyped. Otter leaves a mistyped one where it is.
MARKER = re.compile(
    r"#[ \t]*(?:(?i:(?:BEGIN|END)[ _-]*(?:SOL\w*|TESTS?\b|HIDDEN|QUESTION))|SOL[UT]\w*|HIDDEN\b)"
    r"|\S[ \t]*#[ \t]*(?i:solution)[ \t]*$|^[ \t]*#[ \t]*(?i:hidden(?: tests?)?)[ \t]*$"
    r"|^def test_\w*\(|" + OWN_FORMAT.pattern
)
PRIVATE = "code of {} (keep it in the question's cell, or list a helper for students in `given`)"
STRIPPED = re.compile(r"# BEGIN SOLUTION|# ?SOLUTION")
SWITCHES = {"manual", "all_or_nothing", "may_use_library", "hidden"}
KNOWN = {
    "assignment": ASSIGNMENT_KEYS,
    "question": {"name", "points", "check_cell", "export"} | SWITCHES - {"hidden"},
    "test": {"hidden", "points", "failure_message", "success_message"},
}
# Otter has more, for its own command: PDFs, plugins, seeds, and ways to build its zip.
HONORED = {"name", "files", "requirements", "init_cell", "export_cell", "tests"}
HONORED |= {"show_question_points", "strip_solutions_from_all_cells"}


def find_unknown(master: Master) -> Iterator[str]:
    """Yield a sentence on each setting that is not one, or whose value is not one that it takes."""
    for kind, place, written in master.parts.settings:
        for key, value in written.items():
            if key not in KNOWN[kind]:
                yield f"{place} has the unknown setting `{key}`{_did_you_mean(key, KNOWN[kind])}"
            elif key in SWITCHES and not isinstance(value, bool):
                yield f"{place} has `{key}: {value}`, which must be true or false"
            elif key == "points" and isinstance(value, int | float) and value < 0:
                yield f"{place} has `points: {value}`, which must be 0 or more"
    for cell in master.parts.cells:
        word = re.match(r"#\s*(\w+)\s*\ndef ", cell.source)
        if word and word[1].lower() != "hidden" and _did_you_mean(word[1], ["hidden"]):
            yield f"a test starts with `# {word[1]}`, and so is public (did you mean `# HIDDEN`?)"


def find_unused(master: Master) -> list[str]:
    """Return the settings that are Otter's, and that `release` does nothing with."""
    written = [settings for kind, _, settings in master.parts.settings if kind == "assignment"]
    return [key for settings in written for key in settings if key not in HONORED and settings[key]]


def _did_you_mean(key: object, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(str(key).lower(), known, n=1, cutoff=0.7)
    return f" (did you mean `{close[0]}`?)" if close else ""


def find_leaks(master: Master) -> list[str]:
    """Return a sentence for each leak into the students' notebook or its data files."""
    assignment = master.assignment
    released = {f"cell {n}": cell.source for n, cell in enumerate(assignment.cells, start=1)}
    leaks = [
        f"{place} of the students' version still holds `{line.strip()}`"
        for place, text in released.items()
        for line in [*filter(MARKER.search, text.splitlines())][:1]
    ]
    for name, content in assignment.files.items():
        released[name] = base64.b64decode(content).decode(errors="replace")
        if STRIPPED.search(released[name]):
            leaks.append(f"{name} holds solutions")
    released |= {f"the judge of {d.name}": d.public["judge"] for d in master.drafts if d.stub}
    squeezed = {place: _squeeze(text) for place, text in released.items()}
    secrets = [(PRIVATE.format(d.name), code) for d in master.drafts for code in d.secrets]
    for cell in master.parts.cells:
        secrets += _secrets(block := cell.metadata["block"], cell)
        if (
            block == "SOLUTION"
            and cell.cell_type != "markdown"
            and not STRIPPED.search(cell.source)
        ):
            leaks.append(f"`{_first_line(cell.source)}` has no `# BEGIN SOLUTION` or `# SOLUTION`")
    for what, secret in secrets:
        if len(_squeeze(secret)) >= TELLING_LENGTH or secret.startswith("def "):
            leaks += [
                f"{place} of the students' version repeats {what}: `{_first_line(secret)}`"
                for place, text in squeezed.items()
                if _squeeze(secret) in text
            ]
    return list(dict.fromkeys(leaks))


def _secrets(block: str, cell: NotebookNode) -> Iterator[tuple[str, str]]:
    """Yield the passages of a master's cell that students must not see anywhere."""
    if block == "SOLUTION" and cell.cell_type == "markdown":
        yield from (("a model answer", paragraph) for paragraph in cell.source.split("\n\n"))
    elif block == "SOLUTION":
        passages = re.findall(r"# BEGIN SOLUTION[^\n]*\n(.*?)# END SOLUTION", cell.source, re.S)
        passages += re.findall(r"^(.*?)# ?SOLUTION", cell.source, re.MULTILINE)
        yield from (("a solution", passage) for passage in passages)
    elif block == "TESTS" and re.search(r"\A\s*#.*hidden|^hidden: *true", cell.source, re.I | re.M):
        assertions = re.findall(r"^\s*assert .*", cell.source, re.MULTILINE)
        yield from (("a hidden test", assertion) for assertion in assertions)


def _squeeze(text: str) -> str:
    """Return the text without spacing or comment signs: a solution commented out is a leak too."""
    return re.sub(r"[\s#>]+", "", text)


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0]

"""Find the settings in a master that are mistyped, or that would have no effect."""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import Any

from kmeans_teacher.grading.authoring.master import Master
from kmeans_teacher.grading.authoring.otter_format import ASSIGNMENT_KEYS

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


def _did_you_mean(key: Any, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(str(key).lower(), known, n=1, cutoff=0.7)
    return f" (did you mean `{close[0]}`?)" if close else ""

"""Each lesson's stated minutes are a count of its work, at the rates below.

The rates are estimates for a reader whose first language is not English. No class has been timed.
"""

import re

import nbformat

WORDS_A_MINUTE = 130
CODE_LINES_A_MINUTE = 6
MINUTES_FOR_A_PICTURE = 0.5
MINUTES_FOR = {
    r"^\$\$": 1,  # A formula on a line of its own.
    r"\*\*Predict\.": 1,
    r"\*\*Try\.": 1,
    r"^\d\. ": 1,  # A numbered step.
    r"<summary>Answer": 1,
    r"^check\(": 10,  # An exercise.
    r"^widgets\.practice\(": 5,
}
CAN_BE_SKIPPED = ("## Going further", "## Exercise", "## Practice by hand")


def work_in(cell):
    tasks = sum(n * len(re.findall(sign, cell.source, re.M)) for sign, n in MINUTES_FOR.items())
    if cell.cell_type == "markdown":
        words = re.findall(r"\S*\w\S*", re.sub(r"\]\(.*?\)", "", cell.source))
        return tasks + len(words) / WORDS_A_MINUTE
    lines = [line for line in cell.source.splitlines() if line.strip()]
    draws = bool(re.search(r"\b(plots|widgets)\.\w+\(", cell.source))
    return tasks + len(lines) / CODE_LINES_A_MINUTE + draws * MINUTES_FOR_A_PICTURE


def minutes(cells):
    """The minutes for the main part of a lesson, and for the sections that can be skipped."""
    totals, skipped = {False: 0, True: 0}, False
    for cell in cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            skipped = cell.source.startswith(CAN_BE_SKIPPED)
        totals[skipped] += work_in(cell)
    return totals[False], totals[True]


def test_the_stated_minutes_are_within_five_of_the_count(path):
    cells = nbformat.read(path, as_version=4).cells
    main, optional = minutes(cells)
    stated = re.search(r"About (\d+) minutes", cells[0].source)
    more = re.search(r"(\d+) minutes more", cells[0].source)
    assert abs(int(stated[1]) - main) < 5
    assert abs((int(more[1]) if more else 0) - optional) < 5

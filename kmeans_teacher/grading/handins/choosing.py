"""Choose, among a student's notebooks, the one that counts. Names are not evidence; the work is."""

from dataclasses import dataclass
from operator import attrgetter

from kmeans_teacher.grading.handins.roster import Notebook
from kmeans_teacher.grading.handins.written import Written
from kmeans_teacher.grading.limits import Ungradable
from kmeans_teacher.grading.running.scoring import Run


@dataclass(frozen=True)
class Candidate:
    """A notebook that has been run. `age` is the number of its hand-in, from the oldest."""

    notebook: Notebook
    age: int
    is_from_lms: bool
    run: Run
    answers: dict[str, Written]
    reused: bool

    @property
    def points(self) -> float:
        return sum(mark.score for mark in self.run.marks.values())

    @property
    def work(self) -> set[str]:
        """The questions that it has a go at."""
        started = {name for name, mark in self.run.marks.items() if mark.is_started}
        return started | {name for name, answer in self.answers.items() if answer.cells}


def choose(candidates: list[Candidate]) -> tuple[Candidate, str]:
    """Return the one to grade, with a reason if a person should confirm it, or raise Ungradable."""
    names = ", ".join(candidate.notebook.upload for candidate in candidates)
    candidates = [candidate for candidate in candidates if candidate.work] or candidates
    when = attrgetter("notebook.time" if all(c.notebook.time for c in candidates) else "age")
    newest = [c for c in candidates if when(c) == max(map(when, candidates))]
    best = [candidate for candidate in newest if all(_covers(candidate, o) for o in newest)]
    if not best:
        raise Ungradable("several notebooks", f"None of these has all the others' work: {names}.")
    chosen = max(best[::-1], key=lambda candidate: len(candidate.work))
    for older in (c for c in candidates if when(c) < when(chosen)):
        both = f"{chosen.notebook.name} came last, but {older.notebook.name}"
        if older.work - chosen.work:
            return chosen, f"{both} has answers that it lacks, and {older.points:g} points."
        if older.points > chosen.points and not (older.is_from_lms and chosen.is_from_lms):
            return chosen, f"{both} earns more: {older.points:g} points to {chosen.points:g}."
    return chosen, ""


def _covers(one: Candidate, other: Candidate) -> bool:
    """Return whether grading `one` can cost the student nothing that `other` would have earned."""
    for name, theirs in other.run.marks.items():
        ours = one.run.marks[name]
        if ours.score < theirs.score or (theirs.doubt and ours.faults and not ours.doubt):
            return False
    return all(
        theirs.text in one.answers[name].text or not theirs.cells
        for name, theirs in other.answers.items()
    )

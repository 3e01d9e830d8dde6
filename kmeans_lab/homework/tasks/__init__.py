"""Find a task by the name of its function: among a lecturer's own, or among those in data/."""

from functools import cache
from pathlib import Path

from kmeans_lab.homework.cases import Task
from kmeans_lab.homework.stored import parse, read_task, unpack_tasks
from kmeans_lab.homework.tasks import draws

DATA = Path(__file__).parent / "data"
NAMES = sorted(["first_centers", *(file.stem for file in DATA.glob("*.json"))])
LOADED: dict[str, Task] = {}


def load_cases(packed: str) -> None:
    """Give `check` the cases for this notebook's questions."""
    LOADED.update(unpack_tasks(packed))


def find_task(name: str) -> Task:
    """Return the task of this name."""
    if name not in [*LOADED, *NAMES]:
        raise ValueError(
            f"There is no task called {name!r}. Run the notebook's first cells, and keep the name "
            "that it gave the function, or name the task, as in check(f, 'assign'). "
            f"The tasks are {', '.join(LOADED or NAMES)}."
        )
    return LOADED.get(name) or _bundled(name)


@cache
def _bundled(name: str) -> Task:
    if name == "first_centers":
        return Task(name, draws.CASES, overall=draws.find_unfair_draw)
    stored = parse((DATA / f"{name}.json").read_bytes())
    return read_task(stored, lambda other: _bundled(other) if other in stored["beside"] else None)

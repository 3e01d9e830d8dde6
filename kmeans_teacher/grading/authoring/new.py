"""Give a lecturer copies of the masters to edit."""

import shutil
from pathlib import Path

MASTERS = Path(__file__).parents[2] / "masters"
STARTER = MASTERS / "own" / "starter.ipynb"


def copy_masters(folder: Path) -> None:
    """Copy each master to `folder`/masters, unless it is there already."""
    (folder / "masters").mkdir(parents=True, exist_ok=True)
    for master in [STARTER, *sorted(MASTERS.glob("*.ipynb"))]:
        copy = folder / "masters" / master.name
        if copy.exists():
            print(f"Kept {copy}")
        else:
            shutil.copyfile(master, copy)
            print(f"Wrote {copy}")
    print("The masters hold the solutions. Keep them out of anything that students can see.")
    print(f"To edit them in JupyterLab: kmeans-lab start {folder}")

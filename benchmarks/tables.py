"""Time read_table beside pandas, and the own-data and photo widgets on files of real sizes.

Run it as `python benchmarks/tables.py`. Widget times are the kernel's, without a browser.
"""

import io
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image
from timing import race

from kmeans_lab import datasets, widgets
from kmeans_lab.widgets.own_table.picture import compare_k


def make_table(n_rows: int) -> pd.DataFrame:
    """Return an ID, two columns of categories and five of numbers, one of them with gaps."""
    rng = np.random.default_rng(n_rows)
    groups = rng.integers(4, size=n_rows)
    numbers = rng.normal(rng.normal(0, 3, (4, 5))[groups]) * [1, 10, 100, 1000, 1]
    numbers[rng.random(n_rows) < 0.02, 0] = np.nan
    table = pd.DataFrame(numbers.round(2)).add_prefix("x")
    table.insert(0, "id", np.arange(n_rows))
    return table.assign(
        region=np.array(["north", "south", "east", "west"])[groups],
        size=rng.choice(["small", "medium", "large"], n_rows),
    )


def make_photo() -> bytes:
    """Return a grainy 12-megapixel JPEG that was taken sideways."""
    image = Image.open(datasets.FOLDER / "coffee.png").resize((4032, 3024))
    grain = Image.effect_noise(image.size, 60).convert("RGB")
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    Image.blend(image, grain, 0.1).save(file, "JPEG", quality=92, exif=exif)
    return file.getvalue()


def time_reading(table: pd.DataFrame, folder: Path) -> None:
    """Print read_table's time beside that of pandas, which is told how the file is written."""
    german: dict[str, Any] = {"sep": ";", "decimal": ","}
    table.to_csv(folder / "plain.csv", index=False)
    table.to_csv(folder / "semicolons.csv", index=False, **german)
    table.to_excel(folder / "workbook.xlsx", index=False)
    rivals = {
        "plain.csv": pd.read_csv,
        "semicolons.csv": partial(pd.read_csv, **german),
        "workbook.xlsx": pd.read_excel,
    }
    for name, rival in rivals.items():
        path = folder / name
        pd.testing.assert_frame_equal(datasets.read_table(path), table, check_dtype=False)
        ours, theirs = race(partial(datasets.read_table, path), partial(rival, path))
        print(f"  {name:22}{1000 * ours:7.0f} ms; pandas {1000 * theirs:.1f} ms, ", end="")
        print(f"ours takes {ours / theirs:.2f} times as long")


def moving(control: Any, *values: Any) -> Callable[[], None]:
    """Return a job that sets the control to the next of the values."""
    turns = cycle(values)
    return lambda: setattr(control, "value", next(turns))


def report(widget: Any, name: str, job: Callable[[], Any], moves: int = 1) -> None:
    """Print the time of one of the job's moves."""
    (seconds,) = race(lambda: [job() for _ in range(moves)])
    assert not widget.problem, widget.problem
    print(f"  {name:22}{1000 * seconds / moves:7.0f} ms")


def time_own_data(path: Path) -> None:
    widget: Any = widgets.own_data(path)
    controls, ticked = widget.controls, widget.controls["ticked"].value
    report(widget, "open the widget", lambda: widgets.own_data(path).close())
    report(widget, "download", widget._as_file)
    report(widget, "compare values of K", partial(compare_k, widget.result))
    report(widget, "K from 2 to 6", moving(controls["k"], 2, 4, 5, 6, 3), 5)
    report(widget, "seed", moving(controls["seed"], 1, 2, 0), 3)
    report(widget, "check a column", moving(controls["ticked"], ticked[1:], ticked), 2)
    report(widget, "scaler", moving(controls["scaler"], "none", "min-max", "standard"), 3)
    report(widget, "axis", moving(controls["across"], 2, 3), 2)
    for metric in ["manhattan", "cosine", "hamming"]:
        controls["metric"].value = metric
        report(widget, f"K, {metric}", moving(controls["k"], 2, 4, 5, 6, 3), 5)


def time_photo(path: Path) -> None:
    widget = widgets.compress_photo(path)
    report(widget, "open the widget", lambda: widgets.compress_photo(path).close())
    report(widget, "K from 2 to 16", moving(widget.controls["k"], 2, 8, 16, 4), 4)
    report(widget, "K from 24 to 64", moving(widget.controls["k"], 24, 32, 64), 3)


def measure_memory(path: Path) -> None:
    """Print the peak memory of a new process that clusters and downloads a table at the limits."""
    table = make_table(499_000)
    numbers = table.select_dtypes(float).columns
    table[numbers] = (table[numbers] * 1.23456789).round(9)
    table.to_csv(path, index=False)
    program = (
        f"import resource, kmeans_lab.widgets as w; w.own_data({str(path)!r})._as_file();"
        "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", program])) / 1024
    print(f"499,000 rows, {path.stat().st_size / 1e6:.0f} MB: own_data peaks at {peak:.0f} MB")


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for n_rows in [1000, 100_000]:
            print(f"{n_rows:,} rows of 8 columns")
            time_reading(make_table(n_rows), folder)
            time_own_data(folder / "plain.csv")
        size = (folder / "photo.jpg").write_bytes(make_photo())
        print(f"A 12-megapixel JPEG of {size / 1e6:.1f} MB")
        time_photo(folder / "photo.jpg")
        measure_memory(folder / "large.csv")


if __name__ == "__main__":
    main()

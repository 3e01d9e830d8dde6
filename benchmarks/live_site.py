"""What a student's browser fetches, and how long it takes, until lesson 01 has run and is live.

    python benchmarks/live_site.py SITE... [--files]

Each SITE comes from `kmeans-lab export SITE --live --pyodide FOLDER`, so that all of it is served
over loopback. Sizes are as gzip would compress the files.
"""

import argparse
import gzip
import statistics
import time
from pathlib import Path

import psutil
from lab_driver import chromium
from lite_driver import PATIENCE, open_and_run, serve

LESSON = "01_the_algorithm.html"


def first_visit(site: Path) -> tuple[float, float, dict[Path, int]]:
    """Return the seconds until Run All has ended, the browser's processor time, and the sizes."""
    requested: list[Path] = []
    with serve(site, requested) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 1400})
        start = time.perf_counter()
        open_and_run(page, address + LESSON)
        page.locator(".kl-canvas[data-frame]").first.wait_for(state="attached", timeout=PATIENCE)
        seconds = time.perf_counter() - start
        used = sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(recursive=True))
    sizes = {path: len(gzip.compress(path.read_bytes())) for path in requested if path.is_file()}
    return seconds, used, sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--files", action="store_true", help="list the files above 50 kB")
    arguments = parser.parse_args()
    sites = [site.resolve() for site in arguments.sites]
    rounds = [[first_visit(site) for site in sites] for _ in range(arguments.rounds)]
    for site, visits in zip(sites, zip(*rounds, strict=True), strict=True):
        clock, processor = (statistics.median(visit[i] for visit in visits) for i in (0, 1))
        sizes = visits[0][2]
        print(f"{site.name}: {sum(sizes.values()) / 1e6:.1f} MB in {len(sizes)} files, ", end="")
        print(f"{clock:.1f} s, and {processor:.1f} s of processor time")
        for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
            if arguments.files and sizes[path] > 50_000:
                print(f"{sizes[path] / 1e6:6.2f}  {path.relative_to(site)}")


if __name__ == "__main__":
    main()

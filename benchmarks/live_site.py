"""What a student's browser fetches, and how long it takes, until a lesson's first widget is live.

    python benchmarks/live_site.py SITE... [--files]

Each SITE comes from `kmeans-lab export SITE --live --pyodide FOLDER`, so that all of it is served
over loopback. Sizes are as gzip would compress the files.
"""

import argparse
import gzip
import statistics
import time
from pathlib import Path

from lab_driver import chromium
from lite_driver import PATIENCE, open_and_run, serve
from playwright.sync_api import Browser

LESSON = "01_the_algorithm.html"


def first_visit(browser: Browser, site: Path) -> tuple[float, dict[Path, int]]:
    """Return the seconds until Run All has ended with a live widget, and each file's size."""
    requested: list[Path] = []
    with (
        serve(site, requested) as address,
        browser.new_page(viewport={"width": 1280, "height": 4000}) as page,
    ):
        start = time.perf_counter()
        open_and_run(page, address + LESSON)
        page.locator(".kl-canvas[data-frame]").first.wait_for(timeout=PATIENCE)
        seconds = time.perf_counter() - start
    return seconds, {p: len(gzip.compress(p.read_bytes())) for p in requested if p.is_file()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--files", action="store_true", help="list the files above 50 kB")
    arguments = parser.parse_args()
    sites = [site.resolve() for site in arguments.sites]
    with chromium() as browser:
        rounds = [[first_visit(browser, site) for site in sites] for _ in range(arguments.rounds)]
    for site, visits in zip(sites, zip(*rounds, strict=True), strict=True):
        seconds, sizes = statistics.median(seconds for seconds, _ in visits), visits[0][1]
        megabytes = sum(sizes.values()) / 1e6
        print(f"{site.name}: {seconds:.1f} s, {megabytes:.1f} MB in {len(sizes)} files")
        for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
            if arguments.files and sizes[path] > 50_000:
                print(f"{sizes[path] / 1e6:6.2f}  {path.relative_to(site)}")


if __name__ == "__main__":
    main()

"""Run every notebook of a site in Chromium, and move a slider: draws_in_the_browser.py SITE

This needs the network, since only Pyodide's own distribution has matplotlib for the browser. So
pytest does not collect it. The Pages workflow runs it, and publishes nothing unless it passes.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))

from lab_driver import chromium
from lite_driver import PATIENCE, open_and_run, serve
from playwright.sync_api import expect


def main(site: Path) -> None:
    notebooks = sorted((site / "live" / "files").rglob("*.ipynb"))
    assert notebooks, f"{site} was not exported with --live."
    with serve(site) as address, chromium() as browser:
        for path in notebooks:
            name = path.relative_to(site / "live" / "files").with_suffix(".html").as_posix()
            # So tall that JupyterLab keeps every cell on the page.
            with browser.new_page(viewport={"width": 1280, "height": 16000}) as page:
                open_and_run(page, address + name)
                if "widgets." in path.read_text(encoding="utf-8"):
                    drawn = page.locator(".kl-canvas[data-frame]").first
                    drawn.wait_for(state="attached", timeout=PATIENCE)  # The lecture folds some.
                if name.startswith("00"):
                    picture = page.locator(".kl-canvas").first
                    before = picture.get_attribute("data-frame") or ""
                    page.get_by_role("slider").first.press("ArrowRight")
                    expect(picture).not_to_have_attribute("data-frame", before, timeout=PATIENCE)
            print(f"ran {name}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())

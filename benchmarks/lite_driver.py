"""Serve an exported site on loopback, and drive its JupyterLite in Chromium."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, expect

PATIENCE = 300_000  # Milliseconds. Only a failure ever waits this long.


@contextmanager
def serve(site: Path, requested: list[Path] | None = None) -> Iterator[str]:
    """Serve the folder under a sub-path, as GitHub Pages does, and return its address."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, format: str, *args: Any) -> None:
            if requested is not None:
                requested.append(Path(self.translate_path(self.path)))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


def open_and_run(page: Page, address: str) -> None:
    """Go from a notebook's page to its live copy as a student does, and run every cell."""
    page.goto(address)
    page.get_by_role("link", name="Run in your browser").click()
    page.get_by_text("Python (Pyodide) | Idle").wait_for(timeout=PATIENCE)
    page.get_by_role("menuitem", name="Edit", exact=True).click()  # Stored prompts look like a run.
    page.get_by_role("menuitem", name="Clear Outputs of All Cells").click()
    page.get_by_role("menuitem", name="View", exact=True).click()  # Folded code shows no prompt.
    page.get_by_role("menuitem", name="Expand All Code").click()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_role("menuitem", name="Run All Cells", exact=True).click()
    prompts = page.locator(".jp-CodeCell .jp-InputPrompt")
    expect(prompts.first).to_have_text(re.compile(r"\[1\]"), timeout=PATIENCE)
    expect(prompts.filter(has_text="*")).to_have_count(0, timeout=PATIENCE)
    page.get_by_text("Python (Pyodide) | Idle").wait_for(timeout=PATIENCE)
    errors = page.locator("[data-mime-type*=stderr]:has-text('Traceback')").all_inner_texts()
    assert not errors, f"{address}: {errors[0]}"

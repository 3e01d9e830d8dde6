"""Seconds from the command to the first picture in Chromium.

python benchmarks/start.py
"""

import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import urllib3
from lab_driver import Notebook, chromium
from playwright.sync_api import Browser

from kmeans_teacher.course import files

ROUNDS = 5
STAGES = "The server answers", "The first lesson shows its picture", "Its widget is live"


def start(browser: Browser, home: Path) -> list[float]:
    """Return when each of the STAGES was reached, with empty browser and font caches."""
    files.put(files.notebooks(), home / "course")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    url, token = f"http://127.0.0.1:{port}", os.urandom(16).hex()
    command = [
        sys.executable,
        "-m",
        "kmeans_teacher",
        "start",
        str(home / "course"),
        f"--port={port}",
    ]
    command += ["--no-browser", "--expose-app-in-browser"]
    unused_before = dict.fromkeys(["JUPYTER_CONFIG_DIR", "MPLCONFIGDIR"], str(home))
    environment = os.environ | unused_before | {"JUPYTER_TOKEN": token}

    with browser.new_context() as context, (home / "log").open("w") as log:
        notebook, times = Notebook(context.new_page()), [time.perf_counter()]
        with subprocess.Popen(command, env=environment, stdout=log, stderr=log) as server:
            try:
                until_up = urllib3.Retry(3000, backoff_factor=1, backoff_max=0.02)
                urllib3.request("GET", f"{url}/api", retries=until_up)
                times.append(time.perf_counter())
                notebook.page.goto(f"{url}/lab/tree/{files.FIRST_LESSON}?token={token}")
                notebook.page.locator(".jp-OutputArea-output img:visible").first.wait_for()
                notebook.page.locator("#jupyterlab-splash").wait_for(state="detached")
                times.append(time.perf_counter())
                notebook.wait_for_kernel()
                notebook.command("notebook:run-all-cells")
                notebook.page.locator(".kl-canvas[data-frame]").first.wait_for(state="attached")
                times.append(time.perf_counter())
            finally:
                server.terminate()
    return [moment - times[0] for moment in times[1:]]


def main() -> None:
    runs = []
    with chromium() as browser:
        for _ in range(ROUNDS):
            with tempfile.TemporaryDirectory() as home:
                runs.append(start(browser, Path(home)))
    for stage, times in zip(STAGES, zip(*runs, strict=True), strict=True):
        print(f"| {stage} | {statistics.median(times):.1f} |")


if __name__ == "__main__":
    main()

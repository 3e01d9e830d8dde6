"""A class on a real JupyterHub on loopback: failures, latency and memory per student.

    /opt/kmeans/bin/python benchmarks/hub.py [--students 20] [--lesson NAME]

It runs hub/jupyterhub_config.py, so it needs Linux, root, and the `hub` extra in an environment
that every user can read. It makes Unix accounts with random passwords, and removes them after.
"""

import argparse
import grp
import random
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import psutil
import urllib3
from hub_student import Student

CONFIG = Path(__file__).resolve().parent.parent / "hub" / "jupyterhub_config.py"
GROUP = "kmeans"
MOVES, PAUSE = 15, 2.0  # each student's slider moves, and the mean seconds between them


@contextmanager
def account(folder: Path, name: str, *groups: str) -> Iterator[tuple[str, str]]:
    """Make a Unix account with its home in folder, and yield its name and password."""
    password = secrets.token_urlsafe()
    subprocess.run(["useradd", "-m", "-b", folder, "-G", ",".join(groups), name], check=True)
    try:
        subprocess.run(["chpasswd"], input=f"{name}:{password}", text=True, check=True)
        yield name, password
    finally:
        for process in processes_of(name):
            process.kill()
        subprocess.run(["userdel", "--force", name], check=True)


def processes_of(name: str) -> list[psutil.Process]:
    return [p for p in psutil.process_iter(["username"]) if p.info["username"] == name]


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def classroom(size: int, *options: str) -> Iterator[tuple[list[Student], Student, psutil.Process]]:
    """Run a hub. Yield its students, a user who is not in the class, and the hub's process."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o711)
        if GROUP not in {group.gr_name for group in grp.getgrall()}:
            subprocess.run(["groupadd", GROUP], check=True)
            stack.callback(subprocess.run, ["groupdel", GROUP])
        url = free_address()
        logins = [stack.enter_context(account(folder, f"kmbench{i}", GROUP)) for i in range(size)]
        outsider = Student(url, *stack.enter_context(account(folder, "kmbench-outsider")))

        command = [sys.executable, "-m", "jupyterhub", f"--config={CONFIG}", *options]
        command += [f"--JupyterHub.bind_url={url}", f"--JupyterHub.hub_bind_url={free_address()}"]
        command += [f"--ConfigurableHTTPProxy.api_url={free_address()}"]
        log = stack.enter_context(tempfile.NamedTemporaryFile(suffix=".log", delete=False))
        print(f"The hub's log is {log.name}")
        hub = stack.enter_context(subprocess.Popen(command, cwd=folder, stdout=log, stderr=log))
        stack.callback(hub.terminate)
        until_up = urllib3.Retry(60, backoff_factor=1, backoff_max=1, status_forcelist=[404, 503])
        urllib3.request("GET", f"{url}/hub/health", retries=until_up)
        yield [Student(url, *login) for login in logins], outsider, psutil.Process(hub.pid)


def arrive(student: Student) -> None:
    if not student.log_in():
        raise PermissionError("the login was refused")
    student.wait_for_jupyterlab()


def move_sliders(student: Student) -> list[float]:
    """Move sliders to new values at random moments. Return each wait for the picture."""
    rng, waits = random.Random(student.name), []
    for _ in range(MOVES):
        time.sleep(rng.uniform(0, 2 * PAUSE))
        slider, state = rng.choice(student.sliders)
        values = range(state["min"], state["max"] + 1, state["step"])
        state["value"] = rng.choice([value for value in values if value != state["value"]])
        started = time.perf_counter()
        if student.set(slider, value=state["value"]):  # two seeds can give the same picture
            waits.append(time.perf_counter() - started)
    if len(waits) < MOVES / 2:
        raise RuntimeError(f"only {len(waits)} of {MOVES} moves changed the picture")
    return waits


def timed(job: Callable[[], None]) -> list[float]:
    started = time.perf_counter()
    job()
    return [time.perf_counter() - started]


def together(what: str, students: list[Student], job: Callable[[Student], list[float]]) -> None:
    """Have all the students do a job at once, and print how it went. Any failure ends the run."""
    with ThreadPoolExecutor(len(students)) as pool:
        runs = [pool.submit(job, student) for student in students]
    failures = [error for run in runs if (error := run.exception())]
    if failures:
        sys.exit(f"{what}: {len(failures)} of {len(students)} students failed: {failures}")
    waits = [wait for run in runs for wait in run.result()]
    median, slow, worst = np.percentile(waits, [50, 95, 100])
    print(f"{what}: 0 failures in {len(waits)}; ", end="")
    print(f"median {median:.3f} s, 95th percentile {slow:.3f} s, worst {worst:.3f} s")


def check_separation(first: Student, second: Student, outsider: Student) -> None:
    """Check the login, and that one student has no way into another's work."""
    assert not Student(first.hub, first.name, "a wrong password").log_in()
    assert not outsider.log_in()
    assert first.web.get(f"{second.home}/lab").status_code in (403, 404)
    assert first.run("import os, pwd; print(pwd.getpwuid(os.getuid())[0])").strip() == first.name
    can_read = "print(os.access(os.path.expanduser('~{}/kmeans-course'), os.R_OK))"
    assert first.run(can_read.format(first.name)).strip() == "True"
    assert first.run(can_read.format(second.name)).strip() == "False"
    assert '"ipc"' in first.run("%connect_info"), "classmates could listen to the kernel"
    print("Refused: a wrong password, a user outside the class, a classmate's server and files")


def usage(processes: list[psutil.Process]) -> np.ndarray:
    """Return MB of memory with shared pages split (PSS) and in full (RSS), and CPU seconds."""
    memory = [process.memory_full_info() for process in processes]
    seconds = sum(sum(process.cpu_times()[:4]) for process in processes)
    return np.array([sum(m.pss for m in memory) / 1e6, sum(m.rss for m in memory) / 1e6, seconds])


def main(size: int, lesson: str) -> None:
    with classroom(size) as (students, outsider, hub):

        def mean_usage() -> np.ndarray:
            return np.mean([usage(processes_of(student.name)) for student in students], axis=0)

        path = f"kmeans-course/{lesson}"
        together("Log in to JupyterLab", students, lambda s: timed(lambda: arrive(s)))
        server = mean_usage()
        together("Run the lesson", students, lambda s: timed(lambda: s.run_lesson(path)))
        ready = mean_usage()
        together("Move a slider", students, move_sliders)
        pss, rss, seconds = mean_usage()
        own = usage([hub, *(child for child in hub.children() if child.username() == "root")])
        check_separation(students[0], students[1], outsider)

    print(f"Memory per student: {pss:.0f} MB PSS, {server[0]:.0f} of it the server; {rss:.0f} RSS")
    print(f"Memory of the hub and its proxy: {own[0]:.0f} MB PSS")
    login, run, move = server[2], ready[2] - server[2], (seconds - ready[2]) / MOVES
    print(f"CPU per student: {login:.1f} s to log in, {run:.1f} s to run, {move:.3f} s a move")
    print(f"300 students: {300 * pss / 1000:.0f} GB, {300 * move / PAUSE:.0f} cores kept busy")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=20, choices=range(2, 101), metavar="N")
    parser.add_argument("--lesson", default="03_cluster_shape.ipynb")
    arguments = parser.parse_args()
    main(arguments.students, arguments.lesson)

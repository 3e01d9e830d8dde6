"""Talk to one worker, and end it when it takes too much time or memory."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from typing import IO, Any, cast

import psutil

from kmeans_lab.grading.limits import MAX_PROCESSES, MAX_REPLY_BYTES
from kmeans_lab.grading.sandbox import Sandbox

WATCH_INTERVAL = 0.05


class Stopped(Exception):
    """The worker is gone. The message says why, in words for the student."""


class OutOfTime(Stopped):
    """The worker was ended for taking too long."""


class Process:
    """A running worker. Setting `interrupted` ends it from another thread."""

    def __init__(self, sandbox: Sandbox, interrupted: threading.Event) -> None:
        self.limits, self.interrupted = sandbox.limits, interrupted
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        user = self.limits.user
        if user is not None:
            os.chown(self.folder.name, user, user)
        self.child = subprocess.Popen(
            sandbox.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self.folder.name,
            env=sandbox.environment(self.folder.name),
            start_new_session=True,  # Ctrl-C must not look like the student's code crashing.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # Nor on Windows.
            user=user,
            group=user,
            extra_groups=None if user is None else [],
        )
        self.family = {psutil.Process(self.child.pid)}
        self.last_watched = time.monotonic()
        try:
            self.ask(60, "confine", self.limits.megabytes, self.limits.total_seconds)
        except Stopped as stopped:  # No student's code has run, so no student may pay for this.
            raise OSError(f"Python did not start for grading: {stopped}.") from None

    def ask(self, seconds: float, method: str, *arguments: Any) -> dict[str, Any]:
        """Return the reply to one request, or end the worker and raise Stopped."""
        request, lines = json.dumps([method, arguments]).encode() + b"\n", [b""]
        exchange = threading.Thread(target=self._exchange, args=(request, lines), daemon=True)
        deadline = time.monotonic() + seconds
        exchange.start()
        try:
            while exchange.is_alive():
                exchange.join(WATCH_INTERVAL)
                self._watch()
                if exchange.is_alive() and time.monotonic() > deadline:
                    raise OutOfTime(f"it did not finish in {seconds:g} seconds")
            return self._read(lines[-1])
        except BaseException:
            self.close()
            raise

    def _exchange(self, request: bytes, lines: list[bytes]) -> None:
        requests, replies = cast(tuple[IO[bytes], IO[bytes]], (self.child.stdin, self.child.stdout))
        with contextlib.suppress(OSError, ValueError):
            requests.write(request)
            requests.flush()
            lines.append(replies.readline(MAX_REPLY_BYTES))

    def _read(self, line: bytes) -> dict[str, Any]:
        if len(line) == MAX_REPLY_BYTES:
            raise Stopped(f"its result is over {MAX_REPLY_BYTES // 2**20} MB")
        try:
            reply = dict(json.loads(line))
        except (ValueError, TypeError, RecursionError):
            raise Stopped("Python crashed or was made to exit") from None
        if (
            reply.get("error") == "MemoryError"
        ):  # What it filled the memory with may still be there.
            raise self._out_of_memory()
        return reply

    def _out_of_memory(self) -> Stopped:
        return Stopped(f"it needed more than {self.limits.megabytes} MB of memory")

    def _watch(self) -> None:
        """Enforce the limits that cover all of a submission's processes, on any system."""
        if self.interrupted.is_set():
            raise KeyboardInterrupt
        if time.monotonic() - self.last_watched < WATCH_INTERVAL:
            return
        self.last_watched, memory = time.monotonic(), 0
        with contextlib.suppress(psutil.Error):
            self.family.update(psutil.Process(self.child.pid).children(recursive=True))
        self.family = {member for member in self.family if member.is_running()}
        if len(self.family) > MAX_PROCESSES:
            raise Stopped("it started too many processes")
        for member in self.family:
            with contextlib.suppress(psutil.Error):
                memory += member.memory_info().rss
        if memory > self.limits.megabytes * 2**20:
            raise self._out_of_memory()

    def close(self) -> None:
        """End the worker and whatever it started."""
        if self.child.returncode is not None:
            return
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self.child.pid, signal.SIGKILL)
        for member in self.family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        self.child.wait()
        # Closing waits for a pending read, which a process that got away could keep up forever.
        threading.Thread(target=self._close_pipes, daemon=True).start()
        self.folder.cleanup()

    def _close_pipes(self) -> None:
        with contextlib.suppress(OSError), self.child:
            pass

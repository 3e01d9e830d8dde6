"""Talk to one worker, and end it when it takes too much time or memory."""

import contextlib
import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import IO, Any, cast

import psutil

from kmeans_teacher.grading.limits import MAX_FILE_BYTES, MAX_PROCESSES, MAX_REPLY_BYTES
from kmeans_teacher.grading.running.sandbox import Sandbox

WATCH_INTERVAL = 0.1
WAITING_FOR_THE_MACHINE = {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}


class Stopped(BaseException):
    """The worker is gone. The message says why. It passes through a test's `except`."""


class OutOfTime(Stopped):
    """The worker was ended for taking too long."""


class Process:
    """A running worker. Setting `interrupted` ends it from another thread.

    `spent` is the worker's own time: what it has computed, and what it has slept of its own
    accord. Time spent waiting for a core or a disk is left out, so that load changes nothing.
    """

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
        self.computed = {psutil.Process(self.child.pid): 0.0}  # For each of its processes.
        self.slept = self.last_watched = 0.0
        self.requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._exchange, daemon=True).start()
        try:
            self.ask(60, "confine", self.limits.megabytes, self.limits.total_seconds)
            self._watch(waited=False)
        except Stopped as stopped:  # No student's code has run, so no student may pay for this.
            self.close()
            raise OSError(f"Python did not start for grading: {stopped}.") from None

    @property
    def spent(self) -> float:
        return self.slept + sum(self.computed.values())

    def ask(
        self,
        seconds: float,
        method: str,
        *arguments: Any,
        on_step: Callable[[Any], float] | None = None,
    ) -> dict[str, Any]:
        """Return the reply to one request, or end the worker and raise Stopped.

        The worker may announce steps before it replies. `on_step` gives the seconds for each.
        """
        self.requests.put(json.dumps([method, arguments]).encode() + b"\n")
        start = self.spent
        try:
            while True:
                try:
                    reply = self._read(self.replies.get(timeout=WATCH_INTERVAL))
                except queue.Empty:
                    reply = None
                if time.monotonic() - self.last_watched >= WATCH_INTERVAL:
                    self._watch(waited=reply is None)
                if reply is not None and "at" not in reply:
                    return reply
                if reply is not None and on_step:
                    seconds, start = on_step(reply["at"]), self.spent
                if self.spent - start > seconds:
                    raise OutOfTime(f"it did not finish in {seconds:g} seconds")
        except BaseException:
            self.close()
            raise

    def _exchange(self) -> None:
        """Do the writing and reading, which a worker can keep waiting for ever."""
        requests, replies = cast(tuple[IO[bytes], IO[bytes]], (self.child.stdin, self.child.stdout))
        with contextlib.suppress(OSError, ValueError), self.child:
            try:
                while request := self.requests.get():
                    requests.write(request)
                    requests.flush()
                    self.replies.put(line := replies.readline(MAX_REPLY_BYTES))
                    while line.startswith(b'{"at"') and len(line) < 30:
                        self.replies.put(line := replies.readline(MAX_REPLY_BYTES))
            finally:
                self.replies.put(b"")

    def _read(self, line: bytes) -> dict[str, Any]:
        if len(line) == MAX_REPLY_BYTES:
            raise Stopped(f"its result is over {MAX_REPLY_BYTES // 2**20} MB")
        try:
            reply = dict(json.loads(line))
        except (ValueError, TypeError, RecursionError):
            raise Stopped("Python crashed or was made to exit") from None
        if reply.get("error") == "MemoryError":  # What filled the memory may still be there.
            raise self._out_of_memory()
        return reply

    def _out_of_memory(self) -> Stopped:
        return Stopped(f"it needed more than {self.limits.megabytes} MB of memory")

    def _watch(self, waited: bool) -> None:
        """Enforce the limits that cover all of a submission's processes, on any system."""
        if self.interrupted.is_set():
            raise KeyboardInterrupt
        self.last_watched, memory, states = time.monotonic(), 0, []
        with contextlib.suppress(psutil.Error):
            for member in psutil.Process(self.child.pid).children(recursive=True):
                self.computed.setdefault(member, 0)
        for member in self.computed:
            with contextlib.suppress(psutil.Error), member.oneshot():
                self.computed[member] = max(self.computed[member], sum(member.cpu_times()[:2]))
                memory += member.memory_info().rss
                states.append(member.status())
        if waited and not WAITING_FOR_THE_MACHINE.intersection(states):
            self.slept += WATCH_INTERVAL
        if len(states) > MAX_PROCESSES:
            raise Stopped("it started too many processes")
        if memory > self.limits.megabytes * 2**20:
            raise self._out_of_memory()
        if self.limits.isolated and self._written() > MAX_FILE_BYTES:
            raise Stopped(f"it wrote more than {MAX_FILE_BYTES // 2**20} MB")

    def _written(self) -> int:
        """Return the bytes in the sandbox's one folder, which bubblewrap 0.6 cannot limit."""
        with contextlib.suppress(OSError, IndexError):
            inside = f"/proc/{[*self.computed][2].pid}/root/tmp"  # Two of bubblewrap's come first.
            return shutil.disk_usage(inside).used
        return 0

    def close(self) -> None:
        """End the worker and whatever it started."""
        if sys.platform != "win32" and self.child.returncode is None:
            with contextlib.suppress(OSError):
                os.killpg(self.child.pid, signal.SIGKILL)
        for member in self.computed:
            with contextlib.suppress(psutil.Error):
                member.kill()
        self.child.wait()
        self.requests.put(b"")
        self.folder.cleanup()


def with_font_list(sandbox: Sandbox) -> Sandbox:
    """Return a sandbox whose workers need not each search for fonts when matplotlib loads."""
    process = Process(sandbox, threading.Event())
    with contextlib.closing(process), contextlib.suppress(Stopped):  # Too low a limit, say.
        reply = process.ask(sandbox.limits.total_seconds, "list_fonts")
        return replace(sandbox, files=reply.get("value", {}))
    return sandbox

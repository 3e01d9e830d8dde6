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
from typing import IO, Any, cast

import psutil

from kmeans_teacher.grading.limits import MAX_FILE_BYTES, MAX_PROCESSES, MAX_REPLY_BYTES, Ungradable
from kmeans_teacher.grading.running.sandbox import Sandbox

WATCH_INTERVAL = 0.1
WAITING_FOR_THE_MACHINE = {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}


class Stopped(BaseException):
    """The worker is gone. The message says why. It passes through a test's `except`."""


class Overdue(Stopped):
    """The worker was ended for taking too long."""


class Process:
    """A running worker. Setting `interrupted` ends it from another thread.

    `spent` is the worker's own time: what it has computed, and what it has slept of its own
    accord. Time spent waiting for a core or a disk is left out, so that load changes nothing.
    """

    def __init__(self, sandbox: Sandbox, files: dict, interrupted: threading.Event) -> None:
        self.limits, self.interrupted = (limits := sandbox.limits), interrupted
        self.out_of_memory = Stopped(f"it needed more than {self.limits.megabytes} MB of memory")
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        if (user := self.limits.user) is not None:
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
        self.spent = self.slept = self.last_watched = 0.0
        self.place = (0, 0)  # The last cell and statement that it began.
        self.requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._exchange, daemon=True).start()
        try:
            self.ask(60, ("prepare", limits.megabytes, limits.total_seconds, sandbox.files | files))
            self._watch(waited=False)
        except Stopped as stopped:  # No student's code has run, so no student may pay for this.
            self.close()
            raise Ungradable("not run", f"Python did not start for it: {stopped}.") from None

    def ask(self, seconds: float, request: tuple[Any, ...], spent: float = 0) -> dict[str, Any]:
        """Return the reply to a request, or end the worker and raise Stopped.

        Each statement that it announces has `seconds` afresh. Earlier workers have `spent` some.
        """
        self.requests.put(json.dumps(request).encode() + b"\n")
        start, total = self.spent, self.limits.total_seconds
        try:
            while True:
                reply = None
                with contextlib.suppress(queue.Empty):
                    reply = self._read(self.replies.get(timeout=WATCH_INTERVAL))
                if time.monotonic() - self.last_watched >= WATCH_INTERVAL:
                    self._watch(waited=reply is None)
                if spent + self.spent > total:
                    raise Ungradable("too slow", f"It ran for more than {total:g} seconds in all.")
                match reply:
                    case {"at": [int(cell), int(statement)]}:
                        self.place, start = (cell, statement), self.spent
                    case dict():
                        return reply
                if self.spent - start > seconds:
                    raise Overdue(f"it did not finish in {seconds:g} seconds")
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
                    while line.startswith(b'{"at"') and len(line) < 40:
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
            raise self.out_of_memory
        return reply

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
        self.spent = self.slept + sum(self.computed.values())
        if len(states) > MAX_PROCESSES:
            raise Stopped("it started too many processes")
        if memory > self.limits.megabytes * 2**20:
            raise self.out_of_memory
        with contextlib.suppress(OSError, IndexError):  # bubblewrap 0.6 cannot limit its /tmp.
            inside = f"/proc/{[*self.computed][2].pid}/root/tmp"  # Two of bubblewrap's come first.
            if self.limits.isolated and shutil.disk_usage(inside).used > MAX_FILE_BYTES:
                raise Stopped(f"it wrote more than {MAX_FILE_BYTES // 2**20} MB")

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

"""Talk to one worker, and end it when it takes too much time or memory."""

import contextlib
import json
import os
import queue
import re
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
from kmeans_teacher.grading.running.wire import rebuild_error

WATCH_INTERVAL, SECONDS_TO_START = 0.1, 60
WAITING_FOR_THE_MACHINE = {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}
ANNOUNCEMENT = re.compile(rb'{"at": \[(\d{1,9}), (\d{1,9})\]}\n')  # A cell, and a statement.


class Stopped(BaseException):
    """The worker is gone. The message says why. It passes through a test's `except`."""


class Process:
    """A running worker, whose time starts at what stopped workers have `lost` before it.

    `spent` is the worker's own time: what it has computed, and what it has slept of its own
    accord. Time spent waiting for a core or a disk is left out, so that load changes nothing.
    """

    def __init__(self, sandbox: Sandbox, lost: float, files: dict, *work: Any) -> None:
        self.limits, self.interrupted = (limits := sandbox.limits), sandbox.interrupted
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
        self.spent = self.slept = self.began = self.lost = lost
        self.statement, self.last_watched, self.is_closed = (0, 0), 0.0, False
        self.requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._exchange, daemon=True).start()
        try:
            self.ask("load", (limits.megabytes, limits.total_seconds), sandbox.files | files, *work)
            self._watch(waited=False)
        except (Stopped, Exception) as stopped:  # No student's code has run, so none may pay.
            self.close()
            raise Ungradable("not run", f"Python did not start for it: {stopped}.") from None

    def ask(self, *request: Any) -> Any:
        """Return the reply, raise the error that the request met, or end it and raise Stopped."""
        self.began, total = self.spent, self.limits.total_seconds
        seconds = SECONDS_TO_START if request[0] == "load" else self.limits.seconds
        self.requests.put(json.dumps(request).encode() + b"\n")
        try:
            reply = None
            while reply is None:
                with contextlib.suppress(queue.Empty):
                    reply = self._read(self.replies.get(timeout=WATCH_INTERVAL))
                if time.monotonic() - self.last_watched >= WATCH_INTERVAL:
                    self._watch(waited=reply is None)
                if self.spent > total:
                    raise Ungradable("too slow", f"It ran for more than {total:g} seconds in all.")
                if reply is None and self.spent - self.began > seconds:
                    raise Stopped(f"it did not finish in {seconds:g} seconds")
        except BaseException:
            self.lost = self.spent
            self.close()
            raise
        if "error" in reply:
            raise rebuild_error(reply["error"], reply.get("text"))
        return reply.get("value")

    def _exchange(self) -> None:
        """Do the writing and reading, which a worker can keep waiting for ever."""
        requests, replies = cast(tuple[IO[bytes], IO[bytes]], (self.child.stdin, self.child.stdout))
        with contextlib.suppress(OSError), self.child:
            while request := self.requests.get():
                with contextlib.suppress(OSError):  # If it has died, an empty reply says so.
                    requests.write(request)
                    requests.flush()
                while at := ANNOUNCEMENT.fullmatch(line := replies.readline(MAX_REPLY_BYTES)):
                    self.statement, self.began = (int(at[1]), int(at[2])), self.spent
                self.replies.put(line)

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
        self.is_closed = True

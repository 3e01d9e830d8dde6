"""What one submission may use."""

import contextlib
import sys
from dataclasses import dataclass

MAX_CELLS = 2000
MAX_PROCESSES = 16
MAX_FILE_BYTES = 50 * 2**20  # A notebook, or all that a submission writes to disk.
MAX_REPLY_BYTES = 8 * 2**20  # One value that a student's code hands to a test.


@dataclass(frozen=True)
class Limits:
    """Its own seconds for one statement or call, memory in all, and how it is kept apart."""

    seconds: float = 10
    megabytes: int = 2048
    isolated: bool = True
    user: int | None = None  # Run as this user, where there is root but no bubblewrap.

    @property
    def total_seconds(self) -> float:
        """The time after which a whole submission is given up, with no score."""
        return max(300, 30 * self.seconds)


def confine(megabytes: int, seconds: float) -> None:
    """Set, for this process, the limits that the operating system can enforce by itself."""
    if sys.platform != "win32":
        import resource

        most = {"DATA": megabytes * 2**20, "FSIZE": MAX_FILE_BYTES, "NOFILE": 256, "CORE": 0}
        for kind, limit in (most | {"CPU": 2 * int(seconds)}).items():  # Even if the grader dies.
            with contextlib.suppress(ValueError, OSError):  # Already lower, or not on macOS.
                resource.setrlimit(getattr(resource, f"RLIMIT_{kind}"), (limit, limit))


class Ungradable(BaseException):
    """A submission that gets a status and no score. It passes through a test's `except`."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status

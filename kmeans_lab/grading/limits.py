"""What one submission may use."""

from dataclasses import dataclass

MAX_PROCESSES = 16
MAX_FILE_BYTES = 50 * 2**20  # A notebook, or all that a submission writes to disk.
MAX_REPLY_BYTES = 8 * 2**20  # One value that a student's code hands to a test.


@dataclass(frozen=True)
class Limits:
    """Seconds for one statement or call, memory in all, and whether bubblewrap is used."""

    seconds: float = 10
    megabytes: int = 2048
    isolated: bool = True

    @property
    def total_seconds(self) -> float:
        """The time after which a whole submission is given up, with no score."""
        return 60 * self.seconds

"""How long jobs report, and how they are stopped."""

from collections.abc import Callable

# Called with the work done and the total, if known. It may raise `CancelledError`.
Progress = Callable[[int, int | None], None]


def silent(done: int, total: int | None) -> None:
    """The progress callback of a caller that does not watch."""

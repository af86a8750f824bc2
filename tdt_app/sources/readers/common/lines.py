"""Lines that are too long to be held."""

from typing import IO, AnyStr

from tdt_app.sources import limits


def skip_rest_of_line(stream: IO[AnyStr], beginning: AnyStr) -> int:
    """Read on to the end of the line whose `beginning` was just read, and say how much that was."""
    skipped, piece = 0, beginning
    while piece and piece[-1:] not in ("\n", b"\n"):
        piece = stream.readline(limits.MB)
        skipped += len(piece)
    return skipped

"""Where documents come from: files, archives, watched folders and feeds. Parsers load on demand."""

from tdt_app.sources.reading import Share, read_paths, read_share, shares
from tdt_app.sources.records import Cause, Columns, Problem, Record

__all__ = ["Cause", "Columns", "Problem", "Record", "Share", "read_paths", "read_share", "shares"]

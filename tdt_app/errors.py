"""Errors whose message is a plain sentence for the analyst. Anything else that is raised is a bug."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tdt_app.language import tr


class TdtError(Exception):
    """Something could not be done; the message says why."""


class InputError(TdtError, ValueError):
    """An argument, a setting or a file is not usable as given."""


class NotFoundError(TdtError, LookupError):
    """No such project, document, topic, story or source."""


class CancelledError(TdtError):
    """Raised by a progress callback to stop a long job. What the job had committed stays."""


class StorageError(TdtError):
    """The project file cannot be opened or written. What was saved before is unharmed."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """What the system refuses in the block is raised as a `StorageError` about this file or folder."""
    try:
        yield
    except OSError as error:
        raise StorageError(tr("Cannot write to {path}: {cause}.", path=path, cause=error.strerror or error)) from error

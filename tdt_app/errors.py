"""Errors whose message is a plain sentence for the analyst. Anything else that is raised is a bug."""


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

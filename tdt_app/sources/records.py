"""What readers are told, and what they give back."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from tdt_app.document import Document
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.sources import limits
from tdt_app.sources.encoding_names import codec_for

Cause = Literal[
    "ambiguous",
    "busy",
    "damaged",
    "empty",
    "encoding",
    "encrypted",
    "missing",
    "no text layer",
    "scan",
    "too large",
    "unreachable",
    "unsupported",
]
DateOrder = Literal["dmy", "mdy", "ymd"]


@dataclass(slots=True)
class Record:
    """A document, with what its file says of its topics.

    `labels` is a complete label: None is "not labelled" and () is "none of mine". `folder` is the first
    subfolder that holds the file, unless the file has a label field of its own.
    """

    document: Document
    labels: tuple[str, ...] | None = None
    verdicts: Mapping[str, bool] = field(default_factory=dict)
    folder: str | None = None
    export: str | None = None  # the path of the file, if it is one of TDT's exports: the document is from elsewhere
    judged: str = ""  # that export's own record of the verdicts that it was written with, as JSON
    starred: bool = False  # in that export
    note: str = ""
    names: str | None = None  # in a sheet of ids and labels, the id of the stored document that the row may mean


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that could not be read. A member of an archive has the path `archive.zip!member`."""

    path: str
    cause: Cause
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"

    @classmethod
    def of(cls, path: str, error: Exception) -> "Problem":
        """Name the cause of whatever was raised in reading `path`."""
        if isinstance(error, UnreadableError):
            return cls(path, error.cause, str(error))
        if isinstance(error, UnicodeDecodeError):
            return cls.of(path, UnreadableError.garbled())
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            return cls(path, "missing", tr("There is no such file or folder."))
        if isinstance(error, OSError) and error.errno and error.filename:
            return cls(path, "busy", tr("It cannot be opened: {reason}.", reason=error.strerror))
        if isinstance(error, MemoryError | RecursionError):
            return cls(path, "too large", tr("It is too large or too deeply nested to be read."))
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        return cls(path, "damaged", tr("The file is damaged ({reason}).", reason=reason))


@dataclass(frozen=True, slots=True)
class Columns:
    """The analyst's choice of columns. None finds a column by its usual names, and "" uses none."""

    text: str | None = None
    title: str | None = None
    date: str | None = None
    id: str | None = None
    label: str | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None  # of text that is not plainly Unicode; None goes by the file's own word, or its bytes

    def __post_init__(self) -> None:
        if self.encoding and not codec_for(self.encoding):
            raise InputError(tr("There is no text encoding called “{name}”.", name=self.encoding))


Results = Iterator[list[Record] | Problem]


class UnreadableError(InputError):
    """Raised by a reader to give up on its file."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause

    @classmethod
    def encrypted(cls) -> "UnreadableError":
        return cls("encrypted", tr("The file is encrypted. Save a copy without the password."))

    @classmethod
    def empty(cls) -> "UnreadableError":
        return cls("empty", tr("The file holds no text."))

    @classmethod
    def unsupported(cls) -> "UnreadableError":
        return cls("unsupported", tr("This kind of file is not supported."))

    @classmethod
    def garbled(cls) -> "UnreadableError":
        return cls("encoding", tr("Its text encoding is mixed or unknown. Name it (--encoding), or save it as UTF-8."))

    @classmethod
    def larger_than(cls, size: int) -> "UnreadableError":
        return cls("too large", tr("It is too large: the limit is {size} MB.", size=size // limits.MB))


@dataclass(frozen=True, slots=True)
class Origin:
    """The file that a reader is reading. Ids begin with `scope`."""

    path: str
    scope: str
    folder: str | None = None
    columns: Columns = field(default_factory=Columns)
    charset: str | None = None  # as a web server declared it
    recognised: Mapping[str, Mapping[int, str]] = field(default_factory=dict)  # scans' texts, by digest and page

    def whole(
        self, text: str, title: str | None = None, date: datetime | None = None, url: str | None = None, **meta: Any
    ) -> Record:
        """The record of a file that is one document."""
        text, title = text.strip(), " ".join((title or "").split())
        if not text and not title:
            raise UnreadableError.empty()
        if len(text) > limits.TEXT_BYTES:
            raise UnreadableError.larger_than(limits.TEXT_BYTES)
        known = {name: value for name, value in meta.items() if value}
        return Record(Document(text, self.scope, title, date, self.path, url, known or None), folder=self.folder)


def content_key(*parts: object) -> str:
    """A short name for content that has no id of its own."""
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:16]

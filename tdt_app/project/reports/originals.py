"""Copying documents into a folder for each topic. Nothing that exists is ever moved, changed or replaced."""

import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path

from tdt_app.document import Document, local
from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.project.documents.library import Library, stored_documents
from tdt_app.project.sources.scan_queue import remembered
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources.originals import Original, originals
from tdt_app.sources.records import content_key
from tdt_app.store.browse import Query

_Key = tuple[str | None, str]
_PAGE = 200
_MAIL_SUFFIXES = (".eml", ".mht", ".mhtml", ".gz", ".xz", ".bz2")
_UNSAFE = re.compile(r'[\\/:*?"<>|\x00-\x1f]+')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)")  # names that Windows keeps for itself


@dataclass
class Copied:
    folder: Path
    files: int = 0
    texts: int = 0  # documents with no file of their own, or whose file has changed or gone, written as text
    paths: list[tuple[int, Path]] = field(default_factory=list)  # each with its document's row


def copy_originals(workspace: Workspace, folder: Path, query: Query | Sequence[str], progress: Progress) -> Copied:
    library = Library(workspace)
    rows = library.find(query) if isinstance(query, Query) else library.rows_of(query)
    only = query.topic if isinstance(query, Query) else None
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        folder = free_path(folder, tr("{name} by topic", name=workspace.db.path.stem))
        folder.mkdir()
    copied = Copied(folder)

    @cache
    def home(topic: str | None) -> Path:
        (path := free_path(folder, topic or tr("No topic"))).mkdir()
        return path

    homes: dict[int, list[Path]] = {}  # by row, of the documents that are still to be written
    alike: dict[_Key, list[int]] = defaultdict(list)
    wanted: dict[str, set[str]] = defaultdict(set)
    for page, documents in _pages(workspace, rows):
        for row, document in zip(library.rows(page), documents, strict=True):
            topics: list[str | None] = [only] if only else [*row.topics] or [None]
            homes[row.row] = list(map(home, topics))
            meta = document.meta or {}
            if document.source and ("thread" in meta or not (document.id or "").startswith(f"{document.source}#")):
                # Release 1.0 read fewer attachments, so its messages no longer read as the same text.
                alike[_key(document, by_message_id="message_id" in meta and "from" not in meta)].append(row.row)
                wanted[document.source].add(str(meta.get("message_id", "")))
    # Files are read again, so that none is handed out that has changed, or that a project merely claims as its own.
    for original in originals(set(filter(None, map(_file_of, wanted))), wanted, remembered(workspace.db)):
        keys = (_key(original.document, by_message_id) for by_message_id in (False, True))
        if found := next(filter(None, map(alike.get, keys)), None):
            for place in homes.pop(number := found.pop()):
                copied.paths.append((number, _write_original(original, place)))
                copied.files += 1
        progress(len(rows) - len(homes), len(rows))
    for page, documents in _pages(workspace, list(homes)):
        for number, document in zip(page, documents, strict=True):
            for place in homes.pop(number):
                copied.paths.append((number, _write_text(document, place, number)))
                copied.texts += 1
        progress(len(rows) - len(homes), len(rows))
    return copied


def _pages(workspace: Workspace, rows: Sequence[int]) -> Iterator[tuple[Sequence[int], list[Document]]]:
    pages = (rows[at : at + _PAGE] for at in range(0, len(rows), _PAGE))
    return ((page, stored_documents(workspace, page)) for page in pages)


def _key(document: Document, by_message_id: bool) -> _Key:
    message_id = (document.meta or {}).get("message_id")
    content = "" if by_message_id and message_id else document.text.replace("\f", "")  # 1.0 marked no pages
    return document.source, content_key(message_id, content, document.title)


def _file_of(source: str) -> str | None:
    """The file itself, or the archive that holds it."""
    while source and not os.path.isfile(source):  # noqa: PTH113
        source = source.rpartition("!")[0]
    return source if Path(source).is_absolute() else None


def _write_original(original: Original, folder: Path) -> Path:
    source = original.document.source or ""
    is_file = not original.is_from_mailbox and _file_of(source) == source
    name = Path(source if is_file else source.rpartition("!")[2])
    stem, suffix = name.stem, name.suffix if _UNSAFE.search(name.suffix) is None and len(name.suffix) < 20 else ""
    if original.kind == "mail" and (original.is_from_mailbox or suffix.lower() not in _MAIL_SUFFIXES):
        # A mailbox's message has no name, and a Maildir's has none that a person or a mail program would know.
        date = original.document.date
        stem, suffix = f"{local(date).date() if date else ''} {original.document.title}", ".eml"
    with _removed_on_failure(free_path(folder, stem, suffix)) as path:
        if is_file:
            shutil.copy2(source, path)
        else:
            path.write_bytes(original.data)
    return path


def _write_text(document: Document, folder: Path, row: int) -> Path:
    day = str(local(document.date).date()) if document.date else None
    heading = "\n".join(filter(None, (document.title, day, document.url)))
    with _removed_on_failure(free_path(folder, f"{(document.title or document.text)[:40]} {row + 1}", ".txt")) as path:
        path.write_text(f"{heading}\n\n{document.text}".strip() + "\n", encoding="utf-8")
    return path


@contextmanager
def _removed_on_failure(path: Path) -> Iterator[Path]:
    """Half a file would pass for the original."""
    try:
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def free_path(folder: Path, name: str, suffix: str = "") -> Path:
    """A name that any system accepts and that is not taken, whatever a topic or a title holds."""
    name = " ".join(_UNSAFE.sub(" ", name).split())[:60].strip(". ") or "_"
    name = f"_{name}" if _DEVICE.match(name) else name
    paths = (folder / f"{name}{f' ({n})' if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not path.exists())

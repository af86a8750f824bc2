"""Copying documents into a folder for each topic. Nothing that exists is ever moved, changed or replaced."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tdt_app.document import Document, local
from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.project.documents.library import Library, stored_documents
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Problem, read_paths
from tdt_app.store.browse import Query

_PAGE = 200
_UNSAFE = re.compile(r'[\\/:*?"<>|\x00-\x1f]+')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)")  # names that Windows keeps for itself


@dataclass
class Copied:
    folder: Path
    files: int = 0
    texts: int = 0  # documents with no file of their own, or whose file has changed or gone, written as text


def copy_originals(workspace: Workspace, folder: Path, query: Query | Sequence[str], progress: Progress) -> Copied:
    library = Library(workspace)
    rows = library.find(query) if isinstance(query, Query) else library.rows_of(query)
    only = query.topic if isinstance(query, Query) else None
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        folder = _free(folder, tr("{name} by topic", name=workspace.db.path.stem))
        folder.mkdir()
    copied, homes = Copied(folder), dict[str | None, Path]()
    for at in range(0, len(rows), _PAGE):
        page = library.rows(rows[at : at + _PAGE])
        documents = stored_documents(workspace, [row.row for row in page])
        intact = set(_intact_files(documents))
        for row, document in zip(page, documents, strict=True):
            for topic in [only] if only else list(row.topics) or [None]:  # type: ignore[list-item]
                if topic not in homes:
                    homes[topic] = _free(folder, topic or tr("No topic"))
                    homes[topic].mkdir()
                if (document.source, document.text) in intact:
                    source = Path(document.source or "")
                    with _removed_on_failure(_free(homes[topic], source.stem, source.suffix)) as path:
                        shutil.copy2(source, path)
                    copied.files += 1
                else:
                    _write_text(document, homes[topic], row.row)
                    copied.texts += 1
        progress(at + len(page), len(rows))
    return copied


def _intact_files(documents: list[Document]) -> Iterator[tuple[str | None, str]]:
    """Files are read again, so that none is handed out that has changed, or that a project merely claims as its own."""
    paths = {d.source for d in documents if d.source and not (d.id or "").startswith(f"{d.source}#")}
    found: dict[str | None, list[str]] = {}
    for result in read_paths([path for path in map(Path, sorted(paths)) if path.is_absolute() and path.is_file()]):
        for record in () if isinstance(result, Problem) else result:
            found.setdefault(record.document.source, []).append(record.document.text)
    return ((source, texts[0]) for source, texts in found.items() if len(texts) == 1 and source in paths)


def _write_text(document: Document, folder: Path, row: int) -> None:
    day = str(local(document.date).date()) if document.date else None
    heading = "\n".join(filter(None, (document.title, day, document.url)))
    with _removed_on_failure(_free(folder, f"{(document.title or document.text)[:40]} {row + 1}", ".txt")) as path:
        path.write_text(f"{heading}\n\n{document.text}".strip() + "\n", encoding="utf-8")


@contextmanager
def _removed_on_failure(path: Path) -> Iterator[Path]:
    """Half a file would pass for the original."""
    try:
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _free(folder: Path, name: str, suffix: str = "") -> Path:
    """A name that any system accepts and that is not taken, whatever a topic or a title holds."""
    name = " ".join(_UNSAFE.sub(" ", name).split())[:60].strip(". ") or "_"
    name = f"_{name}" if _DEVICE.match(name) else name
    paths = (folder / f"{name}{f' ({n})' if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not path.exists())

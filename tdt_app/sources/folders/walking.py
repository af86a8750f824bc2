"""The files under a folder that are worth reading, in a fixed order."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from tdt_app.sources.records import Problem

# Hidden files, editors' locks and backups, unfinished downloads, and projects with their side files.
_PASSED_OVER = re.compile(
    r"^(\.|~\$|__MACOSX$|thumbs\.db$|desktop\.ini$|\$recycle\.bin$|dovecot[-.]|maildirfolder$|#.*#$)"
    r"|(~|\.(tmp|temp|part|partial|filepart|crdownload|download|swp|bak|lock|lck|msf)"
    r"|\.tdt([-.](wal|shm|journal|cache))?)$",
    re.IGNORECASE,
)
_MAILDIR = {"cur", "new"}
_FILES_LOOKED_AT = 20
_WINDOWS_HIDDEN = 2


def is_passed_over(name: str) -> bool:
    return _PASSED_OVER.search(name) is not None


def printable(path: str) -> str:
    """A path that can be stored and shown, even if its bytes are in no encoding."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def topic_folders(paths: Sequence[str]) -> dict[str, str]:
    """The names of those among these paths that stand for topics themselves, as when a shell expands `train/*`.

    They are several folders side by side, most of which hold documents. `train test` holds the topics a level down.
    """
    folders = [Path(path) for path in paths if os.path.isdir(path)]  # noqa: PTH112
    are_siblings = len(folders) > 1 and len({folder.parent for folder in folders}) == 1
    if are_siblings and 2 * sum(map(_holds_documents, folders)) > len(folders):
        return {str(folder): printable(folder.name) for folder in folders}
    return {}


def walk(root: str, folder: str | None = None) -> Iterator[tuple[os.DirEntry[str], str | None] | Problem]:
    """Each file with `folder`, or else the first subfolder that holds it; and each folder that cannot be listed."""
    seen: set[str] = set()
    real_root = os.path.join(os.path.realpath(root), "")  # noqa: PTH118
    pending: list[tuple[str, str | None]] = [(root, folder)]
    while pending:
        path, folder = pending.pop()
        real = os.path.realpath(path)
        if real in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(path) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            yield Problem.of(printable(path), error)
            continue
        names = {entry.name for entry in entries}
        is_maildir = names >= _MAILDIR
        subfolders = []
        for entry in entries:
            try:
                if entry.is_symlink() and _leads_back(entry.path, real_root):
                    continue
                if entry.is_dir():
                    if is_maildir and entry.name in _MAILDIR:
                        subfolders.append((entry.path, folder))
                    elif _is_wanted_folder(entry, names, is_maildir):
                        subfolders.append((entry.path, folder or printable(entry.name).lstrip(".")))
                elif entry.is_file() and not _is_hidden(entry):
                    yield entry, folder
            except OSError:
                continue  # A link that leads to itself, or a file that has just gone.
        pending.extend(reversed(subfolders))


def _holds_documents(folder: Path) -> bool:
    """Whether most of its first files lie in the folder itself. A read-me beside its subfolders is not enough."""
    first = (found for found in islice(walk(str(folder)), _FILES_LOOKED_AT) if not isinstance(found, Problem))
    return sum(1 if subfolder is None else -1 for _, subfolder in first) > 0


def _leads_back(link: str, real_root: str) -> bool:
    """Whether a link leads to what the walk covers anyway, or to a folder above it."""
    target = os.path.join(os.path.realpath(link), "")  # noqa: PTH118
    return target.startswith(real_root) or real_root.startswith(target)


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    attributes = getattr(entry.stat(), "st_file_attributes", 0) if os.name == "nt" else 0
    return is_passed_over(entry.name) or bool(attributes & _WINDOWS_HIDDEN)


def _is_wanted_folder(entry: os.DirEntry[str], siblings: set[str], in_maildir: bool) -> bool:
    if in_maildir:
        return entry.name != "tmp"  # Mail folders there begin with a dot.
    page = entry.name.removesuffix("_files")
    is_saved_page_parts = page != entry.name and not siblings.isdisjoint((f"{page}.html", f"{page}.htm"))
    return not is_saved_page_parts and not _is_hidden(entry)

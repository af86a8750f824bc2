"""Taking out of a project's copy what must not leave this computer with it."""

import re
from itertools import count

from tdt_app.project.documents import deleting
from tdt_app.store import Database, borrowed, local_paths

_ELSEWHERE = "/…/"  # begins a path that is on somebody else's computer
_ARCHIVE = re.compile(r"\.\w+!")


def drop_examples(db: Database) -> None:
    """Remove the examples that an archive's project borrowed from another."""
    if rows := borrowed.rows(db) + borrowed.with_texts(db):
        deleting.erase(db, dict.fromkeys(rows))


def hide_paths(db: Database) -> None:
    """A watched folder keeps its own name and what lies below it. Any other folder becomes a number."""
    watched, files = local_paths.watched_folders(db), local_paths.files(db)
    taken = {path.split("/")[2] for path in (*watched, *files) if path.startswith(_ELSEWHERE)}
    numbers = (name for name in map(str, count(1)) if name not in taken)
    hidden: dict[str, str] = {}  # by folder
    for folder in map(_slashed, watched):
        name = folder.rpartition("/")[2]
        taken.add(name := name if name and name not in taken else next(numbers))
        hidden[folder] = _ELSEWHERE + name
    tops = sorted(hidden, key=len, reverse=True)

    def of_folder(path: str) -> str:
        if (path := _slashed(path)).startswith(_ELSEWHERE):
            return path
        if (top := next((top for top in tops if f"{path}/".startswith(f"{top}/")), None)) is not None:
            return hidden[top] + path[len(top) :]
        if path not in hidden:
            hidden[path] = _ELSEWHERE + next(numbers)
        return hidden[path]

    def of_file(path: str) -> str:
        end = archive.start() if (archive := _ARCHIVE.search(path)) else len(path)
        cut = max(path.rfind("/", 0, end), -1 if path.startswith("/") else path.rfind("\\", 0, end))
        return f"{of_folder(path[:cut])}/{path[cut + 1 :]}"

    local_paths.replace(db, of_file, of_folder)


def _slashed(folder: str) -> str:
    return (folder if folder.startswith("/") else folder.replace("\\", "/")).rstrip("/")

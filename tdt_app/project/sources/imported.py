"""Files that are imported once: their ids, and their problems, each kept with how it was being read for a retry."""

import os
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

import orjson

from tdt_app.sources import Columns, Problem
from tdt_app.sources.folders.walking import printable, topic_folders
from tdt_app.store import Database, problems


@dataclass(frozen=True, slots=True)
class Attempt:
    """`folder` is the subfolder that names the file's topic, when labels are being learned."""

    file: str
    columns: Columns
    learn: bool
    folder: str | None

    @classmethod
    def of(cls, item: str) -> "Attempt":
        fields = orjson.loads(item)
        return cls(**fields | {"columns": Columns(**fields["columns"])})


class ImportLog:
    def __init__(self, db: Database, paths: Iterable[Path], columns: Columns | None, learn: bool) -> None:
        self._db, self._columns, self._learn = db, columns or Columns(), learn
        real = list(dict.fromkeys(map(os.path.realpath, paths)))
        self._roots = [Path(printable(path)) for path in real]
        # The folders whose subfolders name the topics.
        topics = topic_folders(real) if learn else {}
        self._tops = [Path(printable(path)).parent for path in topics] or self._roots
        if problems.IMPORTED in problems.counts(db):
            with db.write():
                for root in self._roots:
                    problems.clear_imported(db, str(root))

    def note(self, problem: Problem) -> None:
        file = problem.path
        while "!" in file and not os.path.lexists(file):
            file = file.rpartition("!")[0]  # from a member to its archive
        file = file if os.path.lexists(file) else problem.path
        below = next((Path(file).relative_to(top).parts for top in self._tops if Path(file).is_relative_to(top)), ())
        attempt = Attempt(file, self._columns, self._learn, below[0] if len(below) > 1 else None)
        problems.put(self._db, problems.IMPORTED, [(orjson.dumps(asdict(attempt)).decode(), *astuple(problem))])

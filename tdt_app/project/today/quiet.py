"""Sources that have gone quiet: their silence would otherwise pass for a lack of news."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from tdt_app.engine.trends import DAY
from tdt_app.store import Database, documents, sources, today

_RECENT = 20_000  # documents, from which a source's usual pauses are taken
_LEAST_DOCUMENTS = 5
_LONGER = 2  # times its longest pause so far
_DEFAULT_SILENCE = 14 * DAY  # allowed to a source with too few documents


@dataclass(frozen=True)
class QuietSource:
    source: int
    name: str
    silence: timedelta  # up to when it was last checked
    is_failing: bool


def quiet_sources(db: Database) -> list[QuietSource]:
    """The failing ones, then those that have been silent for a day and for far longer than usual."""
    watched = [row for row in sources.listed(db) if not row.paused and row.checked]
    times: dict[str, list[float]] = {row.location: [] for row in watched}
    folders = [row.location for row in watched if row.kind == "folder"]
    for origin, each in today.arrivals_by_source(db, documents.count(db) - _RECENT) if watched else ():
        inside = (folder for folder in folders if origin.startswith((f"{folder}/", f"{folder}\\")))
        times.get(origin if origin in times else next(inside, ""), []).extend(each)
    quiet = []
    for row in watched:
        own, checked = np.sort(times[row.location]), row.checked or 0
        silence = checked - (own[-1] if len(own) and row.kind == "feed" else row.last_new or checked)
        limit = max(DAY, _LONGER * np.diff(own[-100:]).max()) if len(own) >= _LEAST_DOCUMENTS else _DEFAULT_SILENCE
        if row.error or silence > limit:
            quiet.append(QuietSource(row.id, row.name, timedelta(seconds=float(silence)), bool(row.error)))
    return sorted(quiet, key=lambda source: (not source.is_failing, source.silence))

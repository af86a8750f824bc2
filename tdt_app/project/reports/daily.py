"""The briefing that writes itself each morning, while the window or `tdt watch` has the project open."""

from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path

from tdt_app.choices import BRIEFING_FORMATS
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.store import Database, settings

_SETTING = "daily briefing"


@dataclass(frozen=True)
class Schedule:
    folder: str
    suffix: str = ".pdf"
    hour: int = 7  # local. If the project is closed then, it is written once the project has opened and caught up.


def get(db: Database) -> tuple[Schedule, str] | None:
    """With the day on which it last ran. A project from elsewhere must not write into this machine's folders."""
    kept = settings.get(db, _SETTING)
    return (Schedule(**kept["schedule"]), kept["day"]) if kept and kept["project"] == str(db.path) else None


def put(db: Database, schedule: Schedule | None, day: date | str = "") -> None:
    with db.write(durable=True):
        settings.put(
            db, _SETTING, schedule and {"schedule": asdict(schedule), "project": str(db.path), "day": str(day)}
        )


def checked(schedule: Schedule) -> Schedule:
    if schedule.suffix not in BRIEFING_FORMATS:
        raise InputError(tr("A briefing's name must end in .html, .pdf or .docx."))
    if schedule.hour not in range(24):
        raise InputError(tr("The hour must be from 0 to 23."))
    if not (str(schedule.folder).strip() and (folder := Path(schedule.folder).expanduser().resolve()).is_dir()):
        raise InputError(tr("There is no folder {folder}.", folder=schedule.folder))
    return Schedule(str(folder), schedule.suffix, schedule.hour)

"""Writing a review's record, and the copies that its manifest lists."""

import os
from importlib import import_module
from pathlib import Path

import orjson

from tdt_app.choices import RECORD_EXTENSIONS
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.project.files.output import whole_file
from tdt_app.project.reports import Reports, layout
from tdt_app.project.review.record import Record, included_ids, record
from tdt_app.project.state.workspace import Workspace


def write_record(
    workspace: Workspace, topic: str, path: Path, copy_to: str | os.PathLike[str] | None, progress: Progress
) -> Record:
    if (extension := path.suffix.lower()) not in RECORD_EXTENSIONS:
        raise InputError(tr("A record's name must end in .pdf, .docx or .json."))
    ids = included_ids(workspace, topic)
    with whole_file(path) as scratch:  # first, so that nothing is copied if the record cannot be written
        copied = None if copy_to is None else Reports(workspace).copy_originals(copy_to, ids, progress=progress)
        made = record(workspace, topic, copied)
        scratch.write_bytes(_rendered(made, extension))
    return made


def _rendered(made: Record, extension: str) -> bytes:
    if extension == ".json":
        return orjson.dumps(made, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY)
    from tdt_app.project.review import record_pages  # matplotlib takes a second to load

    blocks = layout.laid_out(record_pages.runs(made))
    return import_module(f"tdt_app.project.reports.as_{extension[1:]}").render(blocks[0].text, blocks)

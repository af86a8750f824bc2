"""An Outlook data file (.pst or .ost), cut into messages for the mail reader.

Its library is native code that needs the whole file, which may hold many gigabytes. So it runs in a process of its
own, which sends the messages back one by one.
"""

import faulthandler
import pickle
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from importlib.util import find_spec
from io import BufferedReader, FileIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from tdt_app.children import start_child
from tdt_app.language import current_language, set_language, tr
from tdt_app.sources import limits
from tdt_app.sources.parsing.pool import ParseJob, reap
from tdt_app.sources.readers.common.mapi import Item, Properties, as_mime
from tdt_app.sources.readers.mail import read_from_mailbox
from tdt_app.sources.records import Origin, Problem, UnreadableError

_SEARCH_FOLDER = 0x03  # the low five bits of its identifier; it lists messages that are stored in other folders


def read(stream: IO[bytes], origin: Origin) -> Iterator[ParseJob | Problem]:
    if find_spec("pypff") is None:
        message = tr("Reading Outlook data files needs an extra. Install it with: python3 run.py --install pst")
        raise UnreadableError("unsupported", message)
    with ExitStack() as stack:
        if isinstance(stream, BufferedReader) and isinstance(stream.raw, FileIO):
            path = Path(stream.name)
        else:  # It is inside an archive.
            path = Path(stack.enter_context(TemporaryDirectory()), "mail.pst")
            with path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
        child = start_child(__name__)
        stack.callback(reap, child)
        assert child.stdin and child.stdout
        try:
            pickle.dump((path, origin, current_language()), child.stdin)
            child.stdin.flush()
            while (result := pickle.load(child.stdout)) is not None:
                yield result
        except (EOFError, OSError, pickle.UnpicklingError):
            raise UnreadableError("damaged", tr("The file is damaged: its parser crashed.")) from None


def main() -> None:
    """The child's side."""
    path, origin, language = pickle.load(sys.stdin.buffer)
    set_language(language)
    results = _messages(path, origin)
    while True:
        faulthandler.dump_traceback_later(limits.PARSER_SECONDS, exit=True)
        result = next(results, None)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(result, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        if result is None:
            return


def _messages(path: Path, origin: Origin) -> Iterator[ParseJob | Problem]:
    import pypff

    with path.open("rb") as stream:
        try:
            file = pypff.file()
            file.open_file_object(stream)
            yield from _folder(file.root_folder, origin)
        except Exception as error:
            yield Problem.of(origin.path, error)


def _folder(folder: Any, origin: Origin) -> Iterator[ParseJob | Problem]:
    """A message or a folder that is damaged costs only itself."""
    place, within = f"{origin.path}!{folder.name}", replace(origin, folder=origin.folder or folder.name)
    for number in range(folder.number_of_sub_messages):
        try:
            data = as_mime(_item(folder.get_sub_message(number)))
            if len(data) > limits.FILE_BYTES:
                raise UnreadableError.larger_than(limits.FILE_BYTES)
            yield ParseJob("mail", within, data, read_from_mailbox)
        except Exception as error:
            yield Problem.of(f"{place}/{number + 1}", error)
    for number in range(folder.number_of_sub_folders):
        try:
            if (inner := folder.get_sub_folder(number)).identifier & 0x1F != _SEARCH_FOLDER:
                yield from _folder(inner, origin)
        except Exception as error:
            yield Problem.of(place, error)


def _item(message: Any) -> Item:
    recipients = map(_properties, message.recipients.record_sets if message.recipients else ())
    # The library's Python binding cannot open a message that is embedded in another, so that is listed as not read.
    attachments = [(_properties(each.get_record_set(0)), None) for each in message.attachments]
    return Item(_properties(message.get_record_set(0)), list(recipients), attachments)


def _properties(record_set: Any) -> Properties:
    return {entry.entry_type: (entry.value_type, entry.data or b"") for entry in record_set.entries}

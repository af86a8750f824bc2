"""A message's attached documents, which are read as part of its text."""

import io
from collections.abc import Iterable
from dataclasses import replace

from tdt_app.sources import formats
from tdt_app.sources.records import Origin, Problem, UnreadableError

_DOCUMENTS = ("pdf", "office", "text", "markdown", "html")


def with_attachments(body: str, attached: Iterable[tuple[str, bytes]], origin: Origin) -> tuple[str, list[Problem]]:
    """The whole text, and the documents that could not be read. Pictures and the like are not documents."""
    texts, problems = [body], []
    for name, data in attached:
        inner = replace(origin, path=f"{origin.path}!{name}")
        if formats.kind_by_name(name) not in _DOCUMENTS or not data:
            continue
        try:
            kind = formats.kind_of(name, data[: formats.HEAD_BYTES])
            if kind in _DOCUMENTS:
                for result in formats.reader(kind).read(io.BytesIO(data), inner):
                    if isinstance(result, Problem):
                        problems.append(result)
                    else:
                        texts += [result[0].document.title, result[0].document.text]
        except Exception as error:
            if not (isinstance(error, UnreadableError) and error.cause == "empty"):
                problems.append(Problem.of(inner.path, error))
    return "\n\n".join(filter(None, map(str.strip, texts))), problems

"""The loop of a parser's process: take a job from the parent, and send back what it yields."""

import faulthandler
import io
import os
import pickle
import signal
import sys
from typing import Any

from tdt_app.language import current_language, set_language
from tdt_app.sources import limits
from tdt_app.sources.parsing.pool import ParseJob
from tdt_app.sources.records import Problem


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a parser prints must not reach the parent as a reply.
    # A service manager signals every process. Dying of that would mark a sound file as damaged.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_AS)[0]
        if ceiling == resource.RLIM_INFINITY or ceiling > limits.PARSER_MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (limits.PARSER_MEMORY, limits.PARSER_MEMORY))
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        job, seconds, language = pickle.load(sys.stdin.buffer)
        if language != current_language():
            set_language(language)
        # This timer needs neither the GIL nor the parent, so it also ends a parser stuck in native code.
        faulthandler.dump_traceback_later(seconds, exit=True)
        results = _run(job)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(results, replies)
        replies.flush()


def _run(job: ParseJob) -> list[Any]:
    results: list[Any] = []
    try:
        results.extend(job.task(job.kind, io.BytesIO(job.data), job.origin))
    except Exception as error:
        results.append(Problem.of(job.origin.path, error))
    return results

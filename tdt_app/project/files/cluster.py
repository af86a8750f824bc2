"""Filtering on a Dask cluster. Each worker reads its own share of the archive, with the code of a local run."""

import pickle
from collections.abc import Iterator, Sequence
from pathlib import Path

from tdt_app.engine.parallel import stream_map
from tdt_app.errors import TdtError
from tdt_app.language import tr
from tdt_app.project.files.filtering import Sieve
from tdt_app.project.files.records import Filtered, filtered
from tdt_app.sources import Columns, Problem, Share, read_share, shares

_CONNECT_SECONDS = 10
_WORKER_WAIT_SECONDS = 60
_SHARES_PER_THREAD = 2  # enough to keep the workers busy, few enough that their results fit in memory


def filter_on_cluster(
    address: str, sieve: Sieve, paths: Sequence[Path], columns: Columns | None
) -> Iterator[Filtered | Problem]:
    try:
        from distributed import Client, KilledWorker
        from distributed.exceptions import WorkerStartTimeoutError
    except ImportError:
        raise TdtError(tr("Filtering on a cluster needs the `cluster` extra. Install it first.")) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TdtError(tr("No Dask scheduler answers at {address}.", address=address)) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
            # A task, not scattered data: the scheduler can then make it again when a worker dies.
            shared = client.submit(pickle.loads, pickle.dumps(sieve), pure=False)
            ahead = _SHARES_PER_THREAD * sum(client.nthreads().values())
            for results in stream_map(
                lambda share: client.submit(_filter_share, shared, share, columns, pure=False), shares(paths), ahead
            ):
                yield from results
        except (WorkerStartTimeoutError, KilledWorker, ImportError) as error:
            raise TdtError(tr("The cluster could not do the job: {cause}", cause=error)) from error


def _filter_share(sieve: Sieve, share: Share, columns: Columns | None) -> list[Filtered | Problem]:
    return [filtered(sieve, read) for read in read_share(share, columns)]

"""The Dask side of `many_fits`. Imported only when a client is given."""

import uuid
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any

from distributed import Client, KilledWorker, Scheduler, SchedulerPlugin, WorkerPlugin, get_worker
from distributed.protocol.pickle import dumps

from gensim_pu._utils.messages import warn
from gensim_pu._utils.threads import resolve_workers

_POLL_SECONDS = 3.0


class _Holder(WorkerPlugin):
    """Carries the shared data.

    Scattered data dies with its workers, and Dask drops and re-sends its spare copies. A plugin
    goes once to every worker, also to one that joins later or replaces a killed one.
    """

    def __init__(self, shared: Any) -> None:
        self.shared = shared


class _Lease(SchedulerPlugin):
    """Keeps a `_Holder` on the cluster only while its client is connected.

    Dask keeps a worker plugin for ever, and a killed client cannot remove its own. The lease brings
    the holder along, so there is no moment at which the data is on the cluster without it.
    """

    def __init__(self, name: str, client: str, shared: Any) -> None:
        self.name = name
        self.client = client
        self.holder = dumps(_Holder(shared))  # The scheduler only passes the bytes on.

    async def start(self, scheduler: Scheduler) -> None:
        try:
            await scheduler.register_worker_plugin(None, self.holder, self.name, idempotent=False)
        finally:
            if self.client not in scheduler.clients:  # It left while the data was on its way.
                self.remove_client(scheduler, self.client)

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self.client:
            scheduler.loop.add_callback(_release, self.name, scheduler)


async def _release(name: str, dask_scheduler: Scheduler) -> None:
    dask_scheduler.plugins.pop(name, None)
    if name in dask_scheduler.worker_plugins:
        await dask_scheduler.unregister_worker_plugin(None, name)


@contextmanager
def on_cluster(client: Client, shared: Any, workers: int) -> Iterator[Callable[..., Any]]:
    if client.status != "running":
        raise ValueError(f"the Dask client is {client.status}; pass one that is connected")
    name = f"gensim_pu-{uuid.uuid4().hex}"
    try:
        client.register_plugin(_Lease(name, client.id, shared), name=name)
        yield partial(_map, client, name, workers)
    finally:
        if client.status == "running":
            client.run_on_scheduler(_release, name)


def _map(
    client: Client, name: str, workers: int, function: Callable[..., Any], tasks: list[Any]
) -> Iterator[Any]:
    # A task is bound to its function, or Dask would search it for keys and rebuild its tuples.
    pending = deque(
        client.submit(_Call(function, task), name, workers, key=f"fit-{uuid.uuid4().hex}")
        for task in tasks
    )
    # A timeout on `result` itself would abort the download of a large result, so a thread waits.
    fetcher = ThreadPoolExecutor(1)
    try:
        while pending:
            yield _await_result(client, fetcher.submit(pending[0].result))
            pending.popleft()
    except KilledWorker as error:
        raise OSError(
            "one fit killed every Dask worker that tried it, most likely for lack of memory; "
            "give the workers a higher memory_limit, or fewer threads each"
        ) from error
    finally:
        fetcher.shutdown(wait=False)
        if pending and client.status == "running":
            client.cancel(list(pending))


def _await_result(client: Client, fetch: Future[Any]) -> Any:
    """Waits without limit, as an adaptive cluster or a batch queue may yet bring workers."""
    polls_without_workers = 0
    while not wait([fetch], _POLL_SECONDS).done:
        polls_without_workers = 0 if client.nthreads() else polls_without_workers + 1
        if polls_without_workers == 2:  # One alone may fall within a worker's restart.
            warn(
                "the Dask cluster has no workers, so the fits are waiting for one to join. "
                "Unless some are starting or queued, add workers or run without the cluster"
            )
    return fetch.result()


class _Call:
    def __init__(self, function: Callable[..., Any], task: Any) -> None:
        self.function = function
        self.task = task

    def __call__(self, name: str, workers: int) -> Any:
        holder: Any = get_worker().plugins.get(name)
        if holder is None:
            raise ConnectionError(
                "the Dask cluster dropped the corpus when the client lost its connection; run again"
            )
        return self.function(holder.shared, self.task, resolve_workers(workers))

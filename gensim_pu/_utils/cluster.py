"""The Dask side of `many_fits`. Imported only when a client is given."""

import uuid
from collections import deque
from collections.abc import Callable, Generator
from functools import partial
from typing import Any

from distributed import Client, KilledWorker, Scheduler, SchedulerPlugin, WorkerPlugin, get_worker
from distributed.protocol.pickle import dumps

from gensim_pu._utils.messages import warn
from gensim_pu._utils.threads import resolve_workers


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


def map_on_cluster(
    client: Client, function: Callable[..., Any], shared: Any, tasks: list[Any], workers: int
) -> Generator[Any, None, None]:
    """Waits without limit, as an adaptive cluster or a batch queue may yet bring workers."""
    if client.status != "running":
        raise ValueError(f"the Dask client is {client.status}; pass one that is connected")
    name = f"gensim_pu-{uuid.uuid4().hex}"
    pending: deque[Any] = deque()
    try:
        client.register_plugin(_Lease(name, client.id, shared), name=name)
        for number, task in enumerate(tasks):
            # A task is bound, or Dask would search it for keys and rebuild its tuples.
            call = partial(_call, name, function, task, workers)
            pending.append(client.submit(call, key=f"fit-{number}-{name}"))
        while pending:
            if not client.nthreads():
                warn(
                    "the Dask cluster has no workers, so the fits are waiting for one to join. "
                    "Unless some are starting or queued, add workers or run without the cluster"
                )
            yield pending[0].result()
            pending.popleft()
    except KilledWorker as error:
        raise OSError(
            "one fit killed every Dask worker that tried it, most likely for lack of memory; "
            "give the workers a higher memory_limit, or fewer threads each"
        ) from error
    finally:
        if client.status == "running":
            client.cancel(list(pending))
            client.run_on_scheduler(_release, name)


def _call(name: str, function: Callable[..., Any], task: Any, workers: int) -> Any:
    holder: Any = get_worker().plugins.get(name)
    if holder is None:
        raise ConnectionError(
            "the Dask cluster dropped the corpus when the client lost its connection; run again"
        )
    return function(holder.shared, task, resolve_workers(workers))

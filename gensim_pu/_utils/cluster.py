"""The Dask side of `many_fits`. Imported only when a client is given."""

import uuid
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker

from gensim_pu._utils.threads import resolve_workers


class _Holder(WorkerPlugin):
    """Carries the shared data.

    Scattered data dies with its workers, and Dask drops and re-sends its spare copies. A plugin
    goes once to every worker, also to one that joins later or replaces a killed one.
    """

    def __init__(self, shared: Any) -> None:
        self.shared = shared


@contextmanager
def on_cluster(client: Client, shared: Any, workers: int) -> Iterator[Callable[..., Any]]:
    if client.status != "running":
        raise ValueError(f"the Dask client is {client.status}; pass one that is connected")
    name = f"gensim_pu-{uuid.uuid4().hex}"
    try:
        client.register_plugin(_Holder(shared), name=name)
        yield partial(_map, client, name, workers)
    finally:
        if client.status == "running":
            client.unregister_worker_plugin(name)


def _map(
    client: Client, name: str, workers: int, function: Callable[..., Any], tasks: list[Any]
) -> Iterator[Any]:
    # A task is bound to its function, or Dask would search it for keys and rebuild its tuples.
    pending = deque(
        client.submit(_Call(function, task), name, workers, key=f"fit-{uuid.uuid4().hex}")
        for task in tasks
    )
    try:
        while pending:
            yield pending[0].result()
            pending.popleft()
    except KilledWorker as error:
        raise OSError(
            "one fit killed every Dask worker that tried it, most likely for lack of memory; "
            "give the workers a higher memory_limit, or fewer threads each"
        ) from error
    finally:
        if pending and client.status == "running":
            client.cancel(list(pending))


class _Call:
    def __init__(self, function: Callable[..., Any], task: Any) -> None:
        self.function = function
        self.task = task

    def __call__(self, name: str, workers: int) -> Any:
        holder: Any = get_worker().plugins[name]
        return self.function(holder.shared, self.task, resolve_workers(workers))

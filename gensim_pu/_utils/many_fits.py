"""One map over many fits of one corpus, which runs here or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import partial
from typing import Any, TypeVar

from tqdm.auto import tqdm

from gensim_pu._utils.threads import resolve_workers

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")
Mapper = Callable[[Callable[..., Any], Iterable[Any]], Iterator[Any]]


def map_fits(
    function: Callable[[Shared, Task, int], Result],
    shared: Shared,
    tasks: Iterable[Task],
    *,
    workers: int | None = None,
    client: Any = None,
    progress: bool = False,
) -> Iterator[Result]:
    """Yields `function(shared, task, workers)` for each task, in the order of the tasks.

    Without a client the tasks run one after another, each on `workers` threads. With a
    `dask.distributed.Client` they run side by side, on one thread each unless `workers` is given.
    `function` must leave `shared` unchanged, and may be run twice if a worker dies.
    """
    with sharing(shared, workers=workers, client=client, progress=progress) as mapper:
        yield from mapper(function, tasks)


@contextmanager
def sharing(
    shared: Any, *, workers: int | None = None, client: Any = None, progress: bool = False
) -> Iterator[Mapper]:
    """`map_fits` for work in several rounds: `shared` travels once for all of them."""
    threads = resolve_workers(workers)
    place: AbstractContextManager[Callable[..., Any]]
    if client is None:
        place = nullcontext(partial(_map_here, shared, threads))
    else:
        check_client(client)
        from gensim_pu._utils.cluster import on_cluster

        place = on_cluster(client, shared, 1 if workers is None else workers)

    with place as run:

        def mapper(function: Callable[..., Any], tasks: Iterable[Any]) -> Iterator[Any]:
            tasks = list(tasks)
            with closing(run(function, tasks)) as results:
                yield from tqdm(results, "fits", len(tasks), leave=False, disable=not progress)

        yield mapper


def check_client(client: Any) -> None:
    if client is not None and not hasattr(client, "register_plugin"):
        raise TypeError(
            "client must be a dask.distributed.Client, such as Client('tcp://host:8786'), "
            f"or None; got {client!r}"
        )


def _map_here(
    shared: Any, workers: int, function: Callable[..., Result], tasks: list[Any]
) -> Iterator[Result]:
    return (function(shared, task, workers) for task in tasks)

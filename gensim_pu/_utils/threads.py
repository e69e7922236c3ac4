"""Threads over blocks of rows. Results come back in block order, so no sum depends on timing."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, so that the controller finds it)
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from gensim_pu._utils.validation import check_int

Item = TypeVar("Item")
Result = TypeVar("Result")

# NumPy's OpenBLAS is built for 64 calling threads.
MAX_WORKERS = 32


def resolve_workers(workers: int | None) -> int:
    """The number of threads to run. None and -1 mean every core that this process may use."""
    if workers is None or workers == -1:
        return min(cpu_count(), MAX_WORKERS)
    return min(check_int("workers (or -1 for all cores)", workers, 1), MAX_WORKERS)


class _SerialBlas:
    """Holds BLAS to one thread while anyone needs it: its rounding varies with its threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if self._holders == 0:
                self._limit.enter_context(_blas_controller().limit(limits=1, user_api="blas"))
            self._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            if self._holders == 0:
                self._limit.close()

    @contextmanager
    def released(self) -> Iterator[None]:
        """Inside a `with serial_blas` block, gives BLAS its threads back for a while."""
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()


@cache
def _blas_controller() -> ThreadpoolController:
    return ThreadpoolController()


serial_blas = _SerialBlas()


class Pool:
    """An ordered map over threads. `Pool()` runs everything in the calling thread."""

    def __init__(self, executor: ThreadPoolExecutor | None = None, workers: int = 1) -> None:
        self._executor = executor
        self.workers = workers

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Only a few blocks are under way at once, which bounds memory and the wait on Ctrl-C."""
        if self._executor is None:
            yield from map(function, items)
            return
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                pending.append(self._executor.submit(function, item))
                if len(pending) > 2 * self.workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()

    def run(self, function: Callable[[Item], object], items: Iterable[Item]) -> None:
        deque(self.map(function, items), maxlen=0)


@contextmanager
def thread_pool(workers: int | None) -> Iterator[Pool]:
    count = resolve_workers(workers)
    with serial_blas:
        if count == 1:
            yield Pool()
        else:
            with ThreadPoolExecutor(count, thread_name_prefix="gensim_pu") as executor:
                yield Pool(executor, count)


def spans(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def balanced_spans(costs: np.ndarray, budget: float) -> list[slice]:
    """Consecutive runs of rows that each cost about `budget`."""
    run = np.cumsum(costs) // budget
    edges = [0, *(np.flatnonzero(np.diff(run)) + 1).tolist(), len(costs)]
    return [slice(start, stop) for start, stop in pairwise(edges)]

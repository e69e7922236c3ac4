"""Time and peak memory of work done in a process of its own. Memory is read from Linux's /proc."""

import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path

# A slow trial is steady enough without repeats.
ENOUGH_SECONDS = 30


@dataclass
class Cost:
    """`peak` and `before` are the whole process's resident bytes; `found` is the trial's own."""

    seconds: float = 0.0
    cpu_seconds: float = 0.0
    before: int = 0
    peak: int = 0
    found: dict = field(default_factory=dict)


@contextmanager
def measured():
    """Yields a Cost, which is filled in when the block ends. Blocks must not nest."""
    Path("/proc/self/clear_refs").write_text("5")  # Restarts the high-water mark.
    cost = Cost(before=_status_bytes("VmRSS"))
    wall, cpu = time.perf_counter(), time.process_time()
    yield cost
    cost.seconds, cost.cpu_seconds = time.perf_counter() - wall, time.process_time() - cpu
    cost.peak = _status_bytes("VmHWM")


def isolated(trial, *arguments, **options):
    """Calls `trial` in a fresh interpreter, so that no run inherits another's heap or threads."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
        return process.submit(trial, *arguments, **options).result()


def median_run(repeats, trial, *arguments, **options):
    """The run of median time, out of `repeats` isolated ones."""
    runs = []
    while len(runs) < repeats and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
        runs.append(isolated(trial, *arguments, **options))
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def median_pair(repeats, first, second):
    """The pair of median ratio, from two functions that run in turn and so meet the same load."""
    pairs = []
    while (
        len(pairs) < repeats and sum(a.seconds + b.seconds for a, b in pairs) < 2 * ENOUGH_SECONDS
    ):
        pairs.append((first(), second()))
    return sorted(pairs, key=lambda pair: pair[1].seconds / pair[0].seconds)[len(pairs) // 2]


def _status_bytes(name):
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * int(dict(line.split(":", 1) for line in lines)[name].split()[0])

import json
import os
import subprocess
import sys
import time
import warnings
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner

from gensim_pu._utils.many_fits import Execution
from gensim_pu.analysis import Study, check, compare_corpora, resample, tune
from gensim_pu.cli import cli


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def test_shared_data_reaches_each_worker_once_and_is_dropped_after(client, tmp_path):
    log = tmp_path / "arrivals"

    class Corpus:
        def __setstate__(self, state):
            with log.open("a") as file:
                print(os.getpid(), file=file)

        def __getstate__(self):
            return "text"

    def plugins():
        return client.run(lambda dask_worker: set(dask_worker.plugins))

    before = plugins()
    results = Execution(client=client).map(lambda _, *others: others, Corpus(), range(8))
    assert list(results) == [(task, 1) for task in range(8)]
    arrivals = Counter(map(int, log.read_text().split()))
    assert [arrivals[pid] for pid in client.run(os.getpid).values()] == [1, 1]
    assert plugins() == before


DYING_CLIENT = """
import contextlib, os, sys, time
import distributed, psutil
from gensim_pu._utils.many_fits import Execution

address, moment, pid = *sys.argv[1:], os.getpid()

def kill_client(*_):
    with contextlib.suppress(psutil.NoSuchProcess):
        psutil.Process(pid).kill()
    time.sleep(0.3)  # Lets the scheduler notice before the worker answers.

class Confidential:
    def __getstate__(self):
        return "text"

    def __setstate__(self, state):
        if moment == "arrival":
            kill_client()

print("connecting", flush=True)
list(Execution(client=distributed.Client(address)).map(kill_client, Confidential(), [0]))
print("survived")
"""


def eventually(condition):
    for _ in range(100):
        if condition():
            return True
        time.sleep(0.1)
    return False


def traces(client):
    """The names of our plugins, wherever they are, and the copies of the corpus in memory."""

    def on_worker(dask_worker):
        import gc

        gc.collect()
        return [*dask_worker.plugins, *{type(item).__name__ for item in gc.get_objects()}]

    scheduler = client.cluster.scheduler
    places = [scheduler.plugins, scheduler.worker_plugins, *client.run(on_worker).values()]
    return [n for names in places for n in names if n.startswith(("gensim_pu-", "Confidential"))]


@pytest.mark.parametrize("moment", ["arrival", "fit"])
def test_the_corpus_leaves_with_a_killed_client(client, moment):
    command = [sys.executable, "-c", DYING_CLIENT, client.scheduler.address, moment]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.stdout == "connecting\n" and "Traceback" not in ended.stderr
    assert eventually(lambda: not traces(client)), traces(client)


def test_the_corpus_stays_when_another_client_leaves(client):
    results = Execution(client=client).map(lambda shared, task, _: shared + task, 10, [1, 2])
    assert next(results) == 11
    type(client)(client.scheduler.address, set_as_default=False).close()
    assert len([name for name in traces(client) if name.startswith("gensim_pu-")]) == 4
    assert list(results) == [12]
    assert traces(client) == []


def test_a_client_that_was_cut_off_is_told_so(client, monkeypatch):
    scheduler, submit = client.cluster.scheduler, client.submit

    def submit_when_cut_off(*arguments, **options):
        (name,) = (name for name in scheduler.plugins if name.startswith("gensim_pu-"))
        scheduler.plugins[name].remove_client(scheduler, client.id)
        assert eventually(lambda: not traces(client))
        return submit(*arguments, **options)

    monkeypatch.setattr(client, "submit", submit_when_cut_off)
    with pytest.raises(ConnectionError, match="lost its connection"):
        list(Execution(client=client).map(max, 10, [1]))


def test_data_that_a_worker_cannot_read_is_not_left_behind(client):
    class Unreadable:
        def __reduce__(self):
            return __import__, ("no_such_module",)

    with pytest.raises(Exception, match="no_such_module"):
        list(Execution(client=client).map(max, Unreadable(), [1]))
    assert traces(client) == []


@pytest.mark.filterwarnings("ignore:Port 8787")
def test_without_workers_the_map_warns_and_waits_for_one():
    distributed = pytest.importorskip("distributed")
    options = {
        "protocol": "tcp",
        "host": "127.0.0.1",
        "dashboard_address": None,
        "processes": False,
    }
    with (
        distributed.LocalCluster(n_workers=0, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
        warnings.catch_warnings(),
    ):
        shown = []

        def add_a_worker(message, category, filename, *_):
            if "no workers" in str(message):
                shown.append(filename)
                cluster.scale(1)

        warnings.simplefilter("always")
        warnings.showwarning = add_a_worker
        for outages in (1, 2):  # None from the start, and then none left.
            results = Execution(client=client).map(
                lambda shared, task, _: shared + task, 10, [1, 2]
            )
            assert list(results) == [11, 12]
            assert shown == outages * [__file__]
            cluster.scale(0)
            assert eventually(lambda: not cluster.workers)


def test_an_error_on_a_worker_is_raised_here(client):
    with pytest.raises(ZeroDivisionError):
        list(Execution(client=client).map(lambda shared, task, _: shared / task, 1, [1, 0, 2]))


def test_analyses_equal_the_local_ones(client, corpus, other_corpus, small):
    def results(**where):
        tuned = tune(corpus, grid={"rho": [0.5], "window": [2]}, **small, **where)
        return (
            check(corpus, **small, **where).to_dict(),
            compare_corpora(
                corpus, other_corpus, documents="lines", n_permutations=39, **small, **where
            ),
            tuned.trials,
            tuned.model.wv.vectors.tobytes(),
        )

    assert results(client=client) == results(workers=2)


def test_scheduler_option(client, corpus_file):
    arguments = ["neighbours", corpus_file, "-w", "noun0x0", "--vector-size=8", "--n-resamples=2"]
    local, remote = (
        json.loads(CliRunner().invoke(cli, [*arguments, "--json", *more]).stdout)
        for more in ([], ["--scheduler", client.scheduler.address])
    )
    assert local == remote
    assert len(local["neighbours"]) == 10


def test_results_survive_a_worker_killed_half_way(client, corpus, small, refits, tmp_path):
    def arm():
        from gensim_pu.analysis.partial_fits import Refitter

        fit_part, calls = Refitter.fit_part, []

        def dying(*arguments, **options):
            calls.append(None)
            if len(calls) == 2:
                (tmp_path / "killed").touch()
                os._exit(1)
            return fit_part(*arguments, **options)

        Refitter.fit_part = dying

    client.run(arm, workers=[min(client.nthreads())])
    remote = resample(corpus, n_resamples=refits.n_resamples, client=client, **small)
    assert (tmp_path / "killed").exists()
    assert np.array_equal(remote.wv.vectors, refits.wv.vectors)
    words = refits.wv.index_to_key
    assert remote.neighbours(words) == refits.neighbours(words)


def test_an_axis_of_a_study_is_the_same_on_a_cluster(client):
    random = np.random.default_rng(0)
    texts = [[f"{'abc'[at % 3]}{n}" for n in random.integers(6, size=8)] for at in range(300)]
    here, there = (
        Study(texts, "document", vector_size=4, client=place).axis("a0", "b0").project(["a1", "b1"])
        for place in (None, client)
    )
    assert here == there and here[0].low < here[0].high

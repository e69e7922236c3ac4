import json
import os
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner

from gensim_pu._utils.many_fits import Execution
from gensim_pu.analysis import check, compare_corpora, resample, tune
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
    with Execution(client=client).sharing(Corpus()) as mapper:
        for _ in range(2):
            results = mapper(lambda _, task, workers: (task, workers), range(8))
            assert list(results) == [(task, 1) for task in range(8)]
    arrivals = Counter(map(int, log.read_text().split()))
    assert [arrivals[pid] for pid in client.run(os.getpid).values()] == [1, 1]
    assert plugins() == before


def test_an_error_on_a_worker_is_raised_here(client):
    with pytest.raises(ZeroDivisionError):
        list(Execution(client=client).map(lambda shared, task, _: shared / task, 1, [1, 0, 2]))


def test_analyses_equal_the_local_ones(client, corpus, other_corpus, small):
    def results(**where):
        tuned = tune(corpus, grid={"rho": [0.5], "window": [2]}, **small, **where)
        return (
            check(corpus, **small, **where).to_dict(),
            compare_corpora(corpus, other_corpus, n_permutations=39, **small, **where),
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
        from gensim_pu.analysis.refits import Refitter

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

import os
import subprocess
import sys
from collections import Counter

import pytest

from gensim_pu.many_fits import map_fits, sharing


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


def test_tasks_run_here_in_order():
    results = map_fits(lambda *arguments: arguments, "text", iter([3, 1]), workers=2)
    assert list(results) == [("text", 3, 2), ("text", 1, 2)]


def test_an_address_is_not_a_client():
    with pytest.raises(TypeError, match="dask.distributed.Client"):
        list(map_fits(max, 0, [1], client="tcp://127.0.0.1:8786"))


def test_dask_is_not_imported_without_a_client():
    script = (
        "import sys; from gensim_pu.many_fits import map_fits;"
        "assert list(map_fits(max, 0, [5], workers=1)) == [5];"
        "assert not {'dask', 'distributed'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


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
    with sharing(Corpus(), client=client) as mapper:
        for _ in range(2):
            results = mapper(lambda _, task, workers: (task, workers), range(8))
            assert list(results) == [(task, 1) for task in range(8)]
    arrivals = Counter(map(int, log.read_text().split()))
    assert [arrivals[pid] for pid in client.run(os.getpid).values()] == [1, 1]
    assert plugins() == before


def test_an_error_on_a_worker_is_raised_here(client):
    with pytest.raises(ZeroDivisionError):
        list(map_fits(lambda shared, task, _: shared / task, 1, [1, 0, 2], client=client))


def test_results_survive_a_killed_worker(client, tmp_path):
    def dying_once(shared, task, workers):
        if task == 4 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os._exit(1)
        return shared * task

    assert list(map_fits(dying_once, 3, range(9), client=client)) == list(range(0, 27, 3))
    assert (tmp_path / "killed").exists()

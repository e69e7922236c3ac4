"""Which fits the experiments need, and the run from a corpus to a folder of results."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from tqdm.auto import tqdm

from gensim_pu._utils.files import FilePath, local_path
from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.messages import argument, warn
from gensim_pu._utils.table import Table
from gensim_pu._utils.validation import check_choice, check_int
from gensim_pu._utils.writing import check_writable, writing
from gensim_pu.corpus import read_corpus, select_vocabulary
from gensim_pu.evaluation.compare import TESTS
from gensim_pu.evaluation.reading import TestSets, as_test_sets
from gensim_pu.evaluation.results import ScoringRules
from gensim_pu.experiments.fits import DEFAULT_METHODS, METHODS, MethodRun, VectorCache
from gensim_pu.experiments.scoring import ExperimentScore, score_together
from gensim_pu.experiments.tables import csv_text, markdown

SIZES = (100_000, 300_000, 1_000_000, 3_000_000, 10_000_000, 30_000_000)
SWEEPS = {
    "rho": [2.0**-power for power in range(1, 15)],
    "regularization": [2.0**-power for power in range(12)],
}


@dataclass(frozen=True, repr=False)
class Experiments:
    """Every score as a row, the `files` written, and how many fits were not already on disk."""

    scores: Table[ExperimentScore]
    files: list[Path]
    n_trained: int

    def __repr__(self) -> str:
        return markdown(self.scores)


class _Round(NamedTuple):
    """Runs on the same part of the corpus, which are scored together."""

    experiment: str
    value: float | None
    runs: list[MethodRun]


def run_experiments(
    sentences: Any,
    test_sets: TestSets,
    output: FilePath,
    *,
    methods: Sequence[str] = DEFAULT_METHODS,
    sizes: Iterable[int] | None = None,
    sweeps: Sequence[str] = tuple(SWEEPS),
    sweep_size: int | None = None,
    unknown: str = "skip",
    test: str = "bootstrap",
    seed: int = 1,
    workers: int | None = None,
    client: Any = None,
    progress: bool = False,
) -> Experiments:
    """The paper's table, size curves and sweeps, written to the folder `output`.

    Each method is trained on the whole corpus and on its first `sizes` tokens (default: 100
    thousand, 300 thousand, 1 million and so on). `sweeps` vary the paper's PU on the first
    `sweep_size` tokens (default: all). Vectors are kept in `output`, so a run that is stopped,
    or repeated with other methods or test sets, trains only what is new.
    """
    methods, sweeps = _names("methods", methods, METHODS), _names("sweeps", sweeps, SWEEPS)
    if not methods:
        raise ValueError(f"methods is empty: choose from {', '.join(METHODS)}")
    if sweep_size is not None and not sweeps:
        raise ValueError(f"{argument('sweep_size')} has no use without sweeps")
    check_choice("test", test, TESTS)
    if local_path(output) is None:
        raise ValueError(f"the output must be a local folder, to resume from; got {output}")
    rules, tests = ScoringRules(unknown, seed=seed).checked(), as_test_sets(test_sets)
    execution, folder = Execution(workers, client, progress), Path(output).expanduser()
    text = read_corpus(sentences, progress=progress).text
    select_vocabulary(text)  # Refuses a corpus that no method could use.
    rounds = list(_rounds(text.n_tokens, methods, sizes, sweeps, sweep_size, seed))

    cache = VectorCache(folder / "vectors", text)
    check_writable(folder / "results.md")
    runs = (run for group in rounds for run in group.runs)
    n_trained = cache.train_missing(runs, execution)
    rows: list[ExperimentScore] = []
    for experiment, value, group in tqdm(rounds, "scoring", leave=False, disable=not progress):
        vectors = {run.method: cache.load(run) for run in group}
        shared_fields = {"experiment": experiment, "tokens": group[0].tokens, "value": value}
        rows += score_together(vectors, tests, rules, test, **shared_fields)
    scores = Table(rows)
    return Experiments(scores, _write(scores, folder), n_trained)


def _names(option: str, given: Sequence[str], known: Iterable[str]) -> list[str]:
    names = [given] if isinstance(given, str) else list(dict.fromkeys(given))
    for name in names:
        check_choice(f"each of {option}", name, list(known))
    return names


def _rounds(
    n_tokens: int,
    methods: list[str],
    sizes: Iterable[int] | None,
    sweeps: list[str],
    sweep_size: int | None,
    seed: int,
) -> Iterator[_Round]:
    # A cut that is nearly the whole corpus would cost a fit and show nothing new.
    sizes = [size for size in SIZES if size < 0.8 * n_tokens] if sizes is None else list(sizes)
    sweep_size = n_tokens if sweep_size is None else sweep_size
    for size in (*sizes, sweep_size):
        check_int("a size in tokens", size, 1)
        if size > n_tokens:
            raise ValueError(f"cannot take {size:,} tokens: the corpus has {n_tokens:,}")
    for size in sorted({*map(int, sizes), n_tokens}):
        yield _Round("size", None, [MethodRun(method, size, seed) for method in methods])
    for name in sweeps:
        for value in SWEEPS[name]:
            yield _Round(name, value, [MethodRun("pu-paper", sweep_size, seed, ((name, value),))])


def _write(scores: Table[ExperimentScore], folder: Path) -> list[Path]:
    files = [folder / "results.md", folder / "scores.csv"]
    for path, content in zip(files, (markdown(scores) + "\n", csv_text(scores)), strict=True):
        with writing(path) as file:
            file.write(content.encode())
    if find_spec("matplotlib") is None:
        warn('plots need the report extra: pip install ".[report]"')
        return files
    from gensim_pu.experiments.plots import draw

    return files + draw(scores, folder)

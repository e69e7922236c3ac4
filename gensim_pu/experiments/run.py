"""Which fits the experiments need, and the run from a corpus to a folder of results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from gensim_pu._utils.files import FilePath, local_path
from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.messages import argument, warn
from gensim_pu._utils.table import Exportable, Table
from gensim_pu._utils.validation import check_choice, check_int
from gensim_pu._utils.writing import check_writable, writing
from gensim_pu.corpus import Source, select_vocabulary
from gensim_pu.evaluation.compare import TESTS
from gensim_pu.evaluation.results import ScoringRules
from gensim_pu.evaluation.testset_files import TestSets, as_test_sets
from gensim_pu.experiments.fits import DEFAULT_METHODS, METHODS, MethodRun, VectorCache
from gensim_pu.experiments.scores import ExperimentScore, score_together
from gensim_pu.experiments.tables import markdown

SIZES = (100_000, 300_000, 1_000_000, 3_000_000, 10_000_000, 30_000_000)
SWEEPS = {
    "rho": [2.0**-power for power in range(1, 15)],
    "regularization": [2.0**-power for power in range(12)],
}


@dataclass(frozen=True, repr=False)
class Experiments(Exportable):
    """The result of :func:`~gensim_pu.experiments.run_experiments`.

    It prints as the Markdown tables of ``results.md``, and exports its ``scores``.

    Attributes
    ----------
    scores : Table of ExperimentScore
        One row for each fit and test set, and two for a set of analogies.
    files : list of pathlib.Path
        The tables and plots that were written.
    n_trained : int
        The number of fits that were trained, and not found in the output folder.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.experiments import run_experiments
    >>> corpus, pairs = datapath("lee_background.cor"), datapath("wordsim353.tsv")
    >>> result = run_experiments(corpus, pairs, "results", methods=["ppmi"], sweeps=[])
    >>> len(result.scores), [path.name for path in result.files]
    (1, ['results.md', 'scores.csv'])
    """

    scores: Table[ExperimentScore]
    files: list[Path]
    n_trained: int

    def _table(self) -> Table[ExperimentScore]:
        return self.scores

    def __repr__(self) -> str:
        return markdown(self.scores)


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
    """Repeat the experiments of Jiang et al. (2018) on any corpus and test sets.

    They are a table of methods, curves of score against corpus size, and sweeps of ``rho`` and
    ``regularization``. Each fit's vectors are kept in ``output``, without their words, under a hash
    of the corpus, its settings and the library versions. So a run that is stopped, or repeated
    with other methods or test sets, trains only what is new.

    Parameters
    ----------
    sentences : corpus
        The corpus: token lists, raw texts, a path, a TextReader, or a PUModel that holds its text.
        For reading options, pass a :class:`~gensim_pu.TextReader`.
    test_sets : path, test set, list or dict
        The test sets, given as to :func:`~gensim_pu.evaluation.evaluate`.
    output : str or path-like
        A local folder, which is made if needed. It gets ``results.md``, ``scores.csv``, the folder
        ``vectors`` and, with the ``report`` extra, a plot for each curve.
    methods : sequence of str, optional
        The methods to compare, by the names under Notes. The default is "glove", "skip-gram",
        "pu-paper", "skip-gram-tuned", "svd" and "pu".
    sizes : iterable of int, optional
        Each method is trained on the whole corpus, and on this many tokens from its start. The
        default is 100,000, 300,000, 1 million and so on to 30 million, while under 80% of the
        corpus. An empty list gives the whole corpus only.
    sweeps : sequence of str, default ("rho", "regularization")
        The settings of "pu-paper" to vary, in powers of two: ``rho`` from ``2**-1`` to ``2**-14``,
        and ``regularization`` from 1 to ``2**-11``. An empty list gives no sweeps.
    sweep_size : int, optional
        The sweeps use this many tokens from the start of the corpus. The default is all of them.
    unknown : {"skip", "wrong"}, default "skip"
        Whether an item with an unknown word is left out, or counts against the method as in the
        paper.
    test : {"bootstrap", "wilcoxon"}, default "bootstrap"
        The paired test behind the verdicts. The paper uses "wilcoxon".
    seed : int, default 1
        The seed of every fit, and of the bootstrap.
    workers : int, optional
        Threads for each fit. The default is every core, or one thread on a cluster. gensim's own
        models repeat exactly only with 1.
    client : dask.distributed.Client, optional
        A cluster on which to run the fits side by side.
    progress : bool, default False
        Whether to show progress bars.

    Returns
    -------
    Experiments
        Every score, and the files that were written.

    Raises
    ------
    ValueError
        If a size is larger than the corpus, or a method cannot be trained on so little text.

    Notes
    -----
    The methods are ``PUModel`` and the models of ``gensim_pu.baselines``:

    - "pu", "pu-paper" and "pu-subwords" are ``PUModel`` at its defaults, with ``preset="paper"``,
      and with ``subwords=True``.
    - "glove" and "skip-gram" are ``GloVeModel`` and ``SkipGramModel`` with ``preset="paper"``. With
      "pu-paper" they are the paper's three methods, at 300 dimensions and a window of 15.
    - "svd", "ppmi", "cbow" and "fasttext" are those models at their defaults.
    - "skip-gram-tuned", "cbow-syntax", "cbow-tuned", "fasttext-tuned" and "svd-dirichlet" have the
      preset that their names end in. "cbow-syntax" is CBOW tuned for synonyms and tagging.
    - "lsa" is ``LSAModel`` with ``document_length=150``.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.experiments import run_experiments
    >>> corpus, pairs = datapath("lee_background.cor"), datapath("wordsim353.tsv")
    >>> result = run_experiments(corpus, pairs, "results", methods=["ppmi"], sweeps=[])
    >>> run_experiments(corpus, pairs, "results", methods=["ppmi"], sweeps=[]).n_trained
    0
    """
    methods, sweeps = _names("methods", methods, METHODS), _names("sweeps", sweeps, SWEEPS)
    if not methods:
        raise ValueError(f"methods is empty: choose from {', '.join(METHODS)}")
    if sweep_size is not None and not sweeps:
        raise ValueError(f"{argument('sweep_size')} has no use without sweeps")
    check_choice("test", test, TESTS)
    if local_path(output) is None:
        raise ValueError(f"the output must be a local folder, to resume from; got {output}")
    rules, tests = ScoringRules(unknown, seed=seed), as_test_sets(test_sets)
    execution, folder = Execution(workers, client, progress), Path(output).expanduser()
    text = Source.of(sentences).read(progress=progress).text
    select_vocabulary(text)  # Refuses a corpus that no method could use.
    rounds = _rounds(text.n_tokens, methods, sizes, sweeps, sweep_size, seed)

    cache = VectorCache(folder / "vectors", text)
    check_writable(folder / "results.md")
    n_trained = cache.train_missing((run for runs in rounds for run in runs), execution)
    rows: list[ExperimentScore] = []
    for runs in tqdm(rounds, "scoring", leave=False, disable=not progress):
        rows += score_together({run: cache.load(run) for run in runs}, tests, rules, test)
    scores = Table(rows)
    return Experiments(scores, _write(scores, folder), n_trained)


def _names(option: str, given: Sequence[str], known: Iterable[str]) -> list[str]:
    if isinstance(given, str):
        given = [given]
    return [check_choice(f"each of {option}", name, known) for name in dict.fromkeys(given)]


def _rounds(
    n_tokens: int,
    methods: list[str],
    sizes: Iterable[int] | None,
    sweeps: list[str],
    sweep_size: int | None,
    seed: int,
) -> list[list[MethodRun]]:
    """The runs, in groups that are scored together."""
    if sizes is None:  # A cut that is nearly the whole corpus would show nothing new.
        sizes = (size for size in SIZES if size < 0.8 * n_tokens)
    sizes = list(sizes)
    if sweep_size is None:
        sweep_size = n_tokens
    for size in (*sizes, sweep_size):
        check_int("a size in tokens", size, 1)
        if size > n_tokens:
            raise ValueError(f"cannot take {size:,} tokens: the corpus has {n_tokens:,}")
    sizes = sorted({*map(int, sizes), n_tokens})
    rounds = [[MethodRun(method, size, seed) for method in methods] for size in sizes]
    for name in sweeps:
        rounds += [[MethodRun("pu-paper", sweep_size, seed, name, value)] for value in SWEEPS[name]]
    return rounds


def _write(scores: Table[ExperimentScore], folder: Path) -> list[Path]:
    files = [folder / "results.md", folder / "scores.csv"]
    with writing(files[0]) as file:
        file.write(f"{markdown(scores)}\n".encode())
    scores.to_csv(files[1])
    if find_spec("matplotlib") is None:
        warn('plots need the report extra: pip install ".[report]"')
        return files
    from gensim_pu.experiments.plots import draw

    return files + draw(scores, folder)

"""Everything that a page shows, measured. All the fits of a report happen here."""

import logging
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from gensim_pu.analysis import Check, check
from gensim_pu.analysis.documents import split_documents
from gensim_pu.analysis.refits import Refitter
from gensim_pu.analysis.resampling import resample_around
from gensim_pu.evaluation import Result
from gensim_pu.report.neighbours import Neighbours
from gensim_pu.report.quotations import Quotation, sample_quotations
from gensim_pu.report.reported_model import ReportedModel
from gensim_pu.report.word_map import lay_out

logger = logging.getLogger(__name__)


class Effort(NamedTuple):
    """How many fits to run, and where."""

    n_resamples: int
    baselines: bool
    workers: int | None
    client: Any
    progress: bool


@dataclass(frozen=True, eq=False)
class Results:
    """`neighbours`, `places` and `quotations` have one row for each word of `subject.wv`."""

    subject: ReportedModel
    check: Check | None
    neighbours: Neighbours
    places: np.ndarray
    test_scores: Sequence[Result] = ()
    quotations: list[list[Quotation]] | None = None
    has_documents: bool = False


def measure(
    subject: ReportedModel,
    test_scores: Sequence[Result],
    quote: bool,
    documents: Iterable[Hashable] | None,
    effort: Effort,
) -> Results:
    wv, text, settings = subject.wv, subject.text, subject.settings
    workers, client, progress = effort.workers, effort.client, effort.progress
    checked = resampling = None
    if text is not None and settings is not None:
        labels = list(documents) if isinstance(documents, Iterator) else documents  # Read twice.
        options = asdict(settings)
        if not text.ordered:
            del options["window_weight"]
        logger.info("checking the corpus")
        checked = check(
            text,
            baselines=effort.baselines,
            documents=labels,
            workers=workers,
            client=client,
            progress=progress,
            **options,
        )
        # Without scores, the verdict already says that halves of this text cannot be fitted.
        if checked.scores:
            logger.info("refitting on %i halves of the documents", effort.n_resamples)
            refitter = Refitter(split_documents(text, labels), settings)
            resampling = resample_around(
                wv, refitter, effort.n_resamples, workers, client, progress
            )
    logger.info("finding the neighbours of %i words, and their places on the map", len(wv))
    return Results(
        subject,
        checked,
        Neighbours.tested(resampling, progress) if resampling else Neighbours.untested(wv, workers),
        lay_out(wv.vectors, settings.seed if settings else 1),
        test_scores,
        sample_quotations(text, wv.index_to_key) if quote and text is not None else None,
        has_documents=documents is not None,
    )

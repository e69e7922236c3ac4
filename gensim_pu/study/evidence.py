"""What the rows that quote share: a document, and how it is cited."""

import os
import warnings
from typing import Any

from gensim_pu.corpus.concordance import Quotation
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.text import Tokenizer

DOCUMENT_COLUMNS = ("text", "metadata", "file", "location", "index")


def document_fields(corpus: StudyCorpus, index: int) -> dict[str, Any]:
    """The values of `DOCUMENT_COLUMNS`, and `source`, which is short enough to print."""
    document = corpus.documents[index]
    unit = "" if corpus.unit in (None, "file") else corpus.column(corpus.unit).labels[index]
    source = ", ".join(filter(None, [unit, os.path.basename(document.file), document.location]))
    values = str(document.text), dict(document.metadata), document.file, document.location, index
    return {"source": source, **dict(zip(DOCUMENT_COLUMNS, values, strict=True))}


def excerpt_of(quoted: Quotation) -> str:
    return "…" * quoted.is_cut_before + " ".join(quoted.text.split()) + "…" * quoted.is_cut_after


def split_typed(corpus: StudyCorpus, typed: str) -> list[str]:
    """Split as the text was, without joining phrases. The usual rules stand in for lost ones."""
    processor = corpus.lookup.processor
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # A few words need no spaces, in any script.
        return (processor.tokenizer if processor.can_split else Tokenizer())(typed)

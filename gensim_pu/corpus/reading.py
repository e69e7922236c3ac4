"""Calls that are being replaced by `Source`."""

from typing import Any

from gensim_pu.corpus.source import Source, peek_for_strings  # noqa: F401


def read_corpus(*source: Any, progress: bool = False, **options: Any) -> Any:
    return Source.of(*source, **options).read(progress=progress)


def read_more(processor: Any, *source: Any, **options: Any) -> Any:
    return Source.of(*source, **options).read_as(processor)


def with_documents(source: Any, **options: Any) -> Any:
    documents, later = Source.of(source, **options).with_documents()
    if later.was_path:
        options = {key: options[key] for key in options.keys() & {"dictionary", "phrases"}}
    return documents, later.texts, {k: v for k, v in options.items() if v is not None}

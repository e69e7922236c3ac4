"""The one way from what a user passes to a corpus.

That may be token lists or any other gensim corpus, raw texts, a `TextReader`, the path of what a
`TextReader` reads, or an object with a `__corpus__` method, such as a model that holds its text.
"""

import errno
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from gensim_pu._utils.block_store import BlockStore
from gensim_pu._utils.files import is_path
from gensim_pu._utils.messages import argument, warn
from gensim_pu._utils.validation import without_none
from gensim_pu.corpus.encoded import EncodedText
from gensim_pu.corpus.encoding import encode
from gensim_pu.corpus.sentences import sentences_of
from gensim_pu.corpus.splitting import learn_processor, processor_of_reader, split_as
from gensim_pu.documents import Document, TextReader
from gensim_pu.documents.formats.frame import is_frame
from gensim_pu.text import Splitter, TextProcessor, Tokenizer
from gensim_pu.text.processor import is_missing

_FILE_OPTIONS = ("column", "deduplicate", "format", "header", "tier", "unwrap")
_TOKEN_OPTIONS = (
    "language",
    "lowercase",
    "replace",
    "segment",
    "strip_marks",
    "tokenizer",
    "word_chars",
)
_OPTIONS = ("dictionary", "encoding", "phrases", *_FILE_OPTIONS, *_TOKEN_OPTIONS)
_AT_WHITE_SPACE = TextProcessor(Tokenizer(tokenizer=str.split))


class CorpusNotFoundError(FileNotFoundError, TypeError):
    """A string or path was given as a corpus, and names no file.

    It is either a mistyped path, or a single text that belongs in a list. It can be caught as a
    ``FileNotFoundError`` or a ``TypeError``.

    Examples
    --------
    >>> from gensim_pu import CorpusNotFoundError, PUModel
    >>> try:
    ...     PUModel.from_texts("missing.txt")
    ... except CorpusNotFoundError as error:
    ...     print(error.filename)
    missing.txt
    """


@dataclass(frozen=True, eq=False)
class Corpus:
    """A text as ids, and how it was split into words if that was done here."""

    text: EncodedText
    processor: TextProcessor | None = None

    def __corpus__(self) -> "Corpus":
        return self


def split_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A function's keyword arguments, as those for `read_corpus` and the rest."""
    reading = {name: value for name, value in options.items() if name in _OPTIONS}
    return reading, {name: value for name, value in options.items() if name not in reading}


def read_corpus(
    source: Any = None,
    corpus_file: Any = None,
    *,
    dictionary: Any = None,
    store: BlockStore | None = None,
    progress: bool = False,
    workers: int | None = 1,
    **options: Any,
) -> Corpus:
    """Reads a new corpus. `options` are those of `split_corpus`."""
    if options.get("phrases") and corpus_file is not None:
        raise TypeError("phrases= is not for corpus_file; pass the path in the corpus's place")
    source, processor, encoding = split_corpus(source, **options)
    text = encode(
        source,
        corpus_file,
        dictionary,
        encoding=encoding,
        store=store,
        progress=progress,
        workers=workers,
    )
    return Corpus(text, processor)


def split_corpus(
    source: Any, *, raw: bool | None = None, phrases: Any = False, **options: Any
) -> tuple[Any, TextProcessor | None, str | None]:
    """The source as tokens, how it was split, and any encoding that it had no use for.

    `options` are those of `TextReader`. `raw` says whether the source is raw texts, and None looks
    at its first item. With False, as in gensim's own methods, strings and paths are refused.
    """
    options = without_none(**options)
    if (is_path(source) or "column" in options and is_frame(source)) and raw is not False:
        source, options = _reader_of(source, **options), {}
    encoding = options.pop("encoding", None)
    for name in options.keys() & _FILE_OPTIONS:
        raise TypeError(f"{name}= is for a path in the corpus's place, or for TextReader")
    processor = processor_of_reader(source) if isinstance(source, TextReader) else None
    if hasattr(source, "__corpus__"):
        held = source.__corpus__()
        source, processor = held.text, held.processor
    if raw is None:
        source, raw = peek_for_strings(source)
    if options and (not raw or isinstance(source, EncodedText)):
        raise TypeError(f"{min(options)}= is for raw texts, and this corpus is split already")
    if isinstance(source, EncodedText) and phrases:
        if not source.ordered or processor and processor.phrases:
            raise ValueError("phrases= needs running text whose phrases are not joined already")
        joining, source = learn_processor(source.sentences(), phrases)
        processor = replace(processor or joining, phrases=joining.phrases)
    elif (raw or phrases) and not isinstance(source, EncodedText):
        processor, source = learn_processor(sentences_of(source), phrases, **options)
    return source, processor, encoding


def read_more(
    processor: TextProcessor | None,
    source: Any,
    corpus_file: Any = None,
    *,
    raw: bool | None = None,
    tokenizer: Splitter | None = None,
    encoding: str | None = None,
    **options: Any,
) -> EncodedText:
    """Reads text for a model, and splits it as `processor` split the model's first text.

    A model of ready-made tokens has none. Strings for it are split at white space, unless `raw`
    is False, which refuses them.
    """
    if is_path(source) and (processor or raw is None):
        source, encoding = _reader_of(source, **without_none(encoding=encoding)).texts(), None
    if hasattr(source, "__corpus__"):
        source = source.__corpus__().text
    if processor is None and raw is None and not isinstance(source, TextReader):
        source, raw = peek_for_strings(source)
        if raw and tokenizer is None:
            source = _refusing_lone_tokens(source)
            warn(
                "this model was trained on ready-made tokens, so the text is only split at white "
                f"space; for anything else, pass {argument('tokenizer')}"
            )
        processor = TextProcessor(Tokenizer(tokenizer=tokenizer or str.split)) if raw else None
    if processor and corpus_file is not None and processor != _AT_WHITE_SPACE:
        warn(
            "corpus_file is only split at white space, unlike this model's first text; pass the "
            "path in the corpus's place to have it split in the same way"
        )
    if processor is None and tokenizer is not None:
        raise TypeError("tokenizer= is for raw texts, and this corpus is split already")
    if processor and source is not None and not isinstance(source, EncodedText):
        source = split_as(processor.using(tokenizer), sentences_of(source))
    return encode(source, corpus_file, encoding=encoding, **options)


def as_texts(source: Any) -> Iterable[Any]:
    """One item for each text, a string or a token list, for `TextProcessor.sentences`."""
    if hasattr(source, "__corpus__"):
        return source.__corpus__().text.sentences()
    return _reader_of(source).texts() if is_path(source) else sentences_of(source)


def with_documents(source: Any, **options: Any) -> tuple[list[Document], Any, dict[str, Any]]:
    """A source's texts as written, then the source and the options to read it by after that.

    Token lists count as written with a space between their tokens.
    """
    options = without_none(**options)
    if is_path(source) or "column" in options and is_frame(source):
        later = without_none(
            dictionary=options.pop("dictionary", None), phrases=options.pop("phrases", None)
        )
        source, options = _reader_of(source, **options), later
    if isinstance(source, TextReader):
        return list(source.documents()), source, options
    items = list(as_texts(source))
    texts = [item.text if isinstance(item, Document) else item for item in items]
    documents = [
        replace(item) if isinstance(item, Document) else _as_document(item, at)
        for at, item in enumerate(items)
    ]
    return documents, source if hasattr(source, "__corpus__") else texts, options


def _as_document(item: Any, at: int) -> Document:
    is_tokens = isinstance(item, list | tuple) and all(isinstance(token, str) for token in item)
    if not (is_tokens or isinstance(item, str) or is_missing(item)):
        raise TypeError(
            f"text {at} is {type(item).__name__} ({item!r:.40}), and quotations need running text: "
            "pass a TextReader, strings or lists of tokens"
        )
    text = " ".join(item) if is_tokens else "" if is_missing(item) else item
    return Document(text, location=f"text {at + 1}")


def _reader_of(path: Any, **options: Any) -> TextReader:
    try:
        return TextReader(path, **options)
    except FileNotFoundError as error:
        raise CorpusNotFoundError(
            errno.ENOENT,
            "No such file or folder. A corpus is a path, a TextReader or a list of texts: for a "
            "single text, pass [text]",
            error.filename,
        ) from None


def peek_for_strings(source: Any) -> tuple[Any, bool]:
    """The source, from its start, and whether its items are raw texts."""
    if source is None or isinstance(source, EncodedText | TextReader):
        return source, isinstance(source, TextReader)
    items, seen = iter(sentences_of(source)), []
    for item in items:
        seen.append(item)
        if not is_missing(item):
            break
    return chain(seen, items), any(isinstance(item, str) for item in seen)


def _refusing_lone_tokens(texts: Iterable[Any]) -> Iterable[Any]:
    items = iter(texts)
    first = list(islice(items, 1000))
    if all(len(text.split()) < 2 for text in first if isinstance(text, str)):
        raise TypeError(
            "each of these texts is a single word, so none has a context: wrap one list of tokens "
            "as [tokens]"
        )
    return chain(first, items)

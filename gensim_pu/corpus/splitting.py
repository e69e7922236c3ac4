"""Splitting a corpus into tokens: a first one by its options, a later one as the first was."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile, tee
from typing import Any

from gensim.models.phrases import FrozenPhrases, Phrases

from gensim_pu._utils.validation import without_none
from gensim_pu.documents import TextReader
from gensim_pu.text import TextProcessor, Tokenizer
from gensim_pu.text.processor import find_phrases, is_missing


def learn_processor(
    texts: Any, phrases: bool | Phrases | FrozenPhrases = False, **options: Any
) -> tuple[TextProcessor, Iterator[list[str]]]:
    """The processor for these texts, and their token lists. `options` are `tokenize`'s."""
    given = without_none(**options)
    if isinstance(texts, TextReader):
        if given:
            raise TypeError(f"a TextReader splits its own text: pass {next(iter(given))}= to it")
        processor = processor_of_reader(texts)
    else:
        sample, texts = _sample_and_whole(texts, is_read_twice=phrases is True)
        processor = TextProcessor(Tokenizer(**given).decided(sample))
    if isinstance(phrases, Phrases | FrozenPhrases):
        processor = processor.with_phrases(phrases)
    elif phrases not in (True, False):
        raise TypeError(f"phrases= takes True, False or a gensim Phrases, not {phrases!r}")
    elif phrases:
        if isinstance(texts, Iterator):
            texts = list(texts)  # It is read twice.
        processor = processor.with_phrases(find_phrases(_split_first(processor, texts)))
    return processor, _split_first(processor, texts)


def processor_of_reader(reader: TextReader) -> TextProcessor:
    return TextProcessor(reader._decided_tokenizer())


def split_as(processor: TextProcessor, texts: Any) -> Iterator[list[str]]:
    """One token list for each string, token list, or text of a `TextReader`."""
    if not isinstance(texts, TextReader):
        return processor.sentences(texts)
    if not texts._tokenizer.is_default:
        bare = Tokenizer(tokenizer=texts._tokenizer.tokenizer)
        processor = processor.using(bare.tokenizer)
        if not texts._tokenizer.asks_for(processor.tokenizer) and texts._tokenizer != bare:
            raise ValueError(
                "this reader splits text in another way than the model's training did: leave out "
                "its options on language, letter case, marks, spellings and word boundaries, and "
                "the model's are used"
            )
    return map(processor.tokenize, texts.texts())


def _split_first(processor: TextProcessor, texts: Any) -> Iterator[list[str]]:
    """A first corpus that is a reader splits itself, as a subclass may have its own way."""
    if isinstance(texts, TextReader):
        return map(processor.join_phrases, texts)
    return processor.sentences(texts)


def _sample_and_whole(texts: Any, is_read_twice: bool) -> tuple[Iterable[Any], Any]:
    """Texts to decide on segmenting by, and the corpus, of which nothing is used up."""
    if isinstance(texts, Sequence) or hasattr(texts, "__array__"):
        return list(texts), texts
    if is_read_twice and not isinstance(texts, Iterator):
        return texts, texts
    # A stream of token lists has nothing to decide, and is not held back.
    ahead, whole = tee(texts)
    return takewhile(lambda text: isinstance(text, str) or is_missing(text), ahead), whole

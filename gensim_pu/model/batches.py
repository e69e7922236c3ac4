"""How a model takes in text: a first corpus, a further batch, or the same text again."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace

from gensim.utils import RULE_DISCARD, RULE_KEEP

from gensim_pu._utils.messages import first_few, warn
from gensim_pu.corpus import EncodedText, Source
from gensim_pu.corpus.batches import BatchLog
from gensim_pu.corpus.vocabulary import TrimRule
from gensim_pu.model.state import ModelState
from gensim_pu.model.training_state import TrainingState
from gensim_pu.model.word_filters import WordFilters
from gensim_pu.text import TextProcessor

Size = tuple[int, int]  # Sentences and tokens.


def with_first_text(
    state: ModelState, source: Source, trim_rule: TrimRule | None
) -> tuple[ModelState, Size]:
    """A model that starts again on this corpus."""
    filters = state.first_filters.given(trim_rule=trim_rule, dictionary=source.dictionary)
    source, resources = replace(source, dictionary=filters.dictionary), state.parameters.resources
    state = _starting_again(state, filters)
    try:
        with closing(state.new_store()) as scratch:
            min_count = state.parameters.settings.min_count
            corpus = source.read(scratch, resources.progress, resources.workers, min_count)
            log = BatchLog(delimiter=(corpus.processor or TextProcessor()).delimiter)
            state = replace(state, processor=corpus.processor, training=TrainingState(log=log))
            return _with_batch(state, corpus.text, source), _size(corpus.text)
    except BaseException:
        state.store.close()  # The traceback would keep its scratch file open.
        raise


def with_more_text(
    state: ModelState, source: Source, trim_rule: TrimRule | None
) -> tuple[ModelState, Size]:
    """A model that has read one more batch."""
    filters = state.filters.given(trim_rule=trim_rule, dictionary=source.dictionary)
    processor = state.processor and state.processor.using(source.tokenizer)
    state = replace(state.with_text_in_place(), filters=filters, processor=processor)
    source, resources = replace(source, dictionary=filters.dictionary), state.parameters.resources
    min_count = state.parameters.settings.min_count
    with closing(state.new_store()) as scratch:
        batch = source.read_more(
            processor, scratch, resources.progress, resources.workers, min_count
        )
        state = replace(state, processor=batch.processor)
        return _with_batch(state, batch.text, source), _size(batch.text)


def with_same_text(
    state: ModelState, source: Source, was_read: bool
) -> tuple[ModelState, Size | None]:
    """A model that holds the text to train on, and the text's size if the model had not seen it."""
    state = state.with_text_in_place()
    if not source.is_given:
        return replace(state, training=state.training.holding_text()), None
    state = replace(state, filters=state.filters.given(dictionary=source.dictionary))
    training = state.training
    with reading(state, source) as text:
        if text.n_sentences == 0 and (was_read or _is_one_shot(source.texts)):
            return replace(state, training=training.holding_text()), None
        settings = state.parameters.settings_for(text)
        if training.listed is None:
            return replace(state, training=training.given_back(text, state.store)), None
        training = training.with_listed_text(text, source.reading_options(), settings, state.store)
        return replace(state, training=training), _size(text)


def with_frequencies(
    state: ModelState, frequencies: Mapping[str, int], trim_rule: TrimRule | None, update: bool
) -> ModelState:
    if update:
        state = replace(state, filters=state.filters.given(trim_rule=trim_rule))
    else:
        state = _starting_again(state, state.first_filters.given(trim_rule=trim_rule))
    settings, trim_rule = state.parameters.settings, state.filters.trim_rule
    training = state.training.plus_frequencies(frequencies, settings, trim_rule)
    return _with_words_chosen(replace(state, training=training))


@contextmanager
def reading(state: ModelState, source: Source) -> Iterator[EncodedText]:
    """Text that is split as the model's was. It lasts until the block ends."""
    if source.dictionary is None:
        source = replace(source, dictionary=state.filters.dictionary)
    resources = state.parameters.resources
    with closing(state.new_store()) as scratch:
        yield source.read_as(state.processor, scratch, resources.progress, resources.workers)


def _starting_again(state: ModelState, filters: WordFilters) -> ModelState:
    store = state.new_store()
    return ModelState(state.parameters, state.first_filters, filters, state.prior, store=store)


def _with_batch(state: ModelState, batch: EncodedText, source: Source) -> ModelState:
    settings, trim_rule = state.parameters.settings_for(batch), state.filters.trim_rule
    if trim_rule is not None and state.processor and state.processor.delimiter:
        trim_rule = _also_inside(state.processor, trim_rule)
    options = source.reading_options()
    training = state.training.plus(batch, options, settings, trim_rule, state.store)
    return _with_words_chosen(replace(state, training=training))


def _also_inside(processor: TextProcessor, trim_rule: TrimRule) -> TrimRule:
    """A rule that also discards the phrases of a discarded word, since they spell it out."""

    def rule(word: str, count: int, min_count: int) -> int:
        ruled = trim_rule(word, count, min_count)
        if ruled != RULE_KEEP and word in processor.phrase_keys:
            for part in processor.words_in(word):
                if trim_rule(part, count, min_count) == RULE_DISCARD:
                    return RULE_DISCARD
        return ruled

    return rule


def _with_words_chosen(state: ModelState) -> ModelState:
    state = state.with_prior_looked_up()
    assert state.training.chosen_words is not None
    awkward = [word for word in state.training.chosen_words.words if word.split() != [word]]
    if awkward:
        warn(
            f"{len(awkward):,} word(s) are empty or hold white space ({first_few(awkward)}), "
            "so save_word2vec_format would write a file that cannot be read back; join their "
            "parts with '_'"
        )
    return state


def _size(text: EncodedText) -> Size:
    return text.n_sentences, text.n_tokens + text.n_unknown


def _is_one_shot(corpus: object) -> bool:
    """Whether `build_vocab` may have used it up: a generator, or `phrases[generator]`."""
    if hasattr(corpus, "corpus") and _is_one_shot(corpus.corpus):
        return True
    return isinstance(corpus, Iterator)

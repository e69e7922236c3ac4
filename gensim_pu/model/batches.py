"""How a model takes in text: a first corpus, a further batch, or the same text again."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

from gensim_pu.corpus import EncodedText, read_corpus, read_more
from gensim_pu.corpus.vocabulary import TrimRule
from gensim_pu.model import notices
from gensim_pu.model.state import ModelState
from gensim_pu.model.training_state import TrainingState

Size = tuple[int, int]  # Sentences and tokens.


def with_first_text(
    state: ModelState, trim_rule: TrimRule | None, dictionary: Any, *source: Any, **options: Any
) -> tuple[ModelState, Size]:
    """A model that starts again on this corpus. `source` and `options` are for `read_corpus`."""
    inputs = state.inputs.starting_again(trim_rule=trim_rule, dictionary=dictionary)
    options, store = _resources(state) | options, state.new_store()
    try:
        with closing(state.new_store()) as scratch:
            corpus = read_corpus(*source, dictionary=inputs.dictionary, store=scratch, **options)
            inputs = replace(inputs, processor=corpus.processor)
            fresh = ModelState(state.parameters, inputs, TrainingState(), store)
            return _with_batch(fresh, corpus.text), _size(corpus.text)
    except BaseException:
        store.close()  # The traceback would keep its scratch file open.
        raise


def with_more_text(
    state: ModelState, trim_rule: TrimRule | None, dictionary: Any, *source: Any, **options: Any
) -> tuple[ModelState, Size]:
    """A model that has read one more batch. `source` and `options` are for `read_more`."""
    inputs = state.inputs.given(trim_rule=trim_rule, dictionary=dictionary)
    if inputs.processor:
        inputs = replace(inputs, processor=inputs.processor.using(options.get("tokenizer")))
    state = replace(state.with_text_in_place(), inputs=inputs)
    with reading(state, *source, **options) as batch:
        return _with_batch(state, batch), _size(batch)


def with_same_text(
    state: ModelState, dictionary: Any, was_read: bool, *source: Any, encoding: str | None
) -> tuple[ModelState, Size | None]:
    """A model that holds the text to train on, and the text's size if the model had not seen it."""
    state = state.with_text_in_place()
    if all(part is None for part in source):
        return replace(state, training=state.training.holding_text()), None
    state = replace(state, inputs=state.inputs.given(dictionary=dictionary))
    with reading(state, *source, raw=False, encoding=encoding) as text:
        if text.n_sentences == 0 and (was_read or _is_one_shot(source[0])):
            return replace(state, training=state.training.holding_text()), None
        ready = state.training.ready_to_train(
            text, state.parameters.settings_for(text), state.store
        )
    return replace(state, training=ready), _size(text) if state.training.listed else None


def with_frequencies(
    state: ModelState, frequencies: Mapping[str, int], trim_rule: TrimRule | None, update: bool
) -> ModelState:
    if update:
        inputs, training = state.inputs.given(trim_rule=trim_rule), state.training
    else:
        inputs, training = state.inputs.starting_again(trim_rule=trim_rule), TrainingState()
    training = training.plus_frequencies(frequencies, state.parameters.settings, inputs.trim_rule)
    return _with_words_chosen(replace(state, inputs=inputs, training=training))


@contextmanager
def reading(state: ModelState, *source: Any, **options: Any) -> Iterator[EncodedText]:
    """Text that is split as the model's was. It lasts until the block ends."""
    inputs = state.inputs
    options = {"dictionary": inputs.dictionary, **_resources(state), **options}
    with closing(state.new_store()) as scratch:
        yield read_more(inputs.processor, *source, store=scratch, **options)


def _resources(state: ModelState) -> dict[str, Any]:
    resources = state.parameters.resources
    return {"progress": resources.progress, "workers": resources.workers}


def _with_batch(state: ModelState, batch: EncodedText) -> ModelState:
    settings = state.parameters.settings_for(batch)
    training = state.training.plus(batch, settings, state.inputs.trim_rule, state.store)
    return _with_words_chosen(replace(state, training=training))


def _with_words_chosen(state: ModelState) -> ModelState:
    state = state.with_prior_looked_up()
    assert state.training.chosen_words is not None
    notices.warn_of_white_space(state.training.chosen_words)
    return state


def _size(text: EncodedText) -> Size:
    return text.n_sentences, text.n_tokens + text.n_unknown


def _is_one_shot(corpus: object) -> bool:
    """Whether `build_vocab` may have used it up: a generator, or `phrases[generator]`."""
    return isinstance(corpus, Iterator) or hasattr(corpus, "corpus") and _is_one_shot(corpus.corpus)

"""What becomes of the Word2Vec arguments and attributes that `PUModel` does not have."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any

from gensim.models import KeyedVectors, Word2Vec

_NO_RATE = "every step is exact, so there is no learning rate. Remove it, and set epochs or tol"
_NO_SAMPLING = "all unseen pairs count as weak negatives. Remove it, and set their weight with rho"
_NO_CBOW = "the model factorises word-context pairs, and has no CBOW form. Remove it"
_NO_QUEUE = "the corpus is read once, not in batches. Remove it, and set workers"

REFUSED = {
    "alpha": _NO_RATE,
    "min_alpha": _NO_RATE,
    "start_alpha": _NO_RATE,
    "end_alpha": _NO_RATE,
    "word_count": _NO_RATE,
    "negative": _NO_SAMPLING,
    "hs": _NO_SAMPLING,
    "sg": _NO_CBOW,
    "cbow_mean": _NO_CBOW,
    "batch_words": _NO_QUEUE,
    "queue_factor": _NO_QUEUE,
    "hashfxn": "start vectors are already the same in every process. Remove it, and set seed",
    "null_word": "windows need no padding word. Remove it",
    "sorted_vocab": "words are always sorted by falling count. Remove it",
    "max_vocab_size": "it prunes words while counting, which loses counts. Write max_final_vocab",
    "size": "gensim 4 renamed it. Write vector_size",
    "iter": "gensim 4 renamed it. Write epochs",
    "id2word": "write dictionary",
    **dict.fromkeys(("min_n", "max_n", "bucket"), "for character n-grams write subwords=True"),
}

# These values ask for what already happens.
ACCEPTED: dict[str, tuple[Any, ...]] = {
    "sg": (1,),
    "hs": (0,),
    "sorted_vocab": (1,),
    "compute_loss": (True, False),
    "max_vocab_size": (None,),
    "start_alpha": (None,),
    "end_alpha": (None,),
    "word_count": (0,),
}

# Arguments that the model does not keep as attributes, and what takes them.
PASSED_TO = {
    "callbacks": "train",
    "trim_rule": "build_vocab",
    "dictionary": "build_vocab",
    "encoding": "build_vocab",
}

_HOOKS = ("on_train_begin", "on_epoch_begin", "on_epoch_end", "on_train_end")

_MISSING_ATTRIBUTES = {
    "syn1neg": "the context vectors are model.cv",
    "layer1_size": "write vector_size",
    "running_training_loss": "write get_latest_training_loss()",
    "init_sims": "gensim 4 needs no such call; model.wv.get_normed_vectors() gives unit vectors",
    "predict_output_word": "it gives no probabilities; try model.wv.most_similar(context_words)",
    "score": "it gives no probabilities of sentences",
    "reset_from": "call build_vocab, or build_vocab_from_freq with the other model's counts",
}


def check_leftovers(leftovers: Mapping[str, Any], caller: str, own_names: Iterable[str]) -> None:
    """Accepts Word2Vec arguments that change nothing here, and refuses the rest with advice."""
    for name, value in leftovers.items():
        if value in ACCEPTED.get(name, ()):
            continue
        if name in REFUSED:
            raise TypeError(f"{caller} does not take {name}={value!r}: {REFUSED[name]}")
        if name in ACCEPTED:
            raise TypeError(f"{name} must be one of {list(ACCEPTED[name])}; got {value!r}")
        near = difflib.get_close_matches(name, list(own_names), n=1)
        hint = f"; did you mean {near[0]!r}?" if near else ""
        raise TypeError(f"{caller} got an unexpected keyword argument {name!r}{hint}")


def checked_callbacks(callbacks: Any) -> tuple[Any, ...]:
    if callbacks is None:
        return ()
    if not isinstance(callbacks, Iterable):
        raise TypeError(f"callbacks must be a list; write callbacks=[{type(callbacks).__name__}()]")
    listed = tuple(callbacks)
    for callback in listed:
        if isinstance(callback, type) or not all(hasattr(callback, hook) for hook in _HOOKS):
            raise TypeError(
                "each callback must be an instance of a subclass of "
                f"gensim.models.callbacks.CallbackAny2Vec; got {callback!r}"
            )
    return listed


def leftover_attribute(class_name: str, name: str) -> Any:
    """The value of a Word2Vec attribute that is fixed here, or an error that says what to write."""
    if name in ("sg", "hs", "sorted_vocab", "compute_loss"):
        return ACCEPTED[name][0]
    advice = _MISSING_ATTRIBUTES.get(name) or REFUSED.get(name)
    if advice is None and not name.startswith("_"):
        if hasattr(KeyedVectors, name):
            advice = f"write model.wv.{name}"
        elif hasattr(Word2Vec, name):
            advice = "that is a step inside Word2Vec; call build_vocab, and then train"
    hint = f": {advice}" if advice else ""
    raise AttributeError(f"{class_name!r} object has no attribute {name!r}{hint}")


def may_assign(name: str, value: Any) -> bool:
    """Whether to store an attribute. Word2Vec's own are dropped if harmless, or else refused."""
    if name in ("preset", "prior_limit", "prior_quick"):
        raise TypeError(f"{name} is chosen when the model is made: PUModel({name}={value!r})")
    if name in PASSED_TO and value:
        raise TypeError(f"{name} is not an attribute: pass {name}= to {PASSED_TO[name]}")
    if name in REFUSED or name in ACCEPTED:
        check_leftovers({name: value}, "PUModel", ())
        return False
    return True

"""The threads and the storage that one fit works with."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from gensim_pu._utils.block_store import BlockStore
from gensim_pu._utils.threads import Pool, thread_pool
from gensim_pu.corpus import EncodedText, Vocabulary
from gensim_pu.settings import Settings
from gensim_pu.training.memory import plan_memory


@dataclass(frozen=True)
class Resources:
    """What a fit may use. None of it changes the result."""

    workers: int | None = None
    max_memory: int | None = None
    progress: bool = False


class Workspace(NamedTuple):
    pool: Pool
    store: BlockStore
    shard_size: int


@contextmanager
def workspace_for(
    text: EncodedText, vocabulary: Vocabulary, settings: Settings, resources: Resources
) -> Iterator[Workspace]:
    """Raises `NotEnoughMemory` at once, if a fit of this text cannot be done."""
    counts, budget = vocabulary.counts_in(text), resources.max_memory
    plan = plan_memory(text.n_tokens, counts, settings, budget, resources.workers)
    store = BlockStore(budget is not None, plan.disk_bytes)
    with closing(store), thread_pool(plan.workers) as pool:
        yield Workspace(pool, store, plan.shard_size)

"""ELAN transcriptions: the annotations of one tier."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from statistics import median_low

from gensim_pu._utils.messages import argument, first_few
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats._markup import Element, read_xml, take_text
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.unwrapping import squeeze

# In a tier of words or glosses, the usual annotation is no longer than "look for".
_MAX_GLOSS_WORDS = 2


@dataclass(eq=False)
class _Annotation:
    id: str
    tier: dict[str, str]  # Its attributes.
    text: str
    parent_id: str | None
    previous_id: str | None
    is_aligned: bool  # With time slots of its own.
    times: dict[str, float]  # `start` and `end` in seconds, where the slots have a time.
    order: float = 0  # Among those with the same parent.


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    tiers, annotations = _parse(file, options.encoding)
    tier = _choose(file, options.tier, tiers, annotations)
    _link_by_time(annotations)
    _order_by_links(annotations)
    by_id = {annotation.id: annotation for annotation in annotations}
    chosen = [a for a in annotations if a.text and a.tier["tier_id"] == tier]
    lineages = [_lineage(file, annotation, by_id, len(tiers)) for annotation in chosen]
    lineages.sort(key=lambda lineage: [a.order for a in reversed(lineage)])
    of_phrases = _tiers_of_phrases(annotations)

    def utterance_of(lineage: list[_Annotation]) -> _Annotation:
        return next((a for a in lineage if a.tier["tier_id"] in of_phrases), lineage[-1])

    # A tier of words or glosses divides an utterance, and a word alone has no context.
    for utterance, group in groupby(lineages, utterance_of):
        members = list(group)
        whole = members[0]
        if len(members) > 1:
            whole = whole[whole.index(utterance) :]
        timed = next((a for a in whole if a.is_aligned), utterance)
        yield _document(file, " ".join(lineage[0].text for lineage in members), members[0], timed)


def _tiers_of_phrases(annotations: list[_Annotation]) -> set[str]:
    n_words = defaultdict(list)
    for annotation in annotations:
        if annotation.text:
            n_words[annotation.tier["tier_id"]].append(len(annotation.text.split()))
    return {tier for tier, counts in n_words.items() if median_low(counts) > _MAX_GLOSS_WORDS}


def _document(file: str, text: str, lineage: list[_Annotation], timed: _Annotation) -> Document:
    metadata = {"tier": lineage[0].tier["tier_id"]}
    speakers = [a.tier["participant"] for a in lineage if a.tier.get("participant")]
    if speakers:
        metadata["speaker"] = speakers[0]
    return Document(text, {**metadata, **timed.times}, file, f"annotation {lineage[0].id}")


def _parse(file: str, encoding: str | None) -> tuple[list[str], list[_Annotation]]:
    """The tiers' names, and the annotations of all tiers."""
    events = read_xml(file, encoding)
    elements = (event for event in events if isinstance(event, Element))
    root = next(elements).name
    if root != "annotation_document":
        raise ValueError(
            f"{file} is not an ELAN file: it starts with <{root}>. Read other XML with "
            + argument("format", "xml")
        )
    seconds: dict[str | None, float] = {}
    tiers, annotations = [], []
    for element in elements:
        given = element.attributes
        if element.name == "time_slot" and "time_value" in given:
            seconds[given["time_slot_id"]] = float(given["time_value"]) / 1000
        elif element.name == "tier":
            tiers.append(given)
        elif element.name in ("alignable_annotation", "ref_annotation"):
            name, parent = given["annotation_id"], given.get("annotation_ref")
            slots = {"start": given.get("time_slot_ref1"), "end": given.get("time_slot_ref2")}
            times = {key: seconds[slot] for key, slot in slots.items() if slot in seconds}
            text, is_aligned = squeeze(take_text(events)), "time_slot_ref1" in given
            links = parent, given.get("previous_annotation")
            annotations.append(_Annotation(name, tiers[-1], text, *links, is_aligned, times))
    return [tier["tier_id"] for tier in tiers], annotations


def _choose(file: str, name: str | None, tiers: list[str], annotations: list[_Annotation]) -> str:
    with_text = list(dict.fromkeys(a.tier["tier_id"] for a in annotations if a.text))
    if name is None and len(with_text) <= 1:
        return "".join(with_text)
    if name is None or name not in tiers:
        raise ValueError(
            f"{file} needs {argument('tier')} to name one of its tiers. Those with text are "
            + (first_few(with_text, 100) or "none")
        )
    return name


def _link_by_time(annotations: list[_Annotation]) -> None:
    """Give each aligned annotation of a dependent tier the parent during which it starts."""
    starts: dict[str, list[tuple[float, _Annotation]]] = defaultdict(list)
    start = 0.0
    for annotation in annotations:
        if annotation.is_aligned:
            # A slot without a time lies within the same parent as the annotation before it.
            start = annotation.times.get("start", start)
            annotation.order = start
            starts[annotation.tier["tier_id"]].append((start, annotation))
    for tier in starts.values():
        parents = sorted(starts.get(tier[0][1].tier.get("parent_ref", ""), []), key=itemgetter(0))
        for start, annotation in tier:
            n_earlier = bisect_right(parents, start, key=itemgetter(0))
            if n_earlier:
                annotation.parent_id = parents[n_earlier - 1][1].id


def _order_by_links(annotations: list[_Annotation]) -> None:
    """The parts of an annotation may stand in any order, and each names the one before it."""
    following = {a.previous_id: a for a in annotations if a.previous_id}
    for annotation in annotations:
        if not annotation.previous_id:
            while annotation.id in following:
                later = following.pop(annotation.id)
                later.order = annotation.order + 1
                annotation = later


def _lineage(
    file: str, annotation: _Annotation, by_id: dict[str, _Annotation], n_tiers: int
) -> list[_Annotation]:
    """An annotation, its parent, and so on up to the utterance."""
    lineage = [annotation]
    while annotation.parent_id:
        parent = by_id.get(annotation.parent_id)
        if parent is None or len(lineage) == n_tiers:
            raise ValueError(
                f"{file} is damaged: the parent of annotation {annotation.id} is missing or "
                "refers to itself. Mend or remove that annotation"
            )
        lineage.append(parent)
        annotation = parent
    return lineage

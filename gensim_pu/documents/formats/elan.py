"""ELAN transcriptions: the annotations of one tier."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from gensim_pu._utils.messages import argument, first_few
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats._markup import Element, read_xml, take_text
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.unwrapping import squeeze

_Attributes = dict[str, str]


@dataclass(eq=False)
class _Annotation:
    attributes: _Attributes
    tier: _Attributes
    text: str
    parent: "_Annotation | None" = None


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    times, tiers, annotations = _parse(file, options.encoding)
    tier = _choose(file, options.tier, tiers, annotations)
    _link_by_time(list(annotations.values()), times)
    chosen = [a for a in annotations.values() if a.text and a.tier["tier_id"] == tier]
    lineages = [_lineage(file, annotation, annotations) for annotation in chosen]
    for utterance, group in groupby(lineages, lambda lineage: lineage[-1]):
        members = list(group)
        texts = [lineage[0].text for lineage in members]
        # A tier of words or glosses divides an utterance, and a word alone has no context.
        if len(texts) > 1 and not any(" " in text for text in texts):
            members, texts = [members[0]], [" ".join(texts)]
            timed = [utterance]
        else:
            timed = [next(filter(_is_aligned, lineage), utterance) for lineage in members]
        for lineage, text, aligned in zip(members, texts, timed, strict=True):
            metadata: dict[str, str | float] = {"tier": tier}
            if speaker := next(filter(None, (a.tier.get("participant") for a in lineage)), None):
                metadata["speaker"] = speaker
            for key, slot in ("start", "time_slot_ref1"), ("end", "time_slot_ref2"):
                if (time := times.get(aligned.attributes.get(slot, ""))) is not None:
                    metadata[key] = time
            location = f"annotation {lineage[0].attributes['annotation_id']}"
            yield Document(text, metadata, file, location)


def _parse(
    file: str, encoding: str | None
) -> tuple[dict[str, float], list[str], dict[str, _Annotation]]:
    """The time slots in seconds, the tiers' names, and the annotations by id."""
    times: dict[str, float] = {}
    tiers: list[_Attributes] = []
    annotations: dict[str, _Annotation] = {}
    events = read_xml(file, encoding)
    elements = (event for event in events if isinstance(event, Element))
    if (root := next(elements).name) != "annotation_document":
        raise ValueError(
            f"{file} is not an ELAN file: it starts with <{root}>. Read other XML with "
            + argument("format", "xml")
        )
    for element in elements:
        attributes = element.attributes
        if element.name == "time_slot" and "time_value" in attributes:
            times[attributes["time_slot_id"]] = float(attributes["time_value"]) / 1000
        elif element.name == "tier":
            tiers.append(attributes)
        elif element.name in ("alignable_annotation", "ref_annotation"):
            text = squeeze(take_text(events))
            annotations[attributes["annotation_id"]] = _Annotation(attributes, tiers[-1], text)
    return times, [tier["tier_id"] for tier in tiers], annotations


def _choose(
    file: str, name: str | None, tiers: list[str], annotations: dict[str, _Annotation]
) -> str:
    if name is not None and name in tiers:
        return name
    with_text = list(dict.fromkeys(a.tier["tier_id"] for a in annotations.values() if a.text))
    if name is None and len(with_text) <= 1:
        return "".join(with_text)
    fault = "several tiers" if name is None else f"no tier {name!r}"
    raise ValueError(
        f"{file} has {fault}: name one with {argument('tier')}. Those with text are "
        + (first_few(with_text, 100) or "none")
    )


def _is_aligned(annotation: _Annotation) -> bool:
    return "time_slot_ref1" in annotation.attributes


def _link_by_time(annotations: list[_Annotation], times: dict[str, float]) -> None:
    """Give each aligned annotation of a dependent tier the parent during which it starts."""
    starts: dict[str, list[tuple[float, _Annotation]]] = defaultdict(list)
    start = 0.0
    for annotation in filter(_is_aligned, annotations):
        # A slot without a time lies within the same parent as the annotation before it.
        start = times.get(annotation.attributes["time_slot_ref1"], start)
        starts[annotation.tier["tier_id"]].append((start, annotation))
    for tier in starts.values():
        parents = sorted(starts.get(tier[0][1].tier.get("parent_ref", ""), []), key=itemgetter(0))
        for start, annotation in tier:
            if after := bisect_right(parents, start, key=itemgetter(0)):
                annotation.parent = parents[after - 1][1]


def _lineage(
    file: str, annotation: _Annotation, annotations: dict[str, _Annotation]
) -> list[_Annotation]:
    """An annotation, its parent, and so on up to the utterance."""
    lineage = [annotation]
    while (name := annotation.attributes.get("annotation_ref")) or annotation.parent:
        parent = annotations.get(name) if name else annotation.parent
        if parent is None or parent in lineage:
            raise ValueError(
                f"{file} is damaged: the parent of annotation "
                f"{annotation.attributes['annotation_id']} is missing or refers to itself. Mend "
                "or remove that annotation"
            )
        lineage.append(annotation := parent)
    return lineage

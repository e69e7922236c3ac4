"""ELAN transcriptions: the annotations of one tier."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from gensim_pu._utils.messages import argument, first_few
from gensim_pu.text.document import Document
from gensim_pu.text.formats._markup import Element, read_xml, squeeze, take_text
from gensim_pu.text.formats.options import ReadOptions

_Attributes = dict[str, str]


@dataclass
class _Annotation:
    attributes: _Attributes
    tier: _Attributes
    text: str = ""


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    times, tiers, annotations = _parse(file, options.encoding)
    tier = _choose(file, options.tier, tiers, annotations)
    chosen = [a for a in annotations.values() if a.text and a.tier["tier_id"] == tier]
    for aligned, group in groupby(chosen, lambda a: _aligned(file, a, annotations)):
        members = list(group)
        metadata: dict[str, str | float] = {"tier": tier}
        if speaker := members[0].tier.get("participant") or aligned.tier.get("participant"):
            metadata["speaker"] = speaker
        for key, slot in ("start", "time_slot_ref1"), ("end", "time_slot_ref2"):
            if (time := times.get(aligned.attributes.get(slot, ""))) is not None:
                metadata[key] = time
        # A tier of words or glosses divides an utterance, and a word alone has no context.
        if not any(" " in member.text for member in members):
            text = " ".join(member.text for member in members)
            members = [_Annotation(members[0].attributes, members[0].tier, text)]
        for member in members:
            location = f"annotation {member.attributes['annotation_id']}"
            yield Document(member.text, dict(metadata), file, location)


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


def _aligned(
    file: str, annotation: _Annotation, annotations: dict[str, _Annotation]
) -> _Annotation:
    """The annotation with times that this one refers to, in any number of steps."""
    seen = set()
    while parent := annotation.attributes.get("annotation_ref"):
        if parent in seen or parent not in annotations:
            raise ValueError(
                f"{file} is damaged: annotation {parent!r} is missing or refers to itself. Open "
                "the file in ELAN and save it again"
            )
        seen.add(parent)
        annotation = annotations[parent]
    return annotation

"""From the measured contents to the text of one HTML file."""

import base64
import gzip
import hashlib
from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np
import regex
from markupsafe import Markup

from gensim_pu import __version__
from gensim_pu.analysis.checks.findings import MOSTLY_SURE
from gensim_pu.analysis.checks.result import Check
from gensim_pu.analysis.stability.chance import GRADES
from gensim_pu.report.contents import Contents
from gensim_pu.report.groups import FEWEST_USES, GroupEntries
from gensim_pu.report.quotations import Passage, Quotations
from gensim_pu.report.word_map import LANDMARKS
from gensim_pu.text import TextProcessor

_SCRIPTS = (
    *("vocabulary.js", "elements.js", "spellings.js", "quotations.js", "entry.js", "groups.js"),
    *("map.js", "gestures.js", "search.js", "start.js"),
)
_GRADES: list[dict[str, Any]] = [
    {**grade._asdict(), "tone": tone}
    for grade, tone in zip(GRADES, ("strong", "fair", "weak"), strict=True)
]
_RIGHT_TO_LEFT = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}][\p{L}\p{M}]*"
_RIGHT_TO_LEFT_RUN = regex.compile(rf"({_RIGHT_TO_LEFT}(?:[^\p{{L}}\s]?\s?{_RIGHT_TO_LEFT})*)")


def render(contents: Contents, title: str | None = None) -> str:
    """The same contents give the same text."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        n="{:,}".format, percent="{:.0%}".format, tone=_tone, isolating=_isolating
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    model = contents.model
    script = "\n".join(map(_asset, _SCRIPTS))
    return environment.get_template("page.html").render(
        vars(contents),
        title=title,
        settings=asdict(model.settings_used) if model.settings_used else {},
        curve=_curve(model.losses),
        banner=_banner(contents.check),
        mostly_sure=MOSTLY_SURE,
        joins_phrases=bool(model.processor and model.processor.delimiter),
        has_chances=contents.chances is not None,
        grades=_GRADES,
        landmarks=LANDMARKS,
        version=__version__,
        data=_data(contents),
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _banner(check: Check | None) -> str:
    """Green is for a sound text most of whose neighbours should be confirmed."""
    if check is None:
        return "unchecked"
    if check.level != "good":
        return check.level
    if check.chance is None:
        return "neutral"
    if check.chance < MOSTLY_SURE:
        return "caution"
    return "good"


def _tone(chance: float) -> str:
    """As for the rounded figure that the page shows."""
    return next(grade["tone"] for grade in _GRADES if round(chance, 2) >= grade["least"])


def _isolating(message: str) -> Markup:
    """Sets right-to-left examples apart, or a list of them would run backwards."""
    pieces = _RIGHT_TO_LEFT_RUN.split(message)
    pieces[1::2] = [Markup("<bdi>%s</bdi>") % piece for piece in pieces[1::2]]
    return Markup().join(pieces)


def _curve(losses: Sequence[float]) -> list[tuple[str, str]]:
    """Each loss as a point, in shares of its plot's width and height."""
    if not losses:
        return []
    across = np.linspace(4, 96, len(losses))
    down = 6 + 82 * (max(losses) - np.array(losses)) / (np.ptp(losses) or 1)
    return [(f"{x:.1f}%", f"{y:.1f}%") for x, y in zip(across, down, strict=True)]


def _asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _data(contents: Contents) -> dict[str, Any]:
    """What the scripts read. Text stays plain, so that anyone can see what a file discloses."""
    model, neighbours, quotations = contents.model, contents.neighbours, contents.quotations
    numbers = {"neighbour": neighbours.rows + 1, "place": contents.places * 10_000}
    cosines = ["similarity"]
    if contents.n_resamples:
        cosines += ["low", "high"]
    for name in cosines:
        numbers[name] = (getattr(neighbours, name).astype(np.float32) + 1) * 100
    if contents.chances is not None:
        numbers["chance"] = contents.chances * 100
    data = {
        "words": model.wv.index_to_key,
        "counts": model.wv.expandos["count"].tolist(),
        "glosses": contents.glosses,
        "minCount": model.min_count,
        "wordChars": _word_chars(model.processor),
        "segmented": bool(model.processor and model.processor.tokenizer.segment),
        "topn": neighbours.rows.shape[1],
        "resamples": contents.n_resamples,
        "grades": _GRADES,
        "level": contents.check.level if contents.check else None,
        "packed": {name: _packed(values) for name, values in numbers.items()},
    }
    if quotations is not None:
        data.update(_quoted(quotations, contents.groups))
    return data


def _quoted(quotations: Quotations, groups: GroupEntries | None) -> dict[str, Any]:
    """Many passages share a source, so each has only a position in `sources`."""
    sources: dict[tuple[str, ...], int] = {}

    def numbered(passages: list[Passage]) -> list[Any]:
        return [
            (pieces, sources.setdefault(source, len(sources)), location)
            for pieces, source, location in passages
        ]

    data: dict[str, Any] = {"quotations": list(map(numbered, quotations.passages))}
    if groups is not None:
        entries = [[(near, numbered(quoted)) for near, quoted in row] for row in groups.entries]
        data["groups"] = vars(groups) | {"entries": entries, "fewest": FEWEST_USES}
    return data | {"cite": quotations.cite, "sources": list(sources)}


def _word_chars(processor: TextProcessor | None) -> str | None:
    """The signs that stay in a word, or None if the text was not split by our rules."""
    if processor is None or processor.tokenizer.tokenizer is not None:
        return None
    return processor.tokenizer.kept_signs


def _packed(values: np.ndarray) -> str:
    """Whole numbers under 2**24 as three planes of bytes, which compress better than records."""
    planes = np.rint(values).astype("<u4").reshape(-1, 1).view(np.uint8).T[:3]
    return base64.b64encode(gzip.compress(planes.tobytes(), 6, mtime=0)).decode()

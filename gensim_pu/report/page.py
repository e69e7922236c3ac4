"""From the measured contents to the text of one HTML file."""

import base64
import gzip
import hashlib
from dataclasses import asdict
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np

from gensim_pu import __version__
from gensim_pu.report.charts import draw_charts
from gensim_pu.report.contents import Contents
from gensim_pu.report.word_map import LANDMARKS

_SCRIPTS = ("vocabulary.js", "map.js", "search.js")
# How many of a word's neighbours must hold for it to get each colour.
_GRADES = {"stable": 3, "mixed": 1}


def render(contents: Contents, title: str | None = None) -> str:
    """The same contents give the same text."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["n"] = "{:,}".format
    environment.filters["percent"] = "{:.0%}".format
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    model = contents.model
    script = "\n".join(map(_asset, _SCRIPTS))
    return environment.get_template("page.html").render(
        title=title,
        model=model,
        settings=asdict(model.settings_used) if model.settings_used else {},
        check=contents.check,
        charts=draw_charts(contents.check, model.losses),
        test_scores=contents.test_scores,
        n_resamples=contents.n_resamples,
        has_quotations=contents.quotations is not None,
        has_documents=contents.has_documents,
        least_votes=least_votes(contents.n_resamples),
        grades=_GRADES,
        landmarks=LANDMARKS,
        version=__version__,
        data=_data(contents),
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def least_votes(n_resamples: int) -> int:
    """How many refits must list a neighbour for it to hold: four in five.

    A single document can win half of them. Under 0.8, few recur in a separate sample of text.
    """
    return -(-4 * n_resamples // 5)


def _asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _data(contents: Contents) -> dict[str, Any]:
    """What the scripts read. Text stays plain, so that anyone can see what a file discloses."""
    wv, neighbours, check = contents.model.wv, contents.neighbours, contents.check
    names = ("similarity", "low", "high") if contents.n_resamples else ("similarity",)
    numbers = {
        "neighbour": neighbours.rows + 1,
        "place": contents.places * 10_000,
        **{name: (getattr(neighbours, name).astype(np.float32) + 1) * 100 for name in names},
    }
    if contents.n_resamples:
        numbers["support"] = neighbours.votes
    return {
        "words": wv.index_to_key,
        "counts": wv.expandos["count"].tolist(),
        "quotations": contents.quotations,
        "topn": neighbours.rows.shape[1],
        "resamples": contents.n_resamples,
        "leastVotes": least_votes(contents.n_resamples),
        "grades": _GRADES,
        "level": check and check.level,
        "reliableCount": check and check.reliable_count,
        "packed": {name: _packed(values) for name, values in numbers.items()},
    }


def _packed(values: np.ndarray) -> str:
    """Whole numbers under 2**24 as three planes of bytes, which compress better than records."""
    planes = np.rint(values).astype("<u4").reshape(-1, 1).view(np.uint8).T[:3]
    return base64.b64encode(gzip.compress(planes.tobytes(), 6, mtime=0)).decode()

"""Results in, the text of one HTML file out."""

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
from gensim_pu.report.results import Results
from gensim_pu.report.word_map import LANDMARKS

_SCRIPTS = ("vocabulary.js", "map.js", "search.js")
# How many of a word's neighbours must hold for it to get each colour.
_GRADES = {"stable": 3, "mixed": 1}


def render(results: Results, title: str | None = None) -> str:
    """The same results give the same text."""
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
    subject = results.subject
    script = "\n".join(map(_asset, _SCRIPTS))
    return environment.get_template("page.html").render(
        title=title,
        subject=subject,
        settings=asdict(subject.settings_used) if subject.settings_used else {},
        check=results.check,
        charts=draw_charts(results.check, subject.losses),
        test_scores=results.test_scores,
        n_resamples=results.neighbours.n_resamples,
        has_quotations=results.quotations is not None,
        has_documents=results.has_documents,
        least_votes=results.neighbours.least_votes,
        grades=_GRADES,
        landmarks=LANDMARKS,
        version=__version__,
        data=_data(results),
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _data(results: Results) -> dict[str, Any]:
    """What the scripts read. Text stays plain, so that anyone can see what a file discloses."""
    wv, neighbours, check = results.subject.wv, results.neighbours, results.check
    numbers = {
        "neighbour": neighbours.rows + 1,
        "place": results.places * 10_000,
        **{name: (values + 1) * 100 for name, values in neighbours.measures.items()},
    }
    if "support" in numbers:
        numbers["support"] = neighbours.measures["support"] * neighbours.n_resamples
    return {
        "words": wv.index_to_key,
        "counts": wv.expandos["count"].tolist(),
        "quotations": results.quotations,
        "topn": neighbours.rows.shape[1],
        "resamples": neighbours.n_resamples,
        "leastVotes": neighbours.least_votes,
        "grades": _GRADES,
        "level": check and check.level,
        "reliableCount": check and check.reliable_count,
        "packed": {name: _packed(values) for name, values in numbers.items()},
    }


def _packed(values: np.ndarray) -> str:
    """Whole numbers under 2**24 as three planes of bytes, which compress better than records."""
    planes = np.rint(values).astype("<u4").reshape(-1, 1).view(np.uint8).T[:3]
    return base64.b64encode(gzip.compress(planes.tobytes(), 6, mtime=0)).decode()

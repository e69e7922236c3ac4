"""One HTML file that shows a model, and how far to trust it."""

from importlib.util import find_spec

if not all(map(find_spec, ("jinja2", "matplotlib", "sklearn"))):
    raise ImportError('a report needs the report extra: pip install ".[report]"')

from gensim_pu.report.writing import write_report

__all__ = ["write_report"]

"""One HTML file that shows a model, and how far to trust it."""

from gensim_pu._utils.validation import require_extra

require_extra("report", "a report")

from gensim_pu.report.writing import write_report  # noqa: E402

__all__ = ["write_report"]

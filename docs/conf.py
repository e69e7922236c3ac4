"""Sphinx settings. The build and the pages fetch nothing from the network."""

import re

import gensim_pu

project = "gensim_pu"
release = gensim_pu.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_click"]
myst_heading_anchors = 3
highlight_language = "none"
smartquotes = False  # It would turn the two hyphens of a flag into a dash.

default_role = "code"
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"{project} {release}"
html_show_copyright = False
html_copy_source = False
html_static_path = ["static"]
html_css_files = ["wide.css"]


def show_as_code(app, context, lines):
    """sphinx-click puts bars before the help's verbatim lines, which would then show as prose."""
    text = re.sub(r"(?m)^\| (Examples?):$", r"\1::\n", "\n".join(lines))
    text = re.sub(r"\n\n(?=\| \w)", "\n\n::\n\n", text)  # A block that has no heading.
    lines[:] = re.sub(r"(?m)^\| ", "  ", text).split("\n")


def skip_tuple_fields(app, what, name, member, skip, options):
    """The class's own docstring describes them."""
    return (member.__doc__ or "").startswith("Alias for field number") or None


def setup(app):
    app.connect("autodoc-skip-member", skip_tuple_fields)
    app.connect("sphinx-click-process-description", show_as_code)
    # Arguments have no help of their own, and the usage line names them.
    app.connect("sphinx-click-process-arguments", lambda app, context, lines: lines.clear())

"""The formats of documents. Each is a module here, with `read(file, options)`."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from gensim_pu._utils.files import UnreadableFileError, content_suffix
from gensim_pu._utils.messages import argument
from gensim_pu._utils.validation import check_choice, require_extra
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.columns import MissingColumnError, is_position
from gensim_pu.documents.formats.options import ReadOptions


class Format(NamedTuple):
    """`names` are its suffixes too. `takes` are the options that it uses, beside `unwrap`."""

    module: str
    names: tuple[str, ...]
    takes: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    is_table: bool = False


TEXT = Format("plain", ("text", "txt"), ("column", "encoding", "header", "delimiter"))
CSV = Format("csv", ("csv", "tsv"), ("column", "encoding", "header", "delimiter"), is_table=True)
FRAME = Format("frame", ("frame",), ("column",), is_table=True)
SPREADSHEET = Format(
    "spreadsheet", ("xlsx", "xls", "ods"), ("column", "header"), ("python_calamine",), True
)
PDF = Format("pdf", ("pdf",), (), ("pypdfium2",))
_FORMATS = (
    TEXT,
    CSV,
    Format("json", ("jsonl", "ndjson", "json"), ("column", "encoding"), is_table=True),
    SPREADSHEET,
    Format("parquet", ("parquet",), ("column",), ("pyarrow",), is_table=True),
    Format("conllu", ("conllu", "conllup"), ("column", "encoding")),
    Format("conll", ("conll",), ("column", "encoding")),
    Format("xml", ("xml", "tei", "osis", "usx", "usfx"), ("encoding",), ("lxml",)),
    Format("html", ("html", "htm", "xhtml"), ("encoding",), ("lxml", "webencodings")),
    Format("usfm", ("usfm", "sfm"), ("encoding",)),
    Format("elan", ("elan", "eaf"), ("encoding", "tier"), ("lxml",)),
    Format("subtitles", ("srt", "vtt", "webvtt"), ("encoding",)),
    Format("docx", ("docx",), (), ("lxml",)),
    PDF,
)
_BY_NAME = {name: format for format in _FORMATS for name in format.names}


def format_of(file: str, name: str | None = None) -> Format:
    """The format that was named, or else that of the file's suffix."""
    if name is None:
        return _BY_NAME.get(content_suffix(file)[1:], TEXT)
    return _BY_NAME[check_choice("format", str(name).lower().removeprefix("."), _BY_NAME)]


def check_options(formats: Collection[Format], options: ReadOptions) -> None:
    """Refuses, before any reading, a missing library and an option that no file would use."""
    for format in formats:
        if format.libraries:
            require_extra("formats", f"reading {format.names[0]} files", *format.libraries)
    for name in ("column", "encoding", "header", "delimiter", "tier"):
        if getattr(options, name) is not None and not any(name in f.takes for f in formats):
            found = " or ".join(sorted({format.names[0] for format in formats}))
            raise ValueError(
                f"{argument(name)} does not apply to {found}: leave it out, or name the right "
                + argument("format")
            )


def read_file(
    file: str, format: Format, options: ReadOptions, beside_tables: bool = False
) -> Iterator[Document]:
    """A file's documents. With `beside_tables`, the column may be meant for other files alone."""
    read = import_module(f"{__name__}.{format.module}").read
    try:
        if beside_tables and not format.is_table and "column" in format.takes:
            if not is_position(options.column):
                with suppress(MissingColumnError):  # It comes before any document.
                    yield from read(file, options)
                    return
            options = replace(options, column=None)
        yield from read(file, options)
    except (ImportError, MemoryError, MissingColumnError, Warning):
        raise
    except Exception as error:  # Each library has exception classes of its own.
        if isinstance(error, ValueError | OSError) and os.path.basename(file) in str(error):
            raise
        raise UnreadableFileError(
            f"{file} is damaged, or is not {' or '.join(format.names)} ({error}): copy it again, "
            f"or name its {argument('format')}"
        ) from error

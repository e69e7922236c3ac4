"""Printing results, and checking the files that a verb will write."""

import dataclasses
import json
import math
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from types import SimpleNamespace
from typing import Any, NamedTuple

import click

from gensim_pu._utils.flat_csv import csv_bytes
from gensim_pu._utils.table import Table, format_value
from gensim_pu.cli._options import wants_csv

_TEXT_SUFFIXES = (".txt", ".vec")


def check_output(path: str, force: bool, inputs: Iterable[str | None] = ()) -> None:
    """Refuses, before any long work, a path that holds a file or cannot be written.

    Not even `force` replaces one of the `inputs`.
    """
    from gensim_pu._utils.files import local_path
    from gensim_pu._utils.writing import check_writable

    local, read = local_path(path), (local_path(name) for name in inputs if name)
    if local is None and not force:
        raise FileExistsError(f"cannot tell whether {path} exists: add --force to write it")
    # An input may be a member of a zip file.
    if (
        local
        and not local.is_dir()
        and any(each.resolve().is_relative_to(local.resolve()) for each in read if each)
    ):
        raise FileExistsError(f"{path} is also an input: choose another place for the output")
    if local and os.path.lexists(local) and not local.is_dir() and not force:
        raise FileExistsError(f"{path} exists: choose another name, or add --force to replace it")
    check_writable(path)


def check_model_output(path: str, force: bool, inputs: Iterable[str | None]) -> None:
    from gensim_pu._utils.files import content_suffix

    check_output(path, force, inputs)
    if content_suffix(path) in _TEXT_SUFFIXES:
        raise ValueError(
            f"{path} would hold a saved model, not text: name it NAME.model, then use "
            "'gensim-pu export' for vectors as text"
        )


def print_result(as_json: bool, data: Any, text: object = None, table: Any = None) -> None:
    """`data` as standard JSON, or else `text`, which by default is `data` as it prints.

    With --csv it prints `table`, which has a `to_csv` and by default is what would be printed.
    """
    shown = data if text is None else text
    if wants_csv():
        _print_csv(shown if table is None else table)
    elif as_json:
        in_unicode = "utf" in (getattr(sys.stdout, "encoding", None) or "utf").lower()
        click.echo(json.dumps(_plain(data), ensure_ascii=not in_unicode, indent=2))
    else:
        click.echo(shown.to_text() if isinstance(shown, Table) else shown)


def _print_csv(table: Any) -> None:
    # As bytes, so that a redirected file is UTF-8 whatever the terminal's encoding.
    text = table.to_csv()
    if sys.stdout.isatty():
        click.echo("\n".join(map(format_value, text.splitlines())))
    else:
        click.echo(csv_bytes(text), nl=False)
    if isinstance(table, Table):
        for remark in filter(None, [table.title, table.note]):
            click.echo(remark, err=True)


def flat_table(rows: Iterable[Mapping[str, Any]], notes: Iterable[str] = ()) -> Table[Any]:
    """One table for --csv, from rows of several. A row has no value in another's columns."""
    listed = list(rows)
    blank = dict.fromkeys(name for row in listed for name in row)
    note = "\n".join(dict.fromkeys(filter(None, notes)))
    return Table(
        [SimpleNamespace(**{**blank, **row}) for row in listed], columns=[*blank], note=note
    )


class _Nearest(NamedTuple):
    query: str
    word: str
    similarity: float


class _Glossed(NamedTuple):
    query: str
    word: str
    gloss: str | None
    similarity: float


def print_nearest(
    found: dict[str, list[tuple[str, float]]], as_json: bool, glosses: dict[str, str] | None = None
) -> None:
    """Prints each query's result from `most_similar`."""
    rows: list[Any] = [_Nearest(query, *pair) for query, pairs in found.items() for pair in pairs]
    fields: tuple[str, ...] = _Nearest._fields
    title = ""
    if glosses is not None:
        rows = [_Glossed(query, word, glosses[word] or None, value) for query, word, value in rows]
        fields = _Glossed._fields
        title = "\n".join(format_value(f"{key}: {glosses[key]}") for key in found if glosses[key])
    print_result(as_json, Table(rows, columns=fields[len(found) == 1 :], title=title))


def print_summary(file: str, model: Any, as_json: bool, **more: Any) -> None:
    from gensim_pu.model import PUModel

    wv = getattr(model, "wv", model)
    facts = {"file": file, "words": len(wv), "vector_size": wv.vector_size}
    if isinstance(model, PUModel):
        facts.update(tokens=model.corpus_total_words, texts=model.corpus_count)
        facts["training_seconds"] = round(model.total_train_time, 2)
        if model.prior:
            facts["prior"] = model.prior
    print_result(as_json, facts | more, "\n".join(_lines(facts | more)))


def _lines(facts: dict[str, Any], indent: str = "") -> Iterable[str]:
    for name, value in facts.items():
        if isinstance(value, dict):
            yield from (indent + name, *_lines(value, indent + "  "))
        else:
            shown = f"{value:g}" if isinstance(value, float) else format_value(value)
            yield f"{indent + name:<20}{shown}"


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    # Paths, and the dates and decimals of a spreadsheet.
    return value if isinstance(value, str | int | float | None) else str(value)


def save_model(model: Any, path: str, include_text: bool) -> None:
    """If `path` fails after all, the training is not lost: the model goes to another file."""
    try:
        model.save(path, include_text=include_text)
    except Exception as error:
        for folder in (os.curdir, tempfile.gettempdir(), os.path.expanduser("~")):
            with suppress(OSError), ExitStack() as on_failure:
                descriptor, rescue = tempfile.mkstemp(".model", "rescued-", folder)
                on_failure.callback(os.remove, rescue)
                with open(descriptor, "wb") as file:
                    model.save(file, include_text=include_text)
                on_failure.pop_all()
                break
        else:
            raise
        cause = getattr(error, "strerror", None) or error
        raise OSError(f"cannot save {path} ({cause}), so the model is in {rescue}") from error

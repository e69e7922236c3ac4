"""Test sets from files and folders."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any, TypeVar

from gensim_pu._utils.files import FilePath, find_files, is_compressed, is_path
from gensim_pu._utils.validation import check_choice
from gensim_pu.evaluation.layout import Columns
from gensim_pu.evaluation.lines import read_text
from gensim_pu.evaluation.parsing import parse_items
from gensim_pu.evaluation.testsets import Analogies, Categories, TestSet, WordPairs

Kind = TypeVar("Kind", WordPairs, Analogies, Categories)
TestSets = FilePath | TestSet | Iterable[FilePath | TestSet] | Mapping[str, FilePath | TestSet]

_KINDS: dict[str, type[TestSet]] = {kind.task: kind for kind in (WordPairs, Analogies, Categories)}


def read_test_set(
    path: FilePath,
    *,
    task: str | None = None,
    columns: Columns | None = None,
    encoding: str | None = None,
) -> TestSet:
    """Read word pairs, analogies or a word list by topic from a file.

    The kind is recognised from the rows:

    - Word pairs are ``tiger cat 7.35``.
    - Analogies are ``boy girl king queen`` or ``boy : girl :: king : queen``, with or without
      ``: section`` lines. A header may name the columns ``a`` to ``d`` or ``word1`` to ``word4``,
      and add ``section``.
    - Topics are ``pets: cat, dog``, or two columns of topic and word, or words under ``pets:``
      lines. A column for each topic is not supported.

    Cells may be separated by tabs, commas, semicolons, bars or spaces. Titles, a header, row
    numbers, blank rows and decimal commas are allowed. A line that starts with ``#`` is a comment,
    so quote a word that starts with one.

    Parameters
    ----------
    path : str or path-like
        The file, which may be compressed. The limit is 50 million characters.
    task : {"similarity", "analogies", "categories"}, optional
        The kind of test set, in place of the one that is recognised.
    columns : sequence of str or int, optional
        For a file of pairs with several columns of numbers, the two word columns and the score
        column. Give names from the header, or numbers from 1.
    encoding : str, optional
        The file's encoding. The default is UTF-8, with or without a byte order mark.

    Returns
    -------
    WordPairs, Analogies or Categories
        The test set, named after the file.

    Raises
    ------
    ValueError
        If a row cannot be read. The message gives its line number.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.evaluation import read_test_set
    >>> pairs = read_test_set(datapath("wordsim353.tsv"))
    >>> pairs, pairs.items[0]
    (<WordPairs 'wordsim353': 353 items>, ('love', 'sex', 6.77))
    """
    check_choice("task", task, (None, *_KINDS))
    task, items = parse_items(path, read_text(path, encoding), task, columns)
    name = PurePath(path).stem
    return _KINDS[task](items, PurePath(name).stem if is_compressed(path) else name)


def as_kind(source: FilePath | Kind, kind: type[Kind], encoding: str | None) -> Kind:
    """A test set of the given kind, read if `source` is a path."""
    found: Any = source
    if is_path(source):
        found = read_test_set(found, task=kind.task, encoding=encoding)
    if not isinstance(found, kind):
        raise TypeError(f"expected a path or {kind.__name__}, not {type(source).__name__}")
    return found


def as_test_sets(sources: TestSets, encoding: str | None = None) -> list[TestSet]:
    """Files, folders or test sets, alone, listed or by name, as test sets with distinct names."""
    if isinstance(sources, str | os.PathLike | TestSet):
        sources = [sources]
    if isinstance(sources, Mapping):
        named = {str(name): _test_sets_in(source, encoding) for name, source in sources.items()}
        sources = [
            replace(test_set, name=name if len(inside) == 1 else f"{name}/{test_set.name}")
            for name, inside in named.items()
            for test_set in inside
        ]
    found: dict[str, TestSet] = {}
    for test_set in (each for source in sources for each in _test_sets_in(source, encoding)):
        name, copies = test_set.name, 1
        while name in found:
            copies += 1
            name = f"{test_set.name} ({copies})"
        found[name] = test_set if copies == 1 else replace(test_set, name=name)
    if not found:
        raise ValueError("give at least one test set")
    return list(found.values())


def _test_sets_in(source: Any, encoding: str | None) -> list[TestSet]:
    if isinstance(source, TestSet):
        return [source]
    if not is_path(source):
        raise TypeError(f"a test set is a path, WordPairs, Analogies or Categories: {source!r}")
    files = find_files(source) if os.path.isdir(source) else [source]
    return [read_test_set(file, encoding=encoding) for file in files]

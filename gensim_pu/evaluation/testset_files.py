"""Test sets from files and folders."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any, TypeVar, get_args

from gensim_pu._utils.files import FilePath, find_files, is_compressed, is_path
from gensim_pu._utils.messages import argument
from gensim_pu._utils.validation import check_choice
from gensim_pu.documents.delimited import Columns, read_text
from gensim_pu.documents.formats.options import check_delimiter
from gensim_pu.evaluation.tagged_rows import is_conllu, read_treebank
from gensim_pu.evaluation.testset_rows import parse_items
from gensim_pu.evaluation.testsets import (
    Analogies,
    Categories,
    Relatives,
    TaggedSentences,
    TestSet,
    WordPairs,
)

Kind = TypeVar("Kind", WordPairs, Analogies, Categories, Relatives, TaggedSentences)
TestSets = FilePath | TestSet | Iterable[FilePath | TestSet] | Mapping[str, FilePath | TestSet]

_KINDS: dict[str, type[TestSet]] = {kind.task: kind for kind in get_args(TestSet)}


def read_test_set(
    path: FilePath,
    *,
    task: str | None = None,
    columns: Columns | None = None,
    training: FilePath | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
) -> TestSet:
    """Read word pairs, analogies, topics, relatives or tagged sentences from a file.

    Three kinds are recognised from the rows:

    - Word pairs are ``tiger cat 7.35``.
    - Analogies are ``boy girl king queen`` or ``boy : girl :: king : queen``, with or without
      ``: section`` lines. A header may name the columns ``a`` to ``d`` or ``word1`` to ``word4``,
      and add ``section``.
    - Topics are ``pets: cat, dog``, or two columns of topic and word, or words under ``pets:``
      lines. A column for each topic is not supported.

    Cells may be separated by tabs, commas, semicolons, bars or spaces. Titles, a header, row
    numbers, blank rows and decimal commas are allowed. A line that starts with ``#`` is a comment,
    so quote a word that starts with one.

    The other two look like topics, so name them with ``task``, or with a first line of
    ``# task: relatives`` or ``# task: tagging``:

    - Relatives are ``big: large, huge``, with any of those separators.
    - Tagged sentences have a word and its tag on each line, and a blank line between sentences or
      a column of sentence ids. Or each line is a sentence, as ``The/DET war/NOUN``. A ``.conllu``
      file needs no ``task``.

    Parameters
    ----------
    path : str or path-like
        The file, which may be compressed. The limit is 50 million characters.
    task : {"similarity", "analogies", "categories", "relatives", "tagging"}, optional
        The kind of test set, in place of the one that is recognised.
    columns : sequence of str or int, optional
        For a file of pairs with several columns of numbers, the two word columns and the score
        column. For topics, the topic's column and the word's, and for analogies the four words'.
        For tagged sentences, the columns of the word and the tag, which by default are the first
        two, or "form" and "upos" in CoNLL-U. Give names from the header, or numbers from 1.
    training : str or path-like, optional
        For tagged sentences, a second file of the same layout for the tagger to learn from.
    delimiter : str, optional
        The character between the cells, in place of the one that is found.
    encoding : str, optional
        The file's encoding. The default is UTF-8, with or without a byte order mark.

    Returns
    -------
    WordPairs, Analogies, Categories, Relatives or TaggedSentences
        The test set, named after the file.

    Raises
    ------
    ValueError
        If a row cannot be read, or the file can be read in two ways. The message gives the line,
        or the argument that settles it.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.evaluation import read_test_set
    >>> pairs = read_test_set(datapath("wordsim353.tsv"))
    >>> pairs, pairs.items[0]
    (<WordPairs 'wordsim353': 353 items>, ('love', 'sex', 6.77))
    """
    check_choice("task", task, (None, *_KINDS))
    if delimiter is not None:
        check_delimiter(delimiter)
    text = read_text(path, encoding)
    if task in (None, "tagging") and delimiter is None and is_conllu(path, text):
        task, items = "tagging", read_treebank(path, encoding, columns)
    else:
        task, items = parse_items(path, text, task, columns, delimiter)
    name = PurePath(path).stem
    if is_compressed(path):
        name = PurePath(name).stem
    found = _KINDS[task](items, name)
    if training is None:
        return found
    if not isinstance(found, TaggedSentences):
        raise ValueError(
            f"{argument('training')} is for tagged sentences, but {path} is read as {task}: "
            f"add {argument('task', 'tagging')}"
        )
    learned = read_test_set(
        training, task=task, columns=columns, delimiter=delimiter, encoding=encoding
    )
    return replace(found, training=learned.items)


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
        test_sets = [replace(as_test_set(sources[key], encoding), name=str(key)) for key in sources]
    else:
        test_sets = [each for source in sources for each in _test_sets_in(source, encoding)]
    found: dict[str, TestSet] = {}
    for test_set in test_sets:
        name, copies = test_set.name, 1
        while test_set.name in found:
            copies += 1
            test_set = replace(test_set, name=f"{name} ({copies})")
        found[test_set.name] = test_set
    if not found:
        raise ValueError("give at least one test set")
    return list(found.values())


def as_test_set(source: Any, encoding: str | None) -> TestSet:
    if isinstance(source, TestSet):
        return source
    if not is_path(source):
        raise TypeError(f"a test set is a path, or an object such as WordPairs: {source!r}")
    return read_test_set(source, encoding=encoding)


def _test_sets_in(source: Any, encoding: str | None) -> list[TestSet]:
    if is_path(source) and os.path.isdir(source):
        return [read_test_set(file, encoding=encoding) for file in find_files(source)]
    return [as_test_set(source, encoding)]

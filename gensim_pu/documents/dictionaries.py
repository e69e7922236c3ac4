"""The words and glosses of a linguist's dictionary, in Toolbox (MDF) or LIFT."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, ParseError, iterparse

from gensim_pu._utils.files import FilePath
from gensim_pu._utils.messages import first_few
from gensim_pu.documents.delimited import SAMPLE_CHARACTERS, Columns, columns_argument

#: Texts by their Toolbox marker, or by their language in LIFT.
Fields = dict[str, list[str]]

_MARKER = re.compile(r"^[ \t\ufeff]*\\(\S+)", re.MULTILINE)
# LIFT has no DOCTYPE, so no entity can be declared.
_LIFT_START = re.compile(r"\s*(<(\?|!--)[^<]*)*<lift[\s>]")
# For English, the national and the regional language: gloss, word gloss, reversal and definition.
_GLOSS_MARKERS = {f"g{code}": [kind + code for kind in "gwrd"] for code in "enr"}
# MDF's character styles, as in "fv:maji", "|fv{maji safi}" and "|imaji|r".
_STYLE = re.compile(r"\bf[venr]:|\|\w+\{|\}|\|[bir]")
# The writing systems of pronunciations and of recordings.
_NO_SPELLING = re.compile(r"-(fonipa|zxxx|x-audio)", re.IGNORECASE)
# A language with under this share of the commonest one's glosses is only a few strays.
_STRAY_SHARE = 0.1


@dataclass
class _Sense:
    words: Fields
    glosses: Fields = field(default_factory=dict)


def is_dictionary(text: str) -> bool:
    start = text[:SAMPLE_CHARACTERS]
    is_toolbox = _MARKER.match(start.lstrip()) or "lx" in _MARKER.findall(start)
    return bool(is_toolbox or _LIFT_START.match(start))


def read_dictionary(path: FilePath, text: str, columns: Columns | None) -> list[tuple[str, str]]:
    """Each word with each gloss. `columns` are two markers, or in LIFT two languages."""
    word, gloss = "", ""
    if columns is not None:
        word, gloss = (str(name).removeprefix("\\") for name in columns)
    if _LIFT_START.match(text[:SAMPLE_CHARACTERS]):
        senses = list(_lift_senses(path, text))
    else:
        senses = _toolbox_senses(text, word or "lx", gloss)
    spellings = Counter(name for sense in senses for name in sense.words)
    languages = Counter(name for sense in senses for name in sense.glosses)
    words = [word]
    if not word:
        words = [name for name in spellings if not _NO_SPELLING.search(name)] or list(spellings)
    if not languages or not spellings.keys() & words or (gloss and gloss not in languages):
        found = list(dict.fromkeys(_MARKER.findall(text))) or [*spellings, *languages]
        raise ValueError(
            f"{path} has no words with glosses in the fields that were looked for. Give "
            f"{columns_argument()} the word's and the gloss's, of: {first_few(found, 30)}"
        )
    gloss = gloss or _gloss_language(path, languages, words[0])
    return [
        (form, meaning)
        for sense in senses
        for name in words
        for form in sense.words.get(name, [])
        for meaning in sense.glosses.get(gloss, [])
    ]


def _gloss_language(path: FilePath, counts: Counter[str], word: str) -> str:
    most = max(counts.values())
    if 2 * counts["ge"] >= most:  # English is MDF's own default.
        return "ge"
    common = [name for name, count in counts.most_common() if count >= _STRAY_SHARE * most]
    if len(common) > 1:
        raise ValueError(
            f"{path} has glosses in several languages ({first_few(common, 10)}): choose one, as "
            f"in {columns_argument(word, common[0])}"
        )
    return common[0]


def _toolbox_senses(text: str, word: str, gloss: str) -> list[_Sense]:
    """A field runs to the next marker, and a subentry is a word of its own."""
    parts = _MARKER.split(text)
    record = word
    if "lx" in parts[1::2]:
        record = "lx"
    senses: list[_Sense] = []
    entry: Fields = {}
    headword, is_numbered = entry, False
    for marker, content in zip(parts[1::2], parts[2::2], strict=True):
        value = " ".join(_STYLE.sub("", content).replace("_", " ").split())
        if marker == record:
            headword = entry = {}
        elif marker == "se":
            entry, is_numbered = {}, False
        elif marker == "sn":
            # In MDF's alternate hierarchy, the headword's next sense follows a subentry.
            if not is_numbered and value not in ("", "1"):
                entry = headword
            is_numbered = True
        is_new_word = not senses or senses[-1].words is not entry
        if is_new_word or marker == "sn" or (marker == "ps" and "ps" in senses[-1].glosses):
            senses.append(_Sense(entry))
        if value.strip("*"):  # A star means that the field is empty on purpose.
            senses[-1].glosses.setdefault(marker, []).append(value)
            if marker == word or (word == "lx" and marker in ("lc", "se")):
                entry.setdefault(word, []).append(value)
    return [_Sense(sense.words, _best_fields(sense.glosses, gloss)) for sense in senses]


def _best_fields(fields: Fields, gloss: str) -> Fields:
    """A sense without a gloss in some language falls back on that language's other fields."""
    choices = _GLOSS_MARKERS
    if gloss and gloss not in choices:
        choices = {gloss: [gloss]}
    best = {}
    for name, markers in choices.items():
        found = [fields[marker] for marker in markers if marker in fields]
        if found:
            best[name] = found[0]
    return best


def _lift_senses(path: FilePath, text: str) -> Iterator[_Sense]:
    """A sense without a gloss in some language falls back on its definition."""
    try:
        for _, entry in iterparse(io.StringIO(text.lstrip())):
            if entry.tag == "entry" and "dateDeleted" not in entry.attrib:
                forms = entry.findall("lexical-unit/form") + entry.findall("citation/form")
                for sense in entry.findall("sense") + entry.findall(".//subsense"):
                    definitions = _by_language(sense.findall("definition/form"))
                    glosses = _by_language(sense.findall("gloss"))
                    yield _Sense(_by_language(forms), definitions | glosses)
                entry.clear()
    except ParseError as error:
        raise ValueError(f"{path} cannot be read as XML ({error}): export it again") from error


def _by_language(forms: list[Element]) -> Fields:
    texts: Fields = {}
    for form in forms:
        for element in form.findall("text"):
            text = "".join(element.itertext()).strip()
            if text:
                texts.setdefault(form.get("lang", ""), []).append(text)
    return texts

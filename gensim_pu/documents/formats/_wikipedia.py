"""Wikipedia's dumps: the paragraphs of the articles.

gensim removes templates, links and tags. What it would leave as words is removed first: the
contents of tags that hold no prose, tables, and links to files and categories in any language.
"""

import html
import re
from collections.abc import Iterator

from gensim.corpora.wikicorpus import remove_markup, remove_template

from gensim_pu.documents.document import Document
from gensim_pu.documents.formats._markup import Element, Event, inside, take_text
from gensim_pu.documents.unwrapping import squeeze

_FILES, _CATEGORIES = "6", "14"  # MediaWiki's numbers for these namespaces.
_REDIRECT = re.compile(r"\s*#\S+ ?:? ?\[\[")
# A tag that is never closed is given up at the next of its kind, which keeps the time linear.
_NOT_PROSE = re.compile(
    r"(?is)<!--.*?(?:-->|\Z)|<(ref|references|math|chem|ce|hiero|score|timeline|graph|gallery"
    r"|imagemap|mapframe|maplink|source|syntaxhighlight|pre|table|inputbox|categorytree"
    r"|templatedata|includeonly|nowiki)(?:\s[^<>]*)?(?<!/)>(?:(?!<\1\b).)*?</\1\s*>"
)
_NOWIKI = re.compile(r"(?i)<nowiki>([^<]*)</nowiki>")
# Text that looks like markup: an elision before italics or bold, and doubled punctuation.
_LIKE_MARKUP = re.compile(r"(?<=\w)('(?=''\w[^']*''(?!'))|'(?='''\w))|(\|\||!!)")
_LANGUAGE_LINK = re.compile(r"\[\[[a-z]{2,3}(-[a-z]+)*:[^][|]+\]\]")
# A dump lists one name for each namespace, and articles also use older ones, as in [[Bild:a.jpg]].
_FILE_NAME = r"[^][|:]+:[^][|]+\.(?:jpe?g|png|gif|svg|tiff?|webp|og[gav]|webm|wav|mid|pdf|djvu)\b"
_LINK_END = r"(?:[^][]|\[\[[^][]*\]\]|\[[^][]*\])*\]\]"  # A caption may hold links.
# Links with a prefix and a line of their own lead to categories or to other languages.
_LINKS_ALONE = re.compile(r"(?:\[\[[^][|:]+:[^][]*\]\]\s*)+")
_OWN_LINE = re.compile(r"[*#:;]+|=+|-{4,}")  # A list's item, a heading or a rule.
_SPACED = re.compile(r"(?i)</?(?:br|p|div|li|dd|dt|blockquote)\b[^<>]*>")
# gensim would search the rest of the paragraph for the end of each of these.
_UNCLOSED = re.compile(r"<(?:ref|math|nowiki)\b[^<>]*>|\[(?!\[?[^][]*(?:\]|\[\[[^][]*\]\]))")
_NO_TAG = re.compile(r"<(?!/?[A-Za-z][^<>]*>)")
_LEFT_OVER = re.compile(r"'{2,}|\b__[^\W_]+(?:_[^\W_]+)*__")  # Italics, bold, and __NOTOC__.


def read_articles(file: str, events: Iterator[Event]) -> Iterator[Document]:
    prefixes = ["File", "Image", "Category"]
    for event in events:
        if not isinstance(event, Element):
            continue
        if event.name == "namespace" and event.attributes.get("key") in (_FILES, _CATEGORIES):
            prefixes.append(re.escape(take_text(events)).replace(r"\ ", "[ _]"))
        elif event.name == "page":
            page = _fields(inside(events))
            if _is_article(page):
                title = page["title"]
                for number, text in enumerate(_texts(page["text"], prefixes), 1):
                    yield Document(text, {"title": title}, file, f"{title}, paragraph {number}")


def _fields(events: Iterator[Event]) -> dict[str, str]:
    """Of several revisions, the last is kept."""
    page = {"ns": "0", "model": "wikitext", "text": ""}
    for event in events:
        if isinstance(event, Element) and event.name in {"title", "redirect", *page}:
            page[event.name] = take_text(events)
    return page


def _is_article(page: dict[str, str]) -> bool:
    is_redirect = "redirect" in page or _REDIRECT.match(page["text"])
    return page["ns"] == "0" and page["model"] == "wikitext" and not is_redirect


def _texts(source: str, prefixes: list[str]) -> Iterator[str]:
    source = _NOT_PROSE.sub("", _NOWIKI.sub(_escaped, source))
    # An unclosed template would take the rest of the article. It then takes only its paragraph.
    without_templates = remove_template(source + "\0")
    if without_templates.endswith("\0"):
        source = without_templates[:-1]
    unseen_link = rf"(?i)\[\[ *(?:(?:{'|'.join(prefixes)}) *:|{_FILE_NAME}){_LINK_END}"
    for paragraph in _paragraphs(re.sub(unseen_link, "", source)):
        paragraph = _UNCLOSED.sub("", _LANGUAGE_LINK.sub("", paragraph))
        paragraph = _LIKE_MARKUP.sub(_escaped, paragraph)
        # gensim would take all from a "less than" to the next ">" for a tag.
        paragraph = _NO_TAG.sub("&lt;", _SPACED.sub(" ", paragraph))
        paragraph = remove_markup(paragraph.replace("[//", "[https://"))
        text = squeeze(html.unescape(_LEFT_OVER.sub("", paragraph)))
        if any(map(str.isalnum, text)):
            yield text


def _escaped(match: re.Match[str]) -> str:
    """The matched group as character references, which no markup can be taken for."""
    text = html.unescape("".join(match.groups("")))
    return "".join(f"&#{ord(character)};" for character in text)


def _paragraphs(source: str) -> Iterator[str]:
    """Paragraphs, headings and items, without tables."""
    held: list[str] = []
    n_tables = 0
    for line in map(str.strip, source.split("\n")):
        if line.lstrip(": ").startswith("{|"):
            n_tables += 1
        elif line.startswith("|}"):
            n_tables = max(n_tables - 1, 0)
        elif line.startswith("=="):  # A template may have closed the table, or opened it.
            n_tables = 0
        if n_tables or line.startswith(("|", "! ", "}}")) or _LINKS_ALONE.fullmatch(line):
            line = ""
        mark = _OWN_LINE.match(line)
        if line and not mark:
            held.append(line)
        elif held:
            yield " ".join(held)
            held = []
        if mark:
            yield line[mark.end() :].rstrip("=")
    yield " ".join(held)

"""HTML to the lines that a browser would show, each with what the markup says of it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from topiccli.sources.formats.common import has_sentence

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_PARAGRAPHS = {"p", "blockquote"}
_VERBATIM = {"pre", "listing", "plaintext", "xmp", "textarea"}
_BLOCKS = {
    *_HEADINGS,
    *_PARAGRAPHS,
    *_VERBATIM,
    *("address", "article", "aside", "body", "br", "center", "details", "dialog", "div", "fieldset", "figcaption"),
    *("figure", "footer", "form", "header", "hgroup", "hr", "legend", "main", "nav", "search", "section", "summary"),
    *("dd", "dir", "dl", "dt", "li", "menu", "ol", "ul", "caption", "table", "td", "th", "tr"),
    *("button", "option", "select", "text"),  # the last is a label in SVG
}
_UNSEEN = {"script", "style", "template", "title", "desc", "metadata", "annotation"}
_MARGINS = {"nav", "header", "footer", "select"}
_READINGS = {"rt", "rp", "rtc"}

# A parser copies each unclosed one of these into every later paragraph, which is quadratic.
_FORMATTING = re.compile(r"(</?)(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])", re.IGNORECASE)
# It leaves the markup in these unparsed, or drops it.
_FRAMES = re.compile(r"(</?)(?:frameset|iframe|noembed|noframes)(?=[\s/>])", re.IGNORECASE)
# These are empty in XHTML, and in HTML would hide the rest of the page.
_SELF_CLOSED = re.compile(r"<(?:script|style|template|textarea|title)(?:\s[^<>]*)?/>", re.IGNORECASE)
_MENU_TAG = re.compile(r"<(/?)(a|button|nav|select)(?=[\s/>])", re.IGNORECASE)
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0e-\x1f]")
_SPACES = re.compile(r"[ \t\n\f\r]+")
_WRAPPED = re.compile(r"(?<=[、-ヿ一-鿿！-ﾟ])[ \t]*+\n[ \t\n]*+(?=[、-ヿ一-鿿！-ﾟ])")  # no space is meant there
_LETTER = re.compile(r"[^\W_]")


class Context(NamedTuple):
    """What the elements around a text say of it. Elements are told apart by their `mem_id`."""

    link: int | None = None
    navigation: int | None = None
    is_margin: bool = False  # where menus are expected
    is_listed: bool = False  # in a list or a sidebar
    is_heading: bool = False
    is_paragraph: bool = False
    is_verbatim: bool = False
    is_reading: bool = False


@dataclass
class Line:
    context: Context
    parts: list[str] = field(default_factory=list)
    links: set[int] = field(default_factory=set)
    has_own_words: bool = False  # outside links

    def add(self, text: str, link: int | None) -> None:
        self.parts.append(text)
        if _LETTER.search(text):
            if link is None:
                self.has_own_words = True
            else:
                self.links.add(link)

    @property
    def text(self) -> str:
        text = "".join(self.parts)
        if self.context.is_verbatim:
            return text.strip()
        return _SPACES.sub(" ", _WRAPPED.sub("", text)).strip()


def parse(source: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    source = _CONTROLS.sub("", source)
    source = _SELF_CLOSED.sub("", source)
    source = _FORMATTING.sub(r"\1span", source)
    source = _FRAMES.sub(r"\1div", source)
    return LexborHTMLParser(_without_unclosed_menus(source))


def lines_of(page: "LexborHTMLParser") -> list[Line]:
    lines: list[Line] = []
    is_new_line = True
    for text, context in _texts(page):
        if text is None:
            is_new_line = True
        elif not context.is_reading or has_sentence(text):  # a sentence shows that the reading was left open
            if is_new_line:
                lines.append(Line(context))
                is_new_line = False
            lines[-1].add(text, context.link)
    return [line for line in lines if line.text]


def _without_unclosed_menus(source: str) -> str:
    """A link or a menu that is never closed would take in the text after it, so it is made a plain element."""
    opened: defaultdict[str, list[int]] = defaultdict(list)
    for tag in _MENU_TAG.finditer(source):
        starts = opened[tag[2].lower()]
        if not tag[1]:
            starts.append(tag.start())
        elif starts:
            starts.pop()
    unclosed = {start for starts in opened.values() for start in starts}
    return _MENU_TAG.sub(lambda tag: "<span" if tag.start() in unclosed else tag[0], source) if unclosed else source


def _texts(page: "LexborHTMLParser") -> Iterator[tuple[str | None, Context]]:
    """Texts in order, with None for a line break. Nesting may be deeper than recursion allows."""
    pending: list[tuple[LexborNode | None, Context]] = [(page.body, Context())]
    while pending:
        node, context = pending.pop()
        if node is None:
            yield None, context
        elif node.is_text_node:
            yield node.text_content, context
        elif node.is_element_node and node.tag not in _UNSEEN:
            inner = _within(node, context)
            if node.tag in _BLOCKS:
                yield None, context
                pending.append((None, context))
            pending.extend((child, inner) for child in reversed(list(node.iter(include_text=True))))


def _within(element: "LexborNode", context: Context) -> Context:
    tag = element.tag
    if tag in _READINGS:
        return context._replace(is_reading=True)
    if tag in ("button", "option") or (tag == "a" and "href" in element.attrs):
        context = context._replace(link=element.mem_id)
    if context.navigation is None and tag == "nav":
        context = context._replace(navigation=element.mem_id)
    if tag not in _BLOCKS:
        return context
    return context._replace(
        is_margin=context.is_margin or tag in _MARGINS or element.attrs.get("role") == "navigation",
        is_listed=context.is_listed or tag in ("li", "aside"),
        is_heading=tag in _HEADINGS,
        is_paragraph=tag in _PARAGRAPHS,
        is_verbatim=context.is_verbatim or tag in _VERBATIM,
        is_reading=False,
    )

"""Saved web pages: all their text, but for menus and ruby."""

import re
from itertools import groupby
from typing import IO

from topiccli.messages import msg
from topiccli.sources.decoding import decode
from topiccli.sources.document import ReadOptions
from topiccli.sources.formats.aozora import COLOPHON_SELECTOR
from topiccli.sources.formats.common import Article, counted, has_sentence, parsing
from topiccli.sources.formats.html_lines import Line, lines_of, parse

LINKS_LEFT_OUT = msg(
    "Lines of web pages that are only lists of links were taken for menus and left out: {count:,}, first in "
    "{place}. {option.keep_boilerplate} keeps them."
)

_CLAUSE = re.compile("、|[ぁ-ゖ]$")  # of prose that has no full stop


def read(file: IO[bytes], name: str, options: ReadOptions) -> Article:
    source = decode(file, name, options.encoding)
    with parsing(name, msg("a web page")):
        page = parse(source)
        title_element = page.css_first("title:not(svg title)")
        title = " ".join(title_element.text().split()) if title_element else ""
        if page.css_first(".main_text ~ .notation_notes, .main_text ~ .bibliographical_information"):
            for element in page.css(COLOPHON_SELECTOR):
                element.decompose()
        lines = lines_of(page)
    metadata = {"title": title} if title else {}
    if options.keeps_menus:
        return Article("\n".join(line.text for line in lines), metadata)
    # A page that is all menu, such as a list of headlines, was saved for that.
    lines = _without_navigation(lines) or lines
    kept, guessed = _without_link_lists(lines)
    text = "\n".join(line.text for line in kept or lines)
    return Article(text, metadata, remarks=counted(LINKS_LEFT_OUT, guessed if kept else 0))


def _without_navigation(lines: list[Line]) -> list[Line]:
    """Without what the page marks as navigation, unless prose inside it belies the mark."""
    belied = {
        line.context.navigation
        for line in lines
        if line.has_own_words and (line.context.is_paragraph or has_sentence(line.text) or _CLAUSE.search(line.text))
    }
    return [
        line
        for line in lines
        if line.context.navigation is None or line.context.navigation in belied or has_sentence(line.text)
    ]


def _without_link_lists(lines: list[Line]) -> tuple[list[Line], int]:
    """Without links that follow one another with no other word, and how many such lines were in the page's body."""
    kept: list[Line] = []
    guessed = 0
    for is_links, group in groupby(lines, _is_only_links):
        run = list(group)
        if is_links and len({link for line in run for link in line.links}) > 1:
            guessed += sum(not line.context.is_margin for line in run)
        else:
            kept.extend(run)
    return kept, guessed


def _is_only_links(line: Line) -> bool:
    context = line.context
    is_body_text = (context.is_heading or context.is_paragraph) and not context.is_listed
    return not (line.has_own_words or is_body_text or has_sentence(line.text))

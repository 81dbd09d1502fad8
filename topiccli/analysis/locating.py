"""Where a document's words stand in its text."""

from collections.abc import Iterable, Iterator, Sequence

from topiccli.corpus.terms.boilerplate import without_boilerplate
from topiccli.corpus.terms.rules import TermRules
from topiccli.languages.normalize import normalize
from topiccli.languages.word import Word
from topiccli.sources.document import Document

_REACH = 300  # characters; a word that is not literally there must not match far ahead
_KANA = "".join(map(chr, range(ord("ぁ"), ord("ゖ"))))


def locate(text: str, words: Iterable[Word]) -> Iterator[tuple[int, int]]:
    """Each word's span in normalised text, empty if it is not found. An inflected word is found by its stem."""
    place, reach = 0, _REACH
    for word in words:
        stem = word.spelling
        if word.pos in ("verb", "adjective"):
            stem = stem.rstrip(_KANA) or stem[:2]
        start = text.find(stem, place, place + reach)
        if start < 0:
            reach += _REACH * (reach < 30 * _REACH)
            yield place, place
        else:
            place = start + max(
                n for n in range(len(stem), len(word.spelling) + 1) if text.startswith(word.spelling[:n], start)
            )
            reach = _REACH
            yield start, place


def marked_parts(text: str, words: Sequence[Word], topics: Iterable[int | None]) -> list[tuple[str, int | None]]:
    """The whole text in parts, with a topic for the words that have one."""
    parts: list[tuple[str, int | None]] = []
    done = 0
    for (start, end), topic in zip(locate(text, words), topics, strict=True):
        if topic is not None and end > start:
            parts += [(text[done:start], None), (text[start:end], topic)]
            done = end
    return [part for part in [*parts, (text[done:], None)] if part[0]]


def visible_text(document: Document, rules: TermRules) -> str:
    """The text as the analyser saw it, on one line."""
    if not rules.options.is_prose:
        return document.text.replace("\n", ", " if document.counts else " ")
    return " ".join(normalize(without_boilerplate(document, rules.boilerplate_set)).split())

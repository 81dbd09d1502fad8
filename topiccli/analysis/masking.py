"""Hides what would tell who wrote a quotation."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from topiccli.corpus.terms.options import TermOptions
from topiccli.corpus.vocabulary import stopword_entries
from topiccli.languages.japanese.analyser import Analyser
from topiccli.languages.japanese.morphemes import Morpheme
from topiccli.languages.japanese.names import person_names
from topiccli.languages.japanese.phrases import morphemes_of
from topiccli.languages.normalize import normalize
from topiccli.languages.word import Word
from topiccli.sources.document import Document

MASK = "■■■"

Span = tuple[int, int]

_DASH = "[-‐‑–—―−ー]"
_ADDRESS = re.compile(r"(?<![\w.%+-])[\w.%+-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_DETAILS = re.compile(
    rf"""(?:(?<![\w.%+-])[\w.%+-]+)?@\w(?:[\w.@-]*\w)?  # a mail address or a handle
    | [+(]?\d(?:(?:{_DASH}|[ ().]){{0,2}}\d){{8,}}  # nine digits or more: a telephone, card or member
    | (?<!\d)\d{{3}}{_DASH}\d{{4}}(?!\d)  # a postcode or a local telephone number
    | (?<![a-z])ID[ ]?[:はが][ 、]?[\w.-]*\w
    """,
    re.VERBOSE | re.ASCII | re.IGNORECASE,
)
_NOUN_KINDS = "NQCRAL"  # see terms/grammar.py
_LONGEST_RUN = 6  # morphemes in a stopword


def has_details(text: str) -> bool:
    return bool(_DETAILS.search(_plain(text)))


def without_addresses(text: str) -> str:
    return _ADDRESS.sub(MASK, text)


def without_details(personal_columns: Sequence[str], text: str, document: Document) -> str:
    """Masks contact details, the document's own values in the personal columns, and the names in those or its id."""
    plain = _plain(text)
    spans = [match.span() for match in _DETAILS.finditer(plain)]
    values = [_plain(document.metadata.get(column, "")).strip() for column in personal_columns]
    names = [name for value in [document.id, *values] for name in person_names(value)]
    parts = [part for value in values for part in value.split() if len(part) > 1]
    for secret in {*names, *parts}:
        within_no_word = f"(?<![a-z0-9]){re.escape(secret)}(?![a-z0-9])" if secret.isascii() else re.escape(secret)
        spans += [match.span() for match in re.finditer(within_no_word, plain, re.IGNORECASE)]
    return _masked(text, spans)


class StopwordMask:
    """The user's own stopwords are often names. Those that cannot be, such as verbs and こと, stay readable."""

    def __init__(self, options: TermOptions) -> None:
        self._stopwords = stopword_entries(options)
        self._analyser = Analyser(default_stopwords=True)

    def __call__(self, text: str) -> str:
        """The text comes back normalised."""
        text = normalize(text)
        return _masked(text, self._spans(text)) if self._stopwords else text

    def _spans(self, text: str) -> Iterator[Span]:
        """Runs of morphemes are tried, not words, since a name may be part of a compound."""
        located = list(_located_morphemes(text))
        for first, (start, _) in enumerate(located):
            key = ""
            has_noun = False
            for place, morpheme in located[first : first + _LONGEST_RUN]:
                end = place + len(morpheme.surface)
                key += morpheme.key
                has_noun |= morpheme.kind in _NOUN_KINDS
                word = Word(key, text[start:end], "noun")
                if has_noun and self._stopwords.matching_whole(word) and self._analyser.words(word.spelling):
                    yield start, end


def _located_morphemes(text: str) -> Iterator[tuple[int, Morpheme]]:
    end = 0
    for morpheme in morphemes_of(text):
        if morpheme.surface.strip() and (start := text.find(morpheme.surface, end)) >= 0:
            end = start + len(morpheme.surface)
            yield start, morpheme


def _plain(text: str) -> str:
    """Full-width letters, digits and signs as ASCII, with every character in its place."""
    return "".join(plain if len(plain := unicodedata.normalize("NFKC", each)) == 1 else each for each in text)


def _masked(text: str, spans: Iterable[Span]) -> str:
    """Spans that touch or overlap become one mask."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not parts:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*parts, text[done:]])

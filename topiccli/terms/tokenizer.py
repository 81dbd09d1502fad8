"""Documents to words, by a set of term rules. Runs in worker processes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.errors import InputError
from topiccli.limits import TERM_CHARACTERS
from topiccli.sources.document import Document
from topiccli.terms.analyser import Analyser
from topiccli.terms.boilerplate import without_boilerplate
from topiccli.terms.matching import Entries, is_one_word
from topiccli.terms.options import TermOptions
from topiccli.terms.rules import TermRules
from topiccli.terms.stream import Stream, WordTable
from topiccli.terms.word import SYNONYM, Word

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # NumPy's strings and UTF-8 cannot hold these


class Tokenized(NamedTuple):
    stream: Stream
    words: list[Word]  # what the stream's numbers mean


def tokenize(documents: Sequence[Document], rules: TermRules) -> Tokenized:
    """Apply finished rules. Stopwords are left to whoever numbers the terms."""
    stream, words = first_words(documents, rules)
    table = WordTable(words)
    for compounds in rules.compounds:
        if len(compounds.strengths.rows):
            stream = compounds.join(stream, table)
    return Tokenized(stream, with_synonyms(table.words, rules.options))


def first_words(documents: Sequence[Document], rules: TermRules) -> Tokenized:
    """The words before compounds and synonyms."""
    if not rules.options.is_prose:
        return _as_given(documents, rules.options.separator)
    analyser = _analyser(rules.options)
    stream = analyser.stream(without_boilerplate(document, rules.boilerplate_set) for document in documents)
    # Numbered by first use here, so that the result is the same whatever this process saw before.
    used, first, inverse = np.unique(stream.tokens, return_index=True, return_inverse=True)
    order = np.argsort(first)
    words = [analyser.table.words[number] for number in used[order].tolist()]
    return Tokenized(replace(stream, tokens=np.argsort(order).astype(np.int32)[inverse]), words)


def with_synonyms(words: list[Word], options: TermOptions) -> list[Word]:
    """Each synonym takes the key of its group, which spells the group's name."""
    if not options.synonyms:
        return words
    entries, names = _synonyms(options)
    return [
        word._replace(key=SYNONYM + names[found[0]]) if (found := entries.matching(word)) else word for word in words
    ]


def _as_given(documents: Sequence[Document], separator: str | None) -> Tokenized:
    texts = [_UNSTORABLE.sub("\ufffd", document.text) for document in documents]
    terms = [_split(text, "\n" if d.counts else separator) for d, text in zip(documents, texts, strict=True)]
    numbers = {term: number for number, term in enumerate(dict.fromkeys(chain.from_iterable(terms)))}
    if len(longest := max(numbers, key=len, default="")) > TERM_CHARACTERS:
        name = next(document.id for document, its in zip(documents, terms, strict=True) if longest in its)
        raise InputError(
            f"{name} has a term past the limit of {TERM_CHARACTERS} characters ({longest[:20]}…). "
            "Is it prose, or does it need --separator?"
        )
    tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(terms)), np.int32)
    offsets = np.cumsum([0, *map(len, terms)])
    weights: NDArray[np.float32] = np.ones(len(tokens), np.float32)
    for document, start in zip(documents, offsets.tolist(), strict=False):
        if document.counts:
            weights[start : start + len(document.counts)] = document.counts
    stream = Stream(tokens, offsets, weights, np.zeros(len(tokens), np.bool_))
    return Tokenized(stream, [Word(term, term, "given") for term in numbers])


def _split(text: str, separator: str | None) -> list[str]:
    if separator is None:
        return text.split()
    return list(filter(None, map(str.strip, text.replace("\n", separator).split(separator))))


@lru_cache(maxsize=1)
def _analyser(options: TermOptions) -> Analyser:
    synonyms = (entry for group in options.synonyms for entry in group if not is_one_word(entry))
    return Analyser(options.pos, options.default_stopwords, [*options.keep, *synonyms])


@lru_cache(maxsize=1)
def _synonyms(options: TermOptions) -> tuple[Entries, dict[str, str]]:
    names = {entry: group[0] for group in options.synonyms for entry in group}
    return Entries(names, options.is_prose), names

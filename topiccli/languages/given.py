"""Terms that the user gives: pretokenised text, baskets and pairs."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np

from topiccli.errors import InputError
from topiccli.languages.stream import Stream
from topiccli.languages.word import Word, storable
from topiccli.limits import DOCUMENT_CHARACTERS, TERM_CHARACTERS
from topiccli.sources.document import Document


def given_words(documents: Sequence[Document], separator: str | None) -> tuple[Stream, list[Word]]:
    terms: list[str] = []
    offsets = [0]
    for document in documents:
        terms += _split(storable(document.text), "\n" if document.counts else separator)
        offsets.append(len(terms))
    numbers: dict[str, int] = defaultdict(count().__next__)
    tokens = np.fromiter(map(numbers.__getitem__, terms), np.int32, len(terms))
    if len(longest := max(numbers, key=len, default="")) > TERM_CHARACTERS:
        name = documents[int(np.searchsorted(offsets, terms.index(longest), "right")) - 1].id
        raise InputError(
            f"{name} has a term past the limit of {TERM_CHARACTERS} characters ({longest[:20]}…). "
            "Is it prose, or does it need --separator?"
        )
    weights = np.ones(len(tokens), np.float32)
    for document, start in zip(documents, offsets, strict=False):
        if document.counts:
            weights[start : start + len(document.counts)] = document.counts
    stream = Stream(tokens, np.array(offsets), weights, np.zeros(len(tokens), np.bool_))
    return stream, [Word(term, term, "given") for term in numbers]


def _split(text: str, separator: str | None) -> Iterable[str]:
    if separator is None:
        return text.split()
    if '"' in text and separator in (",", ";", "\t", "|"):  # quoted as a spreadsheet would
        csv.field_size_limit(DOCUMENT_CHARACTERS)
        rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in text.splitlines())
        return filter(None, map(str.strip, chain.from_iterable(rows)))
    return filter(None, map(str.strip, text.replace(separator, "\n").split("\n")))

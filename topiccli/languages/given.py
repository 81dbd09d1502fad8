"""Terms that the user gives: pretokenised text, baskets, pairs and the columns of a matrix."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, pairwise

import numpy as np

from topiccli.errors import InputError
from topiccli.languages.language import Choices, Found, Language
from topiccli.languages.stream import Spans, Stream
from topiccli.languages.word import Span, Word, storable
from topiccli.limits import DOCUMENT_CHARACTERS, TERM_CHARACTERS
from topiccli.messages import msg
from topiccli.sources.document import Document


class Given(Language):
    name = "given"
    version = "given"
    is_prose = False

    def words(self, documents: Sequence[Document], choices: Choices, with_spans: bool = False) -> Found:
        terms: list[str] = []
        offsets = [0]
        for document in documents:
            terms += _split(storable(document.text), "\n" if document.counts else choices.separator)
            offsets.append(len(terms))
        numbers: dict[str, int] = defaultdict(count().__next__)
        tokens = np.fromiter(map(numbers.__getitem__, terms), np.int32, len(terms))
        if len(longest := max(numbers, key=len, default="")) > TERM_CHARACTERS:
            holder = documents[int(np.searchsorted(offsets, terms.index(longest), "right")) - 1]
            raise _too_long(longest, holder)
        weights = np.ones(len(tokens), np.float32)
        for document, start in zip(documents, offsets, strict=False):
            if document.counts:
                weights[start : start + len(document.counts)] = document.counts
        stream = Stream(tokens, np.array(offsets), weights, touches_next=np.zeros(len(tokens), np.bool_))
        found = Found(stream, [Word(term, term, "given") for term in numbers])
        return _written_out(found, documents, choices.separator) if with_spans else found

    def sentences(self, text: str) -> list[str]:
        return []

    def keys_of(self, entry: str) -> set[str]:
        """A given term has no other spellings."""
        return set()

    def possible_names(self, normalized: str) -> Iterator[tuple[Span, Word]]:
        return iter(())


GIVEN = Given()


def _split(text: str, separator: str | None) -> Iterable[str]:
    if separator is None:
        return text.split()
    if '"' in text and separator in (",", ";", "\t", "|"):  # quoted as a spreadsheet would
        csv.field_size_limit(DOCUMENT_CHARACTERS)
        rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in text.splitlines())
        return filter(None, map(str.strip, chain.from_iterable(rows)))
    return filter(None, map(str.strip, text.replace(separator, "\n").split("\n")))


def _written_out(found: Found, documents: Sequence[Document], separator: str | None) -> Found:
    """Each document's text is its terms, with one separator between two."""
    texts = []
    spans = []
    for document, (first, stop) in zip(documents, pairwise(found.stream.offsets.tolist()), strict=True):
        between = ", " if document.counts else (separator or " ").replace("\n", " ")
        terms = [found.words[token].spelling for token in found.stream.tokens[first:stop]]
        texts.append(between.join(terms))
        start = 0
        for term in terms:
            spans.append(Span(start, start + len(term)))
            start += len(term) + len(between)
    return found._replace(stream=replace(found.stream, spans=Spans.of(spans)), texts=texts)


def _too_long(term: str, document: Document) -> InputError:
    return InputError(
        msg(
            "{name} has a term past the limit of {limit} characters ({opening}…). "
            "Is it prose, or does it need {option.separator}?",
            name=document.id,
            limit=TERM_CHARACTERS,
            opening=term[:20],
        )
    )

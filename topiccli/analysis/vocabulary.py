"""A corpus's terms as tables."""

from collections.abc import Iterator
from itertools import compress, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from topiccli.analysis.table import Marked, Table, View
from topiccli.corpus.analysed import analysed_chunks
from topiccli.corpus.store import VOCABULARY_COLUMNS, Corpus
from topiccli.corpus.terms.matching import Entries
from topiccli.corpus.terms.tokenizer import locate
from topiccli.errors import InputError
from topiccli.runtime.tsv import Cell

CONTEXT = 16  # characters on each side


def spaced(terms: list[str]) -> list[str]:
    """Terms that can be joined by spaces and split again."""
    return ["_".join(term.split()) for term in terms]


def token_table(corpus: Corpus) -> Table:
    def rows() -> Iterator[list[Cell]]:
        terms = spaced(corpus.vocabulary.terms)
        numbers = np.where(
            np.append(_wanted(corpus), False)[corpus.vocabulary.word_terms], corpus.vocabulary.word_terms, -1
        )
        for documents, stream, _ in analysed_chunks(corpus):
            stream = stream.renumbered(numbers)
            tokens = list(map(terms.__getitem__, stream.tokens.tolist()))
            for document, (start, end) in zip(documents, pairwise(stream.offsets.tolist()), strict=True):
                yield [document.id, " ".join(tokens[start:end])]

    return Table(["id", "terms"], rows())


def vocabulary_table(corpus: Corpus, top: int | None) -> Table:
    rows = (row for row, wanted in zip(corpus.vocabulary_rows(), _wanted(corpus), strict=True) if wanted)
    return Table(VOCABULARY_COLUMNS, islice(rows, top))


def compound_table(corpus: Corpus, top: int | None) -> Table:
    rows = (
        [row[0], words[0].parts, *row[2:4]]
        for row, words, wanted in zip(
            corpus.vocabulary_rows(), corpus.vocabulary.words_of_terms(), _wanted(corpus), strict=True
        )
        if wanted and words[0].parts
    )
    return Table(["term", "parts", "count", "documents"], islice(rows, top))


def context_table(corpus: Corpus, entry: str, top: int | None) -> Table:
    vocabulary = corpus.vocabulary
    terms = vocabulary.terms_matching(Entries([entry], corpus.rules.options.language, with_negated=True))
    if not terms.any():
        near = ", ".join(islice((term for term in vocabulary.terms if entry in term or term in entry), 8))
        raise InputError(
            f"{entry} is not a term of the input. " + (f"Try {near}." if near else "See `topiccli terms`.")
        )
    is_asked = np.append(terms, False)[vocabulary.word_terms]
    asked_keys = {word.key for word in compress(vocabulary.words, is_asked)}

    def found() -> Iterator[tuple[str, str, str, str]]:
        for documents, stream, _ in analysed_chunks(corpus):
            holders = [documents[d] for d in np.unique(stream.documents()[is_asked[stream.tokens]])]
            for document, (text, words, spans) in zip(holders, locate(holders, corpus.rules), strict=True):
                for word, (start, end) in zip(words, spans, strict=True):
                    if word.key in asked_keys:
                        before = text[max(0, start - CONTEXT) : start]
                        yield document.id, before, text[start:end], text[end : end + CONTEXT]

    def views() -> list[View]:
        rows = ([name, Marked([(a, None), (b, 0), (c, None)])] for name, a, b, c in islice(found(), top))
        return [View(["id", "context"], rows)]

    return Table(["id", "before", "term", "after"], islice(found(), top), views)


def _wanted(corpus: Corpus) -> NDArray[np.bool_]:
    return ~corpus.vocabulary.terms_matching(corpus.rules.options.stopwords)

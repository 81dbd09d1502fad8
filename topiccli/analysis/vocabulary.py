"""A corpus's terms: in each document, counted, and in context."""

from collections.abc import Iterator
from itertools import compress, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.analysed import analysed_chunks
from topiccli.corpus.store import Corpus, TermCount
from topiccli.corpus.terms.matching import Entries
from topiccli.corpus.terms.tokenizer import locate
from topiccli.errors import InputError
from topiccli.messages import listed, msg

CONTEXT = 16  # characters on each side


class DocumentTerms(NamedTuple):
    id: str
    terms: list[int]  # in the order of the text


class Context(NamedTuple):
    id: str
    before: str
    term: str  # as it is written there
    after: str


def document_terms(corpus: Corpus) -> Iterator[DocumentTerms]:
    word_terms = corpus.vocabulary.word_terms
    wanted_terms = np.where(_of_words(corpus, _is_wanted(corpus)), word_terms, -1)
    for analysed in analysed_chunks(corpus):
        stream = analysed.stream.renumbered(wanted_terms)
        terms = stream.tokens.tolist()
        for document, (start, end) in zip(analysed.documents, pairwise(stream.offsets.tolist()), strict=True):
            yield DocumentTerms(document.id, terms[start:end])


def term_counts(corpus: Corpus) -> Iterator[TermCount]:
    """The most frequent first."""
    return compress(corpus.counted_terms(), _is_wanted(corpus))


def compound_counts(corpus: Corpus) -> Iterator[TermCount]:
    return (each for each in term_counts(corpus) if each.parts)


def contexts(corpus: Corpus, entry: str) -> Iterator[Context]:
    vocabulary = corpus.vocabulary
    is_asked = vocabulary.terms_matching(Entries([entry], corpus.rules.options.language, with_negated=True))
    if is_asked.any():
        return _contexts(corpus, _of_words(corpus, is_asked))
    near = list(islice((term for term in vocabulary.terms if entry in term or term in entry), 8))
    if near:
        raise InputError(msg("{term} is not a term of the input. Try {near}.", term=entry, near=listed(near)))
    raise InputError(msg("{term} is not a term of the input. See `{command.terms}`.", term=entry))


def _contexts(corpus: Corpus, is_asked_word: NDArray[np.bool_]) -> Iterator[Context]:
    asked_keys = {word.key for word in compress(corpus.vocabulary.words, is_asked_word)}
    for analysed in analysed_chunks(corpus):
        stream = analysed.stream
        holders = [analysed.documents[row] for row in np.unique(stream.documents()[is_asked_word[stream.tokens]])]
        for document, located in zip(holders, locate(holders, corpus.rules), strict=True):
            text = located.text
            for word, span in zip(located.words, located.spans, strict=True):
                if word.key in asked_keys:
                    before = text[max(0, span.start - CONTEXT) : span.start]
                    yield Context(document.id, before, span.of(text), after=text[span.end : span.end + CONTEXT])


def _is_wanted(corpus: Corpus) -> NDArray[np.bool_]:
    """For each term."""
    return ~corpus.vocabulary.terms_matching(corpus.rules.options.stopwords)


def _of_words(corpus: Corpus, of_terms: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Each word takes its term's value. A word with no term has the number -1, and takes False."""
    return np.append(of_terms, False)[corpus.vocabulary.word_terms]

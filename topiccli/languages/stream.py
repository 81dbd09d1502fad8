"""Documents as numbered words in text order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.languages.word import Span, Word
from topiccli.runtime.hashing import stable_hash

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class WordTable:
    """Numbers words in the order in which they are first seen."""

    def __init__(self, words: Iterable[Word] = ()) -> None:
        self.words = list(words)
        self._numbers = {word: number for number, word in enumerate(self.words)}
        self._hashes = np.zeros(0, np.uint64)

    def number(self, word: Word) -> int:
        number = self._numbers.setdefault(word, len(self.words))
        if number == len(self.words):
            self.words.append(word)
        return number

    def numbers(self, words: Iterable[Word]) -> NDArray[np.int32]:
        words = list(words)
        numbers = np.fromiter(map(self._numbers.get, words, repeat(-1)), np.int32, len(words))
        new = np.flatnonzero(numbers < 0)
        numbers[new] = [self.number(words[place]) for place in new.tolist()]
        return numbers

    def key_hashes(self) -> NDArray[np.uint64]:
        if new := self.words[len(self._hashes) :]:
            self._hashes = np.append(self._hashes, np.array([stable_hash(word.key) for word in new], np.uint64))
        return self._hashes


class Spans(NamedTuple):
    """Where each token stands in its document's text."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    @classmethod
    def of(cls, spans: Sequence[Span]) -> "Spans":
        starts = np.array([span.start for span in spans], np.int64)
        ends = np.array([span.end for span in spans], np.int64)
        return cls(starts, ends)

    def each(self) -> list[Span]:
        return list(map(Span, self.starts.tolist(), self.ends.tolist()))


@dataclass(frozen=True)
class Stream:
    tokens: NDArray[np.int32]  # numbers of words, or of terms
    offsets: NDArray[np.int64]  # document d is tokens[offsets[d]:offsets[d + 1]]
    weights: NDArray[np.float32]  # a token's count: 1, except in a table of pairs
    touches_next: NDArray[np.bool_]  # two nouns with nothing between them
    spans: Spans | None = None  # only where they were asked for

    def documents(self) -> NDArray[np.int64]:
        """Each token's document."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def where(self, keep: NDArray[np.bool_]) -> "Stream":
        offsets = np.append(0, np.cumsum(keep))[self.offsets]
        spans = None if self.spans is None else Spans(self.spans.starts[keep], self.spans.ends[keep])
        return Stream(self.tokens[keep], offsets, self.weights[keep], self.touches_next[keep], spans)

    def joined(self, places: NDArray[np.intp], tokens: NDArray[np.int32]) -> "Stream":
        """The token at each place and the one after it become one token, which is given. No two places are adjacent."""
        stream = replace(self, tokens=self.tokens.copy())
        stream.tokens[places + 1] = tokens  # the second's place, since that tells what the pair touches
        if self.spans is not None:
            starts = self.spans.starts.copy()
            starts[places + 1] = starts[places]
            stream = replace(stream, spans=Spans(starts, self.spans.ends))
        keep = np.ones(len(self.tokens), np.bool_)
        keep[places] = False
        return stream.where(keep)

    def renumbered(self, numbers: NDArray[np.int32]) -> "Stream":
        """Token t becomes numbers[t], and is dropped if that is negative."""
        stream = replace(self, tokens=numbers[self.tokens])
        return stream if stream.tokens.min(initial=0) >= 0 else stream.where(stream.tokens >= 0)

    def counts(self, columns: int) -> "csr_array[np.float32]":
        """Documents × columns."""
        from scipy.sparse import csr_array

        parts: Any = (self.weights, self.tokens, self.offsets.astype(np.int32))
        counts: csr_array[np.float32] = csr_array(parts, shape=(len(self.offsets) - 1, columns), copy=True)
        counts.sum_duplicates()
        return counts


def by_first_use(codes: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each code's number when they are numbered as they first occur, and the distinct codes in that order."""
    distinct, inverse = np.unique(codes, return_inverse=True)
    firsts = np.full(len(distinct), len(codes))
    np.minimum.at(firsts, inverse, np.arange(len(codes)))  # return_index would need a slower, stable sort
    order = np.argsort(firsts)
    return np.argsort(order).astype(np.int32)[inverse], distinct[order]

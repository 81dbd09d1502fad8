"""Compounds: adjacent nouns that occur together far more often than chance."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.terms.tally import RunningTally, Tally
from topiccli.languages.stream import Stream, WordTable
from topiccli.languages.word import Word
from topiccli.limits import TERM_CHARACTERS

PASSES = 2
MIN_COUNT = 5
MIN_DOCUMENTS = 3
MIN_NPMI = 0.5

_ALL_TOKENS = np.zeros(1, np.uint64)  # the hash under which the evidence counts every token
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_STRENGTH_UNITS = 1e6  # in an NPMI of 1


class _Pairs(NamedTuple):
    """Pairs of words, as the hashes of their keys."""

    left: NDArray[np.uint64]
    right: NDArray[np.uint64]

    def hashes(self) -> NDArray[np.uint64]:
        return self.left * _MIXER + self.right

    def at(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "_Pairs":
        return _Pairs(self.left[chosen], self.right[chosen])


@dataclass(frozen=True)
class Compounds:
    """What one pass joins."""

    strengths: Tally = field(default_factory=Tally)  # a pair's NPMI in millionths, in the place of its count
    evidence: Tally = field(default_factory=Tally)  # counts of words and pairs, from which `update` goes on

    def join(self, stream: Stream, table: WordTable) -> Stream:
        """Where two known pairs overlap, the stronger is joined."""
        places, pairs = _neighbours(stream, table)
        padded = np.zeros(len(stream.tokens) + 2, np.uint64)  # the strength of the pair that starts at each token
        padded[places + 1] = self.strengths.look_up(pairs.hashes()).counts
        strength = padded[1:-1]
        places = np.flatnonzero((strength > padded[:-2]) & (strength >= padded[2:]))

        words = table.words
        shape = (len(words), len(words))
        both = np.ravel_multi_index((stream.tokens[places], stream.tokens[places + 1]), shape)
        distinct, inverse = np.unique(both, return_inverse=True)
        lefts, rights = np.unravel_index(distinct, shape)
        compounds = (_compound(words[left], words[right]) for left, right in zip(lefts, rights, strict=True))
        return stream.joined(places, table.numbers(compounds)[inverse])


def learn_compounds(streams: Iterable[Stream], table: WordTable, earlier: Compounds) -> Compounds:
    """One pass over the corpus, on top of what an earlier fit had learned."""
    evidence, pairs = _gathered(streams, table, earlier.evidence)
    together = evidence.look_up(pairs.hashes())
    is_common = (together.counts >= MIN_COUNT) & (together.documents >= MIN_DOCUMENTS)
    new = pairs.at(is_common & ~earlier.strengths.has(pairs.hashes()))
    npmi = _npmi(new, evidence)
    is_strong = npmi >= MIN_NPMI
    strengths = Tally.from_columns(new.hashes()[is_strong], npmi[is_strong] * _STRENGTH_UNITS)
    # Of a first corpus, what was seen once is most of the size and little of the evidence.
    min_count = 1 if len(earlier.evidence) else 2
    return Compounds(Tally.total(earlier.strengths, strengths), evidence.carried(min_count))


def _gathered(streams: Iterable[Stream], table: WordTable, earlier: Tally) -> tuple[Tally, _Pairs]:
    """The earlier evidence with these streams' added, and their distinct pairs."""
    running = RunningTally(earlier)
    word_counts = np.zeros(len(table.words), np.int64)
    seen = _Pairs(np.zeros(0, np.uint64), np.zeros(0, np.uint64))
    fresh = []
    for stream in streams:
        places, pairs = _neighbours(stream, table)
        running.add(Tally.of(pairs.hashes(), stream.documents()[places]))
        word_counts += np.bincount(stream.tokens, minlength=len(word_counts))
        fresh.append(pairs)
        if sum(len(each.left) for each in fresh) > len(seen.left) + 1_000_000:
            seen = _distinct(seen, *fresh)
            fresh = []
    running.add(Tally.from_columns(table.key_hashes(), word_counts))
    running.add(Tally.from_columns(_ALL_TOKENS, word_counts.sum()))
    return running.total(), _distinct(seen, *fresh)


def _npmi(pairs: _Pairs, evidence: Tally) -> NDArray[np.float64]:
    """A value from −1 to 1 for each pair.

    Bouma (2009), "Normalized (pointwise) mutual information in collocation extraction".
    """
    tokens = float(evidence.look_up(_ALL_TOKENS).counts[0])
    p_pair = evidence.look_up(pairs.hashes()).counts / tokens
    p_left = evidence.look_up(pairs.left).counts / tokens
    p_right = evidence.look_up(pairs.right).counts / tokens
    npmi: NDArray[np.float64] = np.log(p_pair / (p_left * p_right)) / -np.log(p_pair)
    return npmi


def _neighbours(stream: Stream, table: WordTable) -> tuple[NDArray[np.intp], _Pairs]:
    """The places where two different nouns touch, and those nouns."""
    places = np.flatnonzero(stream.touches_next)
    hashes = table.key_hashes()
    pairs = _Pairs(hashes[stream.tokens[places]], hashes[stream.tokens[places + 1]])
    differ = pairs.left != pairs.right
    return places[differ], pairs.at(differ)


def _distinct(*parts: _Pairs) -> _Pairs:
    pairs = _Pairs(np.concatenate([part.left for part in parts]), np.concatenate([part.right for part in parts]))
    _, firsts = np.unique(pairs.hashes(), return_index=True)
    return pairs.at(firsts)


def _compound(left: Word, right: Word) -> Word:
    pos = "proper" if "proper" in (left.pos, right.pos) else "noun"
    parts = f"{left.parts or left.spelling}+{right.parts or right.spelling}"
    return Word(left.key + right.key, (left.spelling + right.spelling)[:TERM_CHARACTERS], pos, parts)

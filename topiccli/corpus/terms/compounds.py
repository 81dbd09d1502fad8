"""Compounds: adjacent nouns that occur together far more often than chance."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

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


@dataclass(frozen=True)
class Compounds:
    """What one pass joins."""

    strengths: Tally = field(default_factory=Tally)  # a pair's NPMI in millionths, in the place of its count
    evidence: Tally = field(default_factory=Tally)  # counts of words and pairs, from which `update` goes on

    def join(self, stream: Stream, table: WordTable) -> Stream:
        """Where two known pairs overlap, the stronger is joined."""
        places, left, right = _neighbours(stream, table)
        strength = np.zeros(len(stream.tokens) + 2, np.uint64)
        strength[places + 1] = self.strengths.look_up(left * _MIXER + right)[:, 0]
        places = np.flatnonzero((strength[1:-1] > strength[:-2]) & (strength[1:-1] >= strength[2:]))
        both = stream.tokens[places].astype(np.int64) << 32 | stream.tokens[places + 1]
        distinct, inverse = np.unique(both, return_inverse=True)
        words = table.words
        numbers = table.numbers(_compound(words[pair >> 32], words[pair & 0xFFFFFFFF]) for pair in distinct.tolist())
        tokens, keep = stream.tokens.copy(), np.ones(len(stream.tokens), np.bool_)
        tokens[places + 1], keep[places] = numbers[inverse], False
        return replace(stream, tokens=tokens).where(keep)


def learn_compounds(streams: Iterable[Stream], table: WordTable, earlier: Compounds) -> Compounds:
    """One pass over the corpus, on top of what an earlier fit had learned."""
    running = RunningTally(earlier.evidence)
    word_counts = np.zeros(len(table.words), np.int64)
    seen = np.zeros((0, 2), np.uint64)  # distinct pairs, as the keys of their two words
    fresh = []
    for stream in streams:
        places, left, right = _neighbours(stream, table)
        running.add(Tally.of(left * _MIXER + right, stream.documents()[places]))
        word_counts += np.bincount(stream.tokens, minlength=len(word_counts))
        fresh.append(np.column_stack([left, right]))
        if sum(map(len, fresh)) > len(seen) + 1_000_000:
            seen, fresh = _distinct(seen, *fresh), []
    left, right = _distinct(seen, *fresh).T
    hashes, counts = np.append(table.key_hashes(), _ALL_TOKENS), np.append(word_counts, word_counts.sum())
    running.add(Tally.from_columns(hashes, counts))
    evidence = running.total()

    pairs = left * _MIXER + right
    together, documents = evidence.look_up(pairs).T
    is_new = (together >= MIN_COUNT) & (documents >= MIN_DOCUMENTS) & ~earlier.strengths.has(pairs)
    tokens = float(evidence.look_up(_ALL_TOKENS)[0, 0])
    p_pair, p_left, p_right = (evidence.look_up(each[is_new])[:, 0] / tokens for each in (pairs, left, right))
    npmi = np.log(p_pair / (p_left * p_right)) / -np.log(p_pair)
    strengths = Tally.from_columns(pairs[is_new][npmi >= MIN_NPMI], npmi[npmi >= MIN_NPMI] * 1e6)
    # Of a first corpus, what was seen once is most of the size and little of the evidence.
    min_count = 1 if len(earlier.evidence.rows) else 2
    return Compounds(Tally.total(earlier.strengths, strengths), evidence.carried(min_count))


def _neighbours(stream: Stream, table: WordTable) -> tuple[NDArray[np.intp], NDArray[np.uint64], NDArray[np.uint64]]:
    """The places where two different nouns touch, and the hashes of their keys."""
    places = np.flatnonzero(stream.touches_next)
    left, right = (table.key_hashes()[stream.tokens[places + step]] for step in (0, 1))
    differ = left != right
    return places[differ], left[differ], right[differ]


def _distinct(*parts: NDArray[np.uint64]) -> NDArray[np.uint64]:
    pairs = np.concatenate(parts)
    return pairs[np.unique(pairs[:, 0] * _MIXER + pairs[:, 1], return_index=True)[1]]


def _compound(left: Word, right: Word) -> Word:
    pos = "proper" if "proper" in (left.pos, right.pos) else "noun"
    parts = f"{left.parts or left.spelling}+{right.parts or right.spelling}"
    return Word(left.key + right.key, (left.spelling + right.spelling)[:TERM_CHARACTERS], pos, parts)

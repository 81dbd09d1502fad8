"""Compounds: words that follow each other far more often than chance, directly or across a link such as の."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.terms.tally import RunningTally, Tally
from topiccli.languages.stream import Stream, WordTable, first_places
from topiccli.languages.word import PARTICLE, Word
from topiccli.limits import TERM_CHARACTERS

PASSES = 4
MIN_COUNT = 5
MIN_DOCUMENTS = 3
PIECE = 500  # tokens; each such piece of a long document counts as a document
MIN_NPMI = 0.5
STUMP_SHARE = 0.9  # of a word's uses; if they all go on in one way, it has been cut short
NAME_SHARE = 0.5  # of each word's uses, for a phrase across a link

_ALL_TOKENS = np.zeros(1, np.uint64)  # the hash under which the evidence counts every token
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_STRENGTH_UNITS = 1e6  # in an NPMI of 1
_NO_LINK = -1
_ROUNDS = 4  # enough to pair off a run of eight words


class _Pairs(NamedTuple):
    """Two words and the link between them, by their numbers in a table, and a hash of their keys."""

    left: NDArray[np.int32]
    link: NDArray[np.int32]
    right: NDArray[np.int32]
    hashes: NDArray[np.uint64]

    def at(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "_Pairs":
        return _Pairs(self.left[chosen], self.link[chosen], self.right[chosen], self.hashes[chosen])

    def words(self, table: WordTable) -> Iterable[tuple[Word, Word | None, Word]]:
        words = table.words
        for left, link, right in zip(self.left.tolist(), self.link.tolist(), self.right.tolist(), strict=True):
            yield words[left], None if link == _NO_LINK else words[link], words[right]


class _Neighbours(NamedTuple):
    """Pairs in text order, with the places of their two words in a stream."""

    firsts: NDArray[np.intp]
    lasts: NDArray[np.intp]
    pairs: _Pairs


@dataclass(frozen=True)
class Compounds:
    """What one pass joins."""

    strengths: Tally = field(default_factory=Tally)  # a pair's NPMI in millionths, in the place of its count
    evidence: Tally = field(default_factory=Tally)  # counts of words and pairs, from which `update` goes on

    def join(self, stream: Stream, table: WordTable) -> Stream:
        """Where two known pairs overlap, the stronger is joined."""
        firsts, lasts, pairs = _neighbours(stream, table)
        strength = self.strengths.look_up(pairs.hashes).counts
        is_joined = _strongest(strength, overlaps=lasts[:-1] == firsts[1:])
        pairs = pairs.at(is_joined)

        spellings = (pairs.left.astype(np.uint64) * _MIXER + (pairs.link + 1).astype(np.uint64)) * _MIXER
        spellings += pairs.right.astype(np.uint64)
        distinct = first_places(spellings)
        compounds = table.numbers(_compound(*words) for words in pairs.at(distinct.places).words(table))
        return stream.joined(firsts[is_joined], lasts[is_joined], compounds[distinct.inverse])


def _strongest(strength: NDArray[np.uint64], overlaps: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which pairs to join. `overlaps` says which share a word with the next; between equals, the first wins."""
    is_joined = np.zeros(len(strength), np.bool_)
    for _ in range(_ROUNDS):
        is_best = strength > 0
        is_best[1:] &= ~overlaps | (strength[1:] > strength[:-1])
        is_best[:-1] &= ~overlaps | (strength[:-1] >= strength[1:])
        is_joined |= is_best
        is_taken = is_best.copy()
        is_taken[1:] |= overlaps & is_best[:-1]
        is_taken[:-1] |= overlaps & is_best[1:]
        strength = strength * ~is_taken
    return is_joined


def without_links(stream: Stream, table: WordTable) -> Stream:
    """Once compounds are joined, the links that are left have no more use."""
    return stream.where(~table.is_link()[stream.tokens])


def learn_compounds(streams: Iterable[Stream], table: WordTable, earlier: Compounds) -> Compounds:
    """One pass over the corpus, on top of what an earlier fit had learned."""
    evidence, pairs = _gathered(streams, table, earlier.evidence)
    together = evidence.look_up(pairs.hashes)
    is_common = (together.counts >= MIN_COUNT) & (together.documents >= MIN_DOCUMENTS)
    new = pairs.at(is_common & ~earlier.strengths.has(pairs.hashes))
    scores = _scores(new, evidence, table)
    is_strong = np.array(list(map(_is_compound, new.words(table), scores)), np.bool_)
    npmi = np.array([score.npmi for score in scores])
    strengths = Tally.from_columns(new.hashes[is_strong], (npmi[is_strong] * _STRENGTH_UNITS).clip(min=1))
    # Of a first corpus, what was seen once is most of the size and little of the evidence.
    min_count = 1 if len(earlier.evidence) else 2
    return Compounds(Tally.total(earlier.strengths, strengths), evidence.carried(min_count))


class _Score(NamedTuple):
    npmi: float
    of_left: float  # the pair's share of that word's uses
    of_right: float


def _is_compound(words: tuple[Word, Word | None, Word], score: _Score) -> bool:
    left, link, right = words
    is_mutual = min(score.of_left, score.of_right) > NAME_SHARE
    if link and link.pos == PARTICLE:
        # Any two nouns take it. With a compound on one side, as in 消費税の引上げ, they say something about that.
        return is_mutual and not left.parts and not right.parts
    if link and not (link.spelling.startswith(" ") and left.spelling[-1].isascii()):  # Latin words need a space
        if link.spelling == " " and "proper" not in (left.pos, right.pos):
            return False  # items of a list
        return is_mutual or max(score.of_left, score.of_right) >= STUMP_SHARE
    is_stump = (left.parts and score.of_left >= STUMP_SHARE) or (right.parts and score.of_right >= STUMP_SHARE)
    return bool(is_stump) or score.npmi >= MIN_NPMI


def _scores(pairs: _Pairs, evidence: Tally, table: WordTable) -> list[_Score]:
    """Bouma (2009), "Normalized (pointwise) mutual information in collocation extraction"."""
    tokens = float(evidence.look_up(_ALL_TOKENS).counts[0])
    p_pair = evidence.look_up(pairs.hashes).counts / tokens
    p_left = evidence.look_up(table.key_hashes()[pairs.left]).counts / tokens
    p_right = evidence.look_up(table.key_hashes()[pairs.right]).counts / tokens
    npmi = np.log(p_pair / (p_left * p_right)) / -np.log(p_pair)
    return list(map(_Score, npmi.tolist(), (p_pair / p_left).tolist(), (p_pair / p_right).tolist()))


def _gathered(streams: Iterable[Stream], table: WordTable, earlier: Tally) -> tuple[Tally, _Pairs]:
    """The earlier evidence with these streams' added, and their distinct pairs."""
    running = RunningTally(earlier)
    word_counts = np.zeros(len(table.words), np.int64)
    seen: list[_Pairs] = []
    for stream in streams:
        firsts, _, pairs = _neighbours(stream, table)
        running.add(Tally.of(pairs.hashes, _piece_starts(stream, firsts)))
        word_counts += np.bincount(stream.tokens, minlength=len(word_counts))
        seen.append(pairs)
        if sum(len(each.left) for each in seen) > 2 * len(seen[0].left) + 1_000_000:
            seen = [_distinct(seen)]
    is_word = ~table.is_link()
    running.add(Tally.from_columns(table.key_hashes()[is_word], word_counts[is_word]))
    running.add(Tally.from_columns(_ALL_TOKENS, word_counts[is_word].sum()))
    return running.total(), _distinct(seen)


def _piece_starts(stream: Stream, places: NDArray[np.intp]) -> NDArray[np.int64]:
    document_starts = stream.offsets[np.searchsorted(stream.offsets, places, "right") - 1]
    return places - (places - document_starts) % PIECE


def _neighbours(stream: Stream, table: WordTable) -> _Neighbours:
    """Where two different words touch, or touch the same link."""
    is_link = table.is_link()[stream.tokens]
    firsts = np.flatnonzero(stream.touches_next & ~is_link)
    has_link = is_link[firsts + 1]
    lasts = firsts + 1 + has_link
    left = stream.tokens[firsts]
    link = np.where(has_link, stream.tokens[firsts + 1], np.int32(_NO_LINK))
    right = stream.tokens[lasts]
    hashes = table.key_hashes()
    of_links = np.where(has_link, hashes[link] * _MIXER * _MIXER, np.uint64(0))
    pairs = _Pairs(left, link, right, hashes[left] * _MIXER + hashes[right] + of_links)
    differ = np.flatnonzero(hashes[left] != hashes[right])
    return _Neighbours(firsts[differ], lasts[differ], pairs.at(differ))


def _distinct(parts: list[_Pairs]) -> _Pairs:
    """The first of each, so that the same corpus gives the same spellings."""
    pairs = _Pairs(*map(np.concatenate, zip(*parts, strict=True)))
    return pairs.at(first_places(pairs.hashes).places)


def _compound(left: Word, link: Word | None, right: Word) -> Word:
    """Its key has no spaces, so Go To and GoTo are one term."""
    between = link.spelling if link else ""
    parts = [left.parts or left.spelling, *between.split(), right.parts or right.spelling]
    return Word(
        key=left.key + "".join(link.key.split() if link else "") + right.key,
        spelling=(left.spelling + between + right.spelling)[:TERM_CHARACTERS],
        pos="proper" if "proper" in (left.pos, right.pos) else "noun",
        parts="+".join(parts),
    )

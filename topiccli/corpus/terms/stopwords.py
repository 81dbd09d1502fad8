"""A user's stopwords. They are often names, so models and corpora hold only their hashes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from topiccli.languages.hashed import HashedForms
from topiccli.languages.japanese.phrases import morphemes_of, without_gaps
from topiccli.languages.normalize import fold
from topiccli.languages.word import NEGATED, Word
from topiccli.runtime.hashing import stable_hash


@dataclass(frozen=True)
class Stopwords:
    spellings: frozenset[int] = frozenset()  # one for each entry
    keys: frozenset[int] = frozenset()
    names: HashedForms = field(default_factory=HashedForms)  # these take with them the longer words that hold them
    phrases: HashedForms = field(default_factory=HashedForms)  # the analyser must find these before they can go
    # The entries that this run was given, with their hashes. They are never saved.
    given: Mapping[str, frozenset[int]] = field(default_factory=dict, compare=False, repr=False)

    def __len__(self) -> int:
        return len(self.spellings)

    def __or__(self, other: "Stopwords") -> "Stopwords":
        return Stopwords(
            spellings=self.spellings | other.spellings,
            keys=self.keys | other.keys,
            names=self.names | other.names,
            phrases=self.phrases | other.phrases,
            given={**self.given, **other.given},
        )

    def matching(self, word: Word) -> set[int]:
        """The hashes by which this word is dropped."""
        return self.matching_whole(word) | self._names_in(word) if self else set()

    def matching_whole(self, word: Word) -> set[int]:
        spellings = {stable_hash(fold(word.spelling))}
        keys = {stable_hash(key) for key in {word.key, word.key.removesuffix(NEGATED)}}
        return (spellings & self.spellings) | (keys & self.keys)

    def unmatched(self, words: Iterable[Word]) -> list[str]:
        matched = {found for word in words for found in self.matching(word)} if self.given else set()
        return [entry for entry, hashes in self.given.items() if matched.isdisjoint(hashes)]

    def settings(self) -> dict[str, Any]:
        return {
            "spellings": sorted(self.spellings),
            "keys": sorted(self.keys),
            "names": self.names.settings(),
            "phrases": self.phrases.settings(),
        }

    @classmethod
    def load(cls, settings: Mapping[str, Any]) -> "Stopwords":
        return cls(
            spellings=frozenset(map(int, settings["spellings"])),
            keys=frozenset(map(int, settings["keys"])),
            names=HashedForms.load(settings["names"]),
            phrases=HashedForms.load(settings["phrases"]),
        )

    def _names_in(self, word: Word) -> set[int]:
        """On whole morphemes, so that 森 is in 森部長 but not in 森林."""
        if not self.names.hashes or not any(self.names.spans(without_gaps(fold(word.spelling)))):
            return set()
        run = [morpheme for part in (word.parts or word.spelling).split("+") for morpheme in morphemes_of(part)]
        surfaces = [without_gaps(morpheme.surface.casefold()) for morpheme in run]
        edges = [0, *accumulate(map(len, surfaces))]
        proper_starts = {start for start, morpheme in zip(edges, run, strict=False) if morpheme.kind == "R"}
        text = "".join(surfaces)
        return {
            stable_hash(text[start:end])
            for start, end in self.names.spans(text)
            # One kanji is as often an ordinary word: 光 is no name in 太陽光.
            if start in edges and end in edges and (end - start > 1 or start in proper_starts)
        }

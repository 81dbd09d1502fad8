"""Strings that can be found in a text, but not read back."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from topiccli.languages.word import Span
from topiccli.runtime.hashing import stable_hash

# Hashes of prefixes would give a string away a character at a time. A group holds some fifty of the common kanji.
_GROUPS = 64


@dataclass(frozen=True)
class HashedForms:
    hashes: frozenset[int] = frozenset()
    shapes: frozenset[tuple[int, int]] = frozenset()  # the group of a form's opening, and its length

    @classmethod
    def of(cls, forms: Iterable[str]) -> "HashedForms":
        forms = list(filter(None, forms))
        return cls(frozenset(map(stable_hash, forms)), frozenset((_group(form), len(form)) for form in forms))

    def __or__(self, other: "HashedForms") -> "HashedForms":
        return HashedForms(self.hashes | other.hashes, self.shapes | other.shapes)

    def __contains__(self, form: str) -> bool:
        return (_group(form), len(form)) in self.shapes and stable_hash(form) in self.hashes

    def reach(self, opening: str) -> int:
        """The greatest length that a form may have if it opens like this."""
        return self._reaches.get(_group(opening), 0)

    def spans(self, text: str) -> Iterator[Span]:
        for start in range(len(text)):
            reach = max(1, self.reach(text[start : start + 2]))
            for end in range(start + 1, min(start + reach, len(text)) + 1):
                if text[start:end] in self:
                    yield Span(start, end)

    def settings(self) -> dict[str, Any]:
        return {"hashes": sorted(self.hashes), "shapes": sorted(self.shapes)}

    @classmethod
    def load(cls, settings: Mapping[str, Any]) -> "HashedForms":
        shapes = frozenset((int(group), int(length)) for group, length in settings["shapes"])
        return cls(frozenset(map(int, settings["hashes"])), shapes)

    @cached_property
    def _reaches(self) -> dict[int, int]:
        reaches: dict[int, int] = {}
        for group, length in self.shapes:
            for opening in (group, group % _GROUPS):  # of two characters, and of the first alone
                reaches[opening] = max(length, reaches.get(opening, 0))
        return reaches


def _group(form: str) -> int:
    """By the groups of the first two characters."""
    first = ord(form[0]) % _GROUPS
    return first if len(form) == 1 else first + _GROUPS * (1 + ord(form[1]) % _GROUPS)

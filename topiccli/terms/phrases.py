"""A user's phrases, matched on runs of whole morphemes."""

from collections.abc import Iterable, Sequence

from topiccli.terms.morphemes import Morpheme, output_lines, read_morpheme
from topiccli.terms.normalize import fold

_REVERSING_PREFIXES = frozenset("非不未無反脱")


def morphemes_of(entry: str) -> list[Morpheme]:
    return [read_morpheme(line) for line in next(output_lines([entry]))[:-1]]


class Phrases:
    """Matches by surface, since context changes how MeCab cuts a phrase, and by key, for other spellings."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._by_form: dict[str, Morpheme] = {}
        for entry in entries:
            if run := morphemes_of(entry):
                key, last = "".join(morpheme.key for morpheme in run), run[-1]
                inflects = last.kind in "VvubJj" and last.surface == last.base
                kind = ("J" if last.kind in "Jj" else "V") if inflects else "W"
                phrase = Morpheme(kind, entry, entry, key, last.conjugation, is_phrase=True)
                self._by_form.setdefault(fold(entry), phrase)
                self._by_form.setdefault(key, phrase)
        self._prefixes = {form[:end] for form in self._by_form for end in range(1, len(form) + 1)}

    def may_start(self, morpheme: Morpheme) -> bool:
        return morpheme.surface.casefold() in self._prefixes or morpheme.key in self._prefixes

    def longest(self, text: Sequence[Morpheme], start: int) -> tuple[Morpheme, int] | None:
        """The longest phrase that starts here, and where it ends."""
        if start and (text[start - 1].surface in _REVERSING_PREFIXES or _inside_latin(text, start)):
            return None
        found, surface, key = None, "", ""
        for end in range(start + 1, len(text) + 1):
            surface += text[end - 1].surface.casefold()
            key += text[end - 1].key
            if surface not in self._prefixes and key not in self._prefixes:
                break
            if (phrase := self._by_form.get(surface) or self._by_form.get(key)) and not _inside_latin(text, end):
                found = phrase, end
        return found


def _inside_latin(text: Sequence[Morpheme], place: int) -> bool:
    return place < len(text) and text[place - 1].kind in "LD" and text[place].kind in "LD"

"""What the user chose about terms."""

from dataclasses import dataclass

PARTS_OF_SPEECH = ("noun", "proper", "verb", "adjective")


@dataclass(frozen=True)
class TermOptions:
    pretokenized: bool = False
    separator: str | None = None
    pairs: tuple[str, ...] = ()
    pos: tuple[str, ...] = PARTS_OF_SPEECH
    default_stopwords: bool = True
    stopwords: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = ()  # the first of each group is the term
    compounds: bool = True
    keep_boilerplate: bool = False

    @property
    def is_prose(self) -> bool:
        return not (self.pretokenized or self.pairs)

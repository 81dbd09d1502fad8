"""What the user chose about terms."""

from dataclasses import dataclass, field, replace

from topiccli.corpus.terms.stopwords import Stopwords
from topiccli.languages.parts_of_speech import PARTS_OF_SPEECH


@dataclass(frozen=True)
class TermOptions:
    pretokenized: bool = False
    separator: str | None = None
    pairs: tuple[str, ...] = ()
    pos: tuple[str, ...] = PARTS_OF_SPEECH
    default_stopwords: bool = True
    stopwords: Stopwords = field(default_factory=Stopwords)
    keep: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = ()  # the first of each group is the term
    compounds: bool = True
    keep_boilerplate: bool = False

    @property
    def is_prose(self) -> bool:
        return not (self.pretokenized or self.pairs)

    def before_stopping(self) -> "TermOptions":
        """What decides a text's words. Stopwords only remove words afterwards, but a phrase must first be found."""
        return replace(self, stopwords=Stopwords(phrases=self.stopwords.phrases))

"""Which language most of the documents are in."""

from collections import Counter
from collections.abc import Iterable, Iterator

from topiccli.corpus.terms.options import TermOptions
from topiccli.languages.scripts import language_of
from topiccli.messages import msg
from topiccli.runtime.progress import note, warn
from topiccli.sources.document import Document


class Census:
    def __init__(self) -> None:
        self._counts: Counter[str | None] = Counter()

    def counted(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self._counts[language_of(document.text)] += 1
            yield document

    def language(self) -> str:
        """Says so if it is English."""
        if self._counts["en"] <= self._counts["ja"]:
            return "ja"
        note(
            msg(
                "Analysed as English, the language of {count:,} of the {total:,} documents. "
                "{option.language} chooses another.",
                count=self._counts["en"],
                total=self._counts.total(),
            )
        )
        return "en"

    def warn_unless_in(self, language: str) -> None:
        if language == "ja" and self._counts["en"] > self._counts["ja"]:
            message = msg("The model was fitted as Japanese, but {count:,} of the {total:,} documents are in English.")
            warn(message.fill(count=self._counts["en"], total=self._counts.total()))
        if language == "en" and self._counts["ja"] > self._counts["en"]:
            message = msg("The model was fitted as English, but {count:,} of the {total:,} documents are in Japanese.")
            warn(message.fill(count=self._counts["ja"], total=self._counts.total()))


def checked_for_language(documents: Iterable[Document], options: TermOptions) -> Iterator[Document]:
    """Documents that a model will be applied to, with a warning at their end if most are in another language."""
    census = Census()
    yield from census.counted(documents) if options.is_prose else documents
    census.warn_unless_in(options.prose_language)

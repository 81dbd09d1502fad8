"""A user's word lists: how they bear on each other, and what is said of their effect."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from topiccli.corpus.terms.matching import Entries
from topiccli.corpus.terms.options import TermOptions
from topiccli.corpus.terms.stopping import hashed_stopwords, without_stopped_entries
from topiccli.corpus.terms.stopwords import Stopwords
from topiccli.languages.word import Word
from topiccli.messages import listed, msg, option_named
from topiccli.runtime.progress import warn


def with_stopwords(options: TermOptions, entries: Iterable[str]) -> TermOptions:
    """Stopwords add up, and win over the other lists."""
    stopwords = options.stopwords | hashed_stopwords(entries, options)
    settled = without_stopped_entries(replace(options, stopwords=stopwords))
    warn_of_stopped(_missing(options.keep, settled.keep), "keep")
    warn_of_stopped(_missing(_synonyms(options), _synonyms(settled)), "synonyms")
    return settled


def warn_of_stopped(entries: Sequence[str], option: str) -> None:
    if entries:
        warn(
            msg(
                "Dropped by {option.stopwords}, from {source} ({count:,}): {entries}.",
                source=option_named(option),
                count=len(entries),
                entries=listed(entries),
            )
        )


def warn_of_unmatched(entries: Entries | Stopwords, words: list[Word], option: str) -> None:
    if unmatched := entries.unmatched(words):
        warn(
            msg(
                "Never matched, from {source}: {entries}. Entries with no effect: {count:,}.",
                source=option_named(option),
                entries=listed(unmatched),
                count=len(unmatched),
            )
        )


def warn_of_stopwords(stopwords: Stopwords, words: list[Word]) -> None:
    warn_of_unmatched(stopwords, words, "stopwords")
    if not stopwords.given or not stopwords.names.hashes:
        return
    dropped = filter(stopwords.matching, words)
    if holders := dict.fromkeys(word.spelling for word in dropped if not stopwords.matching_whole(word)):
        warn(
            msg(
                "Dropped longer terms that hold a name from {option.stopwords} ({count:,}): {terms}.",
                count=len(holders),
                terms=listed(holders),
            )
        )


def warn_of_lists(options: TermOptions, words: list[Word]) -> None:
    warn_of_stopwords(options.stopwords, words)
    warn_of_unmatched(Entries(options.keep, options.language, with_negated=True), words, "keep")
    synonyms = Entries((entry for group in options.synonyms for entry in group[1:]), options.language)
    warn_of_unmatched(synonyms, words, "synonyms")


def _synonyms(options: TermOptions) -> list[str]:
    return [entry for group in options.synonyms for entry in group]


def _missing(before: Iterable[str], after: Iterable[str]) -> list[str]:
    left = set(after)
    return [entry for entry in before if entry not in left]

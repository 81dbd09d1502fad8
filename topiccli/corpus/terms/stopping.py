"""Entries of --stopwords to hashes, and out of the other lists, which are stored as they were typed."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from topiccli.corpus.terms.options import TermOptions
from topiccli.corpus.terms.stopwords import Stopwords
from topiccli.languages.hashed import HashedForms
from topiccli.languages.normalize import fold
from topiccli.languages.word import Word
from topiccli.runtime.hashing import stable_hash


def hashed_stopwords(entries: Iterable[str], options: TermOptions) -> Stopwords:
    forms = {entry: options.language.stop_forms(entry) for entry in entries}
    return Stopwords(
        spellings=frozenset(stable_hash(fold(entry)) for entry in forms),
        keys=frozenset(stable_hash(key) for its in forms.values() for key in its.keys),
        names=HashedForms.of(name for its in forms.values() for name in its.names),
        phrases=HashedForms.of(phrase for its in forms.values() for phrase in its.phrases),
        language=options.prose_language,
        given={
            entry: frozenset(map(stable_hash, [fold(entry), *its.keys, *its.names])) for entry, its in forms.items()
        },
    )


def is_stopped(entry: str, options: TermOptions) -> bool:
    """Whether the stopwords drop what this entry of another list means."""
    if not options.stopwords:
        return False
    keys = {entry, *options.language.keys_of(entry)}
    return any(options.stopwords.matching(Word(key, entry, "phrase")) for key in keys)


def without_stopped_entries(options: TermOptions) -> TermOptions:
    """Synonyms are one term, so a stopword among them makes stopwords of them all."""
    while stopped := {group for group in options.synonyms if any(is_stopped(entry, options) for entry in group)}:
        added = replace(hashed_stopwords(chain.from_iterable(stopped), options), given={})
        synonyms = tuple(group for group in options.synonyms if group not in stopped)
        options = replace(options, stopwords=options.stopwords | added, synonyms=synonyms)
    return replace(options, keep=tuple(entry for entry in options.keep if not is_stopped(entry, options)))

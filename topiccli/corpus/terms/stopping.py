"""Entries of --stopwords to hashes, and out of the other lists, which are stored as they were typed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from topiccli.corpus.terms.matching import keys_of, words_of
from topiccli.corpus.terms.options import TermOptions
from topiccli.corpus.terms.stopwords import Stopwords
from topiccli.languages.hashed import HashedForms
from topiccli.languages.japanese.morphemes import Morpheme
from topiccli.languages.japanese.phrases import morphemes_of, without_gaps
from topiccli.languages.normalize import fold
from topiccli.languages.word import Word
from topiccli.runtime.hashing import stable_hash

_SIMPLE_WORD = re.compile(".|[ぁ-ゖ]+")


class _Forms(NamedTuple):
    keys: set[str]
    names: set[str]
    phrases: set[str]


def hashed_stopwords(entries: Iterable[str], is_prose: bool) -> Stopwords:
    forms = {entry: _forms(entry) if is_prose else _Forms(set(), set(), set()) for entry in entries}
    return Stopwords(
        spellings=frozenset(stable_hash(fold(entry)) for entry in forms),
        keys=frozenset(stable_hash(key) for its in forms.values() for key in its.keys),
        names=HashedForms.of(name for its in forms.values() for name in its.names),
        phrases=HashedForms.of(phrase for its in forms.values() for phrase in its.phrases),
        given={
            entry: frozenset(map(stable_hash, [fold(entry), *its.keys, *its.names])) for entry, its in forms.items()
        },
    )


def is_stopped(entry: str, options: TermOptions) -> bool:
    """Whether the stopwords drop what this entry of another list means."""
    if not options.stopwords:
        return False
    keys = {entry, *keys_of(entry)} if options.is_prose else {entry}
    return any(options.stopwords.matching(Word(key, entry, "phrase")) for key in keys)


def without_stopped_entries(options: TermOptions) -> TermOptions:
    """Synonyms are one term, so a stopword among them makes stopwords of them all."""
    while stopped := {group for group in options.synonyms if any(is_stopped(entry, options) for entry in group)}:
        added = replace(hashed_stopwords(chain.from_iterable(stopped), options.is_prose), given={})
        synonyms = tuple(group for group in options.synonyms if group not in stopped)
        options = replace(options, stopwords=options.stopwords | added, synonyms=synonyms)
    return replace(options, keep=tuple(entry for entry in options.keep if not is_stopped(entry, options)))


def _forms(entry: str) -> _Forms:
    run = morphemes_of(entry)
    is_name = _is_name(entry, run)
    if is_name:
        run = _without_titles(run)
    surface = without_gaps("".join(morpheme.surface.casefold() for morpheme in run))
    key = without_gaps("".join(morpheme.key for morpheme in run))
    is_phrase = len(run) > 1 if is_name else len(words_of(entry)) > 1
    phrases = {surface, key} if is_phrase else set()
    return _Forms(keys=keys_of(entry) | phrases, names={surface} if is_name else set(), phrases=phrases)


def _is_name(entry: str, run: Sequence[Morpheme]) -> bool:
    """Alone, 千葉 is a place, and 森 and さくら are things. Before さん they are people, but so would be サイト."""
    kinds = {morpheme.kind for morpheme in run}
    if "R" in kinds or (kinds == {"N"} and _SIMPLE_WORD.fullmatch(entry)):
        run = [*run, *morphemes_of(entry + "さん")]
    return any(morpheme.is_name for morpheme in run)


def _without_titles(run: Sequence[Morpheme]) -> list[Morpheme]:
    """山田 of 山田様."""
    places = [place for place, morpheme in enumerate(run) if morpheme.kind != "x"]
    return list(run[places[0] : places[-1] + 1] if places else run)

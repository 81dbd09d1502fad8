"""Documents to words, by a set of term rules. Runs in worker processes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from topiccli.corpus.terms.boilerplate import strip_boilerplate
from topiccli.corpus.terms.matching import Entries, words_of
from topiccli.corpus.terms.options import TermOptions
from topiccli.corpus.terms.rules import TermRules
from topiccli.languages.given import given_words
from topiccli.languages.japanese.analyser import Analyser
from topiccli.languages.stream import Stream, WordTable, by_first_use
from topiccli.languages.word import SYNONYM, Word
from topiccli.limits import TERM_CHARACTERS
from topiccli.runtime.memo import Memo
from topiccli.sources.document import Document
from topiccli.sources.remarks import Remarks

_DROPPED_BOILERPLATE = (
    "Dropped boilerplate lines, which repeat across articles: {count}, first in {place}. "
    "Terms made with --keep-boilerplate keep them."
)
_SPARED_BOILERPLATE = (
    "Documents that keep their boilerplate lines, as those are no small part of them: {count}, such as {place}."
)
_DROPPED_RUNS = f"Dropped words of more than {TERM_CHARACTERS} characters: {{count}}, first in {{place}}."

_RECEIVED = Memo(lambda line: Word(*line.split("\0")))


class Tokenized(NamedTuple):
    stream: Stream
    words: list[Word]  # what the stream's numbers mean

    def __reduce__(self) -> tuple[Any, ...]:
        """Each chunk repeats much of the vocabulary, and pickling it word by word costs more than finding it."""
        return _received, (self.stream, "\n".join(map("\0".join, self.words)))


def _received(stream: Stream, words: str) -> Tokenized:
    return Tokenized(stream, list(map(_RECEIVED.__getitem__, words.split("\n"))) if words else [])


def tokenize(documents: Sequence[Document], rules: TermRules) -> Tokenized:
    tokenized, _ = tokenize_with_remarks(documents, rules)
    return tokenized


def tokenize_with_remarks(documents: Sequence[Document], rules: TermRules) -> tuple[Tokenized, Remarks]:
    """Apply finished rules. Stopwords are left to whoever numbers the terms."""
    (stream, words), remarks = first_words(documents, rules)
    if passes := [compounds for compounds in rules.compounds if len(compounds.strengths.rows)]:
        table = WordTable(words)
        for compounds in passes:
            stream = compounds.join(stream, table)
        words = table.words
    return Tokenized(stream, with_synonyms(words, rules.options)), remarks


def first_words(documents: Sequence[Document], rules: TermRules) -> tuple[Tokenized, Remarks]:
    """The words before compounds and synonyms, and what was left out."""
    remarks = Remarks()
    if not rules.options.is_prose:
        return Tokenized(*given_words(documents, rules.options.separator)), remarks
    texts = []
    for document in documents:
        stripped = strip_boilerplate(document, rules.boilerplate_set)
        texts.append(stripped.text)
        remarks.add(_DROPPED_BOILERPLATE, document.id, stripped.dropped)
        remarks.add(_SPARED_BOILERPLATE, document.id, int(stripped.spared))
    analyser = _analyser(rules.options)
    stream, too_long = analyser.analyse(texts)
    for number in too_long:
        remarks.add(_DROPPED_RUNS, documents[number].id)
    tokens, distinct = by_first_use(stream.tokens)  # the same whatever this process saw before
    words = list(map(analyser.table.words.__getitem__, distinct.tolist()))
    return Tokenized(replace(stream, tokens=tokens), words), remarks


def with_synonyms(words: list[Word], options: TermOptions) -> list[Word]:
    """Each synonym takes the key of its group, which spells the group's name."""
    if not options.synonyms:
        return words
    entries, names = _synonyms(options)
    return [
        word._replace(key=SYNONYM + names[found[0]]) if (found := entries.matching(word)) else word for word in words
    ]


@lru_cache(maxsize=1)
def _analyser(options: TermOptions) -> Analyser:
    synonyms = (entry for group in options.synonyms for entry in group if len(words_of(entry)) != 1)
    return Analyser(options.pos, options.default_stopwords, [*options.keep, *synonyms], options.stopwords.phrases)


@lru_cache(maxsize=1)
def _synonyms(options: TermOptions) -> tuple[Entries, dict[str, str]]:
    names = {entry: group[0] for group in options.synonyms for entry in group}
    return Entries(names, options.is_prose), names

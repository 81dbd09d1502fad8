"""Documents to a corpus, a shard at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from topiccli.corpus.identity import document_hashes
from topiccli.corpus.metadata import Metadata
from topiccli.corpus.store import Corpus, Shard
from topiccli.corpus.terms.boilerplate import BoilerplateLearner
from topiccli.corpus.terms.compounds import Compounds, learn_compounds
from topiccli.corpus.terms.options import TermOptions
from topiccli.corpus.terms.rules import VERSION, TermRules
from topiccli.corpus.terms.tokenizer import Tokenized, first_words, with_synonyms
from topiccli.corpus.vocabulary import Vocabulary
from topiccli.corpus.word_lists import warn_of_lists, warn_of_stopwords
from topiccli.errors import InputError
from topiccli.languages.stream import Stream, WordTable
from topiccli.runtime.processes import Workers
from topiccli.runtime.progress import counted, note, task, warn
from topiccli.sources.document import Document
from topiccli.sources.remarks import Remarks

# A shard is about a fifth of a second of work, so that processes share it evenly.
PROSE_CHARACTERS = 250_000
GIVEN_CHARACTERS = 2_000_000


def in_shards(documents: Iterable[Document], options: TermOptions) -> Iterator[list[Document]]:
    limit = PROSE_CHARACTERS if options.is_prose else GIVEN_CHARACTERS
    shard, size = [], 0
    for document in documents:
        shard.append(document)
        size += len(document.text) + max(20, len(document.metadata))  # bounds tiny documents and wide tables too
        if size >= limit:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def build_corpus(
    documents: Iterable[Document], rules: TermRules, folder: Path, workers: Workers, learn_boilerplate: bool = True
) -> Corpus:
    """Compounds are learned on top of those that the rules have."""
    rules = replace(rules, version=VERSION)
    options = rules.options
    for part in ("text", "words", "counts"):
        (folder / part).mkdir()
    learner = BoilerplateLearner()
    shards: list[Shard] = []
    hashes, metadata = [], Metadata()
    for some in in_shards(documents, options):
        shards.append(Shard(folder, len(shards)))
        shards[-1].write_documents(some)
        hashes.append(document_hashes(some))
        metadata.read(some)
        if learn_boilerplate and options.is_prose and not options.keep_boilerplate:
            learner.read(some)
    if learn_boilerplate:
        rules = replace(rules, boilerplate=learner.boilerplate())

    table = _find_words(shards, rules, workers)
    if options.is_prose and options.compounds:
        rules = _join_compounds(shards, rules, table)
    corpus = _count_terms(folder, shards, rules, table)
    corpus = replace(corpus, hashes=np.concatenate(hashes), metadata=metadata)
    _summarise(corpus)
    return corpus


def with_more_stopwords(corpus: Corpus, options: TermOptions) -> Corpus:
    """A stored corpus with the totals that its text would have given, without a new analysis."""
    vocabulary = corpus.vocabulary
    corpus = replace(corpus, rules=replace(corpus.rules, options=options))
    if not options.stopwords.given:
        return corpus
    is_stopped = vocabulary.terms_matching(options.stopwords)
    is_left = np.append(~is_stopped, False)[vocabulary.word_terms]
    sizes = []
    for shard in corpus.shards:
        stream = shard.stream(len(vocabulary.words))
        sizes.append(_sizes(stream.where(is_left[stream.tokens])))
    corpus = replace(corpus, term_counts=np.where(is_stopped, 0, corpus.term_counts), shard_sizes=np.array(sizes))
    _warn_of_empty_documents(corpus)
    warn_of_stopwords(options.stopwords, vocabulary.words)
    return corpus


def _find_words(shards: list[Shard], rules: TermRules, workers: Workers) -> WordTable:
    table = WordTable()
    work = partial(_shard_words, TermRules(rules.options, rules.boilerplate))
    remarks = Remarks()
    with task("Finding words") as advance:
        for shard, ((stream, words), its_remarks) in zip(shards, workers.map(work, shards), strict=True):
            shard.write_stream(stream.renumbered(table.numbers(words)))
            remarks.merge(its_remarks)
            advance(shard.number + 1, len(shards))
    remarks.say()
    return table


def _shard_words(rules: TermRules, shard: Shard) -> tuple[Tokenized, Remarks]:
    return first_words(shard.documents(), rules)


def _join_compounds(shards: list[Shard], rules: TermRules, table: WordTable) -> TermRules:
    learned: list[Compounds] = []
    with task("Finding compounds") as advance:
        for earlier in rules.compounds:
            compounds = learn_compounds((shard.stream(len(table.words)) for shard in shards), table, earlier)
            for shard in shards:
                shard.write_stream(compounds.join(shard.stream(len(table.words)), table))
                advance(len(learned) * len(shards) + shard.number, len(rules.compounds) * len(shards))
            learned.append(compounds)
    return replace(rules, compounds=tuple(learned))


def _count_terms(folder: Path, shards: list[Shard], rules: TermRules, table: WordTable) -> Corpus:
    size = len(table.words)
    word_counts = sum((np.bincount(shard.stream(size).tokens, minlength=size) for shard in shards), np.zeros(size, int))
    used = np.flatnonzero(word_counts)  # some words are left only inside compounds
    words = with_synonyms([table.words[number] for number in used.tolist()], rules.options)
    vocabulary = Vocabulary.group(words, word_counts[used].tolist(), rules.options)
    terms = len(vocabulary.terms)
    if not terms:
        raise InputError(
            "The input has no terms left: it holds only stopwords, numbers and signs, or nothing. "
            "Check the text column, --pos and --stopwords."
        )
    numbers = (np.cumsum(word_counts > 0) - 1).astype(np.int32)
    term_counts, term_documents, sizes = np.zeros(terms), np.zeros(terms, np.int64), []
    with task("Counting terms") as advance:
        for shard in shards:
            stream = shard.stream(size).renumbered(numbers)
            shard.write_stream(replace(stream, touches_next=np.zeros_like(stream.touches_next)))
            stream = stream.renumbered(vocabulary.word_terms)
            shard.write_counts(counts := stream.counts(terms))
            term_counts += np.bincount(counts.indices, counts.data, terms)
            term_documents += np.bincount(counts.indices, minlength=terms)
            sizes.append(_sizes(stream))
            advance(shard.number + 1, len(shards))
    return Corpus(
        folder, rules, vocabulary, term_counts, term_documents, np.array(sizes), np.zeros(0, np.uint64), Metadata()
    )


def _sizes(stream: Stream) -> list[int]:
    """A row of `Corpus.shard_sizes`."""
    lengths = np.diff(stream.offsets)
    return [len(lengths), int(np.count_nonzero(lengths)), len(stream.tokens)]


def _summarise(corpus: Corpus) -> None:
    options, words = corpus.rules.options, corpus.vocabulary.words
    documents, _, tokens = corpus.shard_sizes.sum(axis=0).tolist()
    compounds = len({word.key for word in words if word.parts})
    note(
        f"{counted(documents, 'document')}, {counted(tokens, 'token')}, {counted(len(corpus.vocabulary.terms), 'term')}"
        + (f" ({counted(compounds, 'compound')})." if compounds else ".")
    )
    _warn_of_empty_documents(corpus)
    warn_of_lists(options, words)


def _warn_of_empty_documents(corpus: Corpus) -> None:
    documents, with_terms, _ = corpus.shard_sizes.sum(axis=0).tolist()
    if documents > with_terms:
        warn(f"No terms are left in {counted(documents - with_terms, 'document')}.")

"""Documents to a corpus, a chunk at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from topiccli.corpus.identity import document_hashes
from topiccli.corpus.metadata import Metadata
from topiccli.corpus.store import Chunk, Corpus, Size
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

# A chunk is about a fifth of a second of work, so that processes share it evenly.
PROSE_CHARACTERS = 250_000
GIVEN_CHARACTERS = 2_000_000


def in_chunks(documents: Iterable[Document], options: TermOptions) -> Iterator[list[Document]]:
    limit = PROSE_CHARACTERS if options.is_prose else GIVEN_CHARACTERS
    chunk, size = [], 0
    for document in documents:
        chunk.append(document)
        size += len(document.text) + max(20, len(document.metadata))  # bounds tiny documents and wide tables too
        if size >= limit:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def build_corpus(
    documents: Iterable[Document], rules: TermRules, folder: Path, workers: Workers, learn_boilerplate: bool = True
) -> Corpus:
    """Compounds are learned on top of those that the rules have."""
    rules = replace(rules, version=VERSION)
    options = rules.options
    for part in ("text", "words", "counts"):
        (folder / part).mkdir()
    learner = BoilerplateLearner()
    chunks: list[Chunk] = []
    hashes, metadata = [], Metadata()
    for some in in_chunks(documents, options):
        chunks.append(Chunk(folder, len(chunks)))
        chunks[-1].write_documents(some)
        hashes.append(document_hashes(some))
        metadata.read(some)
        if learn_boilerplate and options.is_prose and not options.keep_boilerplate:
            learner.read(some)
    if learn_boilerplate:
        rules = replace(rules, boilerplate=learner.boilerplate())

    table = _find_words(chunks, rules, workers)
    if options.is_prose and options.compounds:
        rules = _join_compounds(chunks, rules, table)
    corpus = _count_terms(folder, chunks, rules, table)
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
    for chunk in corpus.chunks:
        stream = chunk.stream(len(vocabulary.words))
        sizes.append(_sizes(stream.where(is_left[stream.tokens])))
    corpus = replace(corpus, term_counts=np.where(is_stopped, 0, corpus.term_counts), chunk_sizes=sizes)
    _warn_of_empty_documents(corpus)
    warn_of_stopwords(options.stopwords, vocabulary.words)
    return corpus


def _find_words(chunks: list[Chunk], rules: TermRules, workers: Workers) -> WordTable:
    table = WordTable()
    work = partial(_chunk_words, TermRules(rules.options, rules.boilerplate))
    remarks = Remarks()
    with task("Finding words") as advance:
        for chunk, ((stream, words), its_remarks) in zip(chunks, workers.map(work, chunks), strict=True):
            chunk.write_stream(stream.renumbered(table.numbers(words)))
            remarks.merge(its_remarks)
            advance(chunk.number + 1, len(chunks))
    remarks.say()
    return table


def _chunk_words(rules: TermRules, chunk: Chunk) -> tuple[Tokenized, Remarks]:
    return first_words(chunk.documents(), rules)


def _join_compounds(chunks: list[Chunk], rules: TermRules, table: WordTable) -> TermRules:
    learned: list[Compounds] = []
    with task("Finding compounds") as advance:
        for earlier in rules.compounds:
            compounds = learn_compounds((chunk.stream(len(table.words)) for chunk in chunks), table, earlier)
            for chunk in chunks:
                chunk.write_stream(compounds.join(chunk.stream(len(table.words)), table))
                advance(len(learned) * len(chunks) + chunk.number, len(rules.compounds) * len(chunks))
            learned.append(compounds)
    return replace(rules, compounds=tuple(learned))


def _count_terms(folder: Path, chunks: list[Chunk], rules: TermRules, table: WordTable) -> Corpus:
    size = len(table.words)
    word_counts = sum((np.bincount(chunk.stream(size).tokens, minlength=size) for chunk in chunks), np.zeros(size, int))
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
        for chunk in chunks:
            stream = chunk.stream(size).renumbered(numbers)
            chunk.write_stream(replace(stream, touches_next=np.zeros_like(stream.touches_next)))
            stream = stream.renumbered(vocabulary.word_terms)
            chunk.write_counts(counts := stream.counts(terms))
            term_counts += np.bincount(counts.indices, counts.data, terms)
            term_documents += np.bincount(counts.indices, minlength=terms)
            sizes.append(_sizes(stream))
            advance(chunk.number + 1, len(chunks))
    return Corpus(folder, rules, vocabulary, term_counts, term_documents, sizes, np.zeros(0, np.uint64), Metadata())


def _sizes(stream: Stream) -> Size:
    lengths = np.diff(stream.offsets)
    return Size(len(lengths), int(np.count_nonzero(lengths)), len(stream.tokens))


def _summarise(corpus: Corpus) -> None:
    options, words = corpus.rules.options, corpus.vocabulary.words
    documents, _, tokens = corpus.size
    compounds = len({word.key for word in words if word.parts})
    note(
        f"{counted(documents, 'document')}, {counted(tokens, 'token')}, {counted(len(corpus.vocabulary.terms), 'term')}"
        + (f" ({counted(compounds, 'compound')})." if compounds else ".")
    )
    _warn_of_empty_documents(corpus)
    warn_of_lists(options, words)


def _warn_of_empty_documents(corpus: Corpus) -> None:
    documents, with_terms, _ = corpus.size
    if documents > with_terms:
        warn(f"No terms are left in {counted(documents - with_terms, 'document')}.")

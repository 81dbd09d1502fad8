"""INPUT, the one path by which every command gets its documents."""

import pickle
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from topiccli.corpus.building import build_corpus, in_shards, note_unmatched
from topiccli.corpus.metadata import Metadata
from topiccli.corpus.store import Corpus, checked
from topiccli.corpus.vocabulary import stopword_entries
from topiccli.errors import InputError
from topiccli.runtime.arrays import require
from topiccli.runtime.cluster import Cluster
from topiccli.runtime.corpus_folder import is_corpus
from topiccli.runtime.files import restore_folder, scratch_folder
from topiccli.runtime.processes import Workers, twice
from topiccli.runtime.progress import note, task
from topiccli.sources.document import Document, ReadOptions
from topiccli.sources.reading import read_documents
from topiccli.sources.selection import select
from topiccli.sources.splitting import split_documents
from topiccli.terms.matching import is_phrase
from topiccli.terms.options import TermOptions
from topiccli.terms.rules import TermRules
from topiccli.terms.stream import Stream
from topiccli.terms.tokenizer import tokenize
from topiccli.terms.word import Word


class Batch(NamedTuple):
    documents: list[Document]
    stream: Stream
    words: list[Word]


@dataclass
class Inputs:
    paths: tuple[str, ...]
    reading: ReadOptions
    local: Workers  # files are read on this machine
    cleanup: ExitStack  # closed when the command ends
    cluster: Cluster | None = None
    _waiting: Iterator[list[Document]] | None = None

    @property
    def workers(self) -> Workers:
        return self.cluster or self.local

    def corpus(self, chosen: Mapping[str, Any], beside: Path | None = None) -> Corpus:
        """INPUT as a corpus, with the term options that the user chose laid over those of a stored one."""
        options, stored = self.term_options(chosen), self._whole_corpus
        if stored and replace(options, stopwords=stored.rules.options.stopwords) == stored.rules.options:
            added = replace(options, stopwords=tuple(chosen.get("stopwords", ())))
            note_unmatched(stopword_entries(added), stored.vocabulary.words, "--stopwords")
            return replace(stored, rules=replace(stored.rules, options=options))
        if stored:
            note("These term options differ from the corpus's own, so its text is tokenised again.")
        return self.build(options, self.cleanup.enter_context(scratch_folder(beside)))

    def build(self, options: TermOptions, folder: Path) -> Corpus:
        return build_corpus(self.documents(options), TermRules(options), folder, self.workers)

    def term_options(self, chosen: Mapping[str, Any]) -> TermOptions:
        stored = self._corpora[0].rules.options if self._corpora else TermOptions()
        stopwords = tuple(dict.fromkeys([*stored.stopwords, *chosen.get("stopwords", ())]))
        options = self._with_form(replace(stored, **{**chosen, "stopwords": stopwords}))
        phrases = filter(is_phrase, stopwords) if options.is_prose else ()  # to be dropped, they must first be found
        return replace(options, keep=tuple(dict.fromkeys([*options.keep, *phrases])))

    def documents(self, options: TermOptions) -> Iterator[Document]:
        reading = replace(
            self.reading, pretokenized=options.pretokenized, separator=options.separator, pairs=options.pairs
        )
        if not self._corpora:
            return read_documents(self.paths, reading, self.local)
        return self._mixed_documents(reading)

    def batches(self, rules: TermRules) -> Iterator[Batch]:
        """INPUT as a model's rules see it."""
        rules = self.suited(rules)
        if stored := self._whole_corpus:
            if stored.rules.fingerprint() == rules.fingerprint():
                return corpus_batches(stored)
            note("The corpus was made by other term rules than the model's, so its text is tokenised again.")
        shards, sent = twice(self._waiting or in_shards(self.documents(rules.options), rules.options))
        results = self.workers.map(partial(tokenize, rules=rules.without_evidence()), sent)
        return (Batch(documents, *result) for result, documents in zip(results, shards, strict=True))

    def metadata(self, rules: TermRules) -> Metadata:
        """The last document may bring a new column, so all are read now, and wait for `batches` in a private file."""
        rules = self.suited(rules)
        if stored := self._whole_corpus:
            return stored.metadata
        metadata, count = Metadata(), 0
        spool = self.cleanup.enter_context(tempfile.SpooledTemporaryFile(2**24))  # noqa: SIM115
        for shard in in_shards(self.documents(rules.options), rules.options):
            metadata.read(shard)
            pickle.dump(shard, spool)
            count += 1

        def replay() -> Iterator[list[Document]]:
            spool.seek(0)
            with task("Finding words") as advance:
                for done in range(count):
                    advance(done, count)
                    yield pickle.load(spool)

        self._waiting = replay()
        return metadata

    def suited(self, rules: TermRules) -> TermRules:
        """A model's rules, for input in this form. Stored baskets or pairs stay as they were split."""
        options = self._with_form(rules.options)
        if self._corpora and not options.is_prose and not (stored := self._corpora[0].rules.options).is_prose:
            options = replace(options, pretokenized=stored.pretokenized, separator=stored.separator, pairs=stored.pairs)
        return replace(rules, options=options)

    def _with_form(self, options: TermOptions) -> TermOptions:
        """--pretokenized and --pairs say what this INPUT is like, whatever a model was fitted on."""
        given = self.reading
        if given.pretokenized or given.pairs:
            return replace(options, pretokenized=given.pretokenized, separator=given.separator, pairs=given.pairs)
        return options

    @cached_property
    def _corpora(self) -> list[Corpus]:
        for path in self.paths:
            restore_folder(Path(path))
        return [Corpus.open(Path(path)) for path in self.paths if is_corpus(Path(path))]

    @property
    def _whole_corpus(self) -> Corpus | None:
        """The stored corpus, if INPUT is exactly that."""
        is_changed = self.reading.where or self.reading.metadata or self.reading.split not in (None, "file")
        return self._corpora[0] if len(self.paths) == len(self._corpora) == 1 and not is_changed else None

    def _mixed_documents(self, reading: ReadOptions) -> Iterator[Document]:
        corpora, seen = iter(self._corpora), set()
        for stored, group in groupby(self.paths, lambda path: is_corpus(Path(path))):
            if stored:
                chosen = (self._stored_documents(next(corpora)) for _ in list(group))
                documents = split_documents(select((d for some in chosen for d in some), reading), reading.split)
            else:
                documents = read_documents(list(group), reading, self.local)
            for document in documents:
                if len(self.paths) > 1:
                    if document.id in seen:
                        raise InputError(f"Two documents have the id {document.id}. Rename one of the inputs.")
                    seen.add(document.id)
                yield document

    def _stored_documents(self, corpus: Corpus) -> Iterator[Document]:
        prefix = f"{corpus.folder.name}/" if len(self.paths) > 1 else ""
        return (document._replace(id=prefix + document.id) for document in corpus.documents())


def corpus_batches(corpus: Corpus) -> Iterator[Batch]:
    words = corpus.vocabulary.words
    with task("Reading the corpus") as advance:
        for shard in corpus.shards:
            batch = Batch(shard.documents(), shard.stream(len(words)), words)
            with checked(corpus.folder):
                require(len(batch.documents) == len(batch.stream.offsets) - 1, "its text and words do not match")
            yield batch
            advance(shard.number + 1, len(corpus.shard_sizes))

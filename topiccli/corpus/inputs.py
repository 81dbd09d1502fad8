"""INPUT, the one path by which every command gets its documents."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from topiccli.corpus.analysed import Analysed, analysed_chunks
from topiccli.corpus.building import build_corpus, in_chunks, with_more_stopwords
from topiccli.corpus.identity import line_hashes
from topiccli.corpus.metadata import Metadata
from topiccli.corpus.spool import Spool, Watcher
from topiccli.corpus.store import Corpus
from topiccli.corpus.terms.options import TermOptions
from topiccli.corpus.terms.rules import TermRules
from topiccli.corpus.terms.tokenizer import Tokenized, tokenize_with_remarks
from topiccli.corpus.word_lists import with_stopwords
from topiccli.errors import InputError
from topiccli.messages import listed, msg
from topiccli.runtime.cluster import Cluster
from topiccli.runtime.corpus_folder import is_corpus
from topiccli.runtime.files import restore_folder, scratch_folder
from topiccli.runtime.processes import Workers, twice
from topiccli.runtime.progress import note, task, warn
from topiccli.sources.columns import column_key
from topiccli.sources.document import NO_ID, Document, ReadOptions, Recipe
from topiccli.sources.intake import Intake
from topiccli.sources.ledger import Ledger
from topiccli.sources.memory import InMemory
from topiccli.sources.reading import read_documents, read_held
from topiccli.sources.remarks import Remarks
from topiccli.sources.selection import select
from topiccli.sources.splitting import split_documents


@dataclass
class Inputs:
    paths: tuple[str, ...]
    reading: ReadOptions
    local: Workers  # files are read on this machine
    cleanup: ExitStack  # closed when the command ends
    cluster: Cluster | None = None
    held: InMemory | None = None  # in place of paths
    _waiting: Spool | None = None

    @property
    def workers(self) -> Workers:
        return self.cluster or self.local

    def corpus(self, chosen: Mapping[str, Any], beside: Path | None = None) -> Corpus:
        """INPUT as a corpus, with the term options that the user chose laid over those of a stored one."""
        options, stored = self.term_options(chosen), self._whole_corpus
        if stored and options.before_stopping() == stored.rules.options.before_stopping():
            return with_more_stopwords(stored, options)
        if stored:
            note("These term options differ from the corpus's own, so its text is tokenised again.")
        return self.build(options, self.cleanup.enter_context(scratch_folder(beside)))

    def build(self, options: TermOptions, folder: Path) -> Corpus:
        ledger = Ledger()
        intake = Intake(ledger)
        corpus = build_corpus(self.documents(options, intake), TermRules(options), folder, self.workers)
        return replace(corpus, recipe=intake.recipe, lines=line_hashes(ledger))

    def remember(self, recipe: Recipe) -> None:
        """Read INPUT as a model's own input was read, where the options do not say otherwise."""
        self.reading = replace(self.reading, remembered=recipe)
        unit = recipe.split or "file"
        for corpus in () if self.reading.split else self._corpora:
            if unit != "file" and corpus.recipe.split != unit:
                warn(f"The model was fitted with --split {unit}, but the documents of {corpus.folder.name} stay whole.")
        for corpus in self._corpora:
            columns = [set(map(column_key, each.text_columns)) for each in (recipe, corpus.recipe)]
            if all(columns) and columns[0] != columns[1]:
                warn(
                    msg(
                        "The model was fitted on the column {wanted}, but the corpus {name} was made of {found}.",
                        wanted=listed(recipe.text_columns),
                        name=corpus.folder.name,
                        found=listed(corpus.recipe.text_columns),
                    )
                )

    def term_options(self, chosen: Mapping[str, Any]) -> TermOptions:
        stored = self._corpora[0].rules.options if self._corpora else TermOptions()
        options = self._with_form(replace(stored, **{**chosen, "stopwords": stored.stopwords}))
        return with_stopwords(options, chosen.get("stopwords", ()))

    def documents(self, options: TermOptions, intake: Intake | None = None) -> Iterator[Document]:
        reading = replace(
            self.reading,
            pretokenized=options.pretokenized,
            separator=options.separator,
            pairs=options.pairs,
            keeps_menus=options.keep_boilerplate,
        )
        if reading.id_column == NO_ID:
            reading = replace(reading, id_column=None, remembered=replace(reading.remembered, id_column=None))
        if self.held:
            return read_held(self.held, reading, intake or Intake())
        if not self._corpora:
            return read_documents(self.paths, reading, self.local, intake)
        return self._mixed_documents(reading, intake or Intake())

    def spooled(self, options: TermOptions, intake: Intake | None = None, watch: Watcher | None = None) -> Spool:
        file = self.cleanup.enter_context(tempfile.SpooledTemporaryFile(2**24))  # noqa: SIM115
        return Spool(in_chunks(self.documents(options, intake), options), file, watch)

    def analysed(self, rules: TermRules) -> Iterator[Analysed]:
        """INPUT as a model's rules see it."""
        rules = self.suited(rules)
        if stored := self._whole_corpus:
            if stored.rules.fingerprint() == rules.fingerprint():
                return analysed_chunks(stored)
            note("The corpus was made by other term rules than the model's, so its text is tokenised again.")
        chunks, sent = twice(self._chunks(rules.options))
        results = self.workers.map(partial(tokenize_with_remarks, rules=rules.without_evidence()), sent)
        return _remarked(results, chunks)

    def metadata(self, rules: TermRules) -> Metadata:
        """The last document may bring a new column, so all are read now, and wait for `analysed` in a private file."""
        rules = self.suited(rules)
        if stored := self._whole_corpus:
            return stored.metadata
        metadata = Metadata()
        self._waiting = self.spooled(rules.options, watch=metadata.read)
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

    def _mixed_documents(self, reading: ReadOptions, intake: Intake) -> Iterator[Document]:
        corpora, seen = iter(self._corpora), set()
        for stored, group in groupby(self.paths, lambda path: is_corpus(Path(path))):
            if stored:
                chosen = (self._stored_documents(next(corpora), intake) for _ in list(group))
                documents = split_documents(select((d for some in chosen for d in some), reading), reading.split)
            else:
                documents = read_documents(list(group), reading, self.local, intake)
            for document in documents:
                if len(self.paths) > 1:
                    if document.id in seen:
                        raise InputError(f"Two documents have the id {document.id}. Rename one of the inputs.")
                    seen.add(document.id)
                yield document

    def _chunks(self, options: TermOptions) -> Iterable[list[Document]]:
        if self._waiting is None:
            yield from in_chunks(self.documents(options), options)
            return
        with task("Finding words") as advance:
            for done, chunk in enumerate(self._waiting):
                advance(done, len(self._waiting))
                yield chunk

    def _stored_documents(self, corpus: Corpus, intake: Intake) -> Iterator[Document]:
        intake.recipe = replace(corpus.recipe, split=self.reading.split or corpus.recipe.split)
        if intake.ledger:
            intake.ledger.add_stored(corpus.lines.tolist(), corpus.folder.name)
        prefix = f"{corpus.folder.name}/" if len(self.paths) > 1 else ""
        return (document._replace(id=prefix + document.id) for document in corpus.documents())


def _remarked(results: Iterator[tuple[Tokenized, Remarks]], chunks: Iterator[list[Document]]) -> Iterator[Analysed]:
    remarks = Remarks()
    for (tokenized, its_remarks), documents in zip(results, chunks, strict=True):
        remarks.merge(its_remarks)
        yield Analysed(documents, *tokenized)
    remarks.say()

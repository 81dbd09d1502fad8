"""The one path from INPUT to documents."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import IO, TypeVar

from topiccli.errors import InputError, NoDocuments
from topiccli.runtime import progress
from topiccli.runtime.processes import Workers
from topiccli.sources.articles import read_article
from topiccli.sources.cells import CellReader
from topiccli.sources.columns import listed, wanted_columns
from topiccli.sources.document import Document, ReadOptions
from topiccli.sources.files import Finder, Source
from topiccli.sources.formats import PROSE, plain
from topiccli.sources.pairs import Pairs
from topiccli.sources.remarks import Remarks
from topiccli.sources.selection import select
from topiccli.sources.splitting import split_documents
from topiccli.sources.tables import EXTENSIONS, is_table, read_table

BATCH_BYTES = 2**20  # of plain text; a larger file is streamed instead
SLOW_FORMAT_BYTES = 2**14  # a file in another format takes at least as long as this much plain text
NAMED_SKIPS = 10

Item = TypeVar("Item")


def read_documents(inputs: Sequence[str], options: ReadOptions, workers: Workers) -> Iterator[Document]:
    """The documents in folders, files and standard input, in order and only as they are asked for."""
    finder = Finder(EXTENSIONS, options.exclude, options.skip_unreadable)
    sources = finder.find(inputs)
    count = 0
    with progress.task("Reading") as advance:
        reader = _Reader(sources, options, finder, advance)
        for document in reader.pairs() if options.pairs else select(reader.documents(workers), options):
            count += 1
            yield document
    passed_over, skipped = _passed_over(finder), _skipped(finder)
    if not count:
        cause = "There is no row or text to use." if sources else f"The kinds of file read are {listed(EXTENSIONS)}."
        place = f"No documents in {listed(Source(path).name for path in inputs)}."
        raise (InputError if skipped else NoDocuments)(" ".join([place, *passed_over, *(skipped or [cause])]))
    progress.note(f"Read {progress.counted(count, 'document')} from {progress.counted(reader.files, 'file')}.")
    for line in passed_over:
        progress.note(line)
    reader.remarks.say()
    for line in skipped:
        progress.warn(line)


class _Reader:
    """Goes through the sources, keeping the progress bar and the count of files."""

    def __init__(self, sources: list[Source], options: ReadOptions, finder: Finder, advance: progress.Advance) -> None:
        self.sources = sources
        self.options = options
        self.finder = finder
        self.advance = advance
        self.cells = CellReader(options, names_files=sum(source.extension not in PROSE for source in sources) > 1)
        self.remarks = Remarks()
        self.files = 0
        self.done = 0
        self.total = sum(source.size or 0 for source in sources)

    def documents(self, workers: Workers) -> Iterator[Document]:
        for is_batched, group in groupby(self.sources, self._is_batched):
            if not is_batched:
                for source in group:
                    yield from self._stream(source)
                continue
            for results, remarks in workers.map(partial(_read_batch, options=self.options), _batches(group)):
                self.remarks.merge(remarks)
                for size, result in results:
                    if isinstance(result, InputError):
                        self.finder.fail(result)
                    else:
                        self.files += 1
                        yield from result
                    self.done += size
                self.advance(self.done, self.total)

    def pairs(self) -> Iterator[Document]:
        pairs = Pairs(self.options)
        for source in self.sources:
            try:
                with source.open() as file:
                    if is_table(file, source, self.options):
                        table = read_table(file, source, self.options)
                        pairs.add(table._replace(rows=self._tracked(table.rows, file, source)))
                    else:
                        self.finder.other_kinds[source.extension] += 1
            except InputError as error:
                self.finder.fail(error)
        return pairs.documents()

    def _is_batched(self, source: Source) -> bool:
        """Tables, pipes and large text files are not: they are streamed here."""
        reader = PROSE.get(source.extension)
        if reader is None or source.size is None:
            return False
        options = self.options
        may_be_table = options.pretokenized or (source.is_named and wanted_columns(options))
        return reader is not plain.read or (source.size <= BATCH_BYTES and not may_be_table)

    def _stream(self, source: Source) -> Iterator[Document]:
        options = self.options
        try:
            with source.open() as file:
                if is_table(file, source, options):
                    rows = self.cells.documents(read_table(file, source, options), source)
                    documents = split_documents(rows, options.split)
                else:
                    documents = read_article(file, source, options, self.remarks)
                yield from self._tracked(documents, file, source)
        except InputError as error:
            self.finder.fail(error)

    def _tracked(self, items: Iterable[Item], file: IO[bytes], source: Source) -> Iterator[Item]:
        for number, item in enumerate(items):
            if not number % 256:
                self.advance(self.done + file.tell(), None if source.size is None else self.total)
            yield item
        self.files += 1
        self.done += source.size or 0
        self.advance(self.done, self.total or None)


def _batches(sources: Iterable[Source]) -> Iterator[list[Source]]:
    batch: list[Source] = []
    work = 0
    for source in sources:
        batch.append(source)
        work += max(source.size or 0, 512 if PROSE[source.extension] is plain.read else SLOW_FORMAT_BYTES)
        if work >= BATCH_BYTES:
            yield batch
            batch, work = [], 0
    if batch:
        yield batch


def _read_batch(
    batch: list[Source], options: ReadOptions
) -> tuple[list[tuple[int, list[Document] | InputError]], Remarks]:
    """Each file's size, with its documents or why it has none."""
    results: list[tuple[int, list[Document] | InputError]] = []
    remarks = Remarks()
    for source in batch:
        try:
            with source.open() as file:
                results.append((source.size or 0, list(read_article(file, source, options, remarks))))
        except InputError as error:
            results.append((source.size or 0, error))
    return results, remarks


def _passed_over(finder: Finder) -> list[str]:
    lines = []
    if kinds := finder.other_kinds:
        lines.append(f"Passed over {progress.counted(kinds.total(), 'file')} of other kinds ({listed(kinds, 8)}).")
    if finder.excluded:
        lines.append(f"--exclude left out {progress.counted(finder.excluded, 'path')}.")
    return lines


def _skipped(finder: Finder) -> list[str]:
    title = f"Skipped what could not be read in {progress.counted(len(finder.unreadable), 'file')}:"
    return [title, *finder.unreadable[:NAMED_SKIPS]] if finder.unreadable else []

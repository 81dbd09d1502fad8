"""Documents with their words, a chunk at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from topiccli.corpus.store import Corpus, corpus_damage_reported
from topiccli.corpus.terms.rules import TermRules
from topiccli.corpus.terms.tokenizer import tokenize_with_remarks
from topiccli.languages.stream import Stream
from topiccli.languages.word import Word
from topiccli.messages import msg
from topiccli.runtime.arrays import require
from topiccli.runtime.processes import Workers, twice
from topiccli.runtime.progress import task
from topiccli.sources.document import Document
from topiccli.sources.remarks import Remarks


class Analysed(NamedTuple):
    documents: list[Document]
    stream: Stream
    words: list[Word]


@dataclass(frozen=True)
class Passes:
    """Each loop over it starts from the first chunk, where a generator would give a second loop nothing."""

    start: Callable[[], Iterator[Analysed]]

    def __iter__(self) -> Iterator[Analysed]:
        return self.start()


def analysed_chunks(corpus: Corpus) -> Iterable[Analysed]:
    return Passes(partial(_stored_chunks, corpus))


def analyse(chunks: Iterable[list[Document]], rules: TermRules, workers: Workers) -> Iterator[Analysed]:
    kept, sent = twice(chunks)
    results = workers.map(partial(tokenize_with_remarks, rules=rules.without_evidence()), sent)
    remarks = Remarks()
    for (tokenized, its_remarks), documents in zip(results, kept, strict=True):
        remarks.merge(its_remarks)
        yield Analysed(documents, tokenized.stream, tokenized.words)
    remarks.say()


def _stored_chunks(corpus: Corpus) -> Iterator[Analysed]:
    words = corpus.vocabulary.words
    with task(msg("Reading the corpus")) as advance:
        for chunk in corpus.chunks:
            documents = chunk.documents()
            stream = chunk.stream(len(words))
            with corpus_damage_reported(corpus.folder):
                require(len(documents) == len(stream.offsets) - 1, msg("its text and words do not match"))
            yield Analysed(documents, stream, words)
            advance(chunk.number + 1, len(corpus.chunk_sizes))

"""Documents with their words, a chunk at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from topiccli.corpus.store import Corpus, corpus_damage_reported
from topiccli.languages.stream import Stream
from topiccli.languages.word import Word
from topiccli.runtime.arrays import require
from topiccli.runtime.progress import task
from topiccli.sources.document import Document


class Analysed(NamedTuple):
    documents: list[Document]
    stream: Stream
    words: list[Word]


def analysed_chunks(corpus: Corpus) -> Iterator[Analysed]:
    words = corpus.vocabulary.words
    with task("Reading the corpus") as advance:
        for chunk in corpus.chunks:
            batch = Analysed(chunk.documents(), chunk.stream(len(words)), words)
            with corpus_damage_reported(corpus.folder):
                require(len(batch.documents) == len(batch.stream.offsets) - 1, "its text and words do not match")
            yield batch
            advance(chunk.number + 1, len(corpus.chunk_sizes))

"""The topic of each word in its document."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from topiccli.analysis.locating import marked_parts, visible_text
from topiccli.analysis.table import Marked, Table, View, label_cell, label_column, topic_names
from topiccli.corpus.inputs import Batch
from topiccli.models.data import entry_rows
from topiccli.models.inference import FoldIn, Reader
from topiccli.models.model import Model
from topiccli.runtime.tsv import Cell
from topiccli.sources.document import Document
from topiccli.terms.word import Word

Explained = tuple[Word, int, int, float]  # with its term, topic and probability; the term is negative if unknown


def explanation_table(model: Model, batches: Iterable[Batch], jobs: int) -> Table:
    model.require_probabilities("explain")

    def rows() -> Iterator[list[Cell]]:
        for document, words in _explain(model, batches, jobs):
            known = [(term, k, probability) for _, term, k, probability in words if term >= 0]
            for position, (term, k, probability) in enumerate(known, 1):
                yield [document.id, position, model.vocabulary[term], k + 1, probability, *label_cell(model, k)]
            if not known:
                yield [document.id, None, None, None, None, *label_cell(model, None)]

    def views() -> Iterator[View]:
        names = topic_names(model)
        for document, words in _explain(model, batches, jobs):
            topics = [k if term >= 0 else None for _, term, k, _ in words]
            parts = marked_parts(visible_text(document, model.rules), [word for word, *_ in words], topics)
            # The number follows each word, so that it reads without colour too.
            text = Marked([(part if k is None else f"{part}{_subscript(k + 1)}", k) for part, k in parts])
            common = Counter(k for k in topics if k is not None).most_common(6)
            yield View([document.id], [[text], [Marked([(f"{names[k]} ({n})  ", k) for k, n in common])]])

    return Table(["id", "position", "term", "topic", "probability", *label_column(model)], rows(), views)


def _explain(model: Model, batches: Iterable[Batch], jobs: int) -> Iterator[tuple[Document, list[Explained]]]:
    reader, fold_in, size = Reader(model), FoldIn.of(model, jobs), len(model.vocabulary)
    for batch in batches:
        counts = reader.read(batch).counts
        best = np.zeros((counts.nnz + 1, 2), np.float32)
        fold_in(counts, best)
        terms = reader.columns(batch.words)[batch.stream.tokens]
        entries = np.searchsorted(entry_rows(counts) * size + counts.indices, batch.stream.documents() * size + terms)
        words = map(batch.words.__getitem__, batch.stream.tokens.tolist())
        topics, probabilities = best[entries, 0].astype(int).tolist(), best[entries, 1].tolist()
        explained = list(zip(words, terms.tolist(), topics, probabilities, strict=True))
        for document, (start, end) in zip(batch.documents, pairwise(batch.stream.offsets.tolist()), strict=True):
            yield document, explained[start:end]
    reader.summarise()


def _subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))

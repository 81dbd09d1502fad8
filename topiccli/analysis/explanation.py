"""The topic of each word in its document."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise, repeat, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.analysis.locating import marked_parts
from topiccli.analysis.table import Marked, Table, View, label_cell, label_column, topic_names
from topiccli.corpus.analysed import Analysed
from topiccli.corpus.terms.rules import TermRules
from topiccli.corpus.terms.tokenizer import locate
from topiccli.engine.batches import entry_rows
from topiccli.models.folding import FoldIn
from topiccli.models.inference import Reader
from topiccli.models.model import Model
from topiccli.runtime.tsv import Cell
from topiccli.sources.document import Document


class Explained(NamedTuple):
    """Each array has a value for every token of the batch."""

    batch: Analysed
    terms: NDArray[np.int32]  # negative if the model does not know it
    topics: NDArray[np.int64]
    probabilities: NDArray[np.float32]

    def spans(self) -> Iterator[tuple[Document, slice]]:
        return zip(self.batch.documents, starmap(slice, pairwise(self.batch.stream.offsets.tolist())), strict=True)


def explanation_table(model: Model, batches: Iterable[Analysed], rules: TermRules, jobs: int) -> Table:
    """`rules` are those by which the batches were analysed."""
    model.require_probabilities("explain")

    def rows() -> Iterator[Sequence[Cell]]:
        vocabulary, labels = np.array(model.vocabulary, object), np.array(model.labels, object)
        for some in _explain(model, batches, jobs):
            for document, span in some.spans():
                if len(known := span.start + np.flatnonzero(some.terms[span] >= 0)):
                    topics = some.topics[known]
                    columns = [vocabulary[some.terms[known]], topics + 1, some.probabilities[known]]
                    columns += [labels[topics] for _ in label_column(model)]
                    yield from zip(repeat(document.id), count(1), *(column.tolist() for column in columns))
                else:
                    yield [document.id, None, None, None, None, *label_cell(model, None)]

    def views() -> Iterator[View]:
        names = topic_names(model)
        for some in _explain(model, batches, jobs):
            for (document, span), located in zip(some.spans(), locate(some.batch.documents, rules), strict=True):
                words = [some.batch.words[token] for token in some.batch.stream.tokens[span]]
                topics = [
                    int(k) if term >= 0 else None for term, k in zip(some.terms[span], some.topics[span], strict=True)
                ]
                topic_of_key = {word.key: topic for word, topic in zip(words, topics, strict=True)}
                parts = marked_parts(located, (topic_of_key.get(word.key) for word in located.words))
                # The number follows each word, so that it reads without colour too.
                text = Marked([(part if k is None else f"{part}{_subscript(k + 1)}", k) for part, k in parts])
                common = Counter(k for k in topics if k is not None).most_common(6)
                yield View([document.id], [[text], [Marked([(f"{names[k]} ({n})  ", k) for k, n in common])]])

    return Table(["id", "position", "term", "topic", "probability", *label_column(model)], rows(), views)


def _explain(model: Model, batches: Iterable[Analysed], jobs: int) -> Iterator[Explained]:
    reader, fold_in, size = Reader(model), FoldIn.of(model, jobs), len(model.vocabulary)
    for batch in batches:
        counts = reader.read(batch).counts
        best = np.zeros((counts.nnz + 1, 2), np.float32)
        fold_in(counts, best)
        terms = reader.columns(batch.words)[batch.stream.tokens]
        entries = np.searchsorted(entry_rows(counts) * size + counts.indices, batch.stream.documents() * size + terms)
        yield Explained(batch, terms, best[entries, 0].astype(np.int64), best[entries, 1])
    reader.summarise()


def _subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))

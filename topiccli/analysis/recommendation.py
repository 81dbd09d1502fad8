"""The items that each row is likely to add."""

from collections.abc import Iterable, Iterator

import numpy as np

from topiccli.analysis.neighbours import ranked_rows
from topiccli.analysis.table import Table, label_cell, label_column
from topiccli.engine.kernels.searching import Search
from topiccli.models.inference import Scored
from topiccli.models.model import Model
from topiccli.runtime.tsv import Cell


def recommendation_table(model: Model, scored: Iterable[Scored], top: int | None, jobs: int) -> Table:
    """By Σ_z P(item | z) P(z | row). A row with nothing known takes P(z), and so gets the popular items."""
    model.require_probabilities("recommend")
    by_item = model.topic_word.T.copy()
    search = Search(by_item, top, jobs)

    def rows() -> Iterator[list[Cell]]:
        for some in scored:
            shares = np.where(some.tokens[:, None] > 0, some.shares, model.topic_share).astype(np.float32)
            for start in range(0, len(shares), search.rows_at_once):
                block = slice(start, start + search.rows_at_once)
                best, scores = search(shares[block], some.counts[block])
                for document, own, items, its in zip(some.documents[block], shares[block], best, scores, strict=True):
                    found = ranked_rows(document.id, model.vocabulary, items.tolist(), its.tolist())
                    for row, k in zip(found, (by_item[items] * own).argmax(axis=1).tolist(), strict=False):
                        yield [*row, k + 1, *label_cell(model, k)] if row[1] else [*row, None, *label_cell(model, None)]

    return Table(["id", "rank", "item", "score", "topic", *label_column(model)], rows())

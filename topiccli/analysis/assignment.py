"""Each document's topic shares."""

from collections.abc import Iterable, Iterator

import numpy as np

from topiccli.analysis.table import Percent, Table, View, label_cell, label_column, topic_names
from topiccli.models.inference import Scored
from topiccli.models.model import Model
from topiccli.runtime.tsv import Cell, beside


def assignment_table(model: Model, scored: Iterable[Scored], metadata: Iterable[str], with_text: bool) -> Table:
    """For LSA the shares are coordinates, and the topic is the axis with the largest, either way."""
    topics, metadata = model.topics, list(metadata)

    def rows() -> Iterator[list[Cell]]:
        for some in scored:
            best, lengths = np.abs(some.shares).argmax(axis=1).tolist(), some.tokens.tolist()
            for document, k, tokens, shares in zip(some.documents, best, lengths, some.shares.tolist(), strict=True):
                row = [k + 1, shares[k], tokens, *shares] if tokens else [None, None, 0, *[None] * topics]
                row += [*label_cell(model, k if tokens else None), *map(document.metadata.get, metadata)]
                yield [document.id, *row, *[document.text] * with_text]

    def views() -> list[View]:
        names, shown = topic_names(model), Percent if model.family.has_probabilities else float
        brief = (
            [name, names[int(k) - 1], shown(share), tokens] if k and share is not None else [name, "", None, tokens]
            for name, k, share, tokens, *_ in rows()
        )
        return [View(["id", "topic", "share", "tokens"], brief)]

    each = [f"topic_{k + 1}" for k in range(topics)]
    text = ["text"] * with_text
    columns = beside(["id", "topic", "share", "tokens", *each, *label_column(model), *text], metadata)
    columns.sort(key=text.__contains__)
    return Table(columns, rows(), views, percents=["share", *each] if model.family.has_probabilities else [])

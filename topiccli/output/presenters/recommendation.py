"""The table of `recommend`."""

from collections.abc import Iterable, Iterator

from topiccli.analysis.recommendation import Recommendation
from topiccli.models.model import Model
from topiccli.output.presenters.common import ID, ITEM, RANK, SCORE, TOPIC, label_cell, label_column
from topiccli.output.table import Table, document_locale
from topiccli.runtime.tsv import Cell


def recommendation_table(model: Model, recommendations: Iterable[Recommendation]) -> Table:
    columns = [ID, RANK, ITEM, SCORE, TOPIC, *label_column(model)]
    return Table(columns, _rows(model, recommendations), document_locale(model.vocabulary))


def _rows(model: Model, recommendations: Iterable[Recommendation]) -> Iterator[list[Cell]]:
    for each in recommendations:
        if not each.items:
            yield [each.id, None, None, None, None, *label_cell(model, None)]
        for rank, (item, score, topic) in enumerate(zip(each.items, each.scores, each.topics, strict=True), 1):
            yield [each.id, rank, item, score, topic + 1, *label_cell(model, topic)]

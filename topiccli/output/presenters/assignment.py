"""The table of `assign`."""

from collections.abc import Iterable, Iterator

from topiccli.analysis.assignment import Assignment
from topiccli.messages import msg
from topiccli.models.model import Model
from topiccli.output.presenters.common import ID, SHARE, TOPIC, label_cell, label_column, metadata_columns, topic_names
from topiccli.output.table import Column, Percent, Table, View, document_locale
from topiccli.runtime.tsv import Cell

_COORDINATE = Column("share", msg("coordinate"))
_TOKENS = Column("tokens", msg("tokens"))
_TEXT = Column("text", msg("text"))


def assignment_table(model: Model, assignments: Iterable[Assignment], metadata: list[str], with_text: bool) -> Table:
    share = SHARE if model.family.has_probabilities else _COORDINATE
    each_topic = [
        Column(f"topic_{number}", msg("Topic {number}", number=number), share.is_percent)
        for number in range(1, model.topics + 1)
    ]
    first = [ID, TOPIC, share, _TOKENS, *each_topic, *label_column(model)]
    last = [_TEXT] if with_text else []
    return Table(
        [*first, *metadata_columns(metadata, first + last), *last],
        _rows(model, assignments, metadata, with_text),
        document_locale(model.vocabulary),
        [View([ID.heading, TOPIC.heading, share.heading, _TOKENS.heading], _brief_rows(model, assignments))],
    )


def _rows(
    model: Model, assignments: Iterable[Assignment], metadata: list[str], with_text: bool
) -> Iterator[list[Cell]]:
    no_shares = [None] * model.topics
    for document, topic, tokens, shares in assignments:
        row: list[Cell]
        if topic is None:
            row = [document.id, None, None, tokens, *no_shares]
        else:
            row = [document.id, topic + 1, shares[topic], tokens, *shares]
        row += label_cell(model, topic)
        row += map(document.metadata.get, metadata)
        if with_text:
            row.append(document.text)
        yield row


def _brief_rows(model: Model, assignments: Iterable[Assignment]) -> Iterator[list[Cell]]:
    names = topic_names(model)
    shown = Percent if model.family.has_probabilities else float
    for document, topic, tokens, shares in assignments:
        if topic is None:
            yield [document.id, "", None, tokens]
        else:
            yield [document.id, names[topic], shown(shares[topic]), tokens]

"""The tables of `compare`."""

from collections.abc import Iterator

from topiccli.analysis.comparison import Fate, Pair
from topiccli.messages import msg
from topiccli.models.model import Model
from topiccli.output.presenters.common import LABEL, TERMS, TOPIC, number_of, topic_names
from topiccli.output.table import Column, Table, View, Worded, document_locale
from topiccli.runtime.tsv import Cell

_OTHER = Column("other", msg("other"))
_SIMILARITY = Column("similarity", msg("similarity"))
_TOGETHER = Column("together", msg("correlation"))
_SHARED_TERMS = Column("shared_terms", msg("shared terms"))
_STATUS = Column("status", msg("status"))
_OTHER_LABEL = Column("other_label", msg("other's label"))

_STATUSES = {"matched": msg("matched"), "gone": msg("gone"), "new": msg("new")}


def within_table(model: Model, pairs: list[Pair]) -> Table:
    columns = [TOPIC, _OTHER, _SIMILARITY, _TOGETHER, _SHARED_TERMS]
    has_labels = any(model.labels)
    rows = []
    for pair in pairs:
        row: list[Cell] = [pair.topic + 1, pair.other + 1, pair.similarity, pair.together, " ".join(pair.shared_terms)]
        if has_labels:
            row += [model.labels[pair.topic], model.labels[pair.other]]
        rows.append(row)
    if has_labels:
        columns += [LABEL, _OTHER_LABEL]
    return Table(columns, rows, document_locale(model.vocabulary), _within_views(model, pairs))


def across_table(first: Model, second: Model, fates: list[Fate]) -> Table:
    columns = [TOPIC, _OTHER, _SIMILARITY, _STATUS, TERMS]
    has_labels = any(first.labels) or any(second.labels)
    rows = []
    for fate in fates:
        status = Worded.of(_STATUSES[fate.status])
        row: list[Cell] = [number_of(fate.topic), number_of(fate.other), fate.similarity, status, " ".join(fate.terms)]
        if has_labels:
            row += [_label(first, fate.topic), _label(second, fate.other)]
        rows.append(row)
    if has_labels:
        columns += [LABEL, _OTHER_LABEL]
    return Table(columns, rows, document_locale(first.vocabulary))


def _within_views(model: Model, pairs: list[Pair]) -> Iterator[View]:
    names = topic_names(model)
    by_terms = pairs[: model.topics]
    yield View(
        [TOPIC.heading, _OTHER.heading, msg("cosine"), _SHARED_TERMS.heading],
        [[names[pair.topic], names[pair.other], pair.similarity, " ".join(pair.shared_terms)] for pair in by_terms],
        msg("Topics that share terms"),
    )
    by_documents = sorted(pairs, key=lambda pair: -pair.together)[: model.topics]
    yield View(
        [TOPIC.heading, _OTHER.heading, _TOGETHER.heading],
        [[names[pair.topic], names[pair.other], pair.together] for pair in by_documents],
        msg("Topics that occur together"),
    )


def _label(model: Model, topic: int | None) -> str | None:
    return None if topic is None else model.labels[topic]

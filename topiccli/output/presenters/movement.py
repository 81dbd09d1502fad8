"""The table of `update`."""

from topiccli.analysis.movement import Movement
from topiccli.messages import msg
from topiccli.models.model import Model
from topiccli.output.presenters.common import SHARE, TOPIC, label_cell, label_column, topic_names
from topiccli.output.table import Column, Percent, Table, View, document_locale
from topiccli.runtime.tsv import Cell

_SHARE_BEFORE = Column("share_before", msg("share before"), is_percent=True)
_MOVED = Column("moved", msg("moved"), is_percent=True)
_RISING_TERMS = Column("rising_terms", msg("rising terms"))


def movement_table(model: Model, movements: list[Movement]) -> Table:
    rows: list[list[Cell]] = []
    brief_rows = []
    for topic, (name, each) in enumerate(zip(topic_names(model), movements, strict=True)):
        rising = " ".join(each.rising_terms)
        rows.append([topic + 1, each.share, each.share_before, each.moved, rising, *label_cell(model, topic)])
        brief_rows.append([name, Percent(each.share), Percent(each.moved), rising])
    view = View([TOPIC.heading, SHARE.heading, _MOVED.heading, _RISING_TERMS.heading], brief_rows)
    columns = [TOPIC, SHARE, _SHARE_BEFORE, _MOVED, _RISING_TERMS, *label_column(model)]
    return Table(columns, rows, document_locale(model.vocabulary), [view])

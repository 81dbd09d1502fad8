"""The table of `explain`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat

import numpy as np

from topiccli.analysis.explanation import Explanation, explained_text
from topiccli.corpus.terms.rules import TermRules
from topiccli.messages import msg
from topiccli.models.model import Model
from topiccli.output.presenters.common import ID, PROBABILITY, TERM, TOPIC, label_cell, label_column, topic_names
from topiccli.output.table import Column, Marked, Table, View, document_locale
from topiccli.runtime.tsv import Cell

_TOPICS_IN_KEY = 6
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def explanation_table(model: Model, explanations: Iterable[Explanation], rules: TermRules) -> Table:
    """`rules` are those by which the documents were analysed."""
    columns = [ID, Column("position", msg("position")), TERM, TOPIC, PROBABILITY, *label_column(model)]
    views = _views(model, explanations, rules)
    return Table(columns, _rows(model, explanations), document_locale(model.vocabulary), views)


def _rows(model: Model, explanations: Iterable[Explanation]) -> Iterator[Sequence[Cell]]:
    vocabulary = np.array(model.vocabulary, object)
    labels = np.array(model.labels, object)
    has_labels = any(model.labels)
    for each in explanations:
        if len(each.terms):
            columns = [vocabulary[each.terms], each.topics + 1, each.probabilities]
            if has_labels:
                columns.append(labels[each.topics])
            yield from zip(repeat(each.document.id), count(1), *(column.tolist() for column in columns))
        else:
            yield [each.document.id, None, None, None, None, *label_cell(model, None)]


def _views(model: Model, explanations: Iterable[Explanation], rules: TermRules) -> Iterator[View]:
    names = topic_names(model)
    for each in explanations:
        text = Marked([(_numbered(part, topic), topic) for part, topic in explained_text(each, rules)])
        commonest = Counter(each.topics.tolist()).most_common(_TOPICS_IN_KEY)
        key = Marked([(f"{names[topic]} ({tokens})  ", topic) for topic, tokens in commonest])
        yield View([each.document.id], [[text], [key]])


def _numbered(part: str, topic: int | None) -> str:
    """So that it reads without colour too."""
    return part if topic is None else part + str(topic + 1).translate(_SUBSCRIPTS)

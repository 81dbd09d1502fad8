"""A model's topics as tables."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np

from topiccli.analysis.ranking import (
    DEFAULT_RANK,
    is_by_loading,
    settled_topics_of_terms,
    term_scores,
    top_of,
    topics_of_terms,
)
from topiccli.analysis.table import Percent, Table, View, label_cell, label_column
from topiccli.models.model import Model
from topiccli.runtime.tsv import Cell

if TYPE_CHECKING:
    from topiccli.analysis.typical import Typical

_DOCUMENT_COLUMNS = ["document", "document_share", "document_probability", "sentence", "sentence_document"]


def topic_table(
    model: Model,
    top: int | None = 10,
    rank: str = DEFAULT_RANK,
    by_term: bool = False,
    typical: "list[Typical] | None" = None,
    is_wide: bool = False,
) -> Table:
    """Row r of a topic has its r-th term and, if they are given, its r-th document and sentence."""
    shares = [each.share for each in typical] if typical else model.mean_shares().tolist()
    values: Any = model.topic_word
    if by_term:
        model.require_probabilities("--by-term")
        values = topics_of_terms(model)
        best, order = values.argmax(axis=0), top_of(settled_topics_of_terms(model), None)
        ranked = [terms[best[terms] == topic][:top] for topic, terms in enumerate(order)]
    elif is_by_loading(model, rank) and top and 2 * top < len(model.vocabulary):
        ranked = list(np.hstack([top_of(values, top), top_of(-values, top)[:, ::-1]]))
    else:
        ranked = list(top_of(term_scores(model, rank), top))

    def rows() -> Iterator[list[Cell]]:
        for topic, terms in enumerate(ranked):
            documents = typical[topic].documents if typical else []
            sentences = typical[topic].sentences if typical else []
            for place, (term, document, sentence) in enumerate(zip_longest(terms.tolist(), documents, sentences), 1):
                row: list[Cell] = [topic + 1, shares[topic], place]
                row += [None, None] if term is None else [model.vocabulary[term], float(values[topic, term])]
                row += label_cell(model, topic)
                if typical:
                    row += [document.id, document.share, document.probability] if document else [None] * 3
                    row += [sentence.text, sentence.id] if sentence else [None] * 2
                yield row

    def listed(topic: int) -> str:
        terms = ranked[topic]
        if model.family.has_probabilities:
            return " ".join(_unbroken(model.vocabulary[term]) for term in terms)
        ends = ("+", terms[values[topic, terms] > 0]), ("−", terms[values[topic, terms] < -1e-6][::-1])
        return "\n".join(" ".join([sign, *(model.vocabulary[t] for t in end)]) for sign, end in ends if len(end))

    def views() -> Iterator[View]:
        if not typical:
            summary = ([k + 1, Percent(shares[k]), *label_cell(model, k), listed(k)] for k in range(model.topics))
            yield View(["topic", "share", *label_column(model), "terms"], summary)
        for k, (documents, sentences, _) in enumerate(typical or []):
            title = f"Topic {k + 1} {model.labels[k]}".strip() + f" ({shares[k]:.1%}): {listed(k)}"
            quoted = ([Percent(d.share), f"{d.id}\n{d.text[:34]}"] for d in documents)
            yield View(["share", "typical documents"], quoted, title)
            if sentences:
                yield View(["typical sentences"], ([f"・{sentence.text}"] for sentence in sentences))

    def wide_rows() -> Iterator[list[Cell]]:
        for k, share in enumerate(shares):
            quoted = ["\n".join(sentence.text for sentence in typical[k].sentences)] if typical else []
            yield [k + 1, share, model.labels[k], listed(k), *quoted]

    if is_wide:
        return Table(["topic", "share", "label", "terms", *["sentences"] * bool(typical)], wide_rows(), views)
    columns = ["topic", "share", "rank", "term", "probability", *label_column(model)]
    return Table(columns + (_DOCUMENT_COLUMNS if typical else []), rows(), views)


def _unbroken(term: str) -> str:
    return f"[{term}]" if " " in term else term

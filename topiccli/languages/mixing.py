"""The words of documents that are in two languages."""

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from topiccli.languages.language import Found
from topiccli.languages.stream import Spans, Stream, WordTable, by_first_use
from topiccli.sources.document import Document

Finder = Callable[[Sequence[Document]], Found]


def words_by_language(documents: Sequence[Document], is_other: Sequence[bool], own: Finder, other: Finder) -> Found:
    if not any(is_other):
        return own(documents)
    if all(is_other):
        return other(documents)
    first = own([document for document, goes in zip(documents, is_other, strict=True) if not goes])
    second = other(list(compress(documents, is_other)))
    places = np.argsort(is_other, kind="stable")  # of the first's documents, and then of the second's
    lengths = np.append(np.diff(first.stream.offsets), np.diff(second.stream.offsets))
    order = np.argsort(np.repeat(places, lengths), kind="stable")
    document_order = np.argsort(places)

    table = WordTable()
    numbers = np.concatenate([table.numbers(found.words)[found.stream.tokens] for found in (first, second)])
    tokens, distinct = by_first_use(numbers[order])
    spans = None
    texts = []
    if first.stream.spans is not None and second.stream.spans is not None:
        starts = np.append(first.stream.spans.starts, second.stream.spans.starts)
        ends = np.append(first.stream.spans.ends, second.stream.spans.ends)
        spans = Spans(starts[order], ends[order])
        both = [*first.texts, *second.texts]
        texts = [both[number] for number in document_order]
    stream = Stream(
        tokens,
        offsets=np.append(0, np.cumsum(lengths[document_order])),
        weights=np.append(first.stream.weights, second.stream.weights)[order],
        touches_next=np.append(first.stream.touches_next, second.stream.touches_next)[order],
        spans=spans,
    )
    too_long = [*first.too_long, *(is_other.count(False) + number for number in second.too_long)]
    return Found(stream, [table.words[number] for number in distinct], sorted(places[too_long].tolist()), texts)

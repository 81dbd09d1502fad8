"""Each document's topic shares."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from topiccli.models.inference import Scored
from topiccli.sources.document import Document


class Assignment(NamedTuple):
    """Topics count from 0 in all of analysis."""

    document: Document
    topic: int | None  # the largest, or for signed axes the longest either way; None if no token is known
    tokens: int  # those that the model knows
    shares: list[float]
    predicted: float | None  # None if the model has no outcome, or no token is known


def assignments(scored: Iterable[Scored]) -> Iterator[Assignment]:
    for some in scored:
        largest = np.abs(some.shares).argmax(axis=1).tolist()
        predictions = [None] * len(largest) if some.predicted is None else some.predicted.tolist()
        each = zip(some.documents, largest, some.tokens.tolist(), some.shares.tolist(), predictions, strict=True)
        for document, topic, tokens, shares, predicted in each:
            yield Assignment(document, topic if tokens else None, tokens, shares, predicted if tokens else None)

"""Documents under a fixed model. Every document's shares come from here, seen in training or not."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.inputs import Batch, Inputs
from topiccli.corpus.vocabulary import stopword_entries
from topiccli.models.data import Counts, weighting_of
from topiccli.models.kernels.compiling import Floats, even_cuts, lane_copy, lane_zeros, threads
from topiccli.models.kernels.mixture import fold_in
from topiccli.models.loop.shards import as_lanes
from topiccli.models.model import Model
from topiccli.runtime.processes import Workers, twice
from topiccli.runtime.progress import counted, note
from topiccli.sources.document import Document
from topiccli.terms.stream import Stream
from topiccli.terms.word import Word

STEPS = 100
TOLERANCE = 2e-4  # the share of a document's tokens that still moves in a step
UNKNOWN, STOPPED = -1, -2


@dataclass(frozen=True)
class FoldIn:
    words: Floats  # V × padded K
    alpha: NDArray[np.float64]
    beta: float = 1.0
    leave_out: bool = False
    jobs: int = 1

    @classmethod
    def of(cls, model: Model, jobs: int) -> "FoldIn":
        priors = model.priors
        words = model.topic_word.T
        if priors.beta < 1:
            words = words**priors.beta * (model.topic_share ** (1 - priors.beta)).astype(np.float32)
        return cls(lane_copy(np.maximum(words, 1e-20)), priors.alpha, priors.beta, bool(priors.alpha.any()), jobs)

    def __call__(self, counts: Counts, best: Floats | None = None, steps: int = STEPS) -> Floats:
        """Expected topic counts, D × K. `best` gets each entry's likeliest topic and its probability."""
        topics, offsets = len(self.alpha), counts.indptr.astype(np.int32)
        n_dk, rows = lane_zeros(counts.shape[0], topics), int(np.diff(offsets).max(initial=0)) + 2
        scratch = lane_zeros(self.jobs * rows, topics).reshape(self.jobs, rows, -1)
        with threads(self.jobs):
            fold_in(
                even_cuts(offsets, self.jobs, row_cost=4), offsets, counts.indices.astype(np.int32), counts.data.copy(),
                as_lanes(self.words), lane_copy(self.alpha), np.float32(self.beta),
                np.float32(self.leave_out), steps, np.float32(TOLERANCE),
                n_dk, scratch, np.zeros((0, 2), np.float32) if best is None else best,
            )  # fmt: skip
        return n_dk[:, :topics]


class Known(NamedTuple):
    """Documents in the model's terms."""

    documents: list[Document]
    stream: Stream  # the tokens that the model knows
    counts: Counts  # weighted as in training


class Scored(NamedTuple):
    documents: list[Document]
    counts: Counts
    tokens: NDArray[np.int64]  # those that the model knows
    expected: Floats  # n_dk
    shares: NDArray[np.float64]  # for LSA, coordinates; zeros where no token is known


class Reader:
    """Turns words into the model's terms, and keeps count of those that it cannot."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._weighting = weighting_of(model.kind, model.options, model.term_weights)
        if self._weighting.weight == "count":
            self._weighting = replace(self._weighting, whole=False)
        self._stopwords = stopword_entries(model.rules.options)
        self._by_spelling = {term: column for column, term in enumerate(model.vocabulary)}
        self._last: tuple[list[Word], NDArray[np.int32]] = [], np.zeros(0, np.int32)
        self._known = self._unknown = self._empty = 0

    def columns(self, words: list[Word]) -> NDArray[np.int32]:
        if words is not self._last[0]:  # the shards of a corpus share one list
            self._last = words, np.fromiter(map(self._column, words), np.int32, len(words))
        return self._last[1]

    def read(self, batch: Batch) -> Known:
        columns = self.columns(batch.words)
        stream = batch.stream.renumbered(columns)
        self._known += len(stream.tokens)
        self._unknown += int((columns[batch.stream.tokens] == UNKNOWN).sum())
        self._empty += int((np.diff(stream.offsets) == 0).sum())
        return Known(batch.documents, stream, self._weighting.apply(stream.counts(len(self._model.vocabulary))))

    def summarise(self) -> None:
        tokens = self._known + self._unknown
        note(
            f"The model did not know {self._unknown / max(tokens, 1):.1%} of {counted(tokens, 'token')}."
            + (f" It knew no token of {counted(self._empty, 'document')}." if self._empty else "")
        )

    def _column(self, word: Word) -> int:
        model = self._model
        is_foreign = (word.pos == "given") == model.rules.options.is_prose  # made another way, so keys differ
        column = self._by_spelling.get(word.spelling, UNKNOWN) if is_foreign else model.keys.get(word.key)
        if column is None:
            return STOPPED if self._stopwords.matching(word) else UNKNOWN
        return STOPPED if column < 0 and not is_foreign else column


def read_known(model: Model, batches: Iterable[Batch], is_summarised: bool = True) -> Iterator[Known]:
    reader = Reader(model)
    yield from map(reader.read, batches)
    if is_summarised:
        reader.summarise()


def score(model: Model, known: Iterable[Known], jobs: int, cluster: Workers | None = None) -> Iterator[Scored]:
    known, copies = twice(known)
    project = _Projection(model.topic_word) if model.kind == "lsa" else FoldIn.of(model, jobs)
    results = (cluster or Workers()).map(project, (each.counts for each in copies))
    for expected, (documents, stream, counts) in zip(results, known, strict=True):
        tokens, shares = np.diff(stream.offsets), expected + model.priors.alpha
        if model.kind != "lsa":
            shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-30)
        shares[tokens == 0] = 0
        yield Scored(documents, counts, tokens, expected, shares)


def score_inputs(model: Model, inputs: Inputs) -> Iterator[Scored]:
    return score(model, read_known(model, inputs.batches(model.rules)), inputs.local.jobs, inputs.cluster)


@dataclass(frozen=True)
class _Projection:
    axes: Floats

    def __call__(self, counts: Counts) -> Floats:
        return np.asarray(counts @ self.axes.T)

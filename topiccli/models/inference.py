"""Documents under a fixed model. Every document's shares come from here, seen in training or not."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.analysed import Analysed
from topiccli.corpus.inputs import Inputs
from topiccli.engine.batches import Counts, weighting_of
from topiccli.engine.kernels.compiling import Floats
from topiccli.languages.stream import Stream
from topiccli.languages.word import Word
from topiccli.models.folding import FoldIn, document_shares
from topiccli.models.model import Model
from topiccli.models.moments import Moments, moments_of
from topiccli.runtime.processes import Workers, twice
from topiccli.runtime.progress import counted, note, warn
from topiccli.sources.document import Document

UNKNOWN, STOPPED = -1, -2
NOTHING_KNOWN = "The model knows no token of these documents, so they have no shares. Check INPUT and --text-column."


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

    def moments(self) -> Moments:
        """Of the documents that have shares."""
        return moments_of(self.shares[self.tokens > 0])


class Reader:
    """Turns words into the model's terms, and keeps count of those that it cannot."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._weighting = weighting_of(model.kind, model.options, model.term_weights)
        if self._weighting.weight == "count":
            self._weighting = replace(self._weighting, whole=False)
        self._stopwords = model.rules.options.stopwords
        self._by_spelling = {term: column for column, term in enumerate(model.vocabulary)}
        self._last: tuple[list[Word], NDArray[np.int32]] = [], np.zeros(0, np.int32)
        self._known = self._unknown = self._empty = 0

    def columns(self, words: list[Word]) -> NDArray[np.int32]:
        if words is not self._last[0]:  # the chunks of a corpus share one list
            self._last = words, np.fromiter(map(self._column, words), np.int32, len(words))
        return self._last[1]

    def read(self, batch: Analysed) -> Known:
        columns = self.columns(batch.words)
        stream = batch.stream.renumbered(columns)
        self._known += len(stream.tokens)
        self._unknown += int((columns[batch.stream.tokens] == UNKNOWN).sum())
        self._empty += int((np.diff(stream.offsets) == 0).sum())
        return Known(batch.documents, stream, self._weighting.apply(stream.counts(len(self._model.vocabulary))))

    def summarise(self) -> None:
        tokens = self._known + self._unknown
        note(f"The model did not know {self._unknown / max(tokens, 1):.1%} of {counted(tokens, 'token')}.")
        if self._empty:
            warn(f"The model knew no token of {counted(self._empty, 'document')}. Such documents have no shares.")

    def _column(self, word: Word) -> int:
        model = self._model
        is_foreign = (word.pos == "given") == model.rules.options.is_prose  # made another way, so keys differ
        column = self._by_spelling.get(word.spelling, UNKNOWN) if is_foreign else model.keys.get(word.key)
        if column is None:
            return STOPPED if self._stopwords.matching(word) else UNKNOWN
        return STOPPED if column < 0 and not is_foreign else column


def read_known(model: Model, batches: Iterable[Analysed], is_summarised: bool = True) -> Iterator[Known]:
    reader = Reader(model)
    yield from map(reader.read, batches)
    if is_summarised:
        reader.summarise()


def score(model: Model, known: Iterable[Known], jobs: int, cluster: Workers | None = None) -> Iterator[Scored]:
    known, copies = twice(known)
    project = _Projection(model.topic_word) if model.kind == "lsa" else FoldIn.of(model, jobs)
    results = (cluster or Workers()).map(project, (each.counts for each in copies))
    for expected, (documents, stream, counts) in zip(results, known, strict=True):
        tokens = np.diff(stream.offsets)
        shares = expected.astype(np.float64) if model.kind == "lsa" else document_shares(expected, model.priors.alpha)
        shares[tokens == 0] = 0
        yield Scored(documents, counts, tokens, expected, shares)


def score_inputs(model: Model, inputs: Inputs) -> Iterator[Scored]:
    return score(model, read_known(model, inputs.analysed(model.rules)), inputs.local.jobs, inputs.cluster)


@dataclass(frozen=True)
class _Projection:
    axes: Floats

    def __call__(self, counts: Counts) -> Floats:
        return np.asarray(counts @ self.axes.T)

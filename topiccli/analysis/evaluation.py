"""How good a model is."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.analysis.perplexity import Completion
from topiccli.analysis.quality import TOP_TERMS, Coherence, diversity, exclusivity, weaknesses
from topiccli.analysis.table import Percent, Table, View, label_cell, label_column, topic_names
from topiccli.corpus.identity import document_hashes
from topiccli.corpus.terms.tally import Tally
from topiccli.errors import InputError
from topiccli.models.inference import NOTHING_KNOWN, Known, score
from topiccli.models.model import Model
from topiccli.models.moments import mean_shares, no_moments
from topiccli.runtime.processes import twice
from topiccli.runtime.progress import counted, warn
from topiccli.runtime.tsv import Cell


class Score(NamedTuple):
    measure: str
    value: float | str
    better: str
    note: str


class Evaluation:
    """Scores that need documents take them as they stream past."""

    def __init__(self, model: Model, jobs: int) -> None:
        model.require_probabilities("evaluate")
        self._model, self._seen = model, Tally.from_columns(model.history.documents[:, 0], 1)
        self._coherence = Coherence(model)
        self._held_out, self._trained = Completion(model, jobs), Completion(model, jobs)
        self._documents = self._repeats = 0

    def add(self, known: Known) -> None:
        self._coherence.add(known.counts)
        is_seen = self._seen.has(document_hashes(known.documents)[:, 0])
        self._documents += len(is_seen)
        self._repeats += int(is_seen.sum())
        of_token = is_seen[known.stream.documents()]
        if not is_seen.all():
            self._held_out.add(known.stream.where(~of_token))
        if is_seen.any() and not self._held_out.tokens:
            self._trained.add(known.stream.where(of_token))

    def coherence(self) -> NDArray[np.float64] | None:
        return self._coherence.by_topic() if self._documents else None

    def scores(self) -> list[Score]:
        model = self._model
        weak = [f"{k + 1} ({word})" for k, word in enumerate(weaknesses(model)) if word]
        scores = [
            Score("diversity", diversity(model), "higher", f"distinct terms among all top {TOP_TERMS}s"),
            Score("exclusivity", float(exclusivity(model).mean()), "higher", "how far top terms belong to one topic"),
            Score("weak_topics", len(weak), "lower", "; ".join(weak)),
            Score("topics", model.topics, "", ""),
        ]
        if (coherence := self.coherence()) is None:
            return scores
        npmi = Score("npmi", float(coherence.mean()), "higher", "how often top terms meet in these documents")
        return [*self._perplexity(), npmi, *scores]

    def warn_of_training_documents(self) -> None:
        if not self._repeats:
            return
        seen = counted(self._repeats, "document")
        if self._held_out.tokens:
            warn(f"Perplexity leaves out {seen} that the model was fitted on.")
        else:
            warn(f"Perplexity is too good, since it is of {seen} that the model was fitted on. Give others.")

    def _perplexity(self) -> list[Score]:
        is_held_out = self._held_out.tokens > 0
        completion = self._held_out if is_held_out else self._trained
        if (perplexity := completion.perplexity()) is None:
            raise InputError("No document has two tokens that the model knows, so there is nothing to score.")
        documents = counted(completion.documents, "document")
        if not is_held_out:
            remark = f"NOT held out: the model was fitted on these {documents}"
        elif self._repeats:
            remark = f"on {documents}; {self._repeats:,} that the model was fitted on are left out"
        else:
            remark = f"on {documents} that the model has not seen"
        return [
            Score("perplexity", perplexity, "lower", remark),
            Score("held_out", "yes" if is_held_out else "no", "", ""),
        ]


def evaluation_table(model: Model, known: Iterable[Known], by_topic: bool, jobs: int) -> Table:
    evaluation = Evaluation(model, jobs)
    moments = no_moments(model.topics)
    known, copies = twice(known)
    for scored, some in zip(score(model, copies, jobs), known, strict=True):
        evaluation.add(some)
        moments += scored.moments()
    coherence = evaluation.coherence()
    if coherence is not None and not moments.any():
        raise InputError(NOTHING_KNOWN)
    shares = model.mean_shares() if coherence is None else mean_shares(moments)
    npmi = [None] * model.topics if coherence is None else coherence.tolist()
    topics = list(zip(shares.tolist(), npmi, exclusivity(model).tolist(), weaknesses(model), strict=True))
    scores = [] if by_topic else evaluation.scores()
    if not by_topic:
        evaluation.warn_of_training_documents()

    def views() -> list[View]:
        rows = ([name, Percent(share), *rest] for name, (share, *rest) in zip(topic_names(model), topics, strict=True))
        each = View(["topic", "share", "npmi ↑", "exclusivity ↑", "weakness"], rows)
        return [each] if by_topic else [View(Score._fields, scores), each]

    if not by_topic:
        return Table(Score._fields, scores, views)
    rows: list[list[Cell]] = [[k + 1, *cells, *label_cell(model, k)] for k, cells in enumerate(topics)]
    return Table(["topic", "share", "npmi", "exclusivity", "weakness", *label_column(model)], rows, views)

"""How good a model is."""

from collections.abc import Iterable
from typing import NamedTuple

from topiccli.analysis.perplexity import Completion
from topiccli.analysis.quality import Coherence, Weakness, diversity, exclusivity, weaknesses
from topiccli.corpus.identity import document_hashes, text_hashes
from topiccli.corpus.terms.tally import Tally
from topiccli.errors import InputError
from topiccli.messages import msg, msg_n
from topiccli.models.inference import NOTHING_KNOWN, Known, Scored, score
from topiccli.models.model import Model
from topiccli.models.moments import mean_shares, no_moments
from topiccli.runtime.processes import twice
from topiccli.runtime.progress import warn


class TopicScores(NamedTuple):
    share: float
    npmi: float | None  # if there are documents
    exclusivity: float
    weakness: Weakness


class Perplexity(NamedTuple):
    value: float
    documents: int  # those that were scored
    is_held_out: bool  # or else the model was fitted on them
    training_documents: int  # in INPUT, whether scored or left out


class Scores(NamedTuple):
    perplexity: Perplexity | None  # this and the next need documents
    npmi: float | None
    diversity: float
    exclusivity: float
    stability: float | None
    topics: list[TopicScores]


class Evaluation:
    """Scores that need documents take them as they stream past."""

    def __init__(self, model: Model, jobs: int) -> None:
        model.require_probabilities(msg("{command.evaluate}"))
        self._model = model
        self._training_texts = Tally.from_columns(text_hashes(model.history.documents), 1)
        self._coherence = Coherence(model)
        self._moments = no_moments(model.topics)
        self._held_out = Completion(model, jobs)
        self._trained = Completion(model, jobs)
        self._documents = 0
        self._training_documents = 0

    def add(self, known: Known, scored: Scored) -> None:
        self._coherence.add(known.counts)
        self._moments += scored.moments()
        is_training = self._training_texts.has(text_hashes(document_hashes(known.documents)))
        self._documents += len(is_training)
        self._training_documents += int(is_training.sum())
        is_training_token = is_training[known.stream.documents()]
        if not is_training.all():
            self._held_out.add(known.stream.where(~is_training_token))
        if is_training.any() and not self._held_out.tokens:
            self._trained.add(known.stream.where(is_training_token))

    def by_topic(self) -> list[TopicScores]:
        model = self._model
        if not self._documents:
            shares = model.mean_shares()
            npmi = [None] * model.topics
        elif self._moments.any():
            shares = mean_shares(self._moments)
            npmi = self._coherence.by_topic().tolist()
        else:
            raise InputError(NOTHING_KNOWN)
        return list(map(TopicScores, shares.tolist(), npmi, exclusivity(model).tolist(), weaknesses(model)))

    def scores(self) -> Scores:
        topics = self.by_topic()
        return Scores(
            perplexity=self._perplexity() if self._documents else None,
            npmi=float(self._coherence.by_topic().mean()) if self._documents else None,
            diversity=diversity(self._model),
            exclusivity=float(exclusivity(self._model).mean()),
            stability=None if self._model.stability is None else float(self._model.stability.mean()),
            topics=topics,
        )

    def _perplexity(self) -> Perplexity:
        is_held_out = self._held_out.tokens > 0
        completion = self._held_out if is_held_out else self._trained
        value = completion.perplexity()
        if value is None:
            raise InputError(msg("No document has two tokens that the model knows, so there is nothing to score."))
        return Perplexity(value, completion.documents, is_held_out, self._training_documents)


def evaluation_on(model: Model, known: Iterable[Known], jobs: int) -> Evaluation:
    evaluation = Evaluation(model, jobs)
    known, copies = twice(known)
    for scored, some in zip(score(model, copies, jobs), known, strict=True):
        evaluation.add(some, scored)
    return evaluation


def warn_of_training_documents(perplexity: Perplexity | None) -> None:
    if perplexity is None or not perplexity.training_documents:
        return
    if perplexity.is_held_out:
        warning = msg_n(
            "Perplexity leaves out {count:,} document that the model was fitted on.",
            "Perplexity leaves out {count:,} documents that the model was fitted on.",
        )
    else:
        warning = msg_n(
            "Perplexity is too good, since it is of {count:,} document that the model was fitted on. Give others.",
            "Perplexity is too good, since it is of {count:,} documents that the model was fitted on. Give others.",
        )
    warn(warning.fill(count=perplexity.training_documents))

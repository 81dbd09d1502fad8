"""The documents and sentences that show best what a topic means."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.analysis.ranking import top_of
from topiccli.corpus.analysed import Analysed
from topiccli.corpus.terms.boilerplate import without_boilerplate
from topiccli.corpus.terms.tokenizer import tokenize
from topiccli.errors import InputError
from topiccli.models.inference import NOTHING_KNOWN, Scored, read_known, score
from topiccli.models.model import Model
from topiccli.models.moments import mean_shares, no_moments
from topiccli.sources.document import Document

SEARCHED_DOCUMENTS = 10  # a topic's sentences come from this many of its top documents
SEARCHED_CHARACTERS = 2_000  # of each
LONGEST_SENTENCE = 200
SENTENCE_PRIOR = 8.0  # tokens


Conceal = Callable[[str, Document], str]  # some of a document's text, as it may be quoted
Ranked = tuple[float, Document, float, float]  # with its merit, share and expected count


class Example(NamedTuple):
    id: str
    text: str
    share: float
    probability: float = 0.0  # P(d | z)


class Typical(NamedTuple):
    documents: list[Example]
    sentences: list[Example]
    share: float  # the topic's, over all the documents searched


def smoothed_shares(model: Model, scored: Scored, prior: float) -> NDArray[np.float64]:
    """As if each document had `prior` more tokens of average text: a single word proves little, and length no more."""
    tokens = scored.tokens[:, None]
    own = scored.expected / np.maximum(scored.expected.sum(axis=1, keepdims=True), 1e-30)
    return np.where(tokens > 0, (own * tokens + prior * model.topic_share) / (tokens + prior), -1)


class TypicalFinder:
    """Keeps each topic's best documents as they stream past."""

    def __init__(self, model: Model, count: int, conceal: Conceal = lambda text, document: text) -> None:
        self._model = model
        self._count = count
        self._conceal = conceal
        self._best: list[list[Ranked]] = [[] for _ in range(model.topics)]
        self._mass = np.zeros(model.topics)
        self.moments = no_moments(model.topics)

    def add(self, scored: Scored) -> None:
        self.moments += scored.moments()
        self._mass += scored.expected.sum(axis=0, dtype=np.float64)
        merit = smoothed_shares(self._model, scored, 3 + self._model.options["mean_length"] / 10).T
        kept = max(self._count, SEARCHED_DOCUMENTS)
        for k, rows in enumerate(top_of(merit, 2 * kept).tolist()):
            found = [(merit[k, d], scored.documents[d], scored.shares[d, k], scored.expected[d, k]) for d in rows]
            distinct: dict[str, Ranked] = {}
            for entry in sorted(self._best[k] + found, key=lambda entry: -entry[0]):
                if entry[0] >= 0:
                    distinct.setdefault(entry[1].text, entry)
            self._best[k] = list(distinct.values())[:kept]

    def result(self, jobs: int) -> list[Typical]:
        if not self.moments.any():
            raise InputError(NOTHING_KNOWN)
        documents = [
            [
                Example(d.id, _opening(d, self._start(d.text, d)), float(share), float(n / mass))
                for _, d, share, n in best[: self._count]
            ]
            for best, mass in zip(self._best, np.maximum(self._mass, 1e-30), strict=True)
        ]
        return list(map(Typical, documents, self._sentences(jobs), mean_shares(self.moments).tolist()))

    def _start(self, text: str, document: Document) -> str:
        """Concealed before it is cut, or half of an address could pass unnoticed."""
        return self._conceal(text[: 2 * SEARCHED_CHARACTERS], document)[:SEARCHED_CHARACTERS]

    def _sentences(self, jobs: int) -> list[list[Example]]:
        model = self._model
        language = model.rules.options.language
        chosen: list[list[Example]] = [[] for _ in range(model.topics)]
        sources = {document.id: document for best in self._best for _, document, _, _ in best[:SEARCHED_DOCUMENTS]}
        candidates = {
            sentence: Document(document.id, sentence, {}, is_cell=True)
            for document in sources.values()
            for sentence in language.sentences(
                self._start(without_boilerplate(document, model.rules.boilerplate_set), document)
            )
            if len(sentence) <= LONGEST_SENTENCE and "://" not in sentence
        }
        if not candidates:
            return chosen
        texts = list(candidates.values())
        batch = Analysed(texts, *tokenize(texts, model.rules))
        [scored] = score(model, read_known(model, [batch], is_summarised=False), jobs)
        # Distinct terms, so that a sentence gains nothing by repeating itself; and headlines rank below prose.
        merit = smoothed_shares(model, scored._replace(tokens=np.diff(scored.counts.indptr)), SENTENCE_PRIOR).T
        merit *= [1 if text.text[-1] in "。．.！？!?" else 0.7 for text in texts]
        merit[scored.expected.argmax(axis=1) != np.arange(model.topics)[:, None]] = -1
        for k, rows in enumerate(top_of(merit, 20 * self._count).tolist()):
            for s in rows:
                if merit[k, s] > 0 and len(chosen[k]) < self._count and all(e.id != texts[s].id for e in chosen[k]):
                    chosen[k].append(Example(texts[s].id, texts[s].text, float(scored.shares[s, k])))
        return chosen


def find_typical(model: Model, scored: Iterable[Scored], count: int, jobs: int) -> list[Typical]:
    model.require_probabilities("Finding typical documents")
    finder = TypicalFinder(model, count)
    for some in scored:
        finder.add(some)
    return finder.result(jobs)


def _opening(document: Document, text: str) -> str:
    lines = (line for line in text.split("\n") if "://" not in line and not line[:10].replace("-", "").isdigit())
    return (", " if document.counts else " ").join(filter(None, map(str.strip, lines)))[:200]

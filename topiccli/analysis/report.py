"""Everything that the HTML report shows, as plain values."""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from topiccli import __version__
from topiccli.analysis.breakdowns import Breakdowns
from topiccli.analysis.comparison import closest_pairs
from topiccli.analysis.evaluation import Evaluation
from topiccli.analysis.locating import marked_parts
from topiccli.analysis.masking import StopwordMask, without_addresses, without_details
from topiccli.analysis.people import Crowd, personal_columns
from topiccli.analysis.quality import cosines, exclusivity, weaknesses
from topiccli.analysis.ranking import leading_terms, term_scores, top_of, topics_of_terms
from topiccli.analysis.typical import Example, TypicalFinder
from topiccli.corpus.inputs import Inputs
from topiccli.corpus.terms.tokenizer import locate
from topiccli.messages import msg
from topiccli.models.inference import read_known, score
from topiccli.models.model import Model
from topiccli.runtime.processes import twice
from topiccli.runtime.progress import note, warn
from topiccli.sources.columns import column_key
from topiccli.sources.document import Document

TERMS_SHOWN = 15
SEARCHABLE_TERMS = 15_000
EXAMPLES = 5
EXCERPT_CHARACTERS = 100


def report_data(
    model: Model, inputs: Inputs, by: Sequence[str], period: str | None, title: str, with_ids: bool
) -> dict[str, Any]:
    model.require_probabilities("report")
    jobs = inputs.local.jobs
    metadata = inputs.metadata(model.rules)
    personal = personal_columns(metadata)
    breakdowns = Breakdowns(metadata, personal, by, period)
    evaluation = Evaluation(model, jobs)
    finder = TypicalFinder(model, EXAMPLES, partial(without_details, personal))
    everyone = Crowd(personal)
    tokens = 0
    known, copies = twice(read_known(model, inputs.analysed(model.rules)))
    for scored, some in zip(score(model, copies, jobs), known, strict=True):
        evaluation.add(some)
        finder.add(scored)
        breakdowns.add(scored)
        everyone.add(compress(scored.documents, scored.tokens))
        tokens += int(scored.tokens.sum())

    typical = finder.result(jobs)
    if inputs.reading.where and not (with_ids or everyone.is_large()):
        warn(msg("The report quotes nothing, as {option.where} picks so few people. See {option.with_ids}."))
        typical = [each._replace(documents=[], sentences=[]) for each in typical]
    own_terms = _own_terms(model)
    terms = np.union1d(np.concatenate(own_terms), top_of(model.term_probability()[None], SEARCHABLE_TERMS))
    quoting = _Quoting(model, with_ids)
    coherence = evaluation.coherence()
    assert coherence is not None
    exclusive = exclusivity(model)
    weak = weaknesses(model)
    places = _map(model)
    topics = [
        {
            "number": k + 1,
            "label": model.labels[k],
            "share": typical[k].share,
            "weakness": weak[k],
            "coherence": coherence[k],
            "exclusivity": exclusive[k],
            "x": places[k, 0],
            "y": places[k, 1],
            "terms": [[int(np.searchsorted(terms, term)), float(model.topic_word[k, term])] for term in own],
            "sentences": [quoting.sentence(sentence, set(own)) for sentence in typical[k].sentences],
            "documents": [quoting.opening(document) for document in typical[k].documents],
        }
        for k, own in enumerate(own_terms)
    ]
    return {
        "title": title,
        "model": model.family.title,
        "documents": int(finder.moments[-1, -1]),
        "tokens": tokens,
        "filters": _filters(inputs.reading.where, personal, everyone, with_ids),
        "has_items": bool(model.rules.options.pairs or model.rules.options.separator),
        "settings": _settings(model),
        "scores": [each._asdict() for each in evaluation.scores()],
        "vocabulary": [without_addresses(model.vocabulary[term]) for term in terms],
        "term_probability": model.term_probability()[terms].tolist(),
        "term_topics": _likeliest_topics(model, terms),
        "topics": topics,
        "links": [
            {"topics": [k + 1, j + 1], "shared_terms": alike, "together": correlation}
            for k, j, alike, correlation in closest_pairs(model, finder.moments, 3)
        ],
        "breakdowns": breakdowns.data(),
    }


class _Quoting:
    def __init__(self, model: Model, with_ids: bool) -> None:
        self._model = model
        self._with_ids = with_ids
        self._masked = StopwordMask(model.rules.options)

    def sentence(self, sentence: Example, marked_terms: set[int]) -> dict[str, Any]:
        [located] = locate([Document(sentence.id, sentence.text, {}, is_cell=True)], self._model.rules)
        located = self._masked.located(located)
        marks = (0 if self._model.keys.get(word.key) in marked_terms else None for word in located.words)
        parts = marked_parts(located, marks)
        return self._source(sentence) | {"parts": [[text, mark is not None] for text, mark in parts]}

    def opening(self, document: Example) -> dict[str, Any]:
        text = self._masked(document.text)
        excerpt = text if len(text) <= EXCERPT_CHARACTERS else text[:EXCERPT_CHARACTERS] + "…"
        return self._source(document) | {"share": document.share, "excerpt": excerpt}

    def _source(self, example: Example) -> dict[str, Any]:
        return {"id": example.id} if self._with_ids else {}


def _own_terms(model: Model) -> list[list[int]]:
    """Each topic's leading terms, and then any others that the slider of relevance can bring up."""
    by_relevance = (top_of(term_scores(model, "relevance", step / 10), TERMS_SHOWN) for step in range(11))
    shown = np.hstack([leading_terms(model, TERMS_SHOWN), *by_relevance])
    return [list(dict.fromkeys(terms)) for terms in shown.tolist()]


def _likeliest_topics(model: Model, terms: NDArray[np.intp]) -> list[list[list[float]]]:
    of_terms = topics_of_terms(model)[:, terms].T
    likeliest = top_of(of_terms, 4)
    chances = np.take_along_axis(of_terms, likeliest, 1).round(3)
    return [
        [[k + 1, chance] for k, chance in zip(ks, its, strict=True) if chance >= min(0.02, its[0])]
        for ks, its in zip(likeliest.tolist(), chances.tolist(), strict=True)
    ]


def _filters(
    where: Sequence[tuple[str, str]], personal: list[str], everyone: Crowd, with_ids: bool
) -> list[tuple[str, list[str | None]]]:
    """Each column of --where with its values, which are withheld if they could tell whose documents these are."""
    identifying = {"id", *map(column_key, personal)}
    filters: dict[str, tuple[str, list[str | None]]] = {}
    for column, value in where:
        is_shown = with_ids or (everyone.is_large() and column_key(column) not in identifying)
        _, values = filters.setdefault(column_key(column), (column, []))
        values.append(value if is_shown else None)
    for column, values in filters.values():
        if None in values:
            note(f"The report withholds the values of --where {column}, which may identify people; see --with-ids.")
    return list(filters.values())


def _map(model: Model) -> NDArray[np.float64]:
    """Classical scaling of the Hellinger distances between topics."""
    roots = np.sqrt(model.topic_word)
    products = cosines(roots, roots)
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    with threadpool_limits(1, "blas"):  # its rounding depends on its threads
        values, vectors = np.linalg.eigh(products)
    return np.pad((vectors * np.sqrt(values.clip(0)))[:, :-3:-1], ((0, 0), (0, int(model.topics == 1))))


def _settings(model: Model) -> list[list[str]]:
    options, terms = model.options, model.rules.options
    settings = {name: options.get(name) for name in ("method", "seed", "iterations", "weight", "min_df", "max_df")}
    settings |= {"topics": model.topics, "terms": f"{len(model.vocabulary):,}"}
    settings |= {str(heading): value for heading, value in model.family.settings(model)}
    if terms.is_prose:
        settings |= {"parts of speech": ", ".join(terms.pos), "dictionary": model.rules.dictionary}
    settings |= {"own stopwords": len(terms.stopwords) or None, "kept phrases": len(terms.keep) or None}
    return [[name, str(value)] for name, value in (settings | {"topiccli": __version__}).items() if value is not None]

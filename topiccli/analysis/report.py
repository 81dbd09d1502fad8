"""Everything that the HTML report shows, as plain values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiccli import __version__
from topiccli.analysis.breakdowns import Breakdowns
from topiccli.analysis.comparison import closest_pairs
from topiccli.analysis.evaluation import Evaluation
from topiccli.analysis.locating import marked_parts
from topiccli.analysis.quality import exclusivity, weaknesses
from topiccli.analysis.ranking import term_scores, top_of, topics_of_terms
from topiccli.analysis.typical import Example, TypicalFinder
from topiccli.corpus.inputs import Inputs
from topiccli.models.inference import read_known, score
from topiccli.models.model import Model
from topiccli.runtime.processes import twice
from topiccli.terms.normalize import normalize
from topiccli.terms.rules import DICTIONARY

TERMS_SHOWN = 15
SEARCHABLE_TERMS = 15_000
EXAMPLES = 5


def report_data(model: Model, inputs: Inputs, by: Sequence[str], period: str | None, title: str) -> dict[str, Any]:
    model.require_probabilities("report")
    jobs, groupings = inputs.local.jobs, Breakdowns(inputs.metadata(model.rules), by, period)
    evaluation, finder = Evaluation(model, jobs), TypicalFinder(model, EXAMPLES)
    documents = tokens = 0
    known, copies = twice(read_known(model, inputs.batches(model.rules)))
    for scored, some in zip(score(model, copies, jobs), known, strict=True):
        evaluation.add(some)
        finder.add(scored)
        groupings.add(scored)
        documents, tokens = documents + len(scored.documents), tokens + int(scored.tokens.sum())

    typical = finder.result(jobs)
    scores, of_terms = evaluation.scores(), topics_of_terms(model)
    shown = np.hstack([top_of(term_scores(model, "relevance", w / 10), TERMS_SHOWN) for w in range(11)])
    terms = np.union1d(shown, top_of(model.term_probability()[None], SEARCHABLE_TERMS))
    coherence, exclusive, weak, places = evaluation.coherence(), exclusivity(model), weaknesses(model), _map(model)
    assert coherence is not None
    topics = []
    for k, (examples, sentences, share) in enumerate(typical):
        own = sorted(set(shown[k].tolist()), key=lambda term: (-model.topic_word[k, term], term))
        topics.append(
            {"number": k + 1, "label": model.labels[k], "share": share, "weakness": weak[k]}
            | {"coherence": coherence[k], "exclusivity": exclusive[k], "x": places[k, 0], "y": places[k, 1]}
            | {
                "terms": [[int(np.searchsorted(terms, term)), float(model.topic_word[k, term])] for term in own],
                "sentences": [{"id": s.id, "parts": _marked(model, s, set(own))} for s in sentences],
                "documents": [{"id": d.id, "share": d.share, "excerpt": _excerpt(d.text)} for d in examples],
            }
        )
    likeliest = top_of(of_terms[:, terms].T, 4)
    chances = np.take_along_axis(of_terms[:, terms].T, likeliest, 1).round(3)
    return {
        "title": title,
        "model": model.kind.upper(),
        "documents": documents,
        "tokens": tokens,
        "has_items": bool(model.rules.options.pairs or model.rules.options.separator),
        "settings": _settings(model),
        "scores": [each._asdict() for each in scores],
        "vocabulary": [model.vocabulary[term] for term in terms],
        "term_probability": model.term_probability()[terms].tolist(),
        "term_topics": [
            [[k + 1, chance] for k, chance in zip(ks, its, strict=True) if chance >= min(0.02, its[0])]
            for ks, its in zip(likeliest.tolist(), chances.tolist(), strict=True)
        ],
        "topics": topics,
        "links": [
            {"topics": [k + 1, j + 1], "shared_terms": a, "together": r}
            for k, j, a, r in closest_pairs(model, finder.moments, 3)
        ],
        "breakdowns": groupings.data(),
    }


def _marked(model: Model, sentence: Example, terms: set[int]) -> list[list[str | bool]]:
    marks = (0 if model.keys.get(word.key) in terms else None for word in sentence.words)
    return [[text, mark is not None] for text, mark in marked_parts(normalize(sentence.text), sentence.words, marks)]


def _excerpt(text: str) -> str:
    return text if len(text) <= 100 else text[:100] + "…"


def _map(model: Model) -> NDArray[np.float64]:
    """Classical scaling of the Hellinger distances between topics."""
    roots = np.sqrt(model.topic_word, dtype=np.float64)
    roots -= roots.mean(axis=0)
    values, vectors = np.linalg.eigh(roots @ roots.T)
    return np.pad((vectors * np.sqrt(values.clip(0)))[:, :-3:-1], ((0, 0), (0, int(model.topics == 1))))


def _settings(model: Model) -> list[list[str]]:
    options, priors, terms = model.options, model.priors, model.rules.options
    settings = {name: options.get(name) for name in ("method", "seed", "iterations", "weight", "min_df", "max_df")}
    settings |= {"topics": model.topics, "terms": f"{len(model.vocabulary):,}"}
    if priors.alpha.any():
        settings |= {"sum of α": f"{priors.alpha.sum():.3g}", "η": f"{priors.eta:.3g}"}
    else:
        settings |= {"β": f"{priors.beta:.3g}"}
    if terms.is_prose:
        settings |= {"parts of speech": ", ".join(terms.pos), "dictionary": DICTIONARY}
    settings |= {"own stopwords": len(terms.stopwords) or None, "kept phrases": len(terms.keep) or None}
    return [[name, str(value)] for name, value in (settings | {"topiccli": __version__}).items() if value is not None]

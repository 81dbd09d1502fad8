"""The nearest documents or terms, a block of rows at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topiccli.analysis.ranking import settled_topics_of_terms, top_of
from topiccli.analysis.table import Table
from topiccli.corpus.analysed import Analysed
from topiccli.corpus.terms.tokenizer import tokenize
from topiccli.engine.batches import Weighting
from topiccli.engine.kernels.searching import Search
from topiccli.errors import InputError
from topiccli.languages.normalize import fold
from topiccli.models.inference import Scored, read_known, score
from topiccli.models.model import Model
from topiccli.runtime.progress import task
from topiccli.runtime.tsv import Cell
from topiccli.sources.document import Document

SHORTLIST = 20  # documents that are near in topics, and are then compared by their terms too
COLUMNS = ["id", "rank", "match", "score"]


class Points(NamedTuple):
    """Unit vectors, so that a dot product is a cosine. A document with no known token is all zeros."""

    names: list[str]
    vectors: NDArray[np.float32]
    terms: Any = None  # for documents, a sparse matrix


def document_table(
    model: Model, scored: Iterable[Scored], ids: Sequence[str], texts: Sequence[str], top: int | None, jobs: int
) -> Table:
    points = _documents(model, scored)
    places = {name: place for place, name in enumerate(points.names)}
    if missing := [name for name in ids if name not in places]:
        raise InputError(f"No document has the id {missing[0]}. The ids look like {points.names[0]}.")
    own = [places[name] for name in ids] if ids or texts else list(places.values())
    names, vectors, terms = [points.names[place] for place in own], points.vectors[own], points.terms[own]
    if texts:
        documents = [Document(text, text, {}, is_cell=True) for text in texts]
        known = read_known(model, [Analysed(documents, *tokenize(documents, model.rules))], is_summarised=False)
        asked = _documents(model, score(model, known, jobs))
        if not asked.vectors.any(axis=1).all():
            raise InputError(f"The model knows no word of --text {texts[int(asked.vectors.any(axis=1).argmin())]}.")
        names, vectors, own = names + asked.names, np.vstack([vectors, asked.vectors]), own + [-1] * len(texts)
        terms = sparse.vstack([terms, asked.terms], format="csr")
    return Table(COLUMNS, _nearest(Points(names, vectors, terms), own, points, top, jobs))


def term_table(model: Model, entries: Sequence[str], top: int | None) -> Table:
    values = (
        settled_topics_of_terms(model)
        if model.family.has_probabilities
        else model.topic_word * model.topic_mass[:, None]
    )
    points = Points(model.vocabulary, _unit(model, values.T))
    own = [_term(model, entry) for entry in entries]
    return Table(COLUMNS, _nearest(Points(list(entries), points.vectors[own]), own, points, top, jobs=1))


def ranked_rows(asked: str, names: Sequence[str], best: list[int], scores: list[float]) -> list[list[Cell]]:
    """Those with a score. With none, one row still shows what was asked."""
    found = [(names[place], value) for place, value in zip(best, scores, strict=True) if value > -np.inf]
    return [[asked, rank, *match] for rank, match in enumerate(found, 1)] or [[asked, None, None, None]]


def _nearest(asked: Points, own: list[int], among: Points, top: int | None, jobs: int) -> Iterator[list[Cell]]:
    """`own` has the place of each asked point among the others, or -1."""
    search = Search(among.vectors, top and max(top, SHORTLIST), jobs)
    size = search.rows_at_once if top else 1  # every pair's terms are compared
    selves = sparse.csr_array(
        (np.greater_equal(own, 0), np.maximum(own, 0), np.arange(len(own) + 1)), shape=(len(own), len(among.names))
    )
    selves.eliminate_zeros()
    with task("Comparing") as advance:
        for start in range(0, len(own), size):
            block = slice(start, start + size)
            best, scores = search(asked.vectors[block], selves[block])
            if among.terms is not None:
                mine = asked.terms[start + np.arange(best.size) // best.shape[1]]
                scores = (scores + mine.multiply(among.terms[best.ravel()]).sum(axis=1).reshape(best.shape)) / 2
            order = top_of(scores, top)
            best = np.take_along_axis(best, order, 1)
            values = np.take_along_axis(scores, order, 1).clip(max=1).tolist()
            for name, places, its in zip(asked.names[block], best.tolist(), values, strict=True):
                yield from ranked_rows(name, among.names, places, its)
            advance(start + size, len(own))


def _documents(model: Model, scored: Iterable[Scored]) -> Points:
    names, vectors, terms = [], [], []
    is_weighted = model.family.uses_tf_idf
    rarity = None if is_weighted else (1e-3 - np.log(model.term_probability() + 1e-30)).astype(np.float32)
    for some in scored:
        names += [document.id for document in some.documents]
        vectors.append(_unit(model, some.shares))
        terms.append(some.counts if is_weighted else Weighting("log", rarity).apply(some.counts))
    return Points(names, np.concatenate(vectors), sparse.vstack(terms, format="csr"))


def _unit(model: Model, rows: NDArray[np.float64]) -> NDArray[np.float32]:
    """The cosine of square roots is the Bhattacharyya coefficient, which lets the smaller topics count."""
    rows = np.sqrt(rows) if model.family.has_probabilities else rows
    return np.ascontiguousarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30), np.float32)


def _term(model: Model, entry: str) -> int:
    if entry in model.vocabulary:
        return model.vocabulary.index(entry)
    folded = list(map(fold, model.vocabulary))
    if fold(entry) in folded:
        return folded.index(fold(entry))
    stream, words = tokenize([Document("", entry, {}, is_cell=True)], model.rules)
    if (term := model.keys.get("".join(words[token].key for token in stream.tokens), -1)) >= 0:
        return term
    near = ", ".join([term for term, its in zip(model.vocabulary, folded, strict=True) if fold(entry) in its][:8])
    raise InputError(
        f"{entry} is not a term of the model. " + (f"Try {near}." if near else "See show-topics --top all.")
    )

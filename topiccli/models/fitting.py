"""A corpus and options to a model."""

import hashlib
import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiccli import __version__
from topiccli.corpus.pruning import prune
from topiccli.corpus.store import Corpus
from topiccli.corpus.terms.tally import Tally
from topiccli.engine.batches import Piece, cut_into_pieces, weighting_of
from topiccli.engine.kernels.compiling import padded_width
from topiccli.engine.method import Method, Problem
from topiccli.engine.training import Run, train
from topiccli.errors import InputError
from topiccli.limits import TOKENS, check_memory
from topiccli.models.folding import measure_shares
from topiccli.models.model import History, Model
from topiccli.models.moments import no_moments
from topiccli.models.options import METHODS, FitOptions
from topiccli.models.seeds import seed_counts, seed_entries, without_stopped_seeds
from topiccli.runtime.hashing import stable_hash
from topiccli.runtime.progress import counted, note, task, warn


def fit(corpus: Corpus, options: FitOptions, run: Run) -> Model:
    """The topics come in the order of their shares."""
    model, pieces = _fit_topics(corpus, options, run, np.ones(len(corpus.hashes), np.bool_))
    if model.kind == "lsa":
        moments = np.eye(model.topics + 1)  # coordinates are not shares
    else:
        with task("Finding shares"):
            moments = measure_shares(model, pieces, run.jobs, run.cluster)
        if emptied := corpus.size.documents_with_terms - moments[-1, -1]:
            warn(
                f"Pruning left no term in {counted(emptied, 'document')}, which the topics and shares leave out. "
                "See --min-df, --max-df and --stopwords."
            )
    return _largest_first(replace(model, share_moments=moments))


def fit_trial(corpus: Corpus, options: FitOptions, run: Run, used: NDArray[np.bool_]) -> Model:
    """Topics of the `used` documents that are only to be scored, and so have no shares and no order."""
    model, _ = _fit_topics(corpus, options, run, used)
    return model


def _largest_first(model: Model) -> Model:
    order = np.argsort(-model.mean_shares(), kind="stable")
    with_count = np.append(order, model.topics)
    return replace(
        model,
        priors=replace(model.priors, alpha=model.priors.alpha[order]),
        topic_word=model.topic_word[order],
        topic_share=model.topic_share[order],
        topic_mass=model.topic_mass[order],
        share_moments=model.share_moments[np.ix_(with_count, with_count)],
        labels=[model.labels[topic] for topic in order],
    )


def _fit_topics(corpus: Corpus, options: FitOptions, run: Run, used: NDArray[np.bool_]) -> tuple[Model, list[Piece]]:
    options = without_stopped_seeds(options, corpus.rules.options)
    pruned = prune(corpus, options.min_df, options.max_df, seed_entries(options.seed_words))
    documents, terms = min(corpus.size.documents_with_terms, int(used.sum())), int(pruned.kept.sum())
    options = _settled(options, corpus, documents, terms)
    columns = np.where(pruned.kept, np.cumsum(pruned.kept) - 1, -1).astype(np.int32)
    idf = np.log((1 + documents) / (1 + corpus.term_documents[pruned.kept])) + 1
    term_weights = (idf if options.kind in ("lsa", "nmf") else np.ones(terms)).astype(np.float32)
    weighting = weighting_of(options.kind, asdict(options), term_weights)
    shard_size = sys.maxsize if options.kind == "lsa" else options.shard_size
    pieces = cut_into_pieces(corpus, used, columns, terms, weighting, shard_size)
    check_size(corpus, pieces, options.topics)

    if options.kind == "lsa":
        from topiccli.models.methods.lsa import decompose

        fitted = decompose(pieces[0].counts(), options.topics, options.seed)
        mass = np.linalg.norm(fitted.counts, axis=0)
        topic_word, share = fitted.counts.T / mass[:, None], mass**2
    else:
        method, problem = method_of(options.kind, options.method), _problem(corpus, pieces, options)
        fitted = train(method, problem, pieces, options.restarts, run, identity(corpus, options))
        topic_word, mass = smoothed(fitted.counts, fitted.priors.eta)
        share = mass
    note(f"Fitted {counted(len(mass), 'topic')}: {fitted.summary}.")

    names = [group[0] for group in options.seed_words]
    tokens = corpus.size.tokens * corpus.term_counts[pruned.kept].sum() / corpus.term_counts.sum()
    settings = asdict(replace(options, min_df=pruned.min_df, max_df=pruned.max_df))
    model = Model(
        kind=settings.pop("kind"),
        options=settings | {"mean_length": round(float(tokens / corpus.size.documents_with_terms), 3)},
        priors=fitted.priors,
        vocabulary=[corpus.vocabulary.terms[term] for term in np.flatnonzero(pruned.kept)],
        topic_word=np.ascontiguousarray(topic_word, np.float32),
        topic_share=shares_of(share),
        topic_mass=mass,
        share_moments=no_moments(len(mass)),
        labels=names + [""] * (len(mass) - len(names)),
        term_weights=term_weights,
        recipe=corpus.recipe,
        rules=corpus.rules,
        keys=key_terms(corpus, columns, pruned.kept | pruned.too_common),
        history=History(corpus.hashes[used], corpus.lines, term_tally(corpus, ~pruned.kept)),
    )
    return model, pieces


def method_of(kind: str, method: str | None) -> Callable[[Problem], Method]:
    module, name = METHODS[kind, method]
    found: Callable[[Problem], Method] = getattr(import_module(f"topiccli.models.methods.{module}"), name)
    return found


def smoothed(counts: NDArray[Any], eta: float) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
    """V × K counts as P(w | z), K × V, and each topic's total."""
    topic_word = np.array(counts.T, np.float32, order="C")
    mass = topic_word.sum(axis=1, dtype=np.float64)
    topic_word += np.float32(max(eta, 1e-12))
    topic_word /= topic_word.sum(axis=1, dtype=np.float64, keepdims=True).astype(np.float32)
    return topic_word, mass


def shares_of(mass: NDArray[np.float64]) -> NDArray[np.float64]:
    mass = np.maximum(mass, 1e-12 * mass.sum())
    return np.asarray(mass / mass.sum())


def key_terms(corpus: Corpus, columns: NDArray[np.int32], wanted: NDArray[np.bool_]) -> dict[str, int]:
    vocabulary, column_of, is_wanted = corpus.vocabulary, columns.tolist(), [*wanted.tolist(), False]
    pairs = zip(vocabulary.words, vocabulary.word_terms.tolist(), strict=True)
    return {word.key: column_of[term] for word, term in pairs if is_wanted[term]}


def term_tally(corpus: Corpus, chosen: NDArray[np.bool_]) -> Tally:
    """The chosen terms' numbers of documents, under the hashes of their keys."""
    keys = key_terms(corpus, np.arange(len(chosen), dtype=np.int32), chosen)
    hashes = np.array(list(map(stable_hash, keys)), np.uint64)
    return Tally.from_columns(hashes, corpus.term_documents[list(keys.values())])


def identity(corpus: Corpus, *settings: object) -> str:
    described = repr((__version__, corpus.rules.fingerprint(), corpus.rules.options.stopwords, settings))
    return hashlib.sha256(described.encode() + corpus.hashes[:, 0].tobytes()).hexdigest()


def check_size(corpus: Corpus, pieces: list[Piece], topics: int) -> None:
    terms, weighting = pieces[0].terms, pieces[0].weighting
    documents = corpus.size.documents
    tokens = corpus.size.tokens
    if weighting.weight == "count":
        if corpus.term_counts.sum() >= TOKENS:
            raise InputError(f"The counts add up to more than the limit of {TOKENS:,}. Use --weight log.")
        tokens = int(corpus.term_counts.sum()) if weighting.whole else tokens
    rows = 7 * terms + 3 * documents // len(pieces)
    check_memory(
        4 * rows * padded_width(topics) + 48 * tokens // len(pieces),
        f"Fitting {topics:,} topics over {terms:,} terms",
        "Lower -k or --shard-size, or raise --min-df.",
    )


def _problem(corpus: Corpus, pieces: list[Piece], options: FitOptions) -> Problem:
    columns, terms = pieces[0].columns, pieces[0].terms
    return Problem(
        terms,
        options.topics,
        len(pieces),
        options.seed,
        iterations=options.iterations,
        alpha=np.full(options.topics, options.alpha) if options.alpha else None,
        eta=options.eta,
        beta=options.beta,
        base=seed_counts(corpus, columns, terms, options) if options.seed_words else None,
    )


def _settled(options: FitOptions, corpus: Corpus, documents: int, terms: int) -> FitOptions:
    """With the defaults that depend on the data."""
    most = min(documents, terms) - (options.kind == "lsa")
    if options.kind == "hdp":
        options = replace(options, topics=min(options.topics, most))
    if options.topics > most:
        hint = " If each line is a document, add --split line." if documents == 1 else ""
        raise InputError(
            f"{counted(documents, 'document')} with {counted(terms, 'term')} can bear at most "
            f"{counted(most, 'topic')}, not {options.topics:,}. Lower -k or add documents.{hint}"
        )
    if len(options.seed_words) > options.topics:
        raise InputError(f"--seed-words names {len(options.seed_words)} topics, more than -k. Raise -k.")
    return replace(options, weight=options.weight or ("binary" if corpus.rules.options.pairs else "count"))

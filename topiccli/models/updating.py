"""Taking in new documents without the old ones, whose counts stand in for them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.building import build_corpus
from topiccli.corpus.inputs import Inputs
from topiccli.corpus.store import Corpus
from topiccli.errors import InputError
from topiccli.models.data import cut_into_pieces, weighting_of
from topiccli.models.fitting import check_size, identity, method_of, shares_of, smoothed, term_tally
from topiccli.models.folding import measure_shares
from topiccli.models.kernels.compiling import lane_copy
from topiccli.models.loop.method import Problem
from topiccli.models.loop.training import Run, train
from topiccli.models.model import History, Model
from topiccli.models.repeats import unseen
from topiccli.runtime.files import scratch_folder
from topiccli.runtime.progress import counted, note
from topiccli.terms.tally import Tally
from topiccli.terms.word import stable_hash


def update(model: Model, inputs: Inputs, decay: float) -> Model:
    model.require_probabilities("update")
    rules, scratch = inputs.suited(model.rules), inputs.cleanup.enter_context(scratch_folder())
    documents = unseen(model, inputs.documents(rules.options))
    corpus = build_corpus(documents, rules, scratch, inputs.workers, learn_boilerplate=False)
    columns, vocabulary, keys, waiting = _admit_terms(model, corpus)
    if (columns < 0).all():
        raise InputError("The model knows no term of these documents, and none is frequent enough to join it.")
    added, topics = len(vocabulary) - len(model.vocabulary), model.topics
    term_weights = np.pad(model.term_weights, (0, added), constant_values=model.term_weights.max())
    weighting = weighting_of(model.kind, model.options, term_weights)
    everything = np.ones(len(corpus.hashes), np.bool_)
    pieces = cut_into_pieces(corpus, everything, columns, len(vocabulary), weighting, model.options["shard_size"])
    check_size(corpus, pieces, topics)

    old = np.pad(decay * model.topic_counts().T, ((0, added), (0, 0)))
    priors, seed = model.priors, model.options["seed"]
    problem = Problem(
        len(vocabulary), topics, len(pieces), seed, alpha=priors.alpha, eta=priors.eta, beta=priors.beta,
        base=lane_copy(np.rint(old * 64) / 64 if weighting.whole else old), continues=True,  # so that ±1 is exact
    )  # fmt: skip
    method = method_of("lda" if model.kind == "hdp" else model.kind, model.options["method"])
    fitted = train(method, problem, pieces, 1, Run(inputs.local.jobs), identity(corpus))
    topic_word, mass = smoothed(old + fitted.counts, priors.eta)
    updated = replace(
        model,
        vocabulary=vocabulary,
        topic_word=topic_word,
        topic_share=shares_of(mass),
        topic_mass=mass,
        term_weights=term_weights,
        rules=replace(corpus.rules, options=model.rules.options),
        keys=keys,
        history=History(np.concatenate([model.history.documents, corpus.hashes]), waiting),
    )
    moments = decay * model.share_moments + measure_shares(updated, pieces, inputs.local.jobs)
    return replace(updated, share_moments=moments)


def _admit_terms(model: Model, corpus: Corpus) -> tuple[NDArray[np.int32], list[str], dict[str, int], Tally]:
    """Each corpus term's column, and the new vocabulary, keys and waiting terms.

    A new term joins once it has been in enough documents over all batches.
    """
    vocabulary, keys = list(model.vocabulary), dict(model.keys)
    by_spelling = {term: column for column, term in enumerate(vocabulary)}
    words = corpus.vocabulary.words_of_terms()
    earlier = model.history.waiting.look_up(np.array([stable_hash(its[0].key) for its in words], np.uint64))[:, 0]
    frequency = corpus.term_documents + earlier.astype(np.int64)
    columns = np.full(len(words), -1, np.int32)
    is_waiting = np.zeros(len(words), np.bool_)
    for number, (term, its) in enumerate(zip(corpus.vocabulary.terms, words, strict=True)):
        column = next((keys[word.key] for word in its if word.key in keys), by_spelling.get(term))
        if column is None and (frequency[number] >= model.options["min_df"] or its[0].pos == "phrase"):
            column = len(vocabulary)
            vocabulary.append(term)
        if column is None:
            is_waiting[number] = True
        else:
            columns[number] = column
            keys |= {word.key: column for word in its if word.key not in keys}
    new = vocabulary[len(model.vocabulary) :]
    note(f"{counted(len(new), 'new term')}{': ' if new else ''}{', '.join(new[:15])}{', …' if len(new) > 15 else '.'}")
    return columns, vocabulary, keys, Tally.total(model.history.waiting, term_tally(corpus, is_waiting)).carried(1)

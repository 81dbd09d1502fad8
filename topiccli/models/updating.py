"""Taking in new documents without the old ones, whose counts stand in for them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.building import build_corpus
from topiccli.corpus.identity import Identity, line_hashes
from topiccli.corpus.inputs import Inputs
from topiccli.corpus.store import Corpus
from topiccli.corpus.terms.tally import Tally
from topiccli.engine.batches import cut_into_pieces, weighting_of
from topiccli.engine.kernels.compiling import lane_copy
from topiccli.engine.method import Problem
from topiccli.engine.training import Run, train
from topiccli.errors import InputError
from topiccli.messages import msg
from topiccli.models.fitting import check_size, identity, method_of, shares_of, smoothed, term_tally
from topiccli.models.folding import measure_shares
from topiccli.models.model import History, Model
from topiccli.models.repeats import check_lines_recorded, old_documents
from topiccli.runtime.files import scratch_folder
from topiccli.runtime.hashing import stable_hash
from topiccli.runtime.progress import counted, note, warn
from topiccli.sources.document import Document
from topiccli.sources.intake import Intake
from topiccli.sources.ledger import Holds, Ledger


def update(model: Model, inputs: Inputs, decay: float, holds: Holds | None = None) -> Model:
    model.require_probabilities("update")
    corpus = _new_documents(model, inputs, holds)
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
        history=_extended(model.history, corpus, waiting),
    )
    moments = decay * model.share_moments + measure_shares(updated, pieces, inputs.local.jobs)
    return replace(updated, share_moments=moments)


def _new_documents(model: Model, inputs: Inputs, holds: Holds | None) -> Corpus:
    rules = inputs.suited(model.rules)
    ledger = Ledger(model.history.lines.tolist(), holds)
    chunks = inputs.spooled(rules.options, Intake(ledger))
    documents: Iterator[Document] = chain.from_iterable(chunks)
    if rules.options.pairs:
        check_lines_recorded(model.history, chunks, holds)
    else:
        if inputs.reading.split and model.recipe.split and inputs.reading.split != model.recipe.split:
            warn(msg("INPUT is split in another way than the model's documents, so old ones cannot be known again."))
        is_old = old_documents(model.history, chunks, holds, had_ids=bool(model.recipe.id_column))
        documents = (document for document, old in zip(documents, is_old, strict=True) if not old)
    scratch = inputs.cleanup.enter_context(scratch_folder())
    corpus = build_corpus(documents, rules, scratch, inputs.workers, learn_boilerplate=False)
    return replace(corpus, lines=line_hashes(ledger))


def _extended(history: History, corpus: Corpus, waiting: Tally) -> History:
    # A table is a part of its own in each batch, even under the same name.
    added = corpus.hashes + np.array(Identity(text=0, id=0, part=len(history.documents)), np.uint64)
    return History(np.concatenate([history.documents, added]), np.concatenate([history.lines, corpus.lines]), waiting)


def _admit_terms(model: Model, corpus: Corpus) -> tuple[NDArray[np.int32], list[str], dict[str, int], Tally]:
    """Each corpus term's column, and the new vocabulary, keys and waiting terms.

    A new term joins once it has been in enough documents over all batches.
    """
    vocabulary, keys = list(model.vocabulary), dict(model.keys)
    by_spelling = {term: column for column, term in enumerate(vocabulary)}
    words = corpus.vocabulary.words_of_terms()
    earlier = model.history.waiting.look_up(np.array([stable_hash(its[0].key) for its in words], np.uint64)).counts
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

"""Seed words: counts that a topic holds before it has seen any data, and never loses."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.store import Corpus
from topiccli.corpus.terms.matching import Entries
from topiccli.corpus.terms.options import TermOptions
from topiccli.corpus.terms.stopping import is_stopped
from topiccli.corpus.word_lists import warn_of_stopped, warn_of_unmatched
from topiccli.engine.kernels.compiling import Floats, lane_zeros
from topiccli.errors import InputError
from topiccli.models.options import FitOptions

# A topic's seeds together weigh this share of an average topic, and each at least half of its own count.
# Much more would crowd the topic's other terms out.
SEED_SHARE = 0.02


def seed_entries(groups: tuple[tuple[str, ...], ...]) -> list[str]:
    """A name with no terms after it is its own seed."""
    return [entry for group in groups for entry in group[1:] or group]


def without_stopped_seeds(options: FitOptions, terms: TermOptions) -> FitOptions:
    """A model stores its seed words as they were typed."""
    groups = []
    stopped: list[str] = []
    for group in options.seed_words:
        seeds = [entry for entry in group[1:] if not is_stopped(entry, terms)]
        if seeds:  # otherwise `seed_counts` refuses the group
            stopped += [entry for entry in group[1:] if entry not in seeds]
        groups.append((group[0], *seeds) if seeds else group)
    warn_of_stopped(stopped, "seed_words")
    return replace(options, seed_words=tuple(groups))


def seed_counts(corpus: Corpus, columns: NDArray[np.int32], terms: int, options: FitOptions) -> Floats:
    language = corpus.rules.options.language
    warn_of_unmatched(Entries(seed_entries(options.seed_words), language), corpus.vocabulary.words, "seed_words")
    frequency = corpus.term_counts if options.weight == "count" else corpus.term_documents
    counts = lane_zeros(terms, options.topics)
    for topic, group in enumerate(options.seed_words):
        found = corpus.vocabulary.terms_matching(Entries(seed_entries((group,)), language)) & (columns >= 0)
        if not found.any():
            raise InputError(
                f"None of the seed words for {group[0]} is a term of the input. See `topiccli terms`, "
                "and list a phrase in --keep to hold it together."
            )
        scale = max(0.5, SEED_SHARE * frequency.sum() / options.topics / frequency[found].sum())
        counts[columns[found], topic] = np.ceil(scale * frequency[found])
    return counts

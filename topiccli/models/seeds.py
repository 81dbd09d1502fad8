"""Seed words: counts that a topic holds before it has seen any data, and never loses."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.passages import Rows
from topiccli.corpus.store import Corpus
from topiccli.corpus.terms.matching import Entries
from topiccli.corpus.terms.options import TermOptions
from topiccli.corpus.terms.stopping import is_stopped
from topiccli.corpus.word_lists import warn_of_stopped, warn_of_unmatched
from topiccli.engine.kernels.compiling import Floats, lane_zeros
from topiccli.errors import InputError
from topiccli.messages import msg
from topiccli.models.family import Chosen
from topiccli.models.options import Options, SeededOptions, SeedGroups

# A topic's seeds together weigh this share of an average topic, and each at least half of its own count.
# Much more would crowd the topic's other terms out.
SEED_SHARE = 0.02


def seed_groups(options: Options) -> SeedGroups:
    return options.seed_words if isinstance(options, SeededOptions) else ()


def seed_entries(groups: SeedGroups) -> list[str]:
    """A name with no terms after it is its own seed."""
    return [entry for name, *entries in groups for entry in entries or [name]]


def without_stopped_seeds(options: Chosen, terms: TermOptions) -> Chosen:
    """A model stores its seed words as they were typed."""
    if not isinstance(options, SeededOptions):
        return options
    groups = []
    stopped: list[str] = []
    for name, *entries in options.seed_words:
        seeds = [entry for entry in entries if not is_stopped(entry, terms)]
        seeds = seeds or entries  # `seed_counts` refuses a group that has none left
        stopped += [entry for entry in entries if entry not in seeds]
        groups.append((name, *seeds))
    warn_of_stopped(stopped, "seed_words")
    return replace(options, seed_words=tuple(groups))


def seed_counts(corpus: Corpus, rows: Rows, columns: NDArray[np.int32], terms: int, options: Options) -> Floats:
    """V × padded K. `columns` has the model's term for each of the corpus's, or -1."""
    groups = seed_groups(options)
    language = corpus.rules.options.language
    warn_of_unmatched(Entries(seed_entries(groups), language), corpus.vocabulary.words, "seed_words")
    frequency = corpus.term_counts if options.weight == "count" else rows.of_terms
    counts = lane_zeros(terms, options.topics)
    for topic, group in enumerate(groups):
        found = corpus.vocabulary.terms_matching(Entries(seed_entries((group,)), language)) & (columns >= 0)
        if not found.any():
            raise InputError(
                msg(
                    "None of the seed words for {name} is a term of the input. See `{command.terms}`, "
                    "and list a phrase in {option.keep} to hold it together.",
                    name=group[0],
                )
            )
        scale = max(0.5, SEED_SHARE * frequency.sum() / options.topics / frequency[found].sum())
        counts[columns[found], topic] = np.ceil(scale * frequency[found])
    return counts

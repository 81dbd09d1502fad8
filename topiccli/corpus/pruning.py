"""Which of a corpus's terms a model is fitted on."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.store import Corpus
from topiccli.corpus.terms.matching import Entries
from topiccli.corpus.vocabulary import stopword_entries
from topiccli.errors import InputError
from topiccli.runtime.progress import counted, note


class Pruned(NamedTuple):
    kept: NDArray[np.bool_]
    too_common: NDArray[np.bool_]
    min_df: int
    max_df: float


def default_min_df(documents: int) -> int:
    return next(df for least, df in ((200_000, 10), (5_000, 5), (1_000, 3), (10, 2), (0, 1)) if documents >= least)


def prune(corpus: Corpus, min_df: int | None, max_df: float | None, spare: Iterable[str] = ()) -> Pruned:
    options, vocabulary, frequency = corpus.rules.options, corpus.vocabulary, corpus.term_documents
    documents = corpus.size.documents_with_terms
    min_df = min_df or default_min_df(documents)
    max_df = max_df or 1.0

    wanted = ~vocabulary.terms_matching(stopword_entries(options))
    spared = vocabulary.terms_matching(Entries([*options.keep, *spare], options.is_prose))
    too_rare = wanted & ~spared & (frequency < min_df)
    too_common = wanted & ~spared & ~too_rare & (frequency > max_df * documents)
    kept = wanted & ~too_rare & ~too_common
    if not kept.any():
        raise InputError(
            f"No terms are left of {wanted.sum():,} with --min-df {min_df} and --max-df {max_df:g}. "
            "Lower --min-df, raise --max-df or add documents."
        )
    note(f"Kept {counted(kept.sum(), 'term')}. Pruned {too_rare.sum():,} by --min-df {min_df}.")
    if too_common.any():
        names = ", ".join(vocabulary.terms[term] for term in np.flatnonzero(too_common))
        note(f"Pruned {too_common.sum():,} by --max-df {max_df:g}: {names}.")
    return Pruned(kept, too_common, min_df, max_df)

"""Which of a corpus's terms a model is fitted on."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.passages import Rows
from topiccli.corpus.store import Corpus
from topiccli.corpus.terms.matching import Entries
from topiccli.errors import InputError
from topiccli.messages import listed, msg, msg_n, option_named
from topiccli.runtime.progress import note


class Pruned(NamedTuple):
    kept: NDArray[np.bool_]
    too_rare: NDArray[np.bool_]
    too_common: NDArray[np.bool_]
    min_df: int
    max_df: float


def default_min_df(documents: int) -> int:
    return next(df for least, df in ((200_000, 10), (5_000, 5), (3_000, 3), (10, 2), (0, 1)) if documents >= least)


def prune(corpus: Corpus, rows: Rows, min_df: int | None, max_df: float | None, spare: Iterable[str] = ()) -> Pruned:
    options = corpus.rules.options
    vocabulary = corpus.vocabulary
    frequency = rows.of_terms
    documents = rows.count
    min_df = min_df or default_min_df(documents)
    max_df = max_df or 1.0

    wanted = ~vocabulary.terms_matching(options.stopwords)
    spared = vocabulary.terms_matching(Entries([*options.keep, *spare], options.language))
    too_rare = wanted & ~spared & (frequency < min_df)
    too_common = wanted & ~spared & ~too_rare & (frequency > max_df * documents)
    kept = wanted & ~too_rare & ~too_common
    rare_rule = option_named("min_df", min_df)
    common_rule = option_named("max_df", 1 if max_df == 1 else max_df)
    if not kept.any():
        raise InputError(
            msg(
                "No terms are left of {count:,} with {min_df} and {max_df}. "
                "Lower {option.min_df}, raise {option.max_df} or add documents.",
                count=int(wanted.sum()),
                min_df=rare_rule,
                max_df=common_rule,
            )
        )
    note(
        msg_n(
            "Kept {count:,} term. Pruned {pruned:,} by {rule}.",
            "Kept {count:,} terms. Pruned {pruned:,} by {rule}.",
            count=int(kept.sum()),
            pruned=int(too_rare.sum()),
            rule=rare_rule,
        )
    )
    if too_common.any():
        terms = [vocabulary.terms[term] for term in np.flatnonzero(too_common)]
        note(
            msg(
                "Pruned {count:,} by {rule}: {terms}.",
                count=len(terms),
                rule=common_rule,
                terms=listed(terms, most=len(terms)),
            )
        )
    return Pruned(kept, too_rare, too_common, min_df, max_df)

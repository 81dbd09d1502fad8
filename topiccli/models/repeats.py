"""Telling new documents from those that a model has taken in, so that a growing file can be given whole."""

from collections.abc import Iterable, Iterator
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.building import in_shards
from topiccli.corpus.store import document_hashes
from topiccli.errors import InputError, NoDocuments
from topiccli.models.model import Model
from topiccli.runtime.progress import counted, note
from topiccli.sources.document import Document
from topiccli.terms.tally import Tally

# Short answers and small baskets recur by chance, but seldom this many characters of them in a row.
PROSE_RUN, GIVEN_RUN = 40, 200
MIXED_IN_SHARE = 0.15  # nor does this share of the characters, in texts that were seen just once
UNCHANGED_SHARE = 0.1  # of a model's rows; more of them do not buy the very same again by chance


def unseen(model: Model, documents: Iterable[Document]) -> Iterator[Document]:
    options, seen = model.rules.options, model.history.documents
    texts, ids, named = (Tally.from_columns(hashes, 1) for hashes in (*seen.T, _named(seen)))
    unmatched = texts.rows[:, 1].copy()  # a text is left out no more often than the model has seen it
    total = known = repeats = changed = 0
    for some in in_shards(documents, options):
        hashes = document_hashes(some)
        is_old = is_known = named.has(_named(hashes))
        if not options.pairs:  # whose ids are the user's own, and another customer may well buy the same
            uses = texts.look_up(hashes[:, 0])[:, 0]
            is_old, is_known = is_old | _renamed(some, uses, PROSE_RUN if options.is_prose else GIVEN_RUN), uses > 0
        places = np.searchsorted(texts.rows[:, 0], hashes[:, 0])
        for number in np.flatnonzero(is_old):
            is_old[number] = unmatched[places[number]] > 0
            unmatched[places[number]] -= is_old[number]
        total += len(some)
        known += int(is_known.sum())
        repeats += int(is_old.sum())
        changed += int((ids.has(hashes[:, 1]) & ~is_old).sum())
        yield from compress(some, ~is_old)
    if known == total:
        raise NoDocuments("The model has already taken in these documents, and would count them twice. Give new ones.")
    if options.pairs and changed and repeats >= UNCHANGED_SHARE * len(ids.rows):
        raise InputError(
            f"This table repeats lines that the model has taken in, and adds to {counted(changed, 'row')} whose old "
            "items would then count twice. Give only the new lines, or fit again on the whole table."
        )
    if repeats:
        note(f"Left out {counted(repeats, 'document')} that the model has already taken in.")


def _named(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """One hash of each content under its id."""
    return hashes @ np.array([1, 3], np.uint64)


def _renamed(documents: list[Document], uses: NDArray[np.uint64], run: int) -> NDArray[np.bool_]:
    """Old texts under new ids, as after a file is renamed or sorted. `uses` is how often the model has seen each."""
    is_known, lengths = uses > 0, np.array([len(document.text) for document in documents])
    if lengths[uses == 1].sum() > MIXED_IN_SHARE * lengths.sum():
        return is_known
    runs = np.cumsum(~is_known)
    return is_known & (np.bincount(runs, is_known * lengths)[runs] >= run)

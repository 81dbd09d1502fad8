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
UNCHANGED_SHARE = 0.1  # of a model's rows; more of them do not buy the very same again by chance


def unseen(model: Model, documents: Iterable[Document]) -> Iterator[Document]:
    options, seen = model.rules.options, model.history.documents
    texts, ids, named = (Tally.from_columns(hashes, 1) for hashes in (*seen.T, _named(seen)))
    total = known = repeats = changed = 0
    for some in in_shards(documents, options):
        hashes = document_hashes(some)
        is_known = texts.has(hashes[:, 0])
        is_old = named.has(_named(hashes)) | _in_long_runs(some, is_known, PROSE_RUN if options.is_prose else GIVEN_RUN)
        total += len(some)
        known += int(is_known.sum())
        repeats += int(is_old.sum())
        changed += int((ids.has(hashes[:, 1]) & ~is_old).sum())
        yield from compress(some, ~is_old)
    if (repeats if options.pairs else known) == total:  # another customer may well buy the same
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


def _in_long_runs(documents: list[Document], is_known: NDArray[np.bool_], characters: int) -> NDArray[np.bool_]:
    """Finds old texts under new ids: renaming a file or inserting a row changes those."""
    runs = np.cumsum(~is_known)
    lengths = np.bincount(runs, is_known * [len(document.text) for document in documents])
    return is_known & (lengths[runs] >= characters)

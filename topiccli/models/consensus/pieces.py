"""Documents by the pieces of their terms, so that terms which are too rare to meet each other still count."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topiccli.engine.batches import Counts
from topiccli.engine.loading import Loader
from topiccli.languages.pieces import pieces_of


@dataclass(frozen=True)
class Spelled:
    """The first shard in the model's terms, and after them those that were pruned as too rare."""

    loader: Loader
    spellings: list[str]
    terms: int  # of the model
    rows: NDArray[np.intp] | slice = field(default_factory=lambda: slice(None))  # of that shard, which are fitted

    def features(self, rows: NDArray[np.intp]) -> "Counts | None":
        """For some rows of the fit's own first shard: the terms and then the pieces, each once. None with no piece."""
        counts = self.loader.load().counts
        counts = counts[np.flatnonzero(np.diff(counts[:, : self.terms].indptr))[self.rows][rows]]
        numbers: dict[str, int] = {}
        entries = [
            (term, numbers.setdefault(piece, len(numbers)))
            for term in np.unique(counts.indices).tolist()
            for piece in pieces_of(self.spellings[term])
        ]
        if not entries:
            return None
        of_terms = sparse.csr_array(
            (np.ones(len(entries), np.float32), np.transpose(entries)), (counts.shape[1], len(numbers))
        )
        pieces = counts @ of_terms
        shared = np.flatnonzero(np.bincount(pieces.indices) > 1)
        features: Counts = sparse.hstack([counts[:, : self.terms], pieces[:, shared]], format="csr").sign()
        features.sort_indices()
        return features

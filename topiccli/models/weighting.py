"""How much each count counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.batches import Counts, entry_rows, with_values
from topiccli.errors import InputError
from topiccli.messages import msg
from topiccli.models.family import Chosen, Family


@dataclass(frozen=True)
class Weighting:
    weight: str  # count, log or binary
    idf: NDArray[np.float32] | None = None  # V; with it, documents are scaled to length 1
    whole: bool = False  # a sampler moves whole tokens

    @classmethod
    def of(cls, family: Family[Chosen], options: Chosen, term_weights: NDArray[np.float32]) -> "Weighting":
        idf = term_weights if family.uses_tf_idf else None
        return cls(options.weight or "count", idf, family.needs_whole_counts(options))

    def apply(self, counts: Counts) -> Counts:
        values: NDArray[Any] = counts.data
        if self.weight == "binary":
            values = np.ones_like(values)
        elif self.weight == "log":
            values = np.log2(1 + values)
            values = np.maximum(np.rint(values), 1) if self.whole else values
        if self.idf is not None:
            values = values * self.idf[counts.indices]
            rows = entry_rows(counts)
            values = values / np.sqrt(np.bincount(rows, np.square(values, dtype=np.float64)))[rows]
        if self.whole and (values % 1).any():
            raise InputError(
                msg(
                    "Gibbs sampling needs whole counts, and some are fractional. Fit plsa, or lda with "
                    "{option.method[vb]}, or give {option.weight[log]} or {option.weight[binary]}."
                )
            )
        return with_values(counts, values)

"""A corpus as the counts that a model is fitted on, in pieces that each fit in memory."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topiccli.corpus.store import Chunk, Corpus, corpus_damage_reported
from topiccli.errors import InputError
from topiccli.runtime.arrays import require

Counts: TypeAlias = "sparse.csr_array[np.float32]"

_DOCUMENT_TOKENS = 20  # a document's row costs about as much memory as this many tokens


@dataclass(frozen=True)
class Weighting:
    weight: str  # count, log or binary
    idf: NDArray[np.float32] | None = None  # with it, documents are scaled to length 1
    whole: bool = False  # the Gibbs sampler moves whole tokens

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
                "Gibbs sampling needs whole counts, and some are fractional. "
                "Use fit plsa, fit lda --method vb, or --weight log or binary."
            )
        return with_values(counts, values)


def weighting_of(kind: str, options: dict[str, Any], term_weights: NDArray[np.float32]) -> Weighting:
    idf = term_weights if kind in ("lsa", "nmf") else None
    return Weighting(options["weight"], idf, whole=options["method"] == "gibbs")


@dataclass(frozen=True)
class Piece:
    """Where one shard of the fit comes from. A worker loads it by itself."""

    number: int
    sources: list[tuple[Chunk, NDArray[np.bool_]]]  # and which of their documents are used
    columns: NDArray[np.int32]  # the model's term for each of the corpus's, or -1
    terms: int
    weighting: Weighting

    def counts(self) -> Counts:
        """Documents with no term are left out."""
        parts = []
        for chunk, used in self.sources:
            counts = chunk.counts(len(self.columns))
            with corpus_damage_reported(chunk.folder):
                require(counts.shape[0] == len(used), "a chunk has the wrong size")
            parts.append(counts if used.all() else counts[used])
        counts = sparse.vstack(parts, format="csr")
        known = self.columns[counts.indices] >= 0
        offsets = np.unique(np.append(0, np.cumsum(known))[counts.indptr]).astype(np.int32)
        entries = counts.data[known], self.columns[counts.indices[known]], offsets
        counts = sparse.csr_array(entries, shape=(len(offsets) - 1, self.terms))
        if self.number == 0 and not counts.nnz:
            raise InputError("The first shard has no terms left to start from. Raise --shard-size or lower --min-df.")
        counts.sum_duplicates()
        return self.weighting.apply(counts)


def cut_into_pieces(
    corpus: Corpus, used: NDArray[np.bool_], columns: NDArray[np.int32], terms: int, weighting: Weighting, tokens: int
) -> list[Piece]:
    """Deal the corpus's chunks out in turn, so that each piece is a fair sample even of a sorted corpus."""
    documents = [size.documents for size in corpus.chunk_sizes]
    count = min(len(documents), -(-(corpus.size.tokens + _DOCUMENT_TOKENS * corpus.size.documents) // tokens))
    sources = list(zip(corpus.chunks, np.split(used, np.cumsum(documents)[:-1]), strict=True))
    return [Piece(number, sources[number::count], columns, terms, weighting) for number in range(count)]


def entry_rows(counts: Counts) -> NDArray[np.int64]:
    return np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))


def with_values(counts: Counts, values: NDArray[Any]) -> Counts:
    return sparse.csr_array((values.astype(np.float32, copy=False), counts.indices, counts.indptr), shape=counts.shape)


def split_tokens(counts: Counts, share: float, random: np.random.Generator) -> NDArray[np.float32]:
    """A random share of each entry's tokens. A fractional count goes whole or not at all."""
    drawn = np.where(random.random(counts.nnz) < share, counts.data, 0)
    repeated = (counts.data > 1) & (counts.data % 1 == 0)
    drawn[repeated] = random.binomial(counts.data[repeated].astype(np.int64), share)
    return drawn.astype(np.float32)

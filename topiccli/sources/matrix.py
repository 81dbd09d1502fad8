"""INPUT that is counted already: a row a document, and a column a term."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from topiccli.errors import InputError
from topiccli.messages import msg
from topiccli.sources.document import Document
from topiccli.sources.memory import NAME

_NUMBERS = "biuf"  # NumPy's kinds


def is_matrix(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim == 2 and value.dtype.kind in _NUMBERS
    return hasattr(value, "tocsr")  # as each of SciPy's sparse formats has, and SciPy is slow to import


class Matrix:
    """Rows and columns without names are numbered from 1."""

    def __init__(self, counts: Any, terms: Iterable[object] | None = None, ids: Iterable[object] | None = None) -> None:
        self._counts = _sparse_counts(counts)
        rows, columns = self._counts.shape
        self._numbered_in = NAME if ids is None else ""
        self._ids = list(map(str, range(1, rows + 1) if ids is None else ids))
        self._terms = [" ".join(str(term).split()) for term in (range(1, columns + 1) if terms is None else terms)]
        if len(self._ids) != rows:
            raise InputError(
                msg("The matrix needs {rows:,} ids, one a row, and has {ids:,}.", rows=rows, ids=len(self._ids))
            )
        if len(self._terms) != columns:
            raise InputError(
                msg(
                    "The matrix needs {columns:,} terms, one a column, and has {terms:,}.",
                    columns=columns,
                    terms=len(self._terms),
                )
            )
        _check_names(self._ids)
        _check_names(self._terms)

    def documents(self) -> Iterator[Document]:
        counts = self._counts
        for name, (start, end) in zip(self._ids, pairwise(counts.indptr.tolist()), strict=True):
            text = "\n".join(map(self._terms.__getitem__, counts.indices[start:end].tolist()))
            amounts = counts.data[start:end].tolist() or None
            yield Document(name, text, {}, is_cell=True, counts=amounts, numbered_in=self._numbered_in)


def _sparse_counts(value: Any) -> Any:
    """A copy as documents × terms, whose entries are all positive."""
    from scipy.sparse import csr_array, issparse

    refusal = InputError(msg("A matrix of counts needs rows and columns of finite numbers, and none below zero."))
    try:
        array: Any = value if issparse(value) else np.asarray(value)
    except ValueError:  # rows of several lengths
        raise refusal from None
    if array.ndim != 2 or array.dtype.kind not in _NUMBERS or 0 in array.shape:
        raise refusal
    with np.errstate(over="ignore"):
        counts = csr_array(array.astype(np.float32))
    counts.sum_duplicates()
    counts.eliminate_zeros()
    if not (np.isfinite(counts.data) & (counts.data > 0)).all():
        raise refusal
    return counts


def _check_names(names: list[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1 or not name:
            raise InputError(
                msg("Each row and column of the matrix needs a name of its own, and {name!r} is none.", name=name)
            )

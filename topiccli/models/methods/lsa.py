"""Latent semantic analysis: the truncated SVD of the tf-idf matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.sparse.linalg import aslinearoperator, eigsh
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from topiccli.engine.batches import Counts
from topiccli.engine.method import Fitted
from topiccli.errors import InputError
from topiccli.models.model import Priors
from topiccli.runtime.progress import task

_ROUNDING = 1e-6  # of the largest singular value: what the float32 weights alone could give


def decompose(counts: Counts, axes: int, seed: int) -> Fitted:
    """The counts of the result are the axes, each scaled by its singular value."""
    matrix = counts.astype(np.float64)
    with task("Fitting"), threadpool_limits(1, "blas"):  # its rounding depends on its threads
        values, loadings = _truncated_svd(matrix, axes, seed)
    rank = int((values > _ROUNDING * values.max()).sum())
    if rank < axes:
        raise InputError(
            f"These documents repeat each other so much that they can bear at most {rank:,} axes, not {axes:,}. "
            "Lower -k or add documents."
        )
    # An axis has no sign of its own; its strongest term is made positive.
    loadings *= np.sign(loadings[np.arange(axes), np.abs(loadings).argmax(axis=1)])[:, None]
    summary = f"they hold {(values**2).sum() / (matrix.data**2).sum():.1%} of the sum of squares"
    return Fitted(loadings.T * values, Priors(np.zeros(axes)), 0, summary)


def _truncated_svd(matrix: Any, axes: int, seed: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The singular values and right vectors. SciPy's svds gives no seed to the restarts that equal values need."""
    is_tall = matrix.shape[0] >= matrix.shape[1]
    tall = matrix if is_tall else matrix.T
    gram = aslinearoperator(tall.T) @ aslinearoperator(tall)
    _, vectors = eigsh(gram, axes, tol=1e-12, rng=np.random.default_rng(seed))
    basis, _ = np.linalg.qr(vectors)
    left, values, right = linalg.svd(tall @ basis, full_matrices=False)
    return values, right @ basis.T if is_tall else left.T

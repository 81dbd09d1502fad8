"""Latent semantic analysis: the truncated SVD of the tf-idf matrix."""

import numpy as np
from scipy.sparse.linalg import svds

from topiccli.models.data import Counts
from topiccli.models.loop.method import Fitted
from topiccli.models.model import Priors
from topiccli.runtime.progress import task


def decompose(counts: Counts, axes: int, seed: int) -> Fitted:
    """The counts of the result are the axes, each scaled by its singular value."""
    with task("Fitting"):
        matrix = counts.astype(np.float64)
        start = np.random.default_rng(seed).standard_normal(min(matrix.shape))
        _, values, loadings = svds(matrix, axes, v0=start, tol=1e-6)
    # An axis has no sign of its own; its strongest term is made positive.
    loadings *= np.sign(loadings[np.arange(axes), np.abs(loadings).argmax(axis=1)])[:, None]
    summary = f"they hold {(values**2).sum() / (matrix.data**2).sum():.1%} of the sum of squares"
    return Fitted(loadings.T * np.maximum(values, 1e-9), Priors(np.zeros(axes)), 0, summary)

"""The sums of documents' shares, from which their means and correlations follow.

The moments are Σ_d x xᵀ, where x is a document's shares and then a 1. So the last row holds the sums of the shares,
and ends with the number of documents.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Moments = NDArray[np.float64]

# A block's sum of products is a whole number of at most 2⁵², so it is exact in any order and on any number of threads.
_UNITS = 2**20
_BLOCK = 2**12


def no_moments(topics: int) -> Moments:
    return np.zeros((topics + 1, topics + 1))


def moments_of(shares: NDArray[Any]) -> Moments:
    """`shares` has a row for each document."""
    moments = no_moments(shares.shape[1])
    for start in range(0, len(shares), _BLOCK):
        units = np.rint(shares[start : start + _BLOCK].astype(np.float64) * _UNITS)
        moments[:-1, :-1] += units.T @ units / _UNITS**2
    moments[-1] = np.append(shares.sum(axis=0, dtype=np.float64), len(shares))
    moments[:, -1] = moments[-1]
    return moments


def mean_shares(moments: Moments) -> NDArray[np.float64]:
    """What every table and report calls a topic's share."""
    return np.asarray(moments[-1, :-1] / moments[-1, -1])


def correlations(moments: Moments) -> NDArray[np.float64]:
    """Of each two topics' shares; 0 for a topic whose share varies by no more than the rounding of the products."""
    means = mean_shares(moments)
    covariance = moments[:-1, :-1] / moments[-1, -1] - np.outer(means, means)
    variance = np.diag(covariance)
    spread = np.sqrt(np.where(variance > (means + 1 / _UNITS) / _UNITS, variance, np.inf))
    return np.asarray((covariance / np.outer(spread, spread)).clip(-1, 1))

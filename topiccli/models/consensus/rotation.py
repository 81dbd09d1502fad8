"""The few topics that explain the topics of many chains: principal axes, turned by varimax.

See Rohe and Zeng 2023, Vintage factor analysis with varimax performs statistical inference.
"""

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.kernels.compiling import Floats

POWER_STEPS = 2
MOST_TURNS = 100
TURNING_WORK = 2e8  # a turn costs the cube of the number of topics
FEWEST_TURNS = 3
TOLERANCE = 1e-5
LEAST = 1e-6  # share; a topic with none could never gain any


def agreed_shares(
    roots: Floats,
    topics: int,
    sharpness: float,
    random: np.random.Generator,
    rows: NDArray[np.intp] | slice = slice(None),
) -> Floats:
    """D × K, from the square roots of the shares, D × chains × their topics. Only the `rows` decide the topics.

    A sharpness of 2 undoes the roots. More leaves a document to its main topic, and less leaves it open.
    """
    side_by_side = roots.reshape(len(roots), -1)
    scores = side_by_side @ _turned_axes(side_by_side[rows], topics, roots.shape[2], random)
    scores = scores.clip(min=0) / (scores.max(axis=1, keepdims=True).clip(min=0) + LEAST)
    weights = scores**sharpness + LEAST
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def gap_after(roots: Floats, topics: int, random: np.random.Generator) -> float:
    """How many times as much of the chains the last of the topics explains as one more would."""
    _, lengths = _principal_axes(roots.reshape(len(roots), -1), topics + 1, random)
    return float(np.square(lengths[1] / (lengths[0] + LEAST)))


def standardised(shares: Floats) -> Floats:
    """The product of two such columns is their correlation."""
    centred = shares - shares.mean(axis=0)
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-30))


def _turned_axes(matrix: Floats, count: int, of_one_chain: int, random: np.random.Generator) -> Floats:
    axes, lengths = _principal_axes(matrix, count, random)
    loadings = axes * lengths
    one_chain = loadings[:of_one_chain]
    largest = np.argsort(-np.square(one_chain).sum(axis=1), kind="stable")[:count]
    turn = _varimax(loadings, _nearest_turn(one_chain[largest].T)[0])
    turn *= np.where(np.sum((loadings @ turn) ** 3, axis=0) < 0, -1, 1)
    return axes @ turn


def _principal_axes(matrix: Floats, count: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Right singular vectors and their values, by subspace iteration (Halko, Martinsson and Tropp 2011)."""
    columns = matrix.shape[1]
    width = 2 * count + 10
    if columns <= 2 * width:  # then all of them cost less
        values, vectors = np.linalg.eigh(matrix.T @ matrix)
    else:
        basis = random.standard_normal((columns, width), np.float32)
        for _ in range(POWER_STEPS):
            basis = np.linalg.qr(matrix.T @ (matrix @ basis)).Q
        projected = matrix @ basis
        values, vectors = np.linalg.eigh(projected.T @ projected)
        vectors = basis @ vectors
    return vectors[:, -count:], np.sqrt(values[-count:].clip(min=0))


def _varimax(loadings: Floats, turn: Floats) -> Floats:
    """The turn after which each row loads most nearly on one column (Kaiser 1958)."""
    reached = 0.0
    for _ in range(int(np.clip(TURNING_WORK / len(turn) ** 3, FEWEST_TURNS, MOST_TURNS))):
        turned = loadings @ turn
        squares = np.square(turned)
        turn, criterion = _nearest_turn(loadings.T @ (turned * (squares - squares.mean(axis=0))))
        if criterion <= reached * (1 + TOLERANCE):
            break
        reached = criterion
    return turn


def _nearest_turn(matrix: Floats) -> tuple[Floats, float]:
    """The orthogonal matrix that is most like this one, and the product of the two."""
    left, values, right = np.linalg.svd(matrix)
    return left @ right, float(values.sum())

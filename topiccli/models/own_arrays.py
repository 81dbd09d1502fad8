"""The arrays that a family declares: checked, reordered and widened by their axes alone."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiccli.messages import msg
from topiccli.models.family import TERM_AXIS, TOPIC_AXIS, Array
from topiccli.runtime.arrays import Arrays, cast, require

_NUMBERS: dict[type, type] = {float: np.float64, int: np.int64}


def conformed(declared: Sequence[Array], arrays: Mapping[str, Any], topics: int, terms: int) -> Arrays:
    """Raises KeyError, TypeError or ValueError unless each is as it was declared."""
    lengths = {TOPIC_AXIS: topics, TERM_AXIS: terms}
    found = {}
    for each in _held(declared, arrays):
        values = np.asarray(arrays[each.name])
        wrong_shape = msg("{name} has the wrong shape", name=each.name)
        require(values.ndim == len(each.axes), wrong_shape)
        for axis, length in zip(each.axes, values.shape, strict=True):
            require(lengths.setdefault(axis, length) == length, wrong_shape)
        found[each.name] = _with_right_values(each, values, topics)
    return found


def reordered(declared: Sequence[Array], arrays: Arrays, order: NDArray[np.intp]) -> Arrays:
    """`order` lists the old topics by their new numbers."""
    new_numbers = np.append(np.argsort(order), -1)
    moved = {}
    for each in _held(declared, arrays):
        values = arrays[each.name]
        for position, axis in enumerate(each.axes):
            if axis == TOPIC_AXIS:
                values = values.take(order, position)
        moved[each.name] = new_numbers[values] if each.names_topics else values
    return moved


def with_new_terms(declared: Sequence[Array], arrays: Arrays, added: int) -> Arrays:
    """The new terms get zeros."""
    widened = dict(arrays)
    for each in _held(declared, arrays):
        if TERM_AXIS in each.axes:
            widths = [(0, added if axis == TERM_AXIS else 0) for axis in each.axes]
            widened[each.name] = np.pad(arrays[each.name], widths, constant_values=each.holds())
    return widened


def _held(declared: Sequence[Array], arrays: Mapping[str, Any]) -> list[Array]:
    return [each for each in declared if each.name in arrays or not each.is_optional]


def _with_right_values(declared: Array, values: NDArray[Any], topics: int) -> NDArray[Any]:
    if declared.holds is str:
        require(values.dtype.kind == "U", msg("{name} is not a list of text", name=declared.name))
        return values
    values = cast(values, _NUMBERS[declared.holds])
    low = -1 if declared.names_topics else declared.low
    high = topics - 1 if declared.names_topics else declared.high
    require(((low <= values) & (values <= high)).all(), msg("{name} is out of range", name=declared.name))
    return values

"""The files of a checkpoint.

Kernels trust their arrays, and only a method knows what its state may hold. So each file carries a digest, and
nothing is read back but exactly what was saved.
"""

import hashlib
import json
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_type_hints

import numpy as np

from topiccli.engine.kernels.compiling import lane_copy, padded_width
from topiccli.messages import msg
from topiccli.runtime.arrays import Arrays, damage_reported, read_arrays, require, write_arrays

Record = TypeVar("Record")
_Place = list[str | int]  # the keys and indices that lead to a value

VALUES = "others"  # the array that holds the JSON
_DIGEST = "digest"


class Snapshot(NamedTuple):
    """One moment of a fit. The digest of its main file ties the shards' files to it."""

    folder: Path
    digest: str

    def write_shard(self, number: int, arrays: Arrays) -> None:
        write_sealed(shard_path(self.folder, number), arrays, f"{self.digest} {number}")

    def read_shard(self, number: int) -> Arrays:
        arrays = read_arrays(shard_path(self.folder, number))
        unseal(arrays, f"{self.digest} {number}")
        return arrays


def shard_path(folder: Path, number: int) -> Path:
    return folder / f"{number}.npz"


def checkpoint_damage_reported(folder: Path) -> AbstractContextManager[None]:
    return damage_reported(folder, msg("checkpoint"), msg("Delete it and fit again."))


def write_sealed(path: Path, arrays: Arrays, context: str = "") -> str:
    """Returns the digest."""
    digest = _digest(arrays, context)
    with path.open("wb") as file:
        write_arrays(file, {**arrays, _DIGEST: digest})
    return digest


def unseal(arrays: Arrays, context: str = "") -> str:
    """Take the digest out of what was read, and check the rest against it."""
    digest = str(arrays.pop(_DIGEST))
    require(digest == _digest(arrays, context), msg("it has changed since it was saved"))
    return digest


def as_arrays(values: Mapping[str, Any]) -> Arrays:
    """The arrays at any depth, and one more for the JSON of all the rest. A dataclass becomes a dictionary."""
    arrays: Arrays = {}
    places: dict[str, _Place] = {}

    def plain(value: Any, place: _Place) -> Any:
        if isinstance(value, np.ndarray):
            name = f"array_{len(arrays)}"
            arrays[name] = value
            places[name] = place
            return None
        if is_dataclass(value):
            value = {each.name: getattr(value, each.name) for each in fields(value)}
        if isinstance(value, Mapping):
            return {key: plain(each, [*place, key]) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [plain(each, [*place, index]) for index, each in enumerate(value)]
        return value.item() if isinstance(value, np.generic) else value

    rest = plain(values, [])
    return arrays | {VALUES: np.array(json.dumps({"rest": rest, "places": places}))}


def from_arrays(arrays: Arrays) -> dict[str, Any]:
    saved = json.loads(str(arrays[VALUES]))
    for name, place in saved["places"].items():
        holder = saved["rest"]
        for key in place[:-1]:
            holder = holder[key]
        array = arrays[name]
        fills_lanes = array.dtype == np.float32 and array.ndim == 2 and array.shape[1] == padded_width(array.shape[1])
        holder[place[-1]] = lane_copy(array) if fills_lanes else array
    return dict(saved["rest"])


def rebuilt(kind: type[Record], values: Mapping[str, Any]) -> Record:
    """A dataclass from the dictionary that it became."""
    hints = get_type_hints(kind)
    inner = {name: hint for name, hint in hints.items() if isinstance(hint, type) and is_dataclass(hint)}
    return kind(**{name: rebuilt(inner[name], value) if name in inner else value for name, value in values.items()})


def _digest(arrays: Arrays, context: str) -> str:
    digest = hashlib.sha256(context.encode())
    for name, array in sorted(arrays.items()):
        digest.update(repr((name, array.dtype.str, array.shape)).encode())
        digest.update(array.ravel().view(np.uint8).data)
    return digest.hexdigest()

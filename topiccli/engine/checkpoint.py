"""The saved state of a fit in progress."""

import json
import os
import time
import zipfile
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from topiccli.engine.shards import Shards, checked, state_path
from topiccli.errors import InputError
from topiccli.runtime.arrays import read_arrays
from topiccli.runtime.destinations import foreign_entry
from topiccli.runtime.files import restore_folder, scratch_folder, whole_folder
from topiccli.runtime.progress import note

_COST_SHARE = 0.05  # of the fit's time, at most


class Checkpoint:
    """A folder with one file a shard and one for the rest. `identity` is a hash of the data and the options."""

    def __init__(self, folder: Path, identity: str, interval: float | None, resume: bool) -> None:
        self.folder = folder
        self._identity, self._interval = identity, interval
        self._due = time.monotonic() + (30 if interval is None else interval)
        restore_folder(folder)
        _check_only_checkpoint(folder)
        self._is_ours = resume and folder.exists()

    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def save(self, values: dict[str, Any], shards: Shards) -> None:
        started = time.monotonic()
        arrays: dict[str, Any] = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
        others = {name: value for name, value in values.items() if name not in arrays}
        with whole_folder(self.folder, _check_only_checkpoint) as folder:
            shards.save(folder)
            np.savez(folder / "fit.npz", identity=self._identity, others=json.dumps(others, default=_plain), **arrays)
        self._is_ours, now = True, time.monotonic()
        self._due = now + (max(30, (now - started) / _COST_SHARE) if self._interval is None else self._interval)

    def load(self) -> dict[str, Any] | None:
        if not self._is_ours:
            return None
        with checked(self.folder):
            arrays = read_arrays(self.folder / "fit.npz")
            if str(arrays.pop("identity")) != self._identity:
                raise InputError(
                    f"{self.folder} comes from other data, options or another version. "
                    "Repeat the first command exactly, or leave out --resume to start again."
                )
            return dict(json.loads(str(arrays.pop("others")))) | arrays

    def remove(self) -> None:
        if _is_checkpoint(self.folder):
            # Moved away first, so that a kill cannot leave half of it to be resumed.
            with scratch_folder(self.folder) as scratch:
                self.folder.rename(scratch / "done")
        elif os.path.lexists(self.folder):
            note(f"{self.folder} holds something that topiccli did not write, so it stays.")


def _check_only_checkpoint(folder: Path) -> None:
    if os.path.lexists(folder) and not _is_checkpoint(folder):
        raise InputError(
            f"{folder} is in the way of this fit's checkpoints: it is damaged, or holds something that "
            "topiccli did not write. Move it, or choose another -o."
        )


def _is_checkpoint(folder: Path) -> bool:
    """Whether topiccli wrote it, and all that is in it."""
    entries = _own_entries(folder)
    return bool(entries) and not folder.is_symlink() and not foreign_entry(folder, entries)


def _own_entries(folder: Path) -> set[Path]:
    try:
        with zipfile.ZipFile(folder / "fit.npz") as archive:
            arrays = set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return set()
    if not {"identity.npy", "others.npy"} <= arrays:
        return set()
    states = (state_path(folder, number) for number in count())
    return {folder / "fit.npz", *takewhile(Path.is_file, states)}


def _plain(number: np.generic) -> Any:
    """json knows none of NumPy's numbers but float64."""
    return number.item()

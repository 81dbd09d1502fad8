"""The saved state of a fit in progress."""

import os
import time
import zipfile
from collections.abc import Mapping
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from topiccli.engine.shards import Shards
from topiccli.engine.snapshots import (
    VALUES,
    Snapshot,
    as_arrays,
    checkpoint_damage_reported,
    from_arrays,
    shard_path,
    unseal,
    write_sealed,
)
from topiccli.errors import InputError
from topiccli.messages import msg
from topiccli.runtime.arrays import read_arrays
from topiccli.runtime.destinations import foreign_entry
from topiccli.runtime.files import restore_folder, scratch_folder, whole_folder
from topiccli.runtime.progress import note

_MAIN_FILE = "fit.npz"
_SECONDS = 30  # between saves, at least
_COST_SHARE = 0.05  # of the fit's time, at most


class Saved(NamedTuple):
    values: dict[str, Any]
    snapshot: Snapshot  # for the shards


class Checkpoint:
    """A folder with one file a shard and one for the rest. `identity` is a hash of the data and the options."""

    def __init__(self, folder: Path, identity: str, interval: float | None, resume: bool) -> None:
        self.folder = folder
        self._identity = identity
        self._interval = interval
        self._schedule(cost=0)
        restore_folder(folder)
        _check_only_checkpoint(folder)
        self._is_ours = resume and folder.exists()

    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def save(self, values: Mapping[str, Any], shards: Shards) -> None:
        started = time.monotonic()
        with whole_folder(self.folder, _check_only_checkpoint) as folder:
            digest = write_sealed(folder / _MAIN_FILE, as_arrays(values) | {"identity": np.array(self._identity)})
            shards.save(Snapshot(folder.absolute(), digest))
        self._is_ours = True
        self._schedule(cost=time.monotonic() - started)

    def load(self) -> Saved | None:
        if not self._is_ours:
            return None
        with checkpoint_damage_reported(self.folder):
            arrays = read_arrays(self.folder / _MAIN_FILE)
            if str(arrays["identity"]) != self._identity:
                raise InputError(
                    msg(
                        "{folder} comes from other data, options or another version. "
                        "Repeat the first command exactly, or leave out {option.resume} to start again.",
                        folder=self.folder,
                    )
                )
            digest = unseal(arrays)
            return Saved(from_arrays(arrays), Snapshot(self.folder.absolute(), digest))

    def remove(self) -> None:
        if _is_checkpoint(self.folder):
            # Moved away first, so that a kill cannot leave half of it to be resumed.
            with scratch_folder(self.folder) as scratch:
                self.folder.rename(scratch / "done")
        elif os.path.lexists(self.folder):
            note(msg("{folder} holds something that topiccli did not write, so it stays.", folder=self.folder))

    def _schedule(self, cost: float) -> None:
        wait = max(_SECONDS, cost / _COST_SHARE) if self._interval is None else self._interval
        self._due = time.monotonic() + wait


def _check_only_checkpoint(folder: Path) -> None:
    if os.path.lexists(folder) and not _is_checkpoint(folder):
        raise InputError(
            msg(
                "{folder} is in the way of this fit's checkpoints: it is damaged, or holds something that "
                "topiccli did not write. Move it, or choose another {option.output}.",
                folder=folder,
            )
        )


def _is_checkpoint(folder: Path) -> bool:
    """Whether topiccli wrote it, and all that is in it."""
    entries = _own_entries(folder)
    return bool(entries) and not folder.is_symlink() and not foreign_entry(folder, entries)


def _own_entries(folder: Path) -> set[Path]:
    try:
        with zipfile.ZipFile(folder / _MAIN_FILE) as archive:
            members = set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return set()
    if not {"identity.npy", f"{VALUES}.npy"} <= members:
        return set()
    shard_files = (shard_path(folder, number) for number in count())
    return {folder / _MAIN_FILE, *takewhile(Path.is_file, shard_files)}

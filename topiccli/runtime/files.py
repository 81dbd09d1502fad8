"""Outputs that appear whole or not at all, and scratch folders that do not outlive their use."""

import glob
import os
import platform
import secrets
import shutil
import stat
import sys
import tempfile
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from topiccli.runtime.destinations import check_writable, check_writable_folder, failures_named, is_stream, real_path
from topiccli.runtime.streams import is_standard_output, write_standard_output

SCRATCH_SUFFIX = ".partial"

# Given exactly 0o700, Python on Windows makes a private access list, which an output would carry to its place.
_PRIVATE = stat.S_IRWXU | stat.S_ISVTX
_BLOCK_BYTES = 2**20


@contextmanager
def scratch_folder(beside: Path | None = None) -> Iterator[Path]:
    """A private folder next to an output, or in the system's temporary folder."""
    if beside is None or is_stream(beside):
        beside = Path(tempfile.gettempdir(), "topiccli")
    place = real_path(beside)
    restore_folder(place)
    for abandoned in _abandoned(place):
        shutil.rmtree(abandoned, ignore_errors=True)
    folder = place.parent / f"{_scratch_prefix(place)}{os.getpid()}.{secrets.token_hex(4)}{SCRATCH_SUFFIX}"
    with failures_named(beside):
        folder.mkdir(_PRIVATE)
    try:
        with failures_named(beside, within=folder):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


class KeptFolder:
    """A scratch folder that lasts as long as this object."""

    def __init__(self) -> None:
        stack = ExitStack()
        self.path = stack.enter_context(scratch_folder()) / "corpus"
        weakref.finalize(self, stack.close)
        self.path.mkdir()


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file is replaced in one step. A pipe or a device gets the same bytes, once they are all made."""
    check_writable(path)
    with scratch_folder(path) as scratch:
        new = scratch / "new"
        with new.open("wb") as file:
            yield file
        if is_stream(path):
            _pour(new, path)
            return
        place = real_path(path)
        _settle(new, place)
        new.replace(place)


@contextmanager
def whole_folder(path: Path, check_ours: Callable[[Path], None]) -> Iterator[Path]:
    """`check_ours` refuses a path at which something of the user's would be lost. It is asked again after the work."""
    check_ours(path)
    check_writable_folder(path)
    with scratch_folder(path) as scratch:
        place = real_path(path)
        new = scratch / "new"
        new.mkdir()
        yield new
        for made in [*new.rglob("*"), new]:
            _settle(made, place / made.relative_to(new))
        check_ours(path)
        # No portable call swaps two folders, so the old one waits where restore_folder finds it.
        try:
            with suppress(FileNotFoundError):
                place.rename(scratch / "old")
            new.rename(place)
        finally:
            _undo_half_swap(scratch, place)


def restore_folder(path: Path) -> None:
    """Put back a folder whose writer was killed between the two renames."""
    if not os.path.exists(path):  # noqa: PTH110 (never raises)
        place = real_path(path)
        with suppress(OSError):
            for scratch in _abandoned(place):
                _undo_half_swap(scratch, place)


def _undo_half_swap(scratch: Path, place: Path) -> None:
    if (scratch / "old").exists() and (scratch / "new").exists() and not os.path.lexists(place):
        (scratch / "old").rename(place)


def _settle(new: Path, old: Path) -> None:
    """Flush a new file to disk, and give it, or a new folder, the owner and the mode of the one that it replaces."""
    if new.is_file():
        with new.open("rb+") as file:
            os.fsync(file.fileno())
    if not old.exists():
        return
    if sys.platform != "win32":
        with suppress(OSError):  # a member of the group may keep it, and only root the owner
            os.chown(new, -1, old.stat().st_gid)
            os.chown(new, old.stat().st_uid, -1)
    shutil.copymode(old, new)


def _pour(source: Path, stream: Path) -> None:
    with source.open("rb") as file:
        if is_standard_output(stream):
            write_standard_output(iter(lambda: file.read(_BLOCK_BYTES), b""))
        else:
            with failures_named(stream), stream.open("ab") as sink:
                shutil.copyfileobj(file, sink)


def _scratch_prefix(place: Path) -> str:
    """It tells the machine too, since on shared storage a process number alone means nothing."""
    owner = zlib.crc32(os.fsencode(f"{platform.node()}/{place.name}"))
    return f".{place.name[:50]}.{owner:08x}."


def _abandoned(place: Path) -> Iterator[Path]:
    """This output's scratch folders whose process has ended."""
    prefix = _scratch_prefix(place)
    for folder in place.parent.glob(f"{glob.escape(prefix)}*{SCRATCH_SUFFIX}"):
        import psutil

        process = folder.name.removeprefix(prefix).partition(".")[0]
        if process.isdecimal() and not psutil.pid_exists(int(process)):
            yield folder

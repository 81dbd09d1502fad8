"""Outputs that appear whole or not at all, and scratch folders that do not outlive their use."""

import glob
import os
import platform
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from topiccli.errors import InputError

_MACHINE = f"{zlib.crc32(platform.node().encode()):x}"  # on shared storage, a process number alone means nothing


@contextmanager
def scratch_folder(beside: Path | None = None) -> Iterator[Path]:
    """A private folder next to an output, or in the system's temporary folder."""
    beside = beside or Path(tempfile.gettempdir(), "topiccli")
    prefix = f".{beside.name[:50]}.{_MACHINE}."
    _remove_abandoned(beside.parent, prefix)
    with _naming(beside):
        folder = Path(tempfile.mkdtemp(".partial", f"{prefix}{os.getpid()}.", beside.parent)).absolute()
    try:
        with _naming(beside, within=folder):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    path = path.resolve()
    with scratch_folder(path) as scratch:
        with (scratch / "new").open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(path, scratch / "new")
        (scratch / "new").replace(path)


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    path = path.resolve()
    with scratch_folder(path) as scratch:
        (new := scratch / "new").mkdir()
        yield new
        for name in filter(Path.is_file, new.rglob("*")):
            with name.open("rb+") as file:
                os.fsync(file.fileno())
        # No portable call swaps two folders, so the old one waits where restore_folder finds it.
        aside = _aside(path)
        try:
            with suppress(FileNotFoundError):
                aside.rename(scratch / "older")
            with suppress(FileNotFoundError):
                path.rename(aside)
            new.rename(path)
        finally:
            restore_folder(path)
        with suppress(FileNotFoundError):
            aside.rename(scratch / "old")


def restore_folder(path: Path) -> None:
    """Put back a folder whose writer was killed between the two renames."""
    if not os.path.lexists(path):
        with suppress(OSError, ValueError):
            _aside(path).rename(path)


def _aside(path: Path) -> Path:
    return path.with_name(f".{path.name}.old")


@contextmanager
def _naming(output: Path, within: Path | None = None) -> Iterator[None]:
    """Report a failure to write under the name that the user gave."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        if within and error.filename and not str(error.filename).startswith(str(within)):
            raise
        raise InputError(
            f"Cannot write {output}: {error.strerror or error}. "
            "Check that its folder exists, is writable and has free space."
        ) from None


def _remove_abandoned(parent: Path, prefix: str) -> None:
    for folder in parent.glob(f"{glob.escape(prefix)}*.partial"):
        import psutil

        process = folder.name.removeprefix(prefix).partition(".")[0]
        if process.isdigit() and not psutil.pid_exists(int(process)):
            shutil.rmtree(folder, ignore_errors=True)

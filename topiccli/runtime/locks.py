"""One writer at a time for each output. The system frees the lock of a process that is killed."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from topiccli.messages import msg
from topiccli.runtime.destinations import failures_named, is_stream, real_path
from topiccli.runtime.progress import note


@contextmanager
def locked(outputs: Iterable[Path]) -> Iterator[None]:
    """Waits for other writers. All take their locks in one order, so no two wait for each other."""
    lock_files = {_lock_file(output): output for output in outputs if not is_stream(output)}
    with ExitStack() as held:
        for lock_file in sorted(lock_files):
            held.enter_context(_holding(lock_file, lock_files[lock_file]))
        yield


def _lock_file(output: Path) -> Path:
    """The output itself cannot bear the lock: it may not exist yet, and it is replaced."""
    place = real_path(output)
    checksum = zlib.crc32(os.fsencode(place.name.lower()))
    return place.parent / f".topiccli.{checksum:08x}.lock"


@contextmanager
def _holding(lock_file: Path, output: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file, mode=0o666)  # another user may write the same output
    with failures_named(output):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            note(msg("Another topiccli is writing {output}. Waiting for it to end.", output=output))
            lock.acquire()
    try:
        yield
    finally:
        # While it is held, so that no one can take the old file. On Windows this fails, and release removes it.
        with suppress(OSError):
            lock_file.unlink()
        lock.release()

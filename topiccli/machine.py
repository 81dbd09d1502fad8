"""The cores and memory that this process may use. A container or a batch system allows less than the machine has."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

OWN_GROUPS = Path("/proc/self/cgroup")
GROUPS = Path("/sys/fs/cgroup")

_NO_LIMIT = (OSError, ValueError)  # its file is missing, or says "max"


class _MemoryFiles(NamedTuple):
    limit: str
    used: str
    cache_fields: tuple[str, ...]  # of memory.stat: cached files, which count as used but are given up on demand


_MEMORY_V1 = _MemoryFiles(
    "memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")
)
_MEMORY_V2 = _MemoryFiles("memory.max", "memory.current", ("active_file", "inactive_file"))


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *(math.ceil(quota) for quota in _cpu_quotas() if quota > 0)])


def free_memory() -> int:
    import psutil

    return max(0, min([psutil.virtual_memory().available, *_memory_allowances()]))


def limit_thread_pools() -> None:
    """For a program to call before it imports NumPy and numba, which size their pools once, and heed no quota."""
    cores = str(usable_cores())
    for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"):  # OpenBLAS and MKL read the first
        os.environ.setdefault(name, cores)


def _cpu_quotas() -> Iterator[float]:
    """In cores. Version 1 gives a negative one for no limit."""
    for group in _groups("cpu"):
        with suppress(*_NO_LIMIT):
            quota, period = (group / "cpu.max").read_text().split()
            yield int(quota) / int(period)
        with suppress(*_NO_LIMIT):
            yield _number(group / "cpu.cfs_quota_us") / _number(group / "cpu.cfs_period_us")


def _memory_allowances() -> Iterator[int]:
    for group in _groups("memory"):
        for files in (_MEMORY_V1, _MEMORY_V2):
            with suppress(*_NO_LIMIT):
                yield _number(group / files.limit) - _memory_held(group, files)


def _memory_held(group: Path, files: _MemoryFiles) -> int:
    held = 0
    with suppress(OSError):  # some sandboxes give the limit alone
        held = _number(group / files.used)
        for line in (group / "memory.stat").read_text().splitlines():
            field, _, size = line.partition(" ")
            if field in files.cache_fields:
                held -= int(size)
    return held


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of those above it, each of which may set a limit.

    In a container the top folder is the container's own group, and the deeper ones may not exist.
    """
    if not OWN_GROUPS.exists():
        return
    for line in os.fsdecode(OWN_GROUPS.read_bytes()).splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        top = GROUPS / controller if controllers else GROUPS  # version 2 names no controller
        own = PurePosixPath(name).relative_to("/")
        for group in (own, *own.parents):
            yield top / group


def _number(file: Path) -> int:
    return int(file.read_text())

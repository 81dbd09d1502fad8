"""A container's limits, and the cache of machine code."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from running import LINES, ROOT, refusal, write

from topiccli import machine
from topiccli.runtime.processes import local_workers

MB = 2**20
V1 = "4:memory:/docker/a1\n2:cpu,cpuacct:/docker/a1\n1:name=systemd:/docker/a1\n0::/\n"
V2 = "0::/batch/job\n"


@pytest.fixture
def within(monkeypatch):
    """Puts the process in control groups, on a machine with 64 cores and 64 GB."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(64), raising=False)
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 2**36}))
    monkeypatch.setattr(machine, "OWN_GROUPS", Path("own").absolute())
    monkeypatch.setattr(machine, "GROUPS", Path("groups").absolute())

    def enter(own, files):
        write("own", own)
        for name, text in files.items():
            write(f"groups/{name}", f"{text}\n")

    return enter


@pytest.mark.parametrize(
    ("own", "files", "cores"),
    [
        ("0::/\n", {"cpu.max": "150000 100000"}, 2),
        ("0::/\n", {"cpu.max": "5000 100000"}, 1),
        ("0::/\n", {"cpu.max": "max 100000"}, 64),
        (V2, {"batch/cpu.max": "400000 100000", "batch/job/cpu.max": "800000 100000"}, 4),
        (V1, {"cpu/cpu.cfs_quota_us": 300000, "cpu/cpu.cfs_period_us": 100000}, 3),
        (V1, {"cpu/docker/a1/cpu.cfs_quota_us": 50000, "cpu/docker/a1/cpu.cfs_period_us": 10000}, 5),
        (V1, {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, 64),
    ],
)
def test_a_cpu_quota(own, files, cores, within):
    within(own, files)
    assert machine.usable_cores() == cores


def test_a_machine_without_control_groups(within):
    assert (machine.usable_cores(), machine.free_memory()) == (64, 2**36)


def test_thread_pools_follow_the_quota_unless_the_user_sized_them(within, monkeypatch):
    within("0::/\n", {"cpu.max": "300000 100000"})
    monkeypatch.setattr(os, "environ", {"NUMBA_NUM_THREADS": "5"})
    machine.limit_thread_pools()
    assert os.environ == {"OMP_NUM_THREADS": "3", "NUMBA_NUM_THREADS": "5"}


@pytest.mark.parametrize(
    ("own", "files", "free"),
    [
        (V2, {"batch/job/memory.max": "max"}, 2**36),
        (V2, {"memory.max": 500 * MB}, 500 * MB),
        (
            V2,
            {
                "batch/memory.max": 500 * MB,
                "batch/memory.current": 490 * MB,
                "batch/memory.stat": f"anon {90 * MB}\nactive_file {100 * MB}\ninactive_file {300 * MB}",
            },
            410 * MB,
        ),
        (V1, {"memory/memory.limit_in_bytes": 2**63 - 4096}, 2**36),
        (
            V1,
            {
                "memory/memory.limit_in_bytes": 500 * MB,
                "memory/memory.usage_in_bytes": 300 * MB,
                "memory/memory.stat": f"inactive_file {MB}\ntotal_inactive_file {100 * MB}",
            },
            300 * MB,
        ),
    ],
)
def test_a_memory_limit(own, files, free, within):
    within(own, files)
    assert machine.free_memory() == free


def test_a_fit_and_its_processes_keep_to_the_memory_limit(within):
    within("0::/\n", {"memory.max": 200 * MB})
    write("in.txt", "\n".join(f"a{n} b{n} c{n}" for n in range(5000)))
    assert "0.2 GB of memory" in refusal("fit", "lda", "in.txt", *LINES, "--min-df", 1, "-k", 5000, "-o", "a.npz")
    with local_workers(8) as workers:
        assert list(workers.map(abs, range(-20, 0))) == list(range(20, 0, -1))
        assert len(workers.executor._processes) == 1


KERNEL = """
from topiccli.engine.kernels.compiling import serial
from topiccli.engine.kernels.lanes import WIDTH

@serial
def width():
    return WIDTH
"""


def fresh_kernel():
    return runpy.run_path(str(Path("probe.py").absolute()))["width"]


@pytest.fixture
def cached(monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(Path("cache").absolute()))
    write("probe.py", KERNEL)
    assert fresh_kernel()() == 16


@pytest.mark.parametrize("kept", [0, 0.5])
@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_compiled_again_and_mended(files, kept, cached):
    [file] = Path("cache").rglob(files)
    os.truncate(file, int(kept * file.stat().st_size))
    for hits in (0, 1):
        kernel = fresh_kernel()
        assert kernel() == 16 and kernel.stats.cache_hits.total() == hits


def test_a_cache_that_cannot_be_saved_stops_nothing(cached, monkeypatch):
    def full(*values):
        raise OSError(28, "No space left on device")

    shutil.rmtree("cache")
    monkeypatch.setattr(os, "replace", full)
    assert fresh_kernel()() == 16


def test_a_change_to_a_file_that_kernels_take_in_compiles_them_again():
    shutil.copytree(ROOT / "topiccli", "topiccli", ignore=shutil.ignore_patterns("__pycache__"))
    write("topiccli/engine/kernels/probe.py", KERNEL)
    probe = [sys.executable, "-c", "from topiccli.engine.kernels.probe import width; print(width())"]
    assert int(subprocess.check_output(probe)) == 16
    with Path("topiccli/engine/kernels/lanes.py").open("a") as lanes:
        lanes.write("WIDTH = 32\n")
    assert int(subprocess.check_output(probe)) == 32

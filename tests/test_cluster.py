"""A real Dask scheduler and two worker processes, on loopback."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client
from running import ARTICLES, LINES, contents, plant, refusal, run, spawn, wait_for

DASK = [sys.executable, "-m", "dask"]
PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    options = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    found = folder / "scheduler.json"
    processes = [subprocess.Popen([*DASK, "scheduler", *PRIVATE, "--port", "0", "--scheduler-file", found], **options)]
    try:
        wait_for(lambda: found.exists() and found.read_text().rstrip().endswith("}"))
        address = json.loads(found.read_text())["address"]
        worker = [*DASK, "worker", address, *PRIVATE, "--no-nanny", "--nthreads", "1", "--local-directory", folder]
        processes += [subprocess.Popen(worker, **options) for _ in range(2)]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield ["--scheduler", address], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def sharded(monkeypatch):
    monkeypatch.setattr("topiccli.corpus.building.GIVEN_CHARACTERS", 40_000)
    plant("in.txt", 5)
    run("tokenize", "in.txt", *LINES, "-j", 1, "-o", "corpus")
    return ["corpus", "-k", 5, "--shard-size", 1]


def test_tokenize_and_assign(cluster, made, monkeypatch):
    model = made("lda.npz")
    monkeypatch.setattr("topiccli.corpus.building.PROSE_CHARACTERS", 5000)
    run("tokenize", ARTICLES, "-j", 1, "-o", "here")
    run("tokenize", ARTICLES, *cluster[0], "-o", "there")
    assert contents("here") == contents("there")
    assert run("assign", model, ARTICLES, *cluster[0]).text == run("assign", model, ARTICLES, "-j", 1).text


@pytest.mark.parametrize("method", ["lda", "plsa", "lda --method vb", "hdp", "lda --shard-size 1000000"])
def test_the_model_is_the_same_as_the_local_one(method, cluster, sharded):
    kind, *options = method.split()
    fit = ["fit", kind, *sharded, *options, "--iterations", 25]
    run(*fit, "-o", "here.npz")
    run(*fit, *cluster[0], "-o", "there.npz")
    assert contents("here.npz") == contents("there.npz")


def test_a_killed_worker_changes_nothing(cluster, sharded):
    fit = ["fit", "lda", *sharded, "--iterations", 150]
    run(*fit, "-o", "here.npz")
    process = spawn(*fit, *cluster[0], "--checkpoint-every", 0.1, "-o", "there.npz")
    wait_for(Path("there.npz.checkpoint").exists)
    cluster[1][0].kill()
    notes = process.communicate(timeout=120)[1].decode()
    assert process.returncode == 0 and "Lost" in notes and "Resumed" in notes and "Traceback" not in notes
    assert contents("here.npz") == contents("there.npz")


@pytest.mark.parametrize("is_listening", [False, True])
def test_an_unreachable_scheduler(is_listening, monkeypatch):
    monkeypatch.setattr("topiccli.runtime.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if is_listening:
            silent.listen()
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert "Cannot reach a Dask scheduler" in refusal("tokenize", ARTICLES, "--scheduler", address)

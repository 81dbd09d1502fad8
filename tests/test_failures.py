"""Kills, full disks and rivals: the old output is whole or the new one is, and no process is left."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from running import (
    ARTICLES,
    LINES,
    NEW,
    contents,
    finish,
    leftovers,
    plant,
    refusal,
    run,
    spawn,
    topic_count,
    wait_for,
    write,
)

from topiccli.engine.checkpoint import Checkpoint

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")


@pytest.fixture
def writers(made):
    model = made("lda.npz")
    return {
        "corpus": ["tokenize", NEW],
        "fit.npz": ["fit", "plsa", made("corpus"), "-k", 2],
        "update.npz": ["update", model, NEW],
        "label.npz": ["label", model, write("names.tsv", "1\tx")],
        "assign.xlsx": ["assign", model, made("corpus")],
        "terms.csv": ["terms", made("corpus")],
        "report.html": ["report", model, NEW],
    }


def place_old(name, made):
    if name == "corpus":
        shutil.rmtree(name, ignore_errors=True)
        shutil.copytree(made("corpus"), name)
    else:
        write(name, "old")
    return contents(name)


OUTPUTS = ["corpus", "fit.npz", "update.npz", "label.npz", "assign.xlsx", "terms.csv", "report.html"]


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_kill_at_any_moment(name, writers, made):
    command = [*writers[name], "-o", name]
    run(*command)
    new = contents(name)
    for delay in (0, 0.003, 0.03, 0.3):
        old = place_old(name, made)
        process = spawn(*command)
        wait_for(lambda: any(Path().glob(f".*.{process.pid}.*")) or process.poll() is not None)  # noqa: B023
        time.sleep(delay)
        process.kill()
        process.communicate()
        if name == "corpus":
            run("terms", name)
        assert contents(name) in (old, new)
    run(*command)
    assert contents(name) == new and leftovers() == []


@pytest.mark.parametrize("next_command", [["terms", "corpus"], ["tokenize", "missing.txt", "-o", "corpus"]])
def test_a_kill_between_the_two_renames_of_a_folder(next_command, made):
    old = place_old("corpus", made)
    dying = (
        "import os, pathlib, topiccli.cli.main as cli; rename = pathlib.Path.rename;"
        "pathlib.Path.rename = lambda path, to: (rename(path, to), os._exit(9)); cli.main()"
    )
    assert subprocess.run([sys.executable, "-c", dying, "tokenize", NEW, "-q", "-o", "corpus"]).returncode == 9
    assert not Path("corpus").exists()
    run(*next_command, status=0 if next_command[0] == "terms" else 1)
    assert contents("corpus") == old


@posix
@pytest.mark.parametrize("name", OUTPUTS)
def test_a_full_disk(name, writers, made):
    import resource

    run(*writers[name], "-o", name)  # so that the kernels are cached
    old = place_old(name, made)
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))  # noqa: E731
    process = spawn(*writers[name], "-o", name, preexec_fn=limit)
    assert "free space" in finish(process, status=1).notes
    assert contents(name) == old and leftovers() == []


@posix
@pytest.mark.parametrize("name", OUTPUTS)
def test_a_read_only_folder(name, writers, monkeypatch):
    Path("locked").mkdir(0o555)
    if os.geteuid() == 0:  # root may write anywhere, so the system's answer is stood in for
        monkeypatch.setattr("os.access", lambda path, mode: Path(path).name != "locked")
    assert "read-only" in refusal(*writers[name], "-o", f"locked/{name}")
    assert list(Path("locked").iterdir()) == []


@pytest.mark.parametrize("name", ["corpus", "out.tsv"])
def test_two_commands_onto_one_output(name):
    results = []
    for source in (ARTICLES, NEW):
        run("tokenize", source, "-o", f"alone-{name}")
        results.append(contents(f"alone-{name}"))
    for process in [spawn("tokenize", source, "-o", name) for source in (ARTICLES, NEW) * 2]:
        finish(process)
    assert contents(name) in results and leftovers() == []


@posix
@pytest.mark.parametrize(("victim", "status"), [("worker", 1), ("parent", -9), ("ctrl-c", 130)])
def test_no_process_is_left_behind(victim, status):
    write("long.txt", "冷蔵庫を買って、温泉へ行った。\n" * 300_000)
    process = spawn("tokenize", "long.txt", "--split", "line", "-j", 2, "-o", "corpus", start_new_session=True)
    parent = psutil.Process(process.pid)
    wait_for(lambda: any(Path().glob(".corpus*/new/words/*")))
    children = parent.children()
    if victim == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
    else:
        (parent if victim == "parent" else next(c for c in children if "spawn_main" in str(c.cmdline()))).kill()
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == status and b"Traceback" not in errors and not Path("corpus").exists()
    for child in children:
        with contextlib.suppress(psutil.NoSuchProcess):
            wait_for(lambda: child.status() == psutil.STATUS_ZOMBIE)  # noqa: B023


@pytest.mark.parametrize("shard_size", [10**6, 1], ids=["one shard", "several"])
@pytest.mark.parametrize("method", ["lda", "lda --method vb", "plsa", "hdp", "ctm"])
def test_resuming_ends_with_the_same_model(method, shard_size, monkeypatch):
    monkeypatch.setattr("topiccli.corpus.building.GIVEN_CHARACTERS", 30_000)
    plant("in.txt", 4, documents=300)
    fit = ["fit", *method.split(), "in.txt", *LINES, "-k", 18, "--iterations", 40, "--restarts", 2, "-j", 1]
    fit += ["--shard-size", shard_size]
    run(*fit, "-o", "whole.npz")
    save, saved = Checkpoint.save, []

    def interrupt(*arguments):
        saved.append(1)
        if len(saved) % 13 == 0:
            save(*arguments)
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", interrupt)
    for _ in range(6):
        run(*fit, "-o", "broken.npz", "--resume", "--checkpoint-every", 0, status=130)
    assert "other data, options" in refusal(*fit, "--seed", 1, "-o", "broken.npz", "--resume")
    assert "Resumed after iteration 38" in run(*fit, "-o", "broken.npz", "--resume").notes
    assert contents("broken.npz") == contents("whole.npz") and not Path("broken.npz.checkpoint").exists()
    if method == "hdp":
        assert topic_count("whole.npz") < 18  # some were merged


def test_resuming_after_a_real_kill(made):
    fit = ["fit", "lda", made("corpus"), "-k", 3, "--iterations", 2000]
    run(*fit, "-o", "whole.npz")
    process = spawn(*fit, "--checkpoint-every", 0, "-o", "broken.npz")
    wait_for(Path("broken.npz.checkpoint").exists)
    time.sleep(0.2)
    process.kill()
    process.communicate()
    assert "Resumed" in run(*fit, "-o", "broken.npz", "--resume").notes
    assert contents("broken.npz") == contents("whole.npz")

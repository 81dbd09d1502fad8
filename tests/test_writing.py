"""We touch only what we wrote, status 0 means that the output is there, and writers take turns."""

import json
import os
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from running import ARTICLES, LINES, NEW, PROGRAM, contents, finish, leftovers, plant, refusal, run, spawn, write

from topiccli.corpus.store import Corpus
from topiccli.engine.checkpoint import Checkpoint
from topiccli.models.model import Model
from topiccli.runtime.locks import locked

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes, pipes and a shell")
ANSWERS = "text\n温泉に行く\n寝袋を買う\n"


def mode(name):
    return stat.S_IMODE(Path(name).stat().st_mode)


def quick_fit(made):
    return ["fit", "lda", made("corpus"), "-k", 2, "--iterations", 3]


def in_shell(script, *arguments):
    """The script calls the command as "$@"."""
    command = ["bash", "-o", "pipefail", "-c", script, "bash", *PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


# What is the user's


@pytest.mark.parametrize(
    "added", [".git/config", ".notes", "notes.txt", "text/notes.txt", "text/202401.json", "counts/.a/b/000000.npz"]
)
def test_a_corpus_with_anything_added_is_not_replaced(added, made):
    shutil.copytree(made("corpus"), "corpus")
    write(f"corpus/{added}", "mine")
    before = contents("corpus")
    assert "other than a corpus" in refusal("tokenize", NEW, "-o", "corpus")
    assert contents("corpus") == before and leftovers() == []


def test_a_file_added_during_the_work_is_not_lost(made, monkeypatch):
    shutil.copytree(made("corpus"), "corpus")
    monkeypatch.setattr(Corpus, "save", lambda corpus: write("corpus/text/late.txt", "mine"))
    assert "late.txt" in refusal("tokenize", NEW, "-o", "corpus")
    assert Path("corpus/text/late.txt").read_text() == "mine"


def test_files_that_only_have_a_corpus_s_names_are_the_user_s():
    write("mine/corpus.json", '[{"text": "温泉に行く"}]')
    write("mine/vocabulary.tsv", "text\n寝袋を買う\n")
    assert "other than a corpus" in refusal("tokenize", NEW, "-o", "mine")
    assert run("tokenize", "mine").column("terms") == ["温泉 行く", "寝袋 買う"]


def test_a_damaged_corpus_can_be_made_again(made):
    shutil.copytree(made("corpus"), "corpus")
    write("corpus/corpus.json", "")
    assert "Make it again" in refusal("terms", "corpus")
    run("tokenize", ARTICLES, "-o", "corpus")
    assert contents("corpus") == contents(made("corpus"))


def test_names_like_our_own_are_left_alone(made):
    shutil.copytree(made("corpus"), ".corpus.old")
    for name in (".draft.txt.old", ".m.npz.checkpoint.old/fit.npz", "m.npz.lock", ".m.npz.lock"):
        write(name, "mine")
    before = contents(".")
    assert "Cannot read draft.txt" in refusal("terms", "draft.txt")
    assert "Cannot read corpus" in refusal("terms", "corpus")
    assert contents(".") == before
    for _ in range(2):
        run("tokenize", NEW, "-o", "corpus")
    run(*quick_fit(made), "--checkpoint-every", 0, "-o", "m.npz")
    assert contents(".").items() >= before.items()


@pytest.mark.parametrize("resume", [[], ["--resume"]])
@pytest.mark.parametrize("name", ["m.npz.checkpoint", "m.npz.checkpoint/notes.txt", "m.npz.checkpoint/fit.npz"])
def test_a_user_s_own_checkpoint_stays(name, resume, made):
    Path(name).parent.mkdir(exist_ok=True)
    shutil.copy(made("lda.npz"), name)
    before = contents(".")
    assert "in the way" in refusal(*quick_fit(made), *resume, "-o", "m.npz")
    assert contents(".") == before


def test_a_checkpoint_with_something_added_stays(made, monkeypatch):
    save = Model.save
    monkeypatch.setattr(Model, "save", lambda *values: (write("m.npz.checkpoint/7.npz", "mine"), save(*values)))
    assert "so it stays" in run(*quick_fit(made), "--checkpoint-every", 0, "-o", "m.npz").notes
    assert "in the way" in refusal(*quick_fit(made), "-o", "m.npz")
    assert Path("m.npz.checkpoint/7.npz").read_text() == "mine"


@posix
def test_modes_owners_and_links_stay(made):
    shutil.copytree(made("corpus"), "real")
    Path("corpus").symlink_to("real")
    modes = {"real": 0o700, "real/text": 0o750, "real/documents.tsv": 0o600, write("out.tsv", "old"): 0o640}
    owner = 4321 if os.geteuid() == 0 else os.geteuid()
    for name, bits in modes.items():
        Path(name).chmod(bits)
        os.chown(name, owner, -1)
    run("tokenize", NEW, "-o", "corpus")
    run("tokenize", NEW, "-o", "out.tsv")
    assert Path("corpus").is_symlink() and run("tokenize", "real").text == Path("out.tsv").read_text("utf-8")
    assert {name: mode(name) for name in modes} == modes
    assert {Path(name).stat().st_uid for name in modes} == {owner}


def test_new_outputs_have_ordinary_permissions(monkeypatch):
    asked = []
    mkdir = os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, bits=0o777: (asked.append(bits), mkdir(path, bits)))
    run("tokenize", NEW, "-o", "corpus")
    assert any(bits & 0o077 == 0 for bits in asked)  # the scratch folder is private on POSIX
    assert 0o700 not in asked  # the one mode that makes a private access list on Windows
    write("plain/file", "")
    assert mode("corpus") == mode("plain") and mode("corpus/corpus.json") == mode("plain/file")


@pytest.mark.parametrize("name", ["out.csv", "corpus", "corpus/vocabulary.tsv"])
def test_a_read_only_output_is_refused(name, made):
    shutil.copytree(made("corpus"), "corpus")
    write("out.csv", "old")
    Path(name).chmod(mode(name) & ~0o222)
    before = contents(".")
    assert "is read-only" in refusal("tokenize", NEW, "-o", Path(name).parts[0])
    assert contents(".") == before


def test_an_output_that_is_open_in_excel_is_refused_before_the_work(monkeypatch):
    write("out.xlsx", "old")
    opened = Path.open

    def as_on_windows(path, how="r", *others, **settings):
        if path.name == "out.xlsx" and how not in ("r", "rb"):
            raise PermissionError(13, "Permission denied")
        return opened(path, how, *others, **settings)

    monkeypatch.setattr(Path, "open", as_on_windows)
    assert "open in another program" in refusal("assign", "missing.npz", "missing.txt", "-o", "out.xlsx")


@posix
@pytest.mark.parametrize("name", ["loop.tsv", "loop", "x" * 300 + ".tsv"])
def test_a_path_that_leads_nowhere(name):
    for loop in ("loop.tsv", "loop"):
        Path(loop).symlink_to(loop)
    assert "Cannot write" in refusal("tokenize", NEW, "-o", name)


# Outputs that are inputs


@posix
@pytest.mark.parametrize(
    ("link", "target"),
    [("today/s.csv", "raw/s.csv"), ("today/deep/other.tsv", "raw/s.csv"), ("today/deep/all", "raw"), ("today", "raw")],
)
def test_an_output_is_no_input_through_a_symbolic_link(link, target, made):
    write("raw/s.csv", ANSWERS)
    Path(link).parent.mkdir(parents=True, exist_ok=True)
    Path(link).symlink_to(Path(target).absolute())
    Path("alias.csv").symlink_to("raw/s.csv")
    for output in ("raw/s.csv", "alias.csv"):
        assert "one of the inputs" in refusal("assign", made("lda.npz"), "today", "-o", output)
    assert Path("raw/s.csv").read_text("utf-8") == ANSWERS


@pytest.mark.parametrize("option", [[], ["--metadata"], ["--stopwords"], ["--keep"], ["--synonyms"]])
def test_an_output_is_no_input_through_a_hard_link(option):
    os.link(write("in/s.csv", ANSWERS), "out.csv")
    reading = [*option, "in/s.csv", NEW] if option else ["in"]
    assert "one of the inputs" in refusal("tokenize", *reading, "-o", "out.csv")
    assert Path("out.csv").read_text("utf-8") == ANSWERS


@posix
def test_a_corpus_is_not_replaced_while_a_link_reads_from_it(made):
    shutil.copytree(made("corpus"), "corpus")
    Path("in").mkdir()
    Path("in/terms.tsv").symlink_to("../corpus/vocabulary.tsv")
    assert "one of the inputs" in refusal("tokenize", "in", "-o", "corpus")


@posix
def test_two_outputs_are_not_one_file_and_only_a_model_replaces_a_model(made):
    Path("log.tsv").symlink_to("m.npz")
    Path("k.html").symlink_to("k.tsv")
    assert "the same file" in refusal(*quick_fit(made), "--log", "log.tsv", "-o", "m.npz")
    assert "the same file" in refusal("choose-k", "lda", NEW, "-k", 2, "--chart", "k.html", "-o", "k.tsv")
    shutil.copy(made("lda.npz"), "m.npz")
    assert "one of the inputs" in refusal("show-topics", "m.npz", "-o", "log.tsv")
    assert "one of the inputs" in refusal(
        *quick_fit(made), "--seed-words", write("a.tsv", "a"), "--log", "a.tsv", "-o", "b.npz"
    )
    assert contents("m.npz") == contents(made("lda.npz"))


# Pipes and devices


@posix
@pytest.mark.parametrize(("pipe", "file"), [("p.xlsx", "f.xlsx"), ("p", "f.tsv"), ("p.npz", "f.npz")])
def test_a_named_pipe_is_written_to(pipe, file, made):
    command = quick_fit(made) if pipe == "p.npz" else ["tokenize", NEW]
    run(*command, "-o", file)
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as threads:
        received = threads.submit(Path(pipe).read_bytes)
        run(*command, "-o", pipe)
    assert received.result() == Path(file).read_bytes() and Path(pipe).is_fifo()


@posix
def test_standard_output_can_be_named(made):
    run(*quick_fit(made), "-o", "m.npz")
    assert finish(spawn(*quick_fit(made), "-o", "/dev/stdout")).output == Path("m.npz").read_bytes()
    write("all.tsv", "earlier\n")
    assert in_shell('"$@" -o /dev/stdout >> all.tsv', "show-topics", "m.npz").returncode == 0
    assert Path("all.tsv").read_text("utf-8") == "earlier\n" + run("show-topics", "m.npz").text


@posix
def test_a_pipe_named_by_o_must_take_it_all(made):
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as threads:
        threads.submit(lambda: Path("pipe").open("rb").close())
        assert "pipe was closed" in refusal("generate", made("lda.npz"), "-n", 3000, "-o", "pipe")


@posix
@pytest.mark.parametrize("streams", ["2>&1", "2>&-"])
def test_a_model_is_written_when_no_one_listens(streams, made):
    fit = ["fit", "lda", ARTICLES, "-k", 2, "--iterations", 3]
    run(*fit, "-o", "heard.npz")
    assert in_shell(f'"$@" {streams} | true', *fit, "-o", "m.npz").returncode == 0
    assert contents("m.npz") == contents("heard.npz")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    "script", ['"$@" > /dev/full', '"$@" >&-', 'ulimit -f 1; PYTHONUNBUFFERED=1 "$@" --top 30 > cut.tsv']
)
def test_a_table_that_cannot_be_printed_is_a_failure(script, made):
    result = in_shell(script, "show-topics", made("lda.npz"))
    assert result.returncode == 1
    assert result.stderr.startswith("Error: Cannot write to standard output") and result.stderr.count("\n") == 1


@posix
def test_closed_standard_input_is_a_failure():
    result = in_shell('"$@" <&-', "tokenize", "-")
    assert result.returncode == 1 and result.stderr.startswith("Error: Cannot read")


@posix
def test_help_into_a_closed_pipe_is_no_failure():
    result = in_shell('"$@" | true', "fit", "lda", "--help")
    assert (result.returncode, result.stderr) == (0, "")


def test_another_broken_pipe_is_no_success(made, monkeypatch):
    def fail(*values):
        raise BrokenPipeError(32, "Broken pipe")

    monkeypatch.setattr(Model, "save", fail)
    assert "went away" in refusal(*quick_fit(made), "-o", "m.npz")


# Taking turns


def test_writers_of_one_model_take_turns(made):
    shutil.copy(made("lda.npz"), "m.npz")
    batches = sorted(NEW.iterdir())[:2]
    commands = [["update", "m.npz", batch] for batch in batches] + [["label", "m.npz", write("names.tsv", "1\t湯")]]
    with locked([Path("m.npz")]):
        processes = [spawn(*command, "-o", "m.npz") for command in commands]
        for process in processes:
            assert b"Waiting" in process.stderr.readline()
        assert contents("m.npz") == contents(made("lda.npz"))
    for process in processes:
        finish(process)
    model = Model.load(Path("m.npz"))
    assert len(model.history.documents) == 60 + 2 and model.labels[0] == "湯"
    assert leftovers() == []


def test_a_lock_admits_one_at_a_time_though_its_file_comes_and_goes():
    counter = Path(write("count", "0"))

    def add(_):
        with locked([counter]):
            counter.write_text(str(int(counter.read_text()) + 1))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add, range(300)))
    assert counter.read_text() == "300" and leftovers() == []


# The log


@pytest.mark.parametrize(
    "method", ["lda", "lda --alpha 1", "lda --method vb", "plsa", "plsa --beta 1", "nmf", "hdp", "lda --restarts 2"]
)
def test_the_log_is_the_same_with_checkpoints_and_after_resuming(method, monkeypatch):
    plant("in.txt", 3, documents=40, length=400)  # long documents give the first α its cap
    fit = ["fit", *method.split(), "in.txt", *LINES, "-k", 3, "--iterations", 8, "--log", "log.jsonl", "-o", "m.npz"]

    def log():
        rows = map(json.loads, Path("log.jsonl").read_text().splitlines())
        return [row | {"seconds": None} for row in rows]

    run(*fit)
    whole = log()
    assert len(whole) >= 8 and np.isfinite([row["log_likelihood"] for row in whole]).all()
    run(*fit, "--checkpoint-every", 0)
    assert log() == whole
    interrupt_after_saving(monkeypatch, fit)
    assert "Resumed" in run(*fit, "--resume").notes
    assert log() == whole


def test_a_log_that_begins_at_a_checkpoint_says_so(made, monkeypatch):
    interrupt_after_saving(monkeypatch, [*quick_fit(made), "-o", "m.npz"])
    assert "kept no log" in run(*quick_fit(made), "-q", "--resume", "--log", "log.tsv", "-o", "m.npz").notes


def interrupt_after_saving(monkeypatch, fit):
    save = Checkpoint.save

    def interrupt(*values):
        save(*values)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "save", interrupt)
        run(*fit, "--checkpoint-every", 0, status=130)

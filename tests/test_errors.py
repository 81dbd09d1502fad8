"""Bad input gets a clear message, and nothing is lost or left behind."""

import io
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from running import ARTICLES, LINES, NEW, refusal, run, spawn, write

PROPERTY = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])


def listing():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["empty", "-k", 2], "No documents in empty"),
        (["signs.txt", "-k", 2], "no terms left"),
        ([ARTICLES, "-k", 61], "at most 60 topics"),
        ([ARTICLES, "-k", 2, "--min-df", 99], "Lower --min-df"),
        (["missing.txt", "-k", 2], "missing.txt"),
        ([ARTICLES, "-k", 2, "--stopwords", "missing.txt"], "missing.txt"),
        ([ARTICLES, "-k", 2, "--seed-words", "signs.txt"], "None of the seed words"),
    ],
)
def test_a_fit_that_cannot_be_done(arguments, cause):
    Path("empty").mkdir()
    write("signs.txt", "これは、123！")
    assert cause in refusal("fit", "lda", *arguments, "-o", "model.npz")
    assert listing() == ["empty", "signs.txt"]


@pytest.mark.parametrize(
    "wrong", [["-k", 0], ["-k", 10**6], ["--beta", "nan"], ["--max-df", 5], ["--where", "x"], ["-o", "a.txt"]]
)
def test_wrong_usage(wrong):
    run("fit", "plsa", ARTICLES, "-k", 2, "-o", "model.npz", *wrong, status=2)
    assert listing() == []


def test_outputs_never_replace_inputs_or_other_folders(made):
    shutil.copytree(made("corpus"), "corpus")
    table, model = write("in/a.csv", "text\n温泉に行く\n"), made("lda.npz")
    assert "one of the inputs" in refusal("assign", model, table, "-o", "in/../in/a.csv")
    assert "one of the inputs" in refusal("assign", model, "in", "-o", table)
    assert "one of the inputs" in refusal("assign", model, "corpus", "-o", "corpus/documents.tsv")
    assert "one of the inputs" in refusal("tokenize", "corpus", "-o", "corpus")
    assert "other than a corpus" in refusal("tokenize", NEW, "-o", "in")
    assert "does not exist" in refusal("tokenize", NEW, "-o", "no/where")
    run("tokenize", NEW, "-o", "corpus")
    write("corpus/notes.txt", "mine")
    assert "other than a corpus" in refusal("tokenize", NEW, "-o", "corpus")
    assert Path(table).read_text("utf-8") == "text\n温泉に行く\n" and listing() == ["corpus", "in"]


def test_an_output_never_replaces_redirected_input(made):
    table = Path(write("a.csv", "text\n温泉に行く\n"))
    with table.open("rb") as file:
        process = spawn("assign", made("lda.npz"), "-", "-o", table, stdin=file)
        process.communicate()
    assert process.returncode == 1 and table.read_text("utf-8") == "text\n温泉に行く\n"


def test_memory_is_checked_before_it_is_taken(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 2**27}))
    write("in.txt", "\n".join(f"a{n} b{n} c{n}" for n in range(5000)))
    assert "memory that is free" in refusal("fit", "lda", "in.txt", *LINES, "--min-df", 1, "-k", 5000, "-o", "a.npz")


def changed_model(model, **changes):
    np.savez("changed.npz", **{name: a for name, a in (dict(np.load(model)) | changes).items() if a is not None})
    return "changed.npz"


def test_a_model_that_is_not_one(made, monkeypatch):
    model = made("lda.npz")
    Path("cut.npz").write_bytes(model.read_bytes()[:5000])
    np.savez("foreign.npz", x=[1])
    for name in ("cut.npz", "foreign.npz", changed_model(model, labels=np.array([{}, {}, {}]))):
        assert f"{name} is not a whole topiccli model" in refusal("show-topics", name)
    assert "Upgrade topiccli" in refusal("show-topics", changed_model(model, format_version=3))
    assert "does not exist" in refusal("show-topics", "missing.npz")
    monkeypatch.setattr("topiccli.runtime.arrays.ARRAYS_EXPANDED_BYTES", 1000)
    assert "past the limit" in refusal("show-topics", model)


def test_an_array_that_claims_to_be_huge():
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (10**12,)})
    with zipfile.ZipFile("huge.npz", "w") as archive:
        archive.writestr("topic_word.npy", header.getvalue())
    assert "not a whole topiccli model" in refusal("show-topics", "huge.npz")


DAMAGE = {
    "missing": lambda array: None,
    "short": lambda array: array[:-1] if array.ndim else array[None][:0],
    "turned": lambda array: array.T[..., None],
    "text": lambda array: np.full(array.shape, "x"),
    "nan": lambda array: np.full(array.shape, np.nan),
    "negative": lambda array: np.full(array.shape, -7),
    "huge": lambda array: np.full(array.shape, 2**31 - 1),
    "zero": np.zeros_like,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_model_with_any_array_damaged_works_or_is_refused(damage, made):
    for name, array in np.load(made("lda.npz")).items():
        output = run("assign", changed_model(made("lda.npz"), **{name: DAMAGE[damage](array)}), NEW, status=None)
        assert "not a whole topiccli model" in output.notes or "format" in output.notes or len(output.rows) == 6
        assert "nan" not in output.text


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_corpus_with_any_array_damaged_works_or_is_refused(damage, made):
    shutil.copytree(made("corpus"), "corpus")
    for path in Path("corpus").rglob("*.npz"):
        whole = dict(np.load(path))
        for name, array in whole.items():
            np.savez(path, **{key: a for key, a in (whole | {name: DAMAGE[damage](array)}).items() if a is not None})
            for command in (["assign", made("lda.npz")], ["fit", "lda", "-k", 2, "--iterations", 1, "-o", "a.npz"]):
                output = run(*command, "corpus", status=None)
                assert ("Error: " in output.notes) != bool(output.rows)
        np.savez(path, **whole)


@PROPERTY
@given(st.binary(max_size=40), st.floats(0, 1), st.integers(0, 60))
def test_a_model_with_any_bytes_changed_works_or_is_refused(made, noise, place, removed):
    data = made("lda.npz").read_bytes()
    start = int(place * len(data))
    Path("changed.npz").write_bytes(data[:start] + noise + data[start + removed :])
    output = run("show-topics", "changed.npz", status=None)
    assert "Error: changed.npz" in output.notes or output.text == run("show-topics", made("lda.npz")).text


@PROPERTY
@given(st.binary(max_size=60) | st.text("温泉1 \t,:=>→#\n「」ないお", max_size=30).map(str.encode))
def test_any_word_list_works_or_is_refused(made, data):
    Path("list.txt").write_bytes(data)
    lists = ["--keep", "list.txt", "--stopwords", "list.txt", "--synonyms", "list.txt"]
    for output in (
        run("tokenize", "-", *lists, stdin="温泉と湖はない。", status=None),
        run("label", made("lda.npz"), "list.txt", "-o", "a.npz", status=None),
    ):
        assert ("Error: " in output.notes) != bool(output.rows)


@pytest.mark.parametrize(
    "command",
    [
        ["evaluate"],
        ["compare"],
        ["generate"],
        ["explain", NEW],
        ["recommend", NEW],
        ["report", NEW, "-o", "a.html"],
        ["update", NEW, "-o", "a.npz"],
    ],
)
def test_lsa_says_why_it_has_no_probabilities(command, made):
    assert "LSA has none" in refusal(command[0], made("lsa.npz"), *command[1:])

"""What follows from registering a family, and what the engine gives it."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from running import contents, refusal, run, write
from toy_family import ALPHA, TEAMS, Toy

import topiccli
from topiccli.corpus.store import Corpus
from topiccli.engine.checkpoint import Checkpoint
from topiccli.engine.loading import Selection, corpus_loaders
from topiccli.models import families
from topiccli.models.weighting import Weighting

READING = ["--pretokenized", "--text-column", "text"]
FIT = ["fit", "toy", "in.csv", *READING, "-k", 3, "--covariate", "Team", "--pull", 50, "--iterations", 20, "-j", 1]
ROWS = ["red", "green", "blue", "blue", "green", "blue"] * 30  # the first topic of the fit is the smallest


@pytest.fixture(autouse=True)
def toy(monkeypatch):
    """All teams use the same terms, so only the covariate can tell them apart. Pruning empties some rows."""
    monkeypatch.setattr(families, "_FAMILIES", dict(families._FAMILIES))
    monkeypatch.setattr("topiccli.corpus.building.GIVEN_CHARACTERS", 1000)
    families.register(Toy())
    random = np.random.default_rng(0)
    lines = ["team,text"]
    for number, team in enumerate(ROWS):
        terms = [f"rare{number}"] if number % 7 == 0 else [f"w{term}" for term in random.integers(12, size=8)]
        lines.append(f"{team},{' '.join(terms)}")
    write("in.csv", "\n".join(lines))


def interrupt(monkeypatch, fit, saves):
    save = Checkpoint.save
    calls = []

    def save_and_stop(*arguments):
        calls.append(1)
        if len(calls) == saves:
            save(*arguments)
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "save", save_and_stop)
        run(*fit, "--checkpoint-every", 0, status=130)


@pytest.mark.parametrize("shard_size", [10**6, 1], ids=["one shard", "several"])
def test_a_family_fits_saves_loads_and_assigns(shard_size):
    run(*FIT, "--shard-size", shard_size, "-o", "m.npz")
    model = topiccli.load("m.npz")
    assert model.options["pull"] == 50 and model.arrays["teams"].tolist() == TEAMS
    # The topics were put largest first, and the arrays went with them.
    assert model.arrays["favourite"].tolist() == [2, 1, 0]
    np.testing.assert_array_equal(model.arrays["prior"][:3], ALPHA + 50 * np.eye(3)[::-1])
    np.testing.assert_allclose(model.arrays["counts"].sum(axis=0), model.topic_mass, rtol=1e-5)
    np.testing.assert_allclose(model.topic_share, [3 / 6, 2 / 6, 1 / 6], atol=0.03)

    topic_of = {"blue": "1", "green": "2", "red": "3"}
    expected = ["" if number % 7 == 0 else topic_of[team] for number, team in enumerate(ROWS)]
    assigned = run("assign", "m.npz", "in.csv")
    assert assigned.column("topic") == expected
    shares = [float(share) for share in assigned.column("topic_1") if share]
    assert model.mean_shares()[0] == pytest.approx(np.mean(shares), abs=1e-5)
    write("new.csv", "team,text\nred,w1\nblue,w1")
    assert run("explain", "m.npz", "new.csv").column("topic") == ["3", "1"]


def test_python_gives_the_same_model_as_the_command_line():
    run(*FIT, "-o", "shell.npz")
    with pytest.warns(topiccli.InputWarning, match="no term in 26 documents"):
        model = topiccli.fit(
            "toy", "in.csv", pretokenized=True, text_column="text", topics=3, covariate="Team", pull=50, iterations=20
        )
    model.save("python.npz")
    assert contents("python.npz") == contents("shell.npz")
    table = topiccli.assign(model, write("new.csv", "team,text\nred,w1\nblue,w1"))
    assert [row["topic"] for row in table] == [3, 1]


def test_its_options_have_help_and_checks():
    assert "Teams lean to topics." in run("fit", "--help").text
    assert "[default: 5.0]" in " ".join(run("fit", "toy", "--help").text.split())
    assert "not between 0 and 100" in run(*FIT, "--pull", 101, "-o", "m.npz", status=2).notes
    assert "no column 'side'. Choose from: team." in refusal(*FIT, "--covariate", "side", "-o", "m.npz")


def test_documents_without_the_covariate_are_counted():
    run(*FIT, "-o", "m.npz")
    output = run("assign", "m.npz", write("new.csv", "text\nw1\nw2"), "-q")
    assert "column 'Team', which is taken as empty: 2." in output.notes


def test_update_keeps_its_arrays_and_widens_them():
    run(*FIT, "-o", "m.npz")
    run("update", "m.npz", write("new.csv", "team,text\n" + "red,fresh w1\n" * 3), "-o", "updated.npz")
    before = topiccli.load("m.npz").arrays
    after = topiccli.load("updated.npz").arrays
    np.testing.assert_array_equal(after["prior"], before["prior"])
    np.testing.assert_array_equal(after["counts"], [*before["counts"], [0, 0, 0]])


@pytest.mark.parametrize("shard_size", [10**6, 1], ids=["one shard", "several"])
def test_any_state_is_resumed(shard_size, monkeypatch):
    fit = [*FIT, "--shard-size", shard_size, "--restarts", 2]
    run(*fit, "-o", "whole.npz")
    interrupt(monkeypatch, [*fit, "-o", "m.npz"], saves=27)
    assert "Resumed after iteration 7." in run(*fit, "-o", "m.npz", "--resume").notes
    assert contents("m.npz") == contents("whole.npz")


def test_lda_with_covariates_is_resumed(monkeypatch):
    fit = ["fit", "lda", "in.csv", *READING, "-k", 3, "--covariate", "team", "--iterations", 30]
    run(*fit, "-o", "whole.npz")
    interrupt(monkeypatch, [*fit, "-o", "m.npz"], saves=15)
    assert "Resumed after iteration 15." in run(*fit, "-o", "m.npz", "--resume").notes
    assert contents("m.npz") == contents("whole.npz")


def test_other_covariates_are_not_resumed(monkeypatch):
    interrupt(monkeypatch, [*FIT, "-o", "m.npz"], saves=3)
    write("in.csv", Path("in.csv").read_text().replace("green", "red", 1))
    assert "other data" in refusal(*FIT, "-o", "m.npz", "--resume")


def test_no_changed_checkpoint_is_resumed(monkeypatch):
    fit = [*FIT, "--shard-size", 1, "-o", "m.npz"]
    interrupt(monkeypatch, fit, saves=3)
    earlier = Path("m.npz.checkpoint/0.npz").read_bytes()
    interrupt(monkeypatch, [*fit, "--resume"], saves=1)
    for path in (Path("m.npz.checkpoint/fit.npz"), Path("m.npz.checkpoint/0.npz")):
        whole = path.read_bytes()
        arrays = dict(np.load(path))
        for name, array in arrays.items():
            if array.dtype.kind != "U" and array.size:
                for changed in (array + 100, array[:-1]):
                    np.savez(path, **arrays | {name: changed})
                    assert "not a whole topiccli checkpoint" in refusal(*fit, "--resume")
        path.write_bytes(whole)
    Path("m.npz.checkpoint/0.npz").write_bytes(earlier)
    assert "not a whole topiccli checkpoint" in refusal(*fit, "--resume")


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("prior", np.ones((4, 2)), "prior has the wrong shape"),
        ("prior", np.full((4, 3), -1.0), "prior is out of range"),
        ("sums", np.full(3, np.nan), "sums is out of range"),
        ("favourite", [0, 1], "favourite has the wrong shape"),
        ("favourite", [0, 1, 3], "favourite is out of range"),
        ("teams", [1, 2, 3], "teams is not a list of text"),
    ],
)
def test_its_arrays_are_checked_on_loading(name, values, cause):
    run(*FIT, "-o", "m.npz")
    np.savez("changed.npz", **dict(np.load("m.npz")) | {f"toy.{name}": values})
    assert cause in refusal("show-topics", "changed.npz")


def test_a_model_needs_its_family_and_a_name_has_one_family():
    run(*FIT, "-o", "m.npz")
    del families._FAMILIES["toy"]
    assert "of the kind 'toy', which is not known here" in refusal("show-topics", "m.npz")
    with pytest.raises(topiccli.InputError, match="already named 'lda'"):
        families.register(type("Other", (Toy,), {"name": "lda"})())


def test_each_row_of_a_batch_keeps_its_document_and_covariate():
    run("tokenize", "in.csv", *READING, "-o", "corpus")
    corpus = Corpus.open(Path("corpus"))
    terms = corpus.vocabulary.terms
    columns = np.array([int(term[1:]) if term.startswith("w") else -1 for term in terms], np.int32)
    loaders = corpus_loaders(corpus, Selection(columns, 12, Weighting("count").apply, ("team",)), 2000)
    texts = [document.text.split() for document in corpus.documents()]
    seen = []
    for loader in loaders:
        batch = loader.load()
        assert batch.covariates["team"].tolist() == [ROWS[document] for document in batch.documents]
        for document, row in zip(batch.documents, batch.counts.toarray(), strict=True):
            assert row.tolist() == [texts[document].count(f"w{term}") for term in range(12)]
        seen += batch.documents.tolist()
    assert 1 < len(loaders) < len(corpus.chunks)
    assert sorted(seen) == [number for number in range(len(ROWS)) if number % 7]


def test_the_families_are_light_to_import():
    program = "import sys, topiccli.models.families; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0

"""Files in released formats. They are never made again: a later version must open them as they are."""

from pathlib import Path

import numpy as np
import pytest
from running import NEW, Output, run

from topiccli.models.model import Model

FROZEN = Path(__file__).parent / "frozen"


def expected(name):
    return Output((FROZEN / name).read_text("utf-8"), "")


@pytest.mark.parametrize("kind", ["plsa", "lda", "hdp", "lsa", "nmf"])
def test_a_model_of_format_1(kind):
    model = FROZEN / f"{kind}.npz"
    shown = run("show-topics", model, "--rank", "probability")
    frozen = expected(f"{kind}.topics.tsv")
    assert shown.columns == frozen.columns
    for column in set(frozen.columns) - {"share"}:
        assert shown.column(column) == frozen.column(column)
    # The share column of the frozen tables is P(z).
    chances = list(frozen.by("topic", "share").values())
    assert [f"{chance:.6g}" for chance in Model.load(model).topic_share] == chances
    trained = frozen if kind == "lsa" else run("show-topics", model, FROZEN / "corpus")
    np.testing.assert_allclose(shown.column("share", float), trained.column("share", float), atol=0.02)
    assigned, before = run("assign", model, NEW), expected(f"{kind}.shares.tsv")
    # Today's rules make a few terms that the model lacks. Where they make none, its shares must be as they were.
    lost = np.subtract(before.column("tokens", int), assigned.column("tokens", int))
    assert np.abs(lost).max() <= 2 and np.mean(lost == 0) >= 0.5
    errors = np.abs(np.subtract(assigned.column("topic_1", float), before.column("topic_1", float)))
    assert errors[lost == 0].max() <= 2e-3 and errors.max() <= 0.05
    if kind != "lsa":
        assert run("update", model, NEW, "-o", "updated.npz").rows


def test_a_corpus_of_format_1():
    corpus = FROZEN / "corpus"
    assert run("terms", corpus).text == (corpus / "vocabulary.tsv").read_text("utf-8")
    output = run("show-topics", FROZEN / "lda.npz", corpus)
    assert "tokenised again" in output.notes and output.rows[0]["sentence"]
    assert len(run("fit", "lda", corpus, "-k", 3, "-o", "model.npz").rows) == 30


def test_a_corpus_of_format_1_gives_what_its_text_gives():
    corpus = FROZEN / "corpus"
    run("tokenize", corpus, "-o", "again")
    fitted = run("fit", "lda", corpus, "-k", 3, "-o", "model.npz")
    assert "tokenised again" in fitted.notes
    assert fitted.text == run("fit", "lda", "again", "-k", 3, "-o", "model.npz").text
    assert run("assign", FROZEN / "lda.npz", corpus).text == run("assign", FROZEN / "lda.npz", "again").text

"""Files in released formats. They are never made again: a later version must open them as they are."""

from pathlib import Path

import numpy as np
import pytest
from running import NEW, Output, run

FROZEN = Path(__file__).parent / "frozen"


def expected(name):
    return Output((FROZEN / name).read_text("utf-8"), "")


@pytest.mark.parametrize("kind", ["plsa", "lda", "hdp", "lsa", "nmf"])
def test_a_model_of_format_1(kind):
    model = FROZEN / f"{kind}.npz"
    assert run("show-topics", model).text == expected(f"{kind}.topics.tsv").text
    assigned, before = run("assign", model, NEW), expected(f"{kind}.shares.tsv")
    assert assigned.column("tokens") == before.column("tokens")
    np.testing.assert_allclose(assigned.column("topic_1", float), before.column("topic_1", float), atol=2e-3)
    if kind != "lsa":
        assert run("update", model, NEW, "-o", "updated.npz").rows


def test_a_corpus_of_format_1():
    corpus = FROZEN / "corpus"
    assert run("terms", corpus).text == (corpus / "vocabulary.tsv").read_text("utf-8")
    output = run("show-topics", FROZEN / "lda.npz", corpus)
    assert "tokenised again" not in output.notes and output.rows[0]["sentence"]
    assert len(run("fit", "lda", corpus, "-k", 3, "-o", "model.npz").rows) == 30

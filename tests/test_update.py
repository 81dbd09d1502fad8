import shutil

import numpy as np
import pytest
from running import ARTICLES, LINES, NEW, plant, planted_order, refusal, run, worst_distance, write

METHODS = [["lda"], ["lda", "--method", "vb"], ["plsa"], ["nmf"], ["hdp"]]


def vocabulary(model="model.npz"):
    return list(np.load(model)["vocabulary"])


@pytest.mark.parametrize("method", METHODS, ids=" ".join)
def test_more_data_improves_the_topics_and_keeps_their_numbers(method):
    topics = plant("few.txt", 4, documents=60)
    plant("more.txt", topics, seed=1)
    run("fit", *method, "few.txt", *LINES, "-k", 4, "-o", "first.npz")
    run("label", "first.npz", write("names.tsv", "2\tsecond"), "-o", "first.npz")
    output = run("update", "first.npz", "more.txt", "--split", "line", "-o", "model.npz")
    before, after = planted_order("first.npz", 400), planted_order("model.npz", 400)
    assert worst_distance(after, topics) < worst_distance(before, topics)
    np.testing.assert_allclose(output.column("moved", float), np.abs(after - before).sum(axis=1) / 2, atol=1e-4)
    assert max(output.column("moved", float)) < 0.25 and output.column("label") == ["", "second", "", ""]


def test_decay_weighs_the_old_evidence():
    run("fit", "plsa", write("old.txt", "a a a b"), *LINES, "-k", 1, "-o", "model.npz")
    run("update", "model.npz", write("new.txt", "b b"), "--decay", 0.5, "-o", "model.npz")
    np.testing.assert_allclose(np.load("model.npz")["topic_word"], [[1.5 / 4, 2.5 / 4]], atol=1e-5)


def test_terms_and_compounds_join_a_few_a_day(made):
    shutil.copy(made("lda.npz"), "model.npz")
    old, joined = vocabulary(), {}
    for day, place in enumerate(["温泉", "湖", "高原", "海", "山", "川", "森"], 1):
        run("update", "model.npz", write(f"{day}.txt", f"{place}で量子暗号とペンギンの話。"), "-o", "model.npz")
        joined |= {term: day for term in ("ペンギン", "量子暗号") if term in vocabulary() and term not in joined}
    assert joined == {"ペンギン": 2, "量子暗号": 6}
    assert vocabulary()[: len(old)] == old
    assert run("explain", "model.npz", "-", stdin="量子暗号").column("term") == ["量子暗号"]
    assert "車中泊" not in vocabulary()


def test_nothing_is_taken_in_twice(made):
    run("update", made("lda.npz"), NEW, "-o", "model.npz")
    shutil.copytree(NEW, "renamed/inner")
    for batch in (NEW, ARTICLES, "renamed"):
        assert "already taken in" in refusal("update", "model.npz", batch, "-o", "model.npz")
    shutil.copytree(NEW, "growing")
    write("growing/today.txt", "温泉と湖を巡る。")
    assert "Left out 6 documents" in run("update", "model.npz", "growing", "-o", "next.npz").notes
    gained = np.load("next.npz")["topic_mass"].sum() - np.load("model.npz")["topic_mass"].sum()
    assert 1.5 < gained < 3.5


def gained_by(*batch):
    run("update", "model.npz", *batch, "-o", "next.npz")
    return round(np.load("next.npz")["topic_mass"].sum() - np.load("model.npz")["topic_mass"].sum())


def test_old_rows_are_known_under_new_ids_but_a_short_answer_may_recur():
    answers = [f"{place}の近くで泊まりました" for place in ("温泉", "湖", "高原", "海", "山")]
    run("fit", "plsa", write("a.csv", "\n".join(["text", *answers, "満足"])), "-k", 1, "-o", "model.npz")
    assert gained_by(write("a.csv", "\n".join(["text", "温泉", *answers, "満足"]))) == 1
    assert gained_by(write("a.csv", "\n".join(["text", "温泉", *answers, "満足", "満足"]))) == 2
    assert gained_by(write("b.csv", "\n".join(["text", *(f"温泉\n{answer}" for answer in answers)]))) == 5
    assert gained_by(write("b.csv", "\n".join(["text", *["温泉"] * 9, "満足"]))) == 10


def test_a_table_of_pairs_never_counts_a_history_twice():
    old = "who,what\na,tea\na,rice\nb,tea\n"
    run("fit", "plsa", write("a.csv", old), "--pairs", "who,what", "-k", 1, "-o", "model.npz")
    assert gained_by(write("a.csv", old + "c,rice\n")) == gained_by(write("b.csv", "who,what\nb,rice\n")) == 1
    assert "only the new lines" in refusal("update", "model.npz", write("a.csv", old + "b,rice\n"), "-o", "next.npz")

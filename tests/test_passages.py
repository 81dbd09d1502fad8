"""Long documents, each of which runs through the same subjects, so that only passages can tell those apart."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from running import ARTICLES, LINES, contents, refusal, run, write

from topiccli.corpus.passages import cut
from topiccli.languages.stream import Stream
from topiccli.models.model import Model

SUBJECTS = [
    ["学校", "教師", "授業", "生徒", "宿題", "教室"],
    ["病院", "医師", "患者", "手術", "薬", "診察"],
    ["道路", "橋", "渋滞", "信号", "歩道", "工事"],
]


def sentences(words, count, random):
    return "".join("{}と{}と{}と{}です。\n".format(*random.choice(words, 4, replace=False)) for _ in range(count))


def minutes(folder="minutes", files=12, seed=0, subjects=SUBJECTS):
    random = np.random.default_rng(seed)
    for number in range(files):
        text = "".join(sentences(words, 50, random) for words in subjects)
        write(f"{folder}/{number:02}.txt", text.replace("\n", ""))
    return folder


def fit(*arguments, kind="lda", output="model.npz"):
    return run("fit", kind, *arguments, "-o", output)


def subjects_of(output):
    terms = output.column("term")
    return sorted(sorted(terms[start : start + 6]) for start in range(0, len(terms), 10))


def test_documents_are_cut_evenly_and_no_token_is_lost():
    offsets = np.cumsum([0, 14, 0, 15, 3, 41, 0])
    tokens = np.arange(offsets[-1], dtype=np.int32)
    passages = cut(Stream(tokens, offsets, np.ones(len(tokens), np.float32), tokens < 0), 10)
    assert np.diff(passages.stream.offsets).tolist() == [14, 7, 8, 3, 10, 10, 10, 11]
    assert passages.documents.tolist() == [0, 2, 2, 3, 4, 4, 4, 4]


@pytest.mark.parametrize("kind", ["lda", "plsa", "nmf"])
def test_passages_tell_subjects_apart_and_results_keep_a_row_a_document(kind):
    fitted = fit(minutes(), "-k", 3, kind=kind)
    assert "72 passages of about 100 tokens" in fitted.notes
    assert subjects_of(fitted) == sorted(map(sorted, SUBJECTS))
    assert Model.load(Path("model.npz")).options["passage_size"] == 100
    assigned = run("assign", "model.npz", "minutes")
    assert assigned.column("id") == [f"{number:02}.txt" for number in range(12)]
    np.testing.assert_allclose(assigned.column("topic_1", float), 1 / 3, atol=0.03)
    share = float(fitted.by("topic", "share")["1"])
    assert np.mean(assigned.column("topic_1", float)) == pytest.approx(share, abs=1e-5)


def test_twelve_documents_bear_twenty_topics_unless_they_stay_whole():
    minutes(subjects=[*SUBJECTS[:2], [*SUBJECTS[2], "線路", "港", "空港"]])
    assert len(set(fit("minutes", "-k", 20).column("topic"))) == 20
    assert "at most 12 topics" in refusal("fit", "lda", "minutes", "-k", 20, "--passage-size", "none", "-o", "m.npz")
    assert "passages: 72" in refusal("fit", "lda", "minutes", "-k", 80, "-o", "m.npz")


def test_documents_of_middling_length_are_cut_only_if_they_are_too_few():
    minutes(files=4, subjects=SUBJECTS[:2])
    assert "passages" not in fit("minutes", "-k", 4).notes
    assert "16 passages" in fit("minutes", "-k", 5).notes


def test_one_document_is_pruned_by_its_passages():
    fitted = fit(minutes(files=1), "-k", 3, "--min-df", 2, "--max-df", 0.5, "-q")
    assert "--split line" in fitted.notes
    assert subjects_of(fitted) == sorted(map(sorted, SUBJECTS))


def test_articles_and_ready_terms_stay_whole():
    assert "passages" not in fit(ARTICLES, "-k", 3).notes
    write("terms.txt", ("a b c d " * 300 + "\n") * 3)
    assert "passages" not in fit("terms.txt", *LINES, "-k", 2).notes
    assert "only prose" in refusal("fit", "lda", "terms.txt", *LINES, "-k", 2, "--passage-size", 50, "-o", "m.npz")


def test_a_stopword_moves_the_cuts_alike_in_text_and_in_a_stored_corpus():
    write("stop.txt", "学校\n")
    run("tokenize", minutes(), "-o", "corpus")
    from_text = fit("minutes", "-k", 3, "--stopwords", "stop.txt", "-j", 1)
    assert fit("corpus", "-k", 3, "--stopwords", "stop.txt", "-j", 2).text == from_text.text


def test_shards_hold_passages(monkeypatch):
    monkeypatch.setattr("topiccli.corpus.building.PROSE_CHARACTERS", 5000)
    assert subjects_of(fit(minutes(), "-k", 3, "--shard-size", 2000)) == sorted(map(sorted, SUBJECTS))
    fit("minutes", "-k", 3, "--shard-size", 2000, "-j", 1, output="again.npz")
    assert list(contents("again.npz").values()) == list(contents("model.npz").values())


def test_an_update_cuts_as_the_fit_did():
    fit(minutes(), "-k", 3)
    minutes("later", files=1, seed=1, subjects=[[*SUBJECTS[0], "給食"], SUBJECTS[1]])
    updated = run("update", "model.npz", "later", "-o", "updated.npz")
    assert "4 passages" in updated.notes
    assert "1 new term: 給食" in updated.notes
    assert Model.load(Path("updated.npz")).share_moments[-1, -1] == 13


def test_choose_k_scores_passages():
    chosen = run("choose-k", "lda", minutes(), "-k", "1,3,15", "--seeds", 1)
    assert "72 passages" in chosen.notes
    perplexity = chosen.by("topics", "perplexity")
    assert float(perplexity["3"]) < 0.5 * float(perplexity["1"])


def test_typical_sentences_come_from_anywhere_in_a_document():
    random = np.random.default_rng(0)
    write("book.txt", "".join(sentences(words, 200, random) for words in SUBJECTS))
    fit("book.txt", "-k", 3)
    shown = run("show-topics", "model.npz", "book.txt")
    first_rows = [row for row in shown.rows if row["rank"] == "1"]
    assert len(first_rows) == 3
    for row in first_rows:
        [words] = [words for words in SUBJECTS if row["term"] in words]
        assert sum(word in row["sentence"] for word in words) == 4


@pytest.mark.parametrize(("topics", "listed_in"), [(2, ["2"]), (5, ["5"]), (7, ["6", "7"])])
def test_a_term_that_is_everywhere_leads_a_third_of_the_topics_at_most(topics, listed_in):
    lines = [" ".join(["room", *(f"t{topic}w{word}" for word in range(12))]) for topic in range(topics)]
    fit(write("reviews.txt", "\n".join(lines)), *LINES, "-k", topics)
    model = Model.load(Path("model.npz"))
    topic_word = np.array([[term.startswith(f"t{topic}") for term in model.vocabulary] for topic in range(topics)], "f")
    topic_word[:, model.vocabulary.index("room")] = [1, *range(20, 19 + topics)]
    topic_word /= topic_word.sum(axis=1, keepdims=True)
    topic_share = np.array([0.8, *[0.2 / (topics - 1)] * (topics - 1)])
    replace(model, topic_word=topic_word, topic_share=topic_share).save(Path("model.npz"))
    assert [row["topic"] for row in run("show-topics", "model.npz").rows if row["term"] == "room"] == listed_in
    assert run("show-topics", "model.npz", "--rank", "probability", "--top", 13).column("term").count("room") == topics

"""The start that many chains agree on, the dial of effort, and each topic's stability."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from running import ARTICLES, LINES, Output, plant, planted_order, refusal, reported, run, worst_distance, write
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from topiccli.languages.pieces import pieces_of
from topiccli.models.consensus.chains import View
from topiccli.models.consensus.rotation import agreed_shares

KANJI = [chr(0x4E00 + 7 * number) for number in range(1000)]


def agreement(first, second):
    table = np.zeros((max(first) + 1, max(second) + 1))
    np.add.at(table, (first, second), 1)
    return table[linear_sum_assignment(table, maximize=True)].sum() / len(first)


def top_topics(*fit):
    run("fit", *fit, "in.txt", *LINES, "-o", "model.npz")
    return [int(topic or 0) for topic in run("assign", "model.npz", "in.txt", *LINES).column("topic")]


def short_answers(groups, each=60):
    """Seven words, of which about three are the group's own."""
    random = np.random.default_rng(0)
    labels = np.repeat(range(groups), each)
    own = 100 + 40 * labels[:, None] + random.integers(40, size=(len(labels), 7))
    words = np.where(random.random(own.shape) < 0.4, own, random.integers(100, size=own.shape))
    write("in.txt", "".join(" ".join(f"w{word}" for word in row) + "\n" for row in words))
    return labels.tolist()


@pytest.mark.parametrize("kind", ["lda", "plsa", "nmf"])
def test_short_answers_fall_in_their_groups_with_any_seed(kind):
    labels = short_answers(6)
    fits = [top_topics(kind, "-k", 6, "--seed", seed) for seed in range(3)]
    assert min(agreement(labels, fit) for fit in fits) > 0.8
    assert min(agreement(*pair) for pair in combinations(fits, 2)) > 0.9


def test_terms_that_never_meet_are_grouped_by_their_kanji():
    """Each term is in two documents alone, and a third of the terms start with each of three kanji."""
    labels = [number % 3 for number in range(90)]
    terms = iter(KANJI)
    lines = [" ".join("雨油噺"[label] + next(terms) for _ in range(3)) for label in labels]
    write("in.txt", "\n".join(lines * 2))
    assert agreement(labels * 2, top_topics("lda", "-k", 3)) == 1


def test_plain_topics_of_a_small_mixed_corpus_are_left_to_the_fit():
    topics = plant("in.txt", 5, documents=500, length=15, terms=1000, alpha=0.3)
    run("fit", "lda", "in.txt", *LINES, "-k", 5, "--min-df", 1, "-o", "model.npz")
    assert worst_distance(planted_order("model.npz", 1000), topics) < 0.17


def test_pieces():
    assert pieces_of("梅雨入り") == ["梅", "雨", "入", "梅雨", "雨入"]
    assert pieces_of("Cards") == ["card", "ards"]
    assert pieces_of("A1024") == []


def test_chains_that_number_and_split_topics_in_their_own_ways_agree():
    random = np.random.default_rng(0)
    labels = np.repeat(range(4), 25)
    roots = np.zeros((100, 8, 5), np.float32)
    for chain in range(8):
        own = np.where((labels == chain % 4) & (random.random(100) < 0.5), 4, labels)
        roots[range(100), chain, random.permutation(5)[own]] = 1
    shares = agreed_shares(roots, 4, 4, random)
    assert agreement(labels, shares.argmax(axis=1)) == 1 and shares.max(axis=1).min() > 0.99


def test_the_noise_is_the_largest_singular_value_of_a_table_with_no_topics():
    counts = np.random.default_rng(0).poisson(0.2, (600, 200)).astype(np.float32)
    scaled = counts / np.sqrt(np.outer(counts.sum(axis=1), counts.sum(axis=0)))
    assert View(sparse.csr_array(counts), None).noise() == pytest.approx(np.linalg.svd(scaled)[1][1], rel=0.05)


@pytest.mark.parametrize("kind", ["lda", "plsa"])
def test_stability_tells_real_topics_from_those_that_were_forced(kind):
    plant("in.txt", 4, documents=400, length=30)
    real = run("fit", kind, "in.txt", *LINES, "-k", 4, "-o", "model.npz").column("stability", float)
    write(
        "in.txt",
        "\n".join(" ".join(f"w{w}" for w in row) for row in np.random.default_rng(0).integers(200, size=(400, 30))),
    )
    forced = run("fit", kind, "in.txt", *LINES, "-k", 8, "-o", "model.npz").column("stability", float)
    assert min(real) > 0.9 and np.mean(forced) < 0.7


def test_stability_is_the_same_number_everywhere_and_follows_its_topic(made):
    model = made("survey.npz")
    stored = pytest.approx(np.load(model)["stability"], rel=1e-5)
    assert run("show-topics", model, "--wide").column("stability", float) == stored
    assert run("show-topics", model, "--top", 1).column("stability", float) == stored
    assert run("evaluate", model, "--by-topic").column("stability", float) == stored
    assert float(run("evaluate", model).by("measure", "value")["stability"]) == pytest.approx(
        np.load(model)["stability"].mean(), rel=1e-5
    )
    page, _ = reported(made("lda.npz"), ARTICLES)
    assert [topic["stability"] for topic in page["topics"]] == pytest.approx(
        np.load(made("lda.npz"))["stability"], rel=1e-3
    )


def test_an_unstable_topic_is_named_as_weak_and_a_bad_value_is_refused(made):
    arrays = dict(np.load(made("lda.npz")))
    np.savez("weak.npz", **arrays | {"stability": np.array([0.9, 0.4, 0.9])})
    assert run("evaluate", "weak.npz", "--by-topic").column("weakness") == ["", "unstable", ""]
    np.savez("bad.npz", **arrays | {"stability": np.array([0.9, np.nan, 0.9])})
    assert "stability is out of range" in refusal("show-topics", "bad.npz")


def test_a_model_with_no_chains_shows_no_stability(made):
    assert "stability" not in run("show-topics", made("lsa.npz")).columns


@pytest.mark.parametrize("kind", ["lda", "plsa"])
def test_effort_decides_the_passes_unless_they_are_given(kind):
    plant("in.txt", 4, documents=200)

    def passes(*options):
        run("fit", kind, "in.txt", *LINES, "-k", 4, *options, "--log", "log.tsv", "-o", "model.npz")
        return len(Output(Path("log.tsv").read_text("utf-8"), "").rows)

    assert passes("--effort", "quick") < passes() <= passes("--effort", "thorough")
    assert passes("--effort", "quick", "--iterations", 7) == 7

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from running import ARTICLES, LINES, SAMPLES, Output, plant, planted_order, refusal, run, worst_distance, write

from topiccli.models.methods import cells, sweep

METHODS = {"lda": ["lda"], "vb": ["lda", "--method", "vb"], "plsa": ["plsa"], "nmf": ["nmf"]}
THEMES = Output((SAMPLES / "shachuhaku-themes.tsv").read_text("utf-8"), "").by("id", "theme")


def settings(model):
    return json.loads(str(np.load(model)["settings"]))


def purity(topics):
    """The share of the articles whose theme is the commonest of their topic."""
    themes = [[THEMES[name] for name in topics if topics[name] == topic] for topic in set(topics.values())]
    return sum(max(map(its.count, its)) for its in themes) / len(topics)


def logged(*arguments):
    run("fit", *arguments, "--log", "log.tsv", "-o", "model.npz")
    return Output(Path("log.tsv").read_text("utf-8"), "")


@pytest.mark.parametrize("kind", ["lda", "plsa"])
def test_the_sample_shows_its_themes(kind, made):
    for seed in range(4):
        run("fit", kind, made("corpus"), "-k", 3, "--seed", seed, "-o", "model.npz")
        assert purity(run("assign", "model.npz", made("corpus")).by("id", "topic")) >= 0.9


def twelve_articles():
    Path("twelve").mkdir()
    for theme in ("places", "comfort", "manners"):
        for name in [name for name in THEMES if THEMES[name] == theme][:4]:
            shutil.copy(ARTICLES / name, "twelve")
    return "twelve"


@pytest.mark.parametrize("kind", ["lda", "plsa"])
def test_defaults_suit_twelve_articles(kind):
    run("fit", kind, twelve_articles(), "-k", 3, "-o", "model.npz")
    assert purity(run("assign", "model.npz", "twelve").by("id", "topic")) >= 10 / 12


CELLS = np.arange(25).reshape(5, 5)
BARS = np.array([np.isin(np.arange(25), bar) / 5 for bar in [*CELLS, *CELLS.T]])


@pytest.mark.parametrize(("method", "restarts"), [("lda", 1), ("vb", 3), ("plsa", 1)])
def test_rows_and_columns_of_a_grid_are_recovered(method, restarts):
    plant("bars.txt", BARS, documents=800, length=100, alpha=0.3)
    run("fit", *METHODS[method], "bars.txt", *LINES, "-k", 10, "--restarts", restarts, "-o", "model.npz")
    assert worst_distance(planted_order("model.npz", 25), BARS) < 0.15


@pytest.mark.parametrize("kind", ["lda", "plsa"])
def test_topics_do_not_melt_when_every_document_mixes_them_all(kind):
    plant("bars.txt", BARS, documents=1000, length=100, alpha=1)
    run("fit", kind, "bars.txt", *LINES, "-k", 10, "-o", "model.npz")
    tops = np.argsort(-planted_order("model.npz", 25), axis=1)[:, :5]
    assert set(map(frozenset, tops)) == set(map(frozenset, [*CELLS, *CELLS.T]))


@pytest.mark.parametrize("shard_size", [10**6, 1], ids=["one shard", "several"])
def test_planted_topics_and_priors_are_recovered(shard_size, monkeypatch):
    monkeypatch.setattr("topiccli.corpus.building.GIVEN_CHARACTERS", 100_000)
    alpha = np.array([0.6, 0.3, 0.15, 0.15, 0.08, 0.08])
    topics = plant("in.txt", 6, documents=1500, alpha=alpha)
    run("fit", "lda", "in.txt", *LINES, "-k", 6, "--shard-size", shard_size, "-o", "model.npz")
    assert worst_distance(planted_order("model.npz", 400), topics) < 0.08
    np.testing.assert_allclose(settings("model.npz")["priors"]["alpha"], alpha, rtol=0.2)


@pytest.mark.parametrize("kind", ["lda", "plsa"])
def test_no_planted_topic_is_lost_among_many(kind):
    topics = plant("in.txt", 30, documents=2500, terms=2000)
    for seed in range(5):
        run("fit", kind, "in.txt", *LINES, "-k", 30, "--seed", seed, "--iterations", 10, "-o", "model.npz")
        assert worst_distance(planted_order("model.npz", 2000), topics) < 0.3


@pytest.mark.parametrize("topics", [5, 12])
def test_the_number_of_topics_is_found(topics):
    plant("in.txt", topics, documents=1000, terms=800)
    run("fit", "hdp", "in.txt", *LINES, "-k", 48, "-o", "model.npz")
    assert abs(len(np.load("model.npz")["topic_word"]) - topics) <= 0.2 * topics
    chosen = run("choose-k", "lda", "in.txt", *LINES, "-k", "3,5,8,12,20", "--seeds", 1, "--iterations", 80)
    assert [row["topics"] for row in chosen.rows if row["recommended"] == "yes"] == [str(topics)]


@pytest.mark.parametrize("iterations", [12, 30])
def test_a_short_hdp_fit_merges(iterations):
    plant("in.txt", 5, documents=300)
    output = run("fit", "hdp", "in.txt", *LINES, "-k", 20, "--iterations", iterations, "-o", "model.npz")
    assert len(set(output.column("topic"))) == 5


@pytest.mark.parametrize("data", ["twelve", "planted"])
def test_parts_and_cells_lose_nothing_against_the_exact_sampler(data, monkeypatch):
    plant("in.txt", 8, documents=400)
    arguments = [twelve_articles(), "--min-df", 1, "-k", 3] if data == "twelve" else ["in.txt", *LINES, "-k", 8]
    run("tokenize", *arguments[: 1 if data == "twelve" else 4], "-o", "corpus")

    def likelihood():
        logs = (
            logged("lda", "corpus", "--min-df", 1, *arguments[-2:], "--iterations", 150, "--seed", n) for n in range(3)
        )
        return np.mean([log.column("log_likelihood", float)[-50:] for log in logs])

    usual = likelihood()
    monkeypatch.setattr(sweep, "PART", 1)
    monkeypatch.setattr(cells, "MOST_BANDS", 1)
    assert usual > likelihood() - 0.03


def test_the_sparse_draw_is_as_good_as_the_dense(monkeypatch):
    topics = plant("in.txt", 8)
    monkeypatch.setattr(sweep, "SPARSE_FROM", 1)
    monkeypatch.setattr(sweep, "SPARSE_COST", 0)
    for jobs in (1, 2):
        run("fit", "lda", "in.txt", *LINES, "-k", 8, "-j", jobs, "-o", f"{jobs}.npz")
    assert worst_distance(planted_order("1.npz", 400), topics) < 0.1
    assert Path("1.npz").read_bytes() == Path("2.npz").read_bytes()


@pytest.mark.parametrize("method", [["plsa", "--beta", 1], ["nmf"], METHODS["vb"]], ids=["em", "nmf", "vb"])
def test_the_objective_never_falls(method, made):
    values = logged(*method, made("corpus"), "-k", 5, "--iterations", 60).column("log_likelihood", float)
    assert len(values) == 60 and np.diff(values).min() >= -2e-5 and values[-1] > values[0]


def test_the_log_shows_the_search_for_beta_and_changes_nothing(made):
    log = logged("plsa", made("corpus"), "-k", 3)
    betas = log.column("beta", float)
    scores = {float(row["beta"]): float(row["held_out"]) for row in log.rows if row["held_out"]}
    assert len(scores) >= 3 and max(scores, key=scores.get) == betas[-1] == settings("model.npz")["priors"]["beta"]
    assert np.diff(log.column("seconds", float)).min() >= 0
    assert Path("model.npz").read_bytes() == made("plsa.npz").read_bytes()
    logged("lda", made("corpus"), "-k", 3)
    assert Path("model.npz").read_bytes() == made("lda.npz").read_bytes()


def test_restarts_keep_the_best(made):
    log = logged("plsa", made("corpus"), "-k", 6, "--beta", 1, "--iterations", 40, "--restarts", 4)
    finals = [float(value) for value in log.by("restart", "log_likelihood").values()]
    assert len(set(finals)) == 4
    for restarts in range(1, 5):
        run(
            "fit",
            "plsa",
            made("corpus"),
            "-k",
            6,
            "--beta",
            1,
            "--iterations",
            40,
            "--restarts",
            restarts,
            "-o",
            "a.npz",
        )
        is_same = np.array_equal(np.load("a.npz")["topic_word"], np.load("model.npz")["topic_word"])
        assert is_same == (restarts > np.argmax(finals))


@pytest.mark.parametrize("method", ["lda", "vb", "plsa"])
def test_one_topic_is_the_unigram_distribution(method):
    prior = ["--eta", 1e-5] if method != "plsa" else []
    output = run("fit", *METHODS[method], "-", *LINES, *prior, "-k", 1, "-o", "a.npz", stdin="a a a b\nb c a c c a")
    assert output.column("term") == ["a", "c", "b"]
    np.testing.assert_allclose(output.column("probability", float), [0.5, 0.3, 0.2], atol=1e-4)


def test_given_priors_are_kept(made):
    run("fit", "lda", made("corpus"), "-k", 2, "--alpha", 0.5, "--eta", 0.25, "--iterations", 20, "-o", "model.npz")
    assert settings("model.npz")["priors"] == {"alpha": [0.5, 0.5], "eta": 0.25, "beta": 1}


def test_lsa_is_the_svd_of_tf_idf():
    counts = np.random.default_rng(0).poisson(1, (30, 12)) + np.eye(30, 12, dtype=int)
    write("in.txt", "\n".join(" ".join(f"w{w}" for w in np.repeat(range(12), row)) for row in counts))
    output = run("fit", "lsa", "in.txt", *LINES, "-k", 3, "-o", "model.npz")
    matrix = counts * (np.log(31 / (1 + (counts > 0).sum(axis=0))) + 1)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    axes = planted_order("model.npz", 12)
    np.testing.assert_allclose(np.abs(axes), np.abs(np.linalg.svd(matrix)[2][:3]), atol=1e-4)
    coordinates = run("assign", "model.npz", "in.txt", "--split", "line").column("topic_2", float)
    np.testing.assert_allclose(coordinates, matrix @ axes[1], atol=1e-4)
    assert min(output.column("probability", float)) < 0


@pytest.mark.parametrize("method", ["lda", "vb", "plsa"])
def test_seed_words_name_and_steer_topics(method, made):
    seeds = write("seeds.txt", "場所: 温泉, 湖, 火星\n快適\t寝袋\tマット\n")
    output = run("fit", *METHODS[method], made("corpus"), "-k", 3, "--seed-words", seeds, "-o", "model.npz")
    assert "from --seed-words: 火星." in output.notes
    labels = run("assign", "model.npz", made("corpus")).by("id", "label")
    names = {"places": "場所", "comfort": "快適", "manners": ""}
    assert np.mean([labels[name] == names[theme] for name, theme in THEMES.items()]) >= 0.85


def test_pruning_says_what_it_removed_and_spares_kept_phrases():
    fit = ["fit", "lda", ARTICLES, "-k", 2, "--iterations", 5, "--max-df", 0.5, "-o", "a.npz"]
    output = run(*fit)
    assert "by --max-df 0.5: 車中泊" in output.notes
    run(*fit, "--keep", write("keep.txt", "車中泊\n道の駅"))
    assert {"車中泊", "道の駅"} <= set(np.load("a.npz")["vocabulary"])


@pytest.mark.parametrize("kind", ["lda", "plsa"])
def test_what_most_people_say_is_the_largest_topic(kind):
    others = [
        "受付の対応が丁寧で説明も親切でした",
        "駐車場が狭くて入口の看板も見えにくい",
        "浴室の掃除と換気を徹底してください",
    ]
    write("in.csv", "\n".join(["text", *["料金が高い"] * 110, *others * 30]))
    output = run("fit", kind, "in.csv", "-k", 4, "-q", "-o", "model.npz")
    assert set(output.column("term")[:2]) == {"料金", "高い"} and not output.notes
    assert output.column("share", float)[0] == pytest.approx(0.55, abs=0.01)
    assert run("assign", "model.npz", "in.csv").column("topic").count("1") == 110


def test_documents_that_pruning_empties_are_counted():
    write("in.txt", "a b\n" * 10 + "c\nd\n")
    assert "no term in 2 documents" in run("fit", "lda", "in.txt", *LINES, "-k", 1, "-q", "-o", "model.npz").notes


def test_lsa_has_no_axis_past_the_rank():
    write("in.txt", "a b c\nd e f\ng h\n" * 5)
    assert "at most 3 axes, not 5" in refusal("fit", "lsa", "in.txt", *LINES, "-k", 5, "-o", "model.npz")


def test_lsa_is_repeatable_where_axes_are_equally_strong():
    write("in.txt", "".join(f"a{n} b{n} c{n} d{n}\n" for n in range(30)) * 2)
    for name in "abc":
        run("fit", "lsa", "in.txt", *LINES, "-k", 6, "-o", f"{name}.npz")
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes() == Path("c.npz").read_bytes()


def test_fractional_counts_go_where_the_model_allows():
    pairs = [write("in.csv", "who,what,kg\na,x,0.5\na,y,1\nb,y,2.5\nb,z,1\n"), "--pairs", "who,what,kg", "-k", 1]
    output = run("fit", "plsa", *pairs, "--weight", "count", "-o", "a.npz")
    np.testing.assert_allclose(output.column("probability", float), [0.7, 0.2, 0.1], atol=1e-4)
    assert "whole counts" in refusal("fit", "lda", *pairs, "--weight", "count", "-o", "b.npz")
    output = run("fit", "plsa", *pairs, "-o", "a.npz")
    assert settings("a.npz")["options"]["weight"] == "binary"
    np.testing.assert_allclose(output.column("probability", float), [0.5, 0.25, 0.25], atol=1e-4)

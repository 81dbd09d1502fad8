"""The estimators, as a user of scikit-learn meets them."""

import pickle

import numpy as np
import pandas as pd
import pytest
from running import ARTICLES, worst_distance
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import topiccli
from topiccli.sklearn import LDA, PLSA, Vectorizer

TOPICS = np.random.default_rng(0).dirichlet(np.full(200, 0.05), 4)
SHARES = np.random.default_rng(1).dirichlet(np.full(4, 0.2), 400)
COUNTS = np.random.default_rng(2).multinomial(60, SHARES @ TOPICS)
TEXTS = [path.read_text("utf-8") for path in sorted(ARTICLES.glob("*.txt"))]

both = pytest.mark.parametrize("kind", [LDA, PLSA])


def topic_word(estimator):
    return estimator.components_ / estimator.components_.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("estimator", [LDA(max_iter=5), PLSA(max_iter=5)], ids=repr)
def test_scikit_learn_s_own_checks(estimator):
    unpassed = {each["check_name"] for each in check_estimator(estimator, on_skip=None) if each["status"] != "passed"}
    assert unpassed <= {"check_array_api_input"}  # which runs only where SCIPY_ARRAY_API is set


@both
@pytest.mark.parametrize("scale", [1, 0.7], ids=["whole", "fractional"])
def test_planted_topics_and_shares_are_recovered(kind, scale):
    estimator = kind(4, random_state=0)
    shares = estimator.fit_transform(sparse.csr_matrix(COUNTS * scale))
    assert worst_distance(topic_word(estimator), TOPICS) < 0.1
    planted = (topic_word(estimator) @ TOPICS.T).argmax(axis=1)
    assert np.abs(shares - SHARES[:, planted]).mean() < 0.04
    assert (np.diff(estimator.components_.sum(axis=1)) <= 0).all()


@both
def test_empty_rows_and_columns_change_nothing(kind):
    padded = np.pad(COUNTS, ((2, 1), (3, 1)))
    plain = kind(4, max_iter=10, random_state=0).fit(sparse.coo_array(COUNTS))
    estimator = kind(4, max_iter=10, random_state=0, n_jobs=2).fit(padded)
    np.testing.assert_array_equal(estimator.components_[:, 3:-1], plain.components_)
    shares = pickle.loads(pickle.dumps(estimator)).transform(padded)
    np.testing.assert_array_equal(shares[2:-1], plain.transform(COUNTS))
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    assert estimator.components_.min() > 0


@both
def test_one_topic_has_the_perplexity_of_the_terms_frequencies(kind):
    chances = COUNTS.sum(axis=0) / COUNTS.sum()
    entropy = -(chances[chances > 0] * np.log(chances[chances > 0])).sum()
    estimator = kind(1, max_iter=10, random_state=0).fit(COUNTS)
    assert estimator.perplexity(COUNTS) == pytest.approx(np.exp(entropy), rel=0.005)
    assert estimator.score(COUNTS) == pytest.approx(-entropy * COUNTS.sum(), rel=0.001)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_search_finds_the_planted_number(jobs):
    search = GridSearchCV(LDA(max_iter=30, random_state=0), {"n_components": [2, 3, 4]}, cv=2, n_jobs=jobs)
    assert search.fit(COUNTS).best_params_ == {"n_components": 4}


def test_given_priors_are_kept_and_idle_settings_are_named():
    estimator = LDA(2, doc_topic_prior=0.5, topic_word_prior=0.25, max_iter=7, learning_method="online")
    with pytest.warns(topiccli.InputWarning, match="no effect here: learning_method"):
        estimator.fit(COUNTS)
    assert estimator.doc_topic_prior_.tolist() == [0.5, 0.5]
    assert estimator.topic_word_prior_ == estimator.components_.min() == 0.25
    assert estimator.n_iter_ == 7


@pytest.mark.parametrize(
    ("estimator", "counts", "cause"),
    [
        (LDA(0), COUNTS, "n_components="),
        (PLSA(beta=2), COUNTS, "beta="),
        (LDA(method="gibbs"), COUNTS / 2, "whole counts"),
        (LDA(), COUNTS * 0, "no count above zero"),
        (LDA(), COUNTS * 1e9, "more than the limit"),
        (Vectorizer(), "温泉に行く", "list or a column"),
        (Vectorizer(), pd.DataFrame({"本文": TEXTS}), "list or a column"),
    ],
)
def test_what_cannot_be_fitted(estimator, counts, cause):
    with pytest.raises(ValueError, match=cause):
        estimator.fit(counts)


def test_the_vectorizer_gives_the_terms_of_a_fit():
    options = {"stopwords": ["温泉"], "min_df": 3}
    vectorizer = Vectorizer(**options)
    with pytest.warns(topiccli.InputWarning, match="No terms are left in 1 document"):
        counts = vectorizer.fit_transform(pd.Series([*TEXTS, ""]))
    model = topiccli.fit("lda", TEXTS, topics=2, iterations=1, **options)
    assert vectorizer.get_feature_names_out().tolist() == model.vocabulary
    assert counts.sum(axis=1).getA1().tolist() == [*(row["tokens"] for row in topiccli.assign(model, TEXTS)), 0]
    again = pickle.loads(pickle.dumps(vectorizer))
    np.testing.assert_array_equal(again.transform([*TEXTS, ""]).toarray(), counts.toarray())
    # One text alone could not teach a compound.
    alone = again.transform(["車中泊と温泉"])
    assert alone.indices.tolist() == [vectorizer.vocabulary_["車中泊"]]
    assert again.transform([]).shape == (0, counts.shape[1])
    assert again.transform(["", None]).toarray().tolist() == [[0] * counts.shape[1]] * 2


def test_a_pipeline_takes_texts_to_named_shares():
    pipeline = make_pipeline(Vectorizer(), LDA(3, random_state=0)).fit(TEXTS)
    pipeline[-1].set_output(transform="pandas")
    shares = pipeline.transform(["温泉と湖の景色", "寝袋とマットで眠る"])
    assert shares.columns.tolist() == ["lda0", "lda1", "lda2"]
    assert shares.idxmax(axis=1).nunique() == 2

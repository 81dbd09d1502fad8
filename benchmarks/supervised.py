"""Supervised LDA: how often its intervals cover what was planted, and how well it predicts the survey."""

import argparse
import time

import numpy as np
import pandas
from scipy.optimize import linear_sum_assignment

import topiccli

TOPICS = 4
TERMS = 200
DOCUMENTS = 600
OF_TOPICS = np.array([-2.0, -0.5, 1.0, 3.0])
OF_COVARIATES = np.array([0.5, -1.0])
TEXT = "追加説明及び具体的状況の説明"
VERDICT = "景気の現状判断"
STEPS = "×▲□○◎"


def planted(length, seed, is_binary):
    """A table of documents, and their topics."""
    random = np.random.default_rng(seed)
    topics = random.dirichlet(np.full(TERMS, 0.1), TOPICS)
    counts = random.multinomial(length, random.dirichlet(np.full(TOPICS, 0.5), DOCUMENTS))
    words = random.multinomial(counts, topics).sum(axis=1)
    names = np.array([f"w{term}" for term in range(TERMS)])
    age = random.normal(size=DOCUMENTS)
    member = random.integers(2, size=DOCUMENTS)
    means = counts / length @ OF_TOPICS + np.column_stack([age - age.mean(), member - member.mean()]) @ OF_COVARIATES
    outcome = means + random.normal(size=DOCUMENTS) * (1 if is_binary else 0.5)
    columns = {"text": [" ".join(np.repeat(names, row)) for row in words], "age": age, "member": member}
    return pandas.DataFrame(columns | {"y": (outcome > 0).astype(int) if is_binary else outcome}), topics


def planted_order(model, topics):
    found = np.sqrt(topics[:, [int(term[1:]) for term in model.vocabulary]]) @ np.sqrt(model.topic_word).T
    return linear_sum_assignment(found, maximize=True)[1]


def supervised(frame, topics, **options):
    """Each coefficient's estimate and interval."""
    model = topiccli.fit("slda", frame, outcome="y", covariate=["age", "member"], topics=TOPICS, **options)
    return np.vstack([model.arrays["of_topics"][planted_order(model, topics)], model.arrays["of_covariates"]])


def two_step(frame, topics, **options):
    """LDA, and then least squares on the shares."""
    model = topiccli.fit("lda", frame, topics=TOPICS, **options)
    shares = topiccli.assign(model, frame, **options).to_pandas()[[f"topic_{k + 1}" for k in range(TOPICS)]]
    covariates = frame[["age", "member"]] - frame[["age", "member"]].mean()
    regressors = np.hstack([shares.to_numpy()[:, planted_order(model, topics)], covariates])
    estimates, [squares], rank, _ = np.linalg.lstsq(regressors, frame["y"])
    margins = 1.96 * np.sqrt(np.diag(np.linalg.inv(regressors.T @ regressors)) * squares / (DOCUMENTS - rank))
    return np.column_stack([estimates, estimates - margins, estimates + margins])


def coverage(method, length, runs, is_binary=False):
    truth = np.append(OF_TOPICS, OF_COVARIATES)
    options = {"text_column": "text", "pretokenized": True, "quiet": True, "jobs": 1}
    found = np.array([method(*planted(length, seed, is_binary), **options) for seed in range(runs)])
    covered = (found[:, :, 1] <= truth) & (truth <= found[:, :, 2])
    name = f"{method.__name__}, {length} tokens{', yes or no' * is_binary}"
    print(name, "covered", covered.mean(axis=0).round(2), "bias", (found[:, :, 0].mean(axis=0) - truth).round(2))


def prediction(survey, seed):
    """With every fifth answer held out."""
    frame = pandas.read_csv(survey)
    held = frame[seed::5]
    options = {"text_column": TEXT, "quiet": True, "jobs": 1}
    order = f"{VERDICT}={','.join(STEPS)}"
    started = time.process_time()
    model = topiccli.fit("slda", frame.drop(held.index), outcome=VERDICT, levels=[order], topics=30, **options)
    seconds = time.process_time() - started
    steps = 1 + held[VERDICT].map(STEPS.index).to_numpy()
    predicted = topiccli.assign(model, held, **options).to_pandas()["predicted"].fillna(steps.mean()).to_numpy()
    print(f"fifth {seed + 1}: R² {1 - np.square(steps - predicted).mean() / steps.var():.3f} in {seconds:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("survey", nargs="?", help="every eighth row of economy-watchers, as CSV")
    parser.add_argument("--runs", type=int, default=100)
    given = parser.parse_args()
    for fifth in range(5 if given.survey else 0):
        prediction(given.survey, fifth)
    for tokens in (15, 100):
        coverage(supervised, tokens, given.runs)
        coverage(two_step, tokens, given.runs)
    coverage(supervised, 15, given.runs, is_binary=True)

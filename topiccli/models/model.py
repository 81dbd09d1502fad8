"""A fitted model, and its .npz file. docs/formats.md describes the arrays."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiccli.corpus.identity import Identity, from_format_1
from topiccli.corpus.terms.rules import TermRules
from topiccli.corpus.terms.tally import Tally
from topiccli.errors import InputError
from topiccli.limits import TOPICS
from topiccli.messages import Message, msg
from topiccli.models.families import family_named
from topiccli.models.family import Family
from topiccli.models.moments import Moments, mean_shares
from topiccli.models.options import METHODS, WEIGHTS
from topiccli.runtime.arrays import (
    Arrays,
    cast,
    check_version,
    damage_reported,
    read_arrays,
    require,
    require_indices,
    write_arrays,
)
from topiccli.runtime.files import whole_file
from topiccli.sources.document import Recipe

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Priors:
    alpha: NDArray[np.float64]  # zeros where the model has no prior on a document's shares
    eta: float = 0.0
    beta: float = 1.0  # the inverse temperature


@dataclass(frozen=True)
class History:
    """What a model has seen, as hashes."""

    documents: NDArray[np.uint64]  # see document_hashes
    lines: NDArray[np.uint64]  # see line_hashes
    waiting: Tally  # terms that are too rare so far


@dataclass(frozen=True)
class Model:
    kind: str
    options: dict[str, Any]
    priors: Priors
    vocabulary: list[str]
    topic_word: NDArray[np.float32]  # K × V
    topic_share: NDArray[np.float64]  # P(z), of a token; users are shown mean_shares
    topic_mass: NDArray[np.float64]  # each topic's tokens; for LSA, its singular value
    share_moments: Moments  # of the training documents
    labels: list[str]  # "" for a topic with no name
    term_weights: NDArray[np.float32]  # idf for LSA and NMF, and otherwise 1
    recipe: Recipe
    rules: TermRules
    keys: dict[str, int]  # a word's key to its term; -1 for a term that --max-df removed
    history: History

    @property
    def family(self) -> Family:
        return family_named(self.kind)

    @property
    def topics(self) -> int:
        return len(self.topic_word)

    def mean_shares(self) -> NDArray[np.float64]:
        """Over the training documents. An LSA axis has its part of the sum of squares instead."""
        return mean_shares(self.share_moments) if self.family.has_probabilities else self.topic_share

    def term_probability(self) -> NDArray[np.float64]:
        """P(w). Unlike BLAS, einsum adds in one order on any number of threads."""
        return np.asarray(np.einsum("k,kv->v", self.topic_share, self.topic_word))

    def topic_counts(self) -> NDArray[np.float64]:
        """The evidence behind topic_word, without its smoothing."""
        eta = self.priors.eta
        return np.maximum(self.topic_word * (self.topic_mass[:, None] + len(self.vocabulary) * eta) - eta, 0)

    def require_probabilities(self, asker: Message | str) -> None:
        """`asker` names a command or an option, as msg("{command.report}") does."""
        if not self.family.has_probabilities:
            raise InputError(
                msg(
                    "{asker} needs probabilities, and {model} has none: its axes are signed directions, not "
                    "distributions over terms. Fit plsa, lda or nmf instead.",
                    asker=asker,
                    model=self.family.title,
                )
            )

    def save(self, path: Path) -> None:
        settings = {
            "kind": self.kind,
            "options": self.options,
            "priors": {"alpha": self.priors.alpha.tolist(), "eta": self.priors.eta, "beta": self.priors.beta},
            "reading": asdict(self.recipe),
            "terms": self.rules.settings(),
        }
        arrays: dict[str, Any] = {
            "format_version": FORMAT_VERSION,
            "settings": json.dumps(settings, ensure_ascii=False),
            "vocabulary": self.vocabulary,
            "topic_word": self.topic_word,
            "topic_share": self.topic_share,
            "topic_mass": self.topic_mass,
            "share_moments": self.share_moments,
            "labels": self.labels,
            "term_weights": self.term_weights,
            "keys": np.frombuffer("\0".join(self.keys).encode(), np.uint8),
            "key_terms": np.array(list(self.keys.values()), np.int32),
            "seen_documents": self.history.documents,
            "seen_lines": self.history.lines,
            "waiting_terms": self.history.waiting.rows,
        }
        arrays |= self.rules.arrays()
        with whole_file(path) as file:
            write_arrays(file, arrays)

    @classmethod
    def load(cls, path: Path) -> "Model":
        if not path.is_file():
            cause = "is a folder, not a model" if path.is_dir() else "does not exist"
            raise InputError(f"{path} {cause}. Give the .npz file that topiccli fit wrote.")
        with damage_reported(path, "model", "Copy it again, or make it again with topiccli fit."):
            arrays = read_arrays(path)
            check_version(path, arrays["format_version"].item(), FORMAT_VERSION)
            model = _from_arrays(arrays)
            _check(model)
            return model


def _from_arrays(arrays: Arrays) -> Model:
    def numbers(name: str, kind: type) -> NDArray[Any]:
        return cast(arrays[name], kind)

    def texts(name: str) -> list[str]:
        require(arrays[name].dtype.kind == "U" and arrays[name].ndim == 1, f"{name} is not a list of text")
        return list(arrays[name].tolist())

    settings = json.loads(str(arrays["settings"]))
    if arrays["format_version"] == 1:
        settings["reading"] = {}
        arrays["seen_documents"], arrays["seen_lines"] = from_format_1(arrays["seen_documents"], settings["terms"])
    priors, vocabulary = settings["priors"], texts("vocabulary")
    require_indices(arrays["key_terms"], -1, len(vocabulary), "key_terms")
    seen = numbers("seen_documents", np.uint64).reshape(-1, len(Identity._fields))
    return Model(
        kind=settings["kind"],
        options=dict(settings["options"]),
        priors=Priors(np.array(priors["alpha"], np.float64), float(priors["eta"]), float(priors["beta"])),
        vocabulary=vocabulary,
        topic_word=numbers("topic_word", np.float32),
        topic_share=numbers("topic_share", np.float64),
        topic_mass=numbers("topic_mass", np.float64),
        share_moments=numbers("share_moments", np.float64),
        labels=texts("labels"),
        term_weights=numbers("term_weights", np.float32),
        recipe=Recipe.load(settings["reading"]),
        rules=TermRules.load(settings["terms"], arrays),
        keys=dict(zip(arrays["keys"].tobytes().decode().split("\0"), arrays["key_terms"].tolist(), strict=True)),
        history=History(seen, numbers("seen_lines", np.uint64).reshape(-1, 2), Tally.load(arrays["waiting_terms"])),
    )


def _check(model: Model) -> None:
    """The compiled kernels trust all of this."""
    topics, terms, priors = len(model.labels), len(model.vocabulary), model.priors
    options = model.options
    require((model.kind, options["method"]) in (*METHODS, ("lsa", None)), "its kind is unknown")
    for name, least in (("seed", 0), ("min_df", 1), ("shard_size", 1)):
        require(type(options[name]) is int and options[name] >= least, f"{name} is out of range")
    require(options["weight"] in WEIGHTS and 0 < options["mean_length"] < 1e9, "its options are out of range")
    require(0 < topics <= TOPICS and len(set(model.vocabulary)) == terms > 0, "it has no topics, or repeats a term")
    require(model.topic_word.shape == (topics, terms), "topic_word has the wrong shape")
    sized: list[tuple[NDArray[Any], int]] = [(model.topic_share, topics), (model.topic_mass, topics)]
    for values, size in [*sized, (priors.alpha, topics), (model.term_weights, terms)]:
        require(values.shape == (size,) and ((values >= 0) & (values < 1e15)).all(), "a value is out of range")
    require(model.term_weights.min() >= 1, "a value is out of range")
    moments = model.share_moments
    require(moments.shape == (topics + 1,) * 2 and np.isfinite(moments).all() and moments[-1, -1] > 0, "bad moments")
    require(len(model.history.documents), "it has seen no document")
    require(0 <= priors.eta < math.inf and 0 < priors.beta <= 1, "a prior is out of range")
    require(abs(model.topic_share.sum() - 1) < 1e-3 and model.topic_share.min() > 0, "topic_share does not sum to 1")
    require(-1.001 <= model.topic_word.min() <= model.topic_word.max() <= 1.001, "topic_word is out of range")
    if model.kind != "lsa":
        sums = model.topic_word.sum(axis=1)
        require(model.topic_word.min() >= 0 and np.allclose(sums, 1, atol=1e-3), "a topic does not sum to 1")

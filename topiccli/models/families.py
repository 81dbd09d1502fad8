"""The kinds of model, by name."""

from dataclasses import dataclass
from typing import Annotated, Literal

from topiccli.errors import UsageError
from topiccli.messages import listed, msg
from topiccli.models.family import TOPIC_COUNT, Family, IterativeOptions, Options, SeedWords
from topiccli.models.options import HDP_TOPICS
from topiccli.options import Choice, Number, Option, OrWord

_PRIOR = Number(1e-5, 1000)


@dataclass(frozen=True, kw_only=True)
class LdaOptions(IterativeOptions):
    method: Annotated[
        Literal["gibbs", "vb"], Option(Choice("gibbs", "vb"), msg("Gibbs sampling or variational Bayes."))
    ] = "gibbs"
    alpha: Annotated[float | None, Option(_PRIOR, msg("The prior on each topic's share."), msg("learned"))] = None
    eta: Annotated[float | None, Option(_PRIOR, msg("The prior on each term."), msg("learned"))] = None
    seed_words: SeedWords = ()


@dataclass(frozen=True, kw_only=True)
class PlsaOptions(IterativeOptions):
    beta: Annotated[
        float | Literal["auto"],
        Option(OrWord(Number(0.1, 1), "auto"), msg("The inverse temperature, 0.1 to 1; 1 is plain EM.")),
    ] = "auto"
    seed_words: SeedWords = ()


@dataclass(frozen=True, kw_only=True)
class HdpOptions(IterativeOptions):
    topics: Annotated[int, Option(TOPIC_COUNT, msg("The most topics that it may use."), short="-k")] = HDP_TOPICS


class Lda(Family):
    """Latent Dirichlet allocation: good on long and short text."""

    name = "lda"
    options = LdaOptions
    example = "survey.csv --text-column 自由回答 -k 10"
    compares_k = True


class Plsa(Family):
    """Probabilistic latent semantic analysis, by tempered EM."""

    name = "plsa"
    options = PlsaOptions
    example = "purchases.csv --pairs customer,item -k 20"
    compares_k = True


class Hdp(Family):
    """The hierarchical Dirichlet process: it infers the number of topics."""

    name = "hdp"
    options = HdpOptions
    example = "articles/"


class Lsa(Family):
    """Latent semantic analysis: signed axes from the SVD of tf-idf."""

    name = "lsa"
    options = Options
    has_probabilities = False
    uses_tf_idf = True


class Nmf(Family):
    """Non-negative factorisation of tf-idf, with the Kullback-Leibler loss."""

    name = "nmf"
    options = IterativeOptions
    uses_tf_idf = True


_FAMILIES = {family.name: family for family in (Lda(), Plsa(), Hdp(), Lsa(), Nmf())}


def family_names() -> list[str]:
    return list(_FAMILIES)


def family_named(name: str) -> Family:
    if name not in _FAMILIES:
        raise UsageError(msg("{name!r} is no kind of model. Choose from: {names}.", name=name, names=listed(_FAMILIES)))
    return _FAMILIES[name]

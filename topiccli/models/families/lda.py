"""Blei, Ng and Jordan 2003, Latent Dirichlet allocation."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from topiccli.messages import msg
from topiccli.models.family import IterativeFamily
from topiccli.models.options import SeededOptions
from topiccli.options import Choice, Number, Option

if TYPE_CHECKING:
    from topiccli.models.methods.dirichlet import DirichletMethod
    from topiccli.models.model import Model
    from topiccli.models.problem import Problem, TopicMethod

_PRIOR = Number(1e-5, 1000)


@dataclass(frozen=True, kw_only=True)
class LdaOptions(SeededOptions):
    method: Annotated[
        Literal["gibbs", "vb"], Option(Choice("gibbs", "vb"), msg("Gibbs sampling or variational Bayes."))
    ] = "gibbs"
    alpha: Annotated[float | None, Option(_PRIOR, msg("The prior on each topic's share."), msg("learned"))] = None
    eta: Annotated[float | None, Option(_PRIOR, msg("The prior on each term."), msg("learned"))] = None


class Lda(IterativeFamily[LdaOptions]):
    """Latent Dirichlet allocation: good on long and short text."""

    name = "lda"
    options = LdaOptions
    example = "survey.csv --text-column 自由回答 -k 10"
    compares_k = True

    def needs_whole_counts(self, options: LdaOptions) -> bool:
        return options.method == "gibbs"

    def holds_to_consensus(self, options: LdaOptions) -> bool:
        return True

    def method(self, options: LdaOptions, problem: "Problem") -> "TopicMethod":
        return _method_type(options)(problem, options.alpha, options.eta)

    def continuation(self, model: "Model", problem: "Problem") -> "TopicMethod":
        return _method_type(self.options_of(model))(problem, model.priors.alpha, model.priors.eta)


def _method_type(options: LdaOptions) -> "type[DirichletMethod]":
    from topiccli.models.methods.lda_gibbs import GibbsLDA
    from topiccli.models.methods.lda_vb import VariationalLDA

    return GibbsLDA if options.method == "gibbs" else VariationalLDA

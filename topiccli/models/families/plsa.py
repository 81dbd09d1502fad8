"""Hofmann 1999, Probabilistic latent semantic analysis."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

from topiccli.messages import msg
from topiccli.models.effort import Effort
from topiccli.models.family import IterativeFamily
from topiccli.models.options import SeededOptions
from topiccli.options import Number, Option, OrWord

if TYPE_CHECKING:
    from topiccli.models.model import Model
    from topiccli.models.problem import Problem, TopicMethod


class _InverseTemperature(OrWord):
    """`auto` is None, like every prior that is left to the fit."""

    def __init__(self) -> None:
        super().__init__(Number(0.1, 1), "auto")

    def checked(self, value: Any) -> float | None:
        beta = super().checked(value)
        return None if beta == "auto" else float(beta)


@dataclass(frozen=True, kw_only=True)
class PlsaOptions(SeededOptions):
    beta: Annotated[
        float | None,
        Option(
            _InverseTemperature(),
            msg("The inverse temperature, 0.1 to 1; 1 is plain EM."),
            msg("{word}", word="auto"),
        ),
    ] = None


class Plsa(IterativeFamily[PlsaOptions]):
    """Probabilistic latent semantic analysis, by tempered EM."""

    name = "plsa"
    options = PlsaOptions
    example = "purchases.csv --pairs customer,item -k 20"
    compares_k = True

    def effort(self, options: PlsaOptions) -> Effort:
        """A few passes of EM cost so little that a quick fit would be nearly all chains."""
        effort = super().effort(options)
        return effort if effort.patience else replace(effort, work=effort.work / 3)

    def holds_to_consensus(self, options: PlsaOptions) -> bool:
        return options.beta != 1  # plain EM maximises the likelihood alone

    def method(self, options: PlsaOptions, problem: "Problem") -> "TopicMethod":
        from topiccli.models.methods.em import Em
        from topiccli.models.methods.plsa import SelfTemperedEm

        return SelfTemperedEm(problem) if options.beta is None else Em(problem, options.beta)

    def continuation(self, model: "Model", problem: "Problem") -> "TopicMethod":
        from topiccli.models.methods.em import Em

        return Em(problem, model.priors.beta)

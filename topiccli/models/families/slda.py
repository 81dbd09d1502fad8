"""Blei and McAuliffe 2007, Supervised topic models."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

from topiccli.errors import UsageError
from topiccli.messages import Message, listed, msg
from topiccli.models.effort import EFFORTS
from topiccli.models.families.lda import Alpha, Eta
from topiccli.models.family import DESIGN, TOPIC_AXIS, Array, Family
from topiccli.models.options import Covariates, IterativeOptions, Levels
from topiccli.models.regression import CovariateEstimate, Estimate, Regression
from topiccli.options import Option, Text
from topiccli.sources.columns import position_of
from topiccli.sources.variables import given_levels

if TYPE_CHECKING:
    from topiccli.models.folding import Inference
    from topiccli.models.model import Model
    from topiccli.models.topics import Fitted
    from topiccli.models.training import Training


@dataclass(frozen=True, kw_only=True)
class SldaOptions(IterativeOptions):
    outcome: Annotated[
        str,
        Option(
            Text("COLUMN"), msg("The column to predict: numbers, two groups, or groups ordered by {option.levels}.")
        ),
    ]
    covariate: Covariates = ()
    levels: Levels = ()
    alpha: Alpha = None
    eta: Eta = None

    def __post_init__(self) -> None:
        if position_of(self.covariate, self.outcome) is not None:
            raise UsageError(msg("{column} is the outcome, so it cannot be a covariate too.", column=self.outcome))
        self.orders()

    def orders(self) -> dict[str, list[str]]:
        return given_levels(self.levels, (self.outcome, *self.covariate))


class Slda(Family[SldaOptions]):
    """Supervised LDA: topics that predict a rating, or a yes or no."""

    name = "slda"
    options = SldaOptions
    example = "reviews.csv --text-column コメント --outcome 評価 -k 10"
    is_iterative = True
    arrays = (
        DESIGN,
        Array("groups", ("groups",), holds=str),
        Array("of_topics", (TOPIC_AXIS, "estimate")),
        Array("of_covariates", ("coefficients", "estimate")),
    )

    @property
    def title(self) -> str:
        return "sLDA"

    def covariates(self, options: SldaOptions) -> tuple[str, ...]:
        return (options.outcome, *options.covariate)

    def inference_covariates(self, options: SldaOptions) -> tuple[str, ...]:
        return options.covariate

    def needs_whole_counts(self, options: SldaOptions) -> bool:
        return True

    def shard_size(self, options: SldaOptions) -> int:
        return options.shard_size

    def fit(self, options: SldaOptions, training: "Training") -> "Fitted":
        """The consensus is only the start. As a prior it would count the words twice, and narrow the intervals."""
        from topiccli.models.methods.slda import SupervisedGibbs
        from topiccli.models.outcome import Outcome

        orders = options.orders()
        batches = (loader.load() for loader in training.loaders)
        outcome = Outcome.of_batches(options.outcome, batches, orders.pop(options.outcome, ()))
        of_covariates = [f"{column}={','.join(levels)}" for column, levels in orders.items()]
        design = training.design(options.covariate, of_covariates, is_smooth=False)
        method = partial(SupervisedGibbs, outcome=outcome, design=design, alpha=options.alpha, eta=options.eta)
        return training.best_of(method, options, EFFORTS[options.effort], is_held=False)

    def inference(self, model: "Model", jobs: int) -> "Inference":
        from topiccli.models.methods.prediction import SupervisedInference

        return SupervisedInference(model, self.regression(model), self.design(model), jobs)

    def regression(self, model: "Model") -> Regression:
        covariates = []
        if design := self.design(model):
            firsts = {variable.column: "".join(variable.levels[:1]) for variable in design.variables}
            for name, row in zip(design.coefficients(), model.arrays["of_covariates"].tolist(), strict=True):
                covariates.append(CovariateEstimate(name.column, name.level, firsts[name.column], Estimate(*row)))
        return Regression(
            outcome=self.options_of(model).outcome,
            groups=tuple(model.arrays["groups"].tolist()),
            topics=[Estimate(*row) for row in model.arrays["of_topics"].tolist()],
            covariates=covariates,
        )

    def check(self, model: "Model") -> None:
        super().check(model)
        design = self.design(model)
        shape = (len(design.means) if design else 0, len(Estimate._fields))
        if model.arrays["of_covariates"].shape != shape or bool(design) != bool(self.options_of(model).covariate):
            raise ValueError(msg("its covariates are out of range"))

    def settings(self, model: "Model") -> list[tuple[Message, Message | str]]:
        options = self.options_of(model)
        settings = [*super().settings(model), (msg("outcome"), options.outcome)]
        return settings + ([(msg("covariates"), listed(options.covariate))] if options.covariate else [])

"""How a model's outcome depends on its topics and covariates."""

from typing import NamedTuple


class Estimate(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float
    high: float


class CovariateEstimate(NamedTuple):
    column: str
    level: str  # "" for a slope
    against: str  # the column's first level
    estimate: Estimate


class Regression(NamedTuple):
    outcome: str  # the column
    groups: tuple[str, ...]  # no and yes, or the steps from 1; none for a number
    topics: list[Estimate]  # for a document that is all of that topic, with average covariates
    covariates: list[CovariateEstimate]

    @property
    def is_binary(self) -> bool:
        """The estimates are then probits."""
        return len(self.groups) == 2

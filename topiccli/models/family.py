"""What a kind of model must say about itself. Everything else follows from this."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from topiccli.limits import TOPICS
from topiccli.messages import Message, msg
from topiccli.models.options import SHARD_TOKENS, WEIGHTS
from topiccli.options import Choice, Option, Share, Whole, WordGroups

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from topiccli.models.model import Model

TOPIC_COUNT = Whole(1, TOPICS, "K")
Seed = Annotated[int, Option(Whole(0, 2**63), msg("For the random numbers."))]
SeedWords = Annotated[
    tuple[tuple[str, ...], ...], Option(WordGroups(), msg("Named topics, one a line: the name, then its terms."))
]


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user chose about a fit. Each field is an option of `fit`, and is saved in the model."""

    topics: Annotated[int, Option(TOPIC_COUNT, msg("The number of topics; choose-k compares several."), short="-k")]
    seed: Seed = 0
    min_df: Annotated[
        int | None, Option(Whole(), msg("Drop terms in fewer documents."), msg("1 to 10, by the corpus's size"))
    ] = None
    max_df: Annotated[
        float | None, Option(Share(), msg("Drop terms in a larger share of documents."), msg("1, which drops none"))
    ] = None
    weight: Annotated[
        Literal["count", "log", "binary"] | None,
        Option(Choice(*WEIGHTS), msg("How repeats count."), msg("count; binary for {option.pairs}")),
    ] = None


@dataclass(frozen=True, kw_only=True)
class IterativeOptions(Options):
    iterations: Annotated[int | None, Option(Whole(), msg("Passes over the data."), msg("until progress ends"))] = None
    restarts: Annotated[int, Option(Whole(), msg("Fit N times and keep the best."))] = 1
    shard_size: Annotated[int, Option(Whole(placeholder="TOKENS"), msg("Tokens in memory at once."))] = SHARD_TOKENS


class Family:
    """Its docstring is the help of its `fit` subcommand."""

    name: ClassVar[str]
    options: ClassVar[type[Options]]
    example: ClassVar[str] = "articles/ -k 20"  # the arguments of a command line
    compares_k: ClassVar[bool] = False  # whether choose-k takes it
    has_probabilities: ClassVar[bool] = True  # otherwise its topics are signed axes, and its shares coordinates
    uses_tf_idf: ClassVar[bool] = False  # its counts are weighted by rarity, and each document has length 1

    @property
    def title(self) -> str:
        return self.name.upper()

    @property
    def is_iterative(self) -> bool:
        return issubclass(self.options, IterativeOptions)

    def settings(self, model: "Model") -> list[tuple[Message, str]]:
        """What a report says of the priors: each line's heading and value."""
        priors = model.priors
        if priors.alpha.any():
            return [(msg("sum of α"), f"{priors.alpha.sum():.3g}"), (msg("η"), f"{priors.eta:.3g}")]
        return [(msg("β"), f"{priors.beta:.3g}")]

    def share_prior(self, model: "Model") -> "NDArray[np.float64]":
        """The Dirichlet, K long, from which a new document's shares are drawn."""
        from topiccli.models.moments import matching_dirichlet

        return model.priors.alpha if model.priors.alpha.all() else matching_dirichlet(model.share_moments)

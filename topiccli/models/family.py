"""What a kind of model must say about itself. Everything else follows from this."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from topiccli.limits import TOPICS
from topiccli.messages import msg
from topiccli.models.options import SHARD_TOKENS, WEIGHTS
from topiccli.options import Choice, Option, Share, Whole, WordGroups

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

    @property
    def is_iterative(self) -> bool:
        return issubclass(self.options, IterativeOptions)

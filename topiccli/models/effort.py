"""The one dial between time and quality. Sizes decide what it buys, and never the clock."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Effort:
    work: float  # that the chains may do for each shard, in the units of `chain_work`
    shares: float  # that the chains may leave in memory
    fewest_chains: int
    most_chains: int
    patience: float  # how long the last fit goes on, against the usual; 0 for a few passes with no test of progress


EFFORTS = {
    "quick": Effort(work=2.2e8, shares=2**23, fewest_chains=2, most_chains=48, patience=0),
    "normal": Effort(work=1.3e9, shares=2**24, fewest_chains=4, most_chains=192, patience=1),
    "thorough": Effort(work=5e9, shares=2**26, fewest_chains=12, most_chains=512, patience=4),
}

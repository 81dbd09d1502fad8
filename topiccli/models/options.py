"""What the user chose about a fit. All of it is saved in the model."""

from dataclasses import dataclass

SHARD_TOKENS = 8_000_000
HDP_TOPICS = 150
WEIGHTS = ("count", "log", "binary")
# Module and class by kind and method, imported when chosen. LSA does not iterate, so it has none.
METHODS = {
    ("plsa", None): ("plsa", "Plsa"),
    ("nmf", None): ("em", "Em"),
    ("lda", "gibbs"): ("lda_gibbs", "GibbsLDA"),
    ("lda", "vb"): ("lda_vb", "VariationalLDA"),
    ("hdp", "gibbs"): ("hdp", "Hdp"),
}


@dataclass(frozen=True)
class FitOptions:
    kind: str
    topics: int  # for HDP, the most that it may use
    seed: int = 0
    iterations: int | None = None
    restarts: int = 1
    min_df: int | None = None
    max_df: float | None = None
    weight: str | None = None
    method: str | None = None  # gibbs or vb
    alpha: float | None = None
    eta: float | None = None
    beta: float | None = None
    seed_words: tuple[tuple[str, ...], ...] = ()  # a topic's name, then its terms
    shard_size: int = SHARD_TOKENS

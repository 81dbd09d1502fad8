"""The table, the advice and the page of `choose-k`."""

from typing import Any

from topiccli.analysis.choosing import LEVEL, NPMI_NOISE, Choice, Reason
from topiccli.messages import Message, msg, msg_n, sentences
from topiccli.output.presenters.common import NPMI
from topiccli.output.presenters.evaluation import yes_or_no
from topiccli.output.table import Bar, Column, Table, View, higher_is_better, lower_is_better
from topiccli.runtime.tsv import Cell

_TOPICS = Column("topics", msg("topics"))
_PERPLEXITY = Column("perplexity", msg("perplexity"))
_RECOMMENDED = Column("recommended", msg("recommended"))
_STABILITY = Column("stability", msg("stability"))

_REASONS = {
    Reason.LEVELS_OFF: msg(
        "K = {topics} is recommended: more topics lower the held-out perplexity by less than {level:.0%}.", level=LEVEL
    ),
    Reason.HAS_ELBOW: msg("K = {topics} is recommended: beyond it, the held-out perplexity falls far more slowly."),
    Reason.IS_COHERENT: msg(
        "K = {topics} is recommended: perplexity keeps falling, as is usual on real text, so coherence decides, "
        "and this is the most topics with an NPMI within {noise} of the best.",
        noise=NPMI_NOISE,
    ),
}


def advice(choice: Choice) -> Message:
    trial = choice.recommended
    parts = [_REASONS[choice.reason].fill(topics=trial.topics)]
    if trial.stability is not None:
        parts.append(
            msg("Its topics have a stability of {value:.2f} across seeds (1 is identical).", value=trial.stability)
        )
    if choice.may_be_larger:
        parts.append(msg("It is at the edge of the grid, so try larger values too."))
    elif choice.may_be_smaller:
        parts.append(msg("It is at the edge of the grid, so try smaller values too."))
    return sentences(*parts)


def choice_table(choice: Choice, locale: str) -> Table:
    rows: list[list[Cell]] = [
        [trial.topics, trial.perplexity, trial.npmi, yes_or_no(trial is choice.recommended), trial.stability]
        for trial in choice.trials
    ]
    return Table([_TOPICS, _PERPLEXITY, NPMI, _RECOMMENDED, _STABILITY], rows, locale, [_chart(choice)])


def choice_data(choice: Choice) -> dict[str, Any]:
    """For assets/choose_k.js, in the current locale."""
    title = msg_n("Recommended: {count:,} topic", "Recommended: {count:,} topics", count=choice.recommended.topics)
    rows = [trial._asdict() | {"recommended": trial is choice.recommended} for trial in choice.trials]
    return {"title": str(title), "reason": str(advice(choice)), "rows": rows}


def _chart(choice: Choice) -> View:
    trials = choice.trials
    perplexity_bars = _bars([trial.perplexity for trial in trials])
    npmi_bars = _bars([trial.npmi for trial in trials])
    rows = []
    for trial, perplexity_bar, npmi_bar in zip(trials, perplexity_bars, npmi_bars, strict=True):
        mark = "◀" if trial is choice.recommended else ""
        rows.append([trial.topics, trial.perplexity, perplexity_bar, trial.npmi, npmi_bar, trial.stability, mark])
    perplexity = lower_is_better(_PERPLEXITY)
    return View([_TOPICS.heading, perplexity, "", higher_is_better(NPMI), "", higher_is_better(_STABILITY), ""], rows)


def _bars(values: list[float]) -> list[Bar]:
    """From the lowest to the highest, since the differences are what matters."""
    lowest = min(values)
    spread = max(values) - lowest or 1
    return [Bar(0.1 + 0.9 * (value - lowest) / spread) for value in values]

"""The table, the advice and the page of `choose-k`."""

from typing import Any

from topiccli.analysis.choosing import LEVEL, Choice, Reason
from topiccli.analysis.quality import STABLE
from topiccli.messages import Message, msg, msg_n, sentences
from topiccli.output.presenters.common import NPMI, STABILITY
from topiccli.output.presenters.evaluation import yes_or_no
from topiccli.output.table import Bar, Column, Table, View, higher_is_better, lower_is_better
from topiccli.runtime.tsv import Cell

_TOPICS = Column("topics", msg("topics"))
_PERPLEXITY = Column("perplexity", msg("perplexity"))
_RECOMMENDED = Column("recommended", msg("recommended"))

_REASONS = {
    Reason.LEVELS_OFF: msg(
        "K = {topics} is recommended: more topics lower the held-out perplexity by less than {level:.0%}.", level=LEVEL
    ),
    Reason.MORE_ARE_UNSTABLE: msg(
        "K = {topics} is recommended: more topics fit held-out documents better, but they do not come back as surely "
        "(a stability under {stable}).",
        stable=STABLE,
    ),
    Reason.IS_LARGEST: msg(
        "K = {topics} is recommended: it fits held-out documents best, and its topics come back. "
        "It is the largest that was tried, so try larger values too."
    ),
    Reason.NONE_IS_STABLE: msg(
        "K = {topics} is recommended: its topics come back most surely, though no K that was tried reaches a "
        "stability of {stable}.",
        stable=STABLE,
    ),
}


def advice(choice: Choice) -> Message:
    trial = choice.recommended
    return sentences(
        _REASONS[choice.reason].fill(topics=trial.topics),
        msg("In the trials its topics had a stability of {value:.2f} (1 is identical).", value=trial.stability),
        msg("It is at the edge of the grid, so try smaller values too.") if choice.may_be_smaller else None,
    )


def chosen_for_fit(choice: Choice) -> Message:
    tried = msg(
        "No {option.topics} was given, so {count:,} numbers from {fewest} to {most} were tried.",
        count=len(choice.trials),
        fewest=choice.trials[0].topics,
        most=choice.trials[-1].topics,
    )
    return sentences(tried, advice(choice), msg("{command.choose_k} shows the scores."))


def choice_table(choice: Choice, locale: str) -> Table:
    rows: list[list[Cell]] = [
        [trial.topics, trial.perplexity, trial.npmi, yes_or_no(trial is choice.recommended), trial.stability]
        for trial in choice.trials
    ]
    return Table([_TOPICS, _PERPLEXITY, NPMI, _RECOMMENDED, STABILITY], rows, locale, [_chart(choice)])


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
    return View([_TOPICS.heading, perplexity, "", higher_is_better(NPMI), "", higher_is_better(STABILITY), ""], rows)


def _bars(values: list[float]) -> list[Bar]:
    """From the lowest to the highest, since the differences are what matters."""
    lowest = min(values)
    spread = max(values) - lowest or 1
    return [Bar(0.1 + 0.9 * (value - lowest) / spread) for value in values]

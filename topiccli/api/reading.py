"""Commands that say what a model has found."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Unpack

from topiccli.api.arguments import (
    COLUMNS,
    CommonOptions,
    Input,
    InputOptions,
    ModelArgument,
    OptionalInput,
    OptionalModel,
    Period,
    TableOutput,
    Written,
    limit,
    top,
)
from topiccli.api.commands import command
from topiccli.api.frontend import delivered
from topiccli.messages import msg
from topiccli.options import Choice, Flag, Option, StrPath, Text, Whole
from topiccli.output import claims
from topiccli.runtime.progress import note

if TYPE_CHECKING:
    from topiccli.output.page import Page
    from topiccli.output.table import Table

_RANKS = Choice("distinctive", "probability", "relevance", "frex", "lift")
_REPORT = Option(Written("REPORT.html", claims.Kind.PAGE), msg("The report."), short="-o", is_required_in_shell=True)


@command("show-topics model.npz articles/ --rank relevance")
def show_topics(
    model: ModelArgument,
    input: OptionalInput = None,
    *,
    top: Annotated[int | Literal["all"], top(msg("Terms for each topic."))] = 10,
    rank: Annotated[
        str, Option(_RANKS, msg("How to order terms; all but probability favour a topic's own."))
    ] = "distinctive",
    by_term: Annotated[bool, Option(Flag(), msg("Put each term under its likeliest topic, with P(z|w)."))] = False,
    examples: Annotated[int, Option(Whole(), msg("Documents and sentences for each topic."))] = 3,
    wide: Annotated[bool, Option(Flag(), msg("A row a topic, with a label column to fill in for `label`."))] = False,
    output: TableOutput = None,
    **options: Unpack[InputOptions],
) -> "Table":
    """Show top terms and, given INPUT, typical documents and sentences."""
    from topiccli.analysis.topics import topic_table
    from topiccli.api.results import Model

    model = Model.of(model)
    if input is None:
        return delivered(topic_table(model, limit(top), rank, by_term, is_wide=wide), output)
    from topiccli.analysis.typical import find_typical
    from topiccli.api.opening import open_inputs
    from topiccli.models.inference import score_inputs

    inputs = open_inputs(input, options, model)
    typical = find_typical(model, score_inputs(model, inputs), examples, inputs.local.jobs)
    return delivered(topic_table(model, limit(top), rank, by_term, typical, wide), output)


@command("evaluate model.npz held-out-articles/")
def evaluate(
    model: ModelArgument,
    input: OptionalInput = None,
    *,
    by_topic: Annotated[
        bool, Option(Flag(), msg("Each topic's share, coherence, exclusivity and weakness instead."))
    ] = False,
    output: TableOutput = None,
    **options: Unpack[InputOptions],
) -> "Table":
    """Score a model; perplexity and NPMI need INPUT.

    Lower perplexity is better, and higher NPMI, diversity and exclusivity.
    """
    from topiccli.analysis.evaluation import evaluation_table
    from topiccli.api.opening import open_inputs
    from topiccli.api.results import Model
    from topiccli.models.inference import read_known

    model = Model.of(model)
    if input is None:
        return delivered(evaluation_table(model, [], by_topic, 1), output)
    inputs = open_inputs(input, options, model)
    known = read_known(model, inputs.analysed(model.rules))
    return delivered(evaluation_table(model, known, by_topic, inputs.local.jobs), output)


@command("compare 2023.npz 2024.npz")
def compare(
    model: ModelArgument,
    other: OptionalModel = None,
    *,
    top: Annotated[int | Literal["all"], top(msg("Within one model, the nearest topics to list for each."))] = 3,
    output: TableOutput = None,
    **options: Unpack[CommonOptions],
) -> "Table":
    """Show how topics relate, in one model or across two."""
    from topiccli.analysis.comparison import across_table, within_table
    from topiccli.api.results import Model

    model = Model.of(model)
    return delivered(within_table(model, limit(top)) if other is None else across_table(model, Model.of(other)), output)


@command("report model.npz survey.csv --title 利用者アンケート -o report.html")
def report(
    model: ModelArgument,
    input: Input,
    *,
    output: Annotated[StrPath | None, _REPORT] = None,
    title: Annotated[str | None, Option(Text(), msg("Its heading."), msg("Topics"))] = None,
    by: Annotated[
        Sequence[str], Option(COLUMNS, msg("Chart shares by this column. Repeatable."), msg("dates and groups"))
    ] = (),
    with_ids: Annotated[
        bool, Option(Flag(), msg("Show the ids of quoted documents, and {option.where} values that name people."))
    ] = False,
    period: Period = None,
    **options: Unpack[InputOptions],
) -> "Page":
    """Write one HTML file that opens offline.

    It shows no ids, no columns that name people and no group of under five people, unless you ask. It quotes
    typical sentences and the openings of documents with contact details masked; read those before you share it.
    """
    from topiccli.analysis.report import report_data
    from topiccli.api.opening import open_inputs
    from topiccli.api.results import Model
    from topiccli.output.page import Page, report_page, write_page

    model = Model.of(model)
    data = report_data(model, open_inputs(input, options, model), by, period, title or "Topics", with_ids)
    page = Page(report_page(data))
    if output:
        write_page(page.html, Path(output))
        note(msg("Wrote {path} ({megabytes:.1f} MB).", path=output, megabytes=len(page.html.encode()) / 1e6))
    return page

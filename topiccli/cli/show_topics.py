from typing import TYPE_CHECKING

import click

from topiccli.cli import options
from topiccli.cli.options.types import COUNT

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.corpus.inputs import Inputs
    from topiccli.models.model import Model


@options.command("show-topics")
@options.top(10, "Terms for each topic.")
@click.option(
    "--rank",
    type=click.Choice(["distinctive", "probability", "relevance", "frex", "lift"]),
    default="distinctive",
    show_default=True,
    help="How to order terms; all but probability favour a topic's own.",
)
@click.option("--by-term", is_flag=True, help="Put each term under its likeliest topic, with P(z|w).")
@click.option(
    "--examples", metavar="N", type=COUNT, default=3, show_default=True, help="Documents and sentences for each topic."
)
@options.wide(help="A row a topic, with a label column to fill in for `label`.")
@options.stacked(options.gives_table, options.takes_model, options.takes_input(required=False))
def command(
    model: "Model", inputs: "Inputs | None", top: int | None, rank: str, by_term: bool, examples: int, is_wide: bool
) -> "Table":
    """Show top terms and, given INPUT, typical documents and sentences.

    \b
    Example:
      topiccli show-topics model.npz articles/ --rank relevance
    """
    from topiccli.analysis.topics import topic_table

    if not inputs:
        return topic_table(model, top, rank, by_term, is_wide=is_wide)
    from topiccli.analysis.typical import find_typical
    from topiccli.models.inference import score_inputs

    typical = find_typical(model, score_inputs(model, inputs), examples, inputs.local.jobs)
    return topic_table(model, top, rank, by_term, typical, is_wide)

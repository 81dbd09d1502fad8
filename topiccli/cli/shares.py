from typing import TYPE_CHECKING

import click

from topiccli.cli import options

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.corpus.inputs import Inputs
    from topiccli.models.model import Model


@click.command("shares")
@click.option("--by", metavar="COLUMN", required=True, help="The metadata column to group by.")
@options.stacked(options.period, options.gives_table, options.takes_model, options.takes_input())
def command(model: "Model", inputs: "Inputs", by: str, period: str | None) -> "Table":
    """Give mean topic shares by group or over time, with 95% intervals.

    \b
    Example:
      topiccli shares model.npz survey.csv --by 回答日 --period quarter
    """
    from topiccli.analysis.shares import column_named, share_table
    from topiccli.models.inference import score_inputs

    column = column_named(by, inputs.metadata(model.rules))
    return share_table(model, score_inputs(model, inputs), column, period)

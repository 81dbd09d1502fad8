from typing import TYPE_CHECKING

import click

from topiccli.cli import options

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.corpus.inputs import Inputs
    from topiccli.models.model import Model


@options.command("shares")
@click.option(
    "--by", metavar="COLUMN", multiple=True, required=True, help="The metadata column to group by. Repeat it to cross."
)
@options.wide(help="A row a group and a column a topic, to chart in a spreadsheet.")
@options.stacked(options.period, options.gives_table, options.takes_model, options.takes_input())
def command(model: "Model", inputs: "Inputs", by: tuple[str, ...], period: str | None, is_wide: bool) -> "Table":
    """Give mean topic shares by group or over time, with 95% intervals.

    \b
    Example:
      topiccli shares model.npz survey.csv --by 回答日 --period quarter
      topiccli shares model.npz survey.csv --by 回答日 --by 地域 --period month --wide -o shares.xlsx
    """
    from topiccli.analysis.shares import grouping_by, share_table
    from topiccli.models.inference import score_inputs

    grouping = grouping_by(by, period, inputs.metadata(model.rules))
    return share_table(model, score_inputs(model, inputs), grouping, is_wide)

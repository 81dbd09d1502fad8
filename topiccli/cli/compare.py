from typing import TYPE_CHECKING

import click

from topiccli.cli import options
from topiccli.cli.options.types import ReadPath

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.models.model import Model


@options.command("compare")
@options.top(3, "Within one model, the nearest topics to list for each.")
@options.stacked(options.gives_table, options.takes_model)
@click.argument("other", metavar="[MODEL]", required=False, type=ReadPath(is_model=True))
def command(model: "Model", other: str | None, top: int | None) -> "Table":
    """Show how topics relate, in one model or across two.

    \b
    Example:
      topiccli compare 2023.npz 2024.npz
    """
    from topiccli.analysis.comparison import across_table, within_table

    return across_table(model, options.load_model(other)) if other else within_table(model, top)

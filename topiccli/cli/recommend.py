from typing import TYPE_CHECKING

from topiccli.cli import options

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.corpus.inputs import Inputs
    from topiccli.models.model import Model


@options.command("recommend")
@options.top(10, "Items for each row.")
@options.stacked(options.gives_table, options.takes_model, options.takes_input())
def command(model: "Model", inputs: "Inputs", top: int | None) -> "Table":
    """List the items that each row is likely to add.

    \b
    Example:
      topiccli recommend model.npz purchases.csv --top 5
    """
    from topiccli.analysis.recommendation import recommendation_table
    from topiccli.models.inference import score_inputs

    return recommendation_table(model, score_inputs(model, inputs), top)

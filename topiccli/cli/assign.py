from typing import TYPE_CHECKING

from topiccli.cli import options

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.corpus.inputs import Inputs
    from topiccli.models.model import Model


@options.command("assign")
@options.stacked(options.gives_table, options.scheduler, options.takes_model, options.takes_input())
def command(model: "Model", inputs: "Inputs") -> "Table":
    """Give each document's topic shares.

    \b
    Example:
      topiccli assign model.npz new-articles/ -o shares.xlsx
    """
    from topiccli.analysis.assignment import assignment_table
    from topiccli.models.inference import score_inputs

    metadata = inputs.metadata(model.rules).values
    return assignment_table(model, score_inputs(model, inputs), metadata)

from typing import TYPE_CHECKING

from topiccli.cli import options

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.corpus.inputs import Inputs
    from topiccli.models.model import Model


@options.command("explain")
@options.stacked(options.gives_table, options.takes_model, options.takes_input())
def command(model: "Model", inputs: "Inputs") -> "Table":
    """Give the topic of each word in its document.

    \b
    Example:
      topiccli explain model.npz articles/01.txt
    """
    from topiccli.analysis.explanation import explanation_table

    return explanation_table(model, inputs.batches(model.rules), inputs.local.jobs)

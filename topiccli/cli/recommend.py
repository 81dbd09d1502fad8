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

    The score is the chance that the item is the row's next, and the topic is the one that adds most to it. Fit the
    model with --pairs, and with --stopwords for items such as postage that should never be offered.

    \b
    Example:
      topiccli fit lda purchases.csv --pairs customer,item -k 20 -o model.npz
      topiccli recommend model.npz purchases.csv --top 5
    """
    from topiccli.analysis.recommendation import recommendation_table
    from topiccli.models.inference import score_inputs

    return recommendation_table(model, score_inputs(model, inputs), top, inputs.local.jobs)

from typing import TYPE_CHECKING

import click

from topiccli.cli import options
from topiccli.cli.options.types import COUNT, Number

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.models.model import Model


@options.command("generate")
@click.option("-n", "--documents", metavar="N", type=COUNT, default=1000, show_default=True, help="How many.")
@click.option(
    "--length", metavar="TOKENS", type=Number(float, 1, 1_000_000), help="Their mean length.  [default: as in training]"
)
@options.stacked(options.seed, options.gives_table, options.takes_model)
def command(model: "Model", documents: int, length: float | None, seed: int) -> "Table":
    """Draw documents from a model, as input that `fit` reads.

    \b
    Example:
      topiccli generate model.npz -n 5000 -o drawn.tsv
      topiccli fit lda drawn.tsv --pretokenized -k 20 -o again.npz
    """
    from topiccli.analysis.generation import generated_table

    return generated_table(model, documents, length, seed)

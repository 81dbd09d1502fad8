from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from topiccli.cli import options
from topiccli.cli.options.types import SHARE
from topiccli.errors import NoDocuments

if TYPE_CHECKING:
    from topiccli.corpus.inputs import Inputs
    from topiccli.models.model import Model


@options.command("update")
@click.option(
    "--decay",
    metavar="SHARE",
    type=SHARE,
    default=1.0,
    show_default=True,
    help="The weight that old evidence keeps; 0.9 lets a tenth of it fade.",
)
@click.option("--cumulative", is_flag=True, help="INPUT holds old rows beside the new: leave out all that are known.")
@click.option("--only-new", is_flag=True, help="INPUT holds only new rows, even where they look like old ones.")
@options.stacked(options.allow_empty, options.model_output, options.quiet, options.takes_model, options.takes_input())
def command(
    model: "Model", inputs: "Inputs", decay: float, cumulative: bool, only_new: bool, allow_empty: bool, output: Path
) -> None:
    """Take in new documents, without the old ones.

    A document is left out if the model has taken in the same text under the same id, or in an earlier batch that
    INPUT holds whole. Where old and new cannot be told apart, it stops and asks for --cumulative or --only-new.

    \b
    Example:
      topiccli update model.npz todays-articles/ --decay 0.99 -o model.npz
    """
    from topiccli.analysis.movement import movement_table
    from topiccli.models.repeats import Holds
    from topiccli.models.updating import update
    from topiccli.output.writers import write_summary

    if cumulative and only_new:
        raise click.UsageError("Give --cumulative or --only-new, not both.")
    holds = Holds.OLD_AND_NEW if cumulative else Holds.ONLY_NEW if only_new else None
    updated = model
    with suppress(NoDocuments) if allow_empty else nullcontext():
        updated = update(model, inputs, decay, holds)
    updated.save(output)
    write_summary(movement_table(model, updated), output)

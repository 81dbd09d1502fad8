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
@options.stacked(options.allow_empty, options.model_output, options.quiet, options.takes_model, options.takes_input())
def command(model: "Model", inputs: "Inputs", decay: float, allow_empty: bool, output: Path) -> None:
    """Take in new documents, without the old ones.

    \b
    Example:
      topiccli update model.npz todays-articles/ --decay 0.99 -o model.npz
    """
    from topiccli.analysis.movement import movement_table
    from topiccli.models.updating import update
    from topiccli.output.writers import write_summary

    updated = model
    with suppress(NoDocuments) if allow_empty else nullcontext():
        updated = update(model, inputs, decay)
    updated.save(output)
    write_summary(movement_table(model, updated), output)

from pathlib import Path
from typing import TYPE_CHECKING

import click

from topiccli.cli import options
from topiccli.cli.options.types import ReadPath

if TYPE_CHECKING:
    from topiccli.models.model import Model


@options.command("label")
@options.stacked(options.model_output, options.quiet, options.takes_model)
@click.argument("names", metavar="NAMES.tsv", type=ReadPath())
def command(model: "Model", names: str, output: Path) -> None:
    """Name the topics; the names then appear in every output.

    Each row of NAMES has a topic's number and its name. It may be TSV, CSV or a workbook, such as the one that
    `show-topics --wide` writes, with its label column filled in.

    \b
    Example:
      topiccli show-topics model.npz --wide -o names.xlsx
      topiccli label model.npz names.xlsx -o model.npz
    """
    from topiccli.analysis.topics import topic_table
    from topiccli.models.labels import with_labels
    from topiccli.output.writers import write_summary

    model = with_labels(model, names)
    model.save(output)
    write_summary(topic_table(model), output)

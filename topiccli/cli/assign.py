from typing import TYPE_CHECKING

import click

from topiccli.cli import options
from topiccli.errors import NoDocuments

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.corpus.inputs import Inputs
    from topiccli.models.model import Model


@options.command("assign")
@click.option("--with-text", is_flag=True, help="Add each document's text as the last column.")
@options.stacked(
    options.allow_empty, options.gives_table, options.scheduler, options.takes_model, options.takes_input()
)
def command(model: "Model", inputs: "Inputs", with_text: bool, allow_empty: bool) -> "Table":
    """Give each document's topic shares.

    The columns are id, topic, share, tokens, a share for each topic, the topic's label if any, and the metadata.

    \b
    Example:
      topiccli assign model.npz survey.csv --with-text -o answers.xlsx
      topiccli assign model.npz today/ --allow-empty -q | tail -n +2 | cut -f 1-3 | sort -k 3,3gr
    """
    from topiccli.analysis.assignment import assignment_table
    from topiccli.models.inference import score_inputs

    try:
        metadata = inputs.metadata(model.rules).values
    except NoDocuments:
        if not allow_empty:
            raise
        return assignment_table(model, [], [], with_text)
    return assignment_table(model, score_inputs(model, inputs), metadata, with_text)

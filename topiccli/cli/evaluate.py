from typing import TYPE_CHECKING

import click

from topiccli.cli import options

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.corpus.inputs import Inputs
    from topiccli.models.model import Model


@options.command("evaluate")
@click.option("--by-topic", is_flag=True, help="Each topic's share, coherence, exclusivity and weakness instead.")
@options.stacked(options.gives_table, options.takes_model, options.takes_input(required=False))
def command(model: "Model", inputs: "Inputs | None", by_topic: bool) -> "Table":
    """Score a model; perplexity and NPMI need INPUT.

    Lower perplexity is better, and higher NPMI, diversity and exclusivity.

    \b
    Example:
      topiccli evaluate model.npz held-out-articles/
    """
    from topiccli.analysis.evaluation import evaluation_table
    from topiccli.models.inference import read_known

    if not inputs:
        return evaluation_table(model, [], by_topic, 1)
    return evaluation_table(model, read_known(model, inputs.batches(model.rules)), by_topic, inputs.local.jobs)

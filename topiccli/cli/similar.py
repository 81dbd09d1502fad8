from typing import TYPE_CHECKING

import click

from topiccli.cli import options

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.corpus.inputs import Inputs
    from topiccli.models.model import Model


@options.command("similar")
@click.option("--id", "ids", metavar="ID", multiple=True, help="A document of INPUT. Repeatable.  [default: every one]")
@click.option("--text", "texts", metavar="TEXT", multiple=True, help="A piece of text. Repeatable.")
@click.option(
    "--term", "terms", metavar="TERM", multiple=True, help="Find terms near this one; needs no INPUT. Repeatable."
)
@options.top(10, "Matches for each.")
@options.stacked(options.gives_table, options.takes_model, options.takes_input(required=False))
def command(
    model: "Model",
    inputs: "Inputs | None",
    ids: tuple[str, ...],
    texts: tuple[str, ...],
    terms: tuple[str, ...],
    top: int | None,
) -> "Table":
    """Find the nearest documents, customers or terms.

    \b
    Example:
      topiccli similar model.npz articles/ --id 01.txt
      topiccli similar model.npz --term 寝袋
    """
    if bool(terms) == bool(inputs) or (terms and (ids or texts)):
        raise click.UsageError("Give either INPUT, for documents, or --term alone, for terms.")
    from topiccli.analysis.neighbours import document_table, term_table
    from topiccli.models.inference import score_inputs

    if not inputs:
        return term_table(model, terms, top)
    return document_table(model, score_inputs(model, inputs), ids, texts, top, inputs.local.jobs)

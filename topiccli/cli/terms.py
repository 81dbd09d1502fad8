from typing import TYPE_CHECKING, Any

import click

from topiccli.cli import options

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.corpus.inputs import Inputs


@options.command("terms")
@click.option("--compounds", "is_compounds", is_flag=True, help="List the compounds that were learned.")
@click.option("--context", metavar="TERM", help="Show this term in its contexts.")
@options.top("all", "Rows to show.")
@options.stacked(options.gives_table, options.takes_input(), options.makes_terms)
def command(
    inputs: "Inputs", chosen: dict[str, Any], is_compounds: bool, context: str | None, top: int | None
) -> "Table":
    """List the vocabulary, the compounds, or a term in context.

    \b
    Example:
      topiccli terms articles/ --top 50
      topiccli terms articles/ --context 電源
    """
    from topiccli.analysis.vocabulary import compound_table, context_table, vocabulary_table

    if is_compounds and context:
        raise click.UsageError("Give --compounds or --context, not both.")
    corpus = inputs.corpus(chosen)
    if context:
        return context_table(corpus, context, top)
    return (compound_table if is_compounds else vocabulary_table)(corpus, top)

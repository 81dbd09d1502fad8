from pathlib import Path
from typing import TYPE_CHECKING, Any

from topiccli.cli import options
from topiccli.output.claims import Kind, corpus_or_table
from topiccli.runtime.corpus_folder import check_only_corpus

if TYPE_CHECKING:
    from topiccli.corpus.inputs import Inputs


@options.command("tokenize")
@options.output(
    "CORPUS", "A corpus directory, or a table file.  [default: standard output]", corpus_or_table, required=False
)
@options.stacked(options.quiet, options.scheduler, options.takes_input(), options.makes_terms)
def command(inputs: "Inputs", chosen: dict[str, Any], output: Path | None) -> None:
    """Turn text into terms, once, for many fits.

    \b
    Example:
      topiccli tokenize articles/ --keep phrases.txt -o corpus
    """
    from topiccli.analysis.vocabulary import token_table
    from topiccli.output.writers import write_table
    from topiccli.runtime.files import whole_folder

    if output is None or corpus_or_table(output) is Kind.TABLE:
        write_table(token_table(inputs.corpus(chosen, beside=output)), output)
        return
    with whole_folder(output, check_only_corpus) as folder:
        inputs.build(inputs.term_options(chosen), folder).save()

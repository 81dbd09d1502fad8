from pathlib import Path
from typing import TYPE_CHECKING, Any

from topiccli.cli import options
from topiccli.cli.options.outputs import check_corpus_output, check_table_output

if TYPE_CHECKING:
    from topiccli.corpus.inputs import Inputs


@options.command("tokenize")
@options.output("CORPUS", "A corpus directory, or a table file.  [default: standard output]", required=False)
@options.stacked(options.quiet, options.scheduler, options.takes_input(), options.makes_terms)
def command(inputs: "Inputs", chosen: dict[str, Any], output: Path | None) -> None:
    """Turn text into terms, once, for many fits.

    \b
    Example:
      topiccli tokenize articles/ --keep phrases.txt -o corpus
    """
    from topiccli.analysis.vocabulary import token_table
    from topiccli.output.writers import WRITERS, write_table
    from topiccli.runtime.files import whole_folder

    if output is None or output.suffix.lower() in WRITERS:
        check_table_output(output)
        write_table(token_table(inputs.corpus(chosen, beside=output)), output)
        return
    check_corpus_output(output)
    with whole_folder(output) as folder:
        inputs.build(inputs.term_options(chosen), folder).save()

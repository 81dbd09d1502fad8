"""Options that mean the same in every command."""

from topiccli.cli.options.common import (
    allow_empty,
    gives_table,
    load_model,
    model_output,
    output,
    period,
    quiet,
    scheduler,
    seed,
    takes_model,
    top,
    wide,
)
from topiccli.cli.options.reading import takes_input
from topiccli.cli.options.stacking import command, stacked
from topiccli.cli.options.terms import makes_terms

__all__ = [
    "allow_empty",
    "command",
    "gives_table",
    "load_model",
    "makes_terms",
    "model_output",
    "output",
    "period",
    "quiet",
    "scheduler",
    "seed",
    "stacked",
    "takes_input",
    "takes_model",
    "top",
    "wide",
]

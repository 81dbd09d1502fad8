"""The table of a fit's iterations."""

from collections.abc import Mapping, Sequence

from topiccli.messages import msg
from topiccli.models.model import Model
from topiccli.output.table import Column, Table, document_locale
from topiccli.runtime.tsv import Cell

# A method may log measures of its own, which keep their names.
_HEADINGS = {
    "iteration": msg("iteration"),
    "log_likelihood": msg("log likelihood"),
    "perplexity": msg("perplexity"),
    "seconds": msg("seconds"),
    "restart": msg("restart"),
}


def log_table(model: Model, log: Sequence[Mapping[str, Cell]]) -> Table:
    names = dict.fromkeys(name for iteration in log for name in iteration)
    rows = ([iteration.get(name) for name in names] for iteration in log)
    return Table([Column(name, _HEADINGS.get(name)) for name in names], rows, document_locale(model.vocabulary))

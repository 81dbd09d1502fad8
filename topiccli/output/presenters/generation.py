"""The table of `generate`."""

from collections import Counter
from collections.abc import Iterable, Iterator

from topiccli.messages import msg, option_named
from topiccli.models.model import Model
from topiccli.output.presenters.common import ID, ITEM, TERMS, spaced
from topiccli.output.table import NAMES_ONLY, Column, Table
from topiccli.runtime.progress import note
from topiccli.runtime.tsv import Cell

_TO_FIT = msg("To fit on these, add {reading}.")


def generated_table(model: Model, documents: Iterable[list[int]]) -> Table:
    options = model.rules.options
    if options.pairs or options.separator:  # items may hold spaces
        note(_TO_FIT.fill(reading=option_named("pairs", "id,item,count")))
        return Table([ID, ITEM, Column("count", msg("quantity"))], _pairs(model, documents), NAMES_ONLY)
    note(_TO_FIT.fill(reading=option_named("pretokenized")))
    vocabulary = spaced(model.vocabulary)
    rows = ((number, " ".join(map(vocabulary.__getitem__, terms))) for number, terms in enumerate(documents, 1))
    return Table([ID, TERMS], rows, NAMES_ONLY)


def _pairs(model: Model, documents: Iterable[list[int]]) -> Iterator[list[Cell]]:
    for number, items in enumerate(documents, 1):
        for item, count in Counter(items).items():
            yield [number, model.vocabulary[item], count]

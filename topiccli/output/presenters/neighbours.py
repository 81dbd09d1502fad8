"""The table of `similar`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat

from topiccli.analysis.neighbours import Matches
from topiccli.messages import msg
from topiccli.models.model import Model
from topiccli.output.presenters.common import ID, RANK, SCORE
from topiccli.output.table import Column, Table, document_locale
from topiccli.runtime.tsv import Cell


def match_table(model: Model, matches: Iterable[Matches]) -> Table:
    return Table([ID, RANK, Column("match", msg("match")), SCORE], _rows(matches), document_locale(model.vocabulary))


def _rows(matches: Iterable[Matches]) -> Iterator[Sequence[Cell]]:
    """With no match, one row still shows what was asked."""
    for each in matches:
        if each.names:
            yield from zip(repeat(each.asked), count(1), each.names, each.scores)
        else:
            yield [each.asked, None, None, None]

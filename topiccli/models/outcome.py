"""The metadata column that a supervised model predicts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.batches import Batch, Cells
from topiccli.errors import InputError
from topiccli.messages import listed, msg, option_named
from topiccli.models.design import values_of
from topiccli.runtime.progress import warn
from topiccli.sources.columns import column_key
from topiccli.sources.variables import Variable, is_missing, read_variable


@dataclass(frozen=True)
class Outcome:
    variable: Variable
    groups: tuple[str, ...]  # lowest first: no and yes, or steps from 1; none for numbers of more than two values
    mean: float
    spread: float

    @classmethod
    def of_batches(cls, column: str, batches: Iterable[Batch], order: Sequence[str]) -> "Outcome":
        """Warns of the documents that have none. The passages of a document count once."""
        cells: Counter[str] = Counter()
        for batch in batches:
            _, firsts = np.unique(batch.documents, return_index=True)
            cells.update(batch.covariates[column][firsts])
        variable = _variable(column, cells, order)
        values = np.repeat(values_of(variable, np.array(list(cells), np.object_)), list(cells.values()))
        known = values[~np.isnan(values)]
        if len(known) < len(values):
            message = msg(
                "Documents with no usable value in {column}, which shape the topics but not the coefficients: "
                "{count:,}."
            )
            warn(message.fill(column=column, count=len(values) - len(known)))
        groups = variable.levels
        if not groups and len(distinct := np.unique(known)) == 2:
            groups = tuple(f"{value:.12g}" for value in distinct)
        return cls(variable, groups, float(known.mean()), float(known.std()))

    @property
    def is_binary(self) -> bool:
        return len(self.groups) == 2

    def standardised(self, cells: Cells) -> NDArray[np.float64]:
        """NaN where it is missing. Yes is above 0, and no is below."""
        return (values_of(self.variable, cells) - self.mean) / self.spread

    @property
    def origin(self) -> float:
        """What a coefficient of 0 stands for. A probit stays as it is, and steps count from 1."""
        return 0 if self.is_binary else self.mean + bool(self.groups)

    @property
    def unit(self) -> float:
        return 1 if self.is_binary else self.spread


def _variable(column: str, cells: Counter[str], order: Sequence[str]) -> Variable:
    if len(order) > 1:
        named = set(map(column_key, order))
        # A step that only one document has still keeps the others apart.
        steps = read_variable(column, cells + cells, order).levels
        if others := [step for step in steps if column_key(step) not in named and not is_missing(step)]:
            message = msg("Values of {column} that {option.levels} leaves out are taken as missing: {values}.")
            warn(message.fill(column=column, values=listed(others)))
        return Variable(column, "levels", tuple(step for step in steps if column_key(step) in named))
    variable = read_variable(column, cells, order or None)
    if variable.kind == "date":
        raise InputError(msg("{column} holds dates. An outcome is a number, or a yes or no.", column=column))
    if len(variable.levels) > 2:
        raise InputError(
            msg(
                "{column} has more than two groups: {values}. To take them as equal steps, give them all from the "
                "lowest to the highest, as in {fix}.",
                column=column,
                values=listed(variable.levels),
                fix=option_named("levels", f"{column}=A,B,C"),
            )
        )
    return variable

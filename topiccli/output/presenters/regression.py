"""A supervised model's coefficients, in the tables of its topics."""

from collections.abc import Iterator

from topiccli.errors import InputError
from topiccli.messages import Message, msg
from topiccli.models.model import Model
from topiccli.models.regression import Regression
from topiccli.output.presenters.common import TOPIC, topic_names
from topiccli.output.table import Column, Table, View, document_locale
from topiccli.runtime.tsv import Cell

_ESTIMATE = [
    Column("coefficient", msg("coefficient")),
    Column("low", msg("low")),
    Column("high", msg("high")),
]
_COLUMN = Column("column", msg("covariate"))
_LEVEL = Column("level", msg("group"))
_AGAINST = Column("against", msg("compared with"))


def coefficient_columns(model: Model) -> list[Column]:
    """None unless the model has an outcome."""
    return _ESTIMATE if model.family.regression(model) else []


def coefficient_cells(model: Model) -> list[list[Cell]]:
    """For each topic."""
    regression = model.family.regression(model)
    return [list(regression.topics[topic]) if regression else [] for topic in range(model.topics)]


def coefficient_table(model: Model) -> Table:
    """A row for each topic, and then for each coefficient of the covariates."""
    regression = model.family.regression(model)
    if not regression:
        raise InputError(
            msg("A model of {model} has no outcome, so it has no coefficients. Fit slda.", model=model.family.title)
        )
    rows: list[list[Cell]] = [[topic, None, None, None, *each] for topic, each in enumerate(regression.topics, 1)]
    rows += [[None, each.column, each.level, each.against, *each.estimate] for each in regression.covariates]
    columns = [TOPIC, _COLUMN, _LEVEL, _AGAINST, *_ESTIMATE]
    return Table(columns, rows, document_locale(model.vocabulary), coefficient_views(model))


def coefficient_views(model: Model) -> Iterator[View]:
    """The topics run from the highest outcome to the lowest."""
    regression = model.family.regression(model)
    if not regression:
        return
    headings = [column.heading for column in _ESTIMATE]
    topics = sorted(zip(regression.topics, topic_names(model), strict=True), reverse=True)
    yield View([TOPIC.heading, *headings], [[name, *estimate] for estimate, name in topics], _title(regression))
    if regression.covariates:
        yield View(
            [_COLUMN.heading, _LEVEL.heading, _AGAINST.heading, *headings],
            [[each.column, each.level, each.against, *each.estimate] for each in regression.covariates],
            msg("The change for a group, a unit or a year, with the topics held fixed"),
        )


def _title(regression: Regression) -> Message:
    if regression.is_binary:
        title = msg(
            "The probit that {column} is {value}, for a document of one topic, with 95% intervals",
            value=regression.groups[1],
        )
    elif regression.groups:
        title = msg(
            "{column} for a document of one topic, from 1 ({lowest}) to {steps} ({highest}), with 95% intervals",
            lowest=regression.groups[0],
            steps=len(regression.groups),
            highest=regression.groups[-1],
        )
    else:
        title = msg("{column} for a document of one topic, with 95% intervals")
    return title.fill(column=regression.outcome)

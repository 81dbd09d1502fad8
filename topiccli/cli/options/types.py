"""Kinds of option value."""

import math
from typing import Any

import click

from topiccli.limits import TOPICS


class ReadPath(click.Path):
    """A path that the command reads, and so must not overwrite. A missing one is bad input, not wrong usage."""

    def __init__(self, is_model: bool = False) -> None:
        super().__init__(readable=False, allow_dash=not is_model)
        self.is_model = is_model


class Number(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """click's own ranges let nan through, and clutter --help with their bounds."""

    name = "number"

    def __init__(self, kind: type, low: float, high: float | None = None, is_low_open: bool = False) -> None:
        bounded: Any = click.IntRange if kind is int else click.FloatRange
        self._range = bounded(low, high, min_open=is_low_open)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = self._range.convert(value, param, ctx)
        return number if abs(number) < math.inf else self.fail(f"{value} is not a finite number.", param, ctx)


class OrWord(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """A number, or a word such as `all` that stands for None."""

    def __init__(self, number: Any, word: str, name: str) -> None:
        self._number, self._word, self.name = number, word, name

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return None if value == self._word else self._number.convert(value, param, ctx)


class Commas(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    name = "list"

    def __init__(self, each: Any = click.STRING, sizes: range = range(1, 1000)) -> None:
        self._each, self._sizes = each, sizes

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[Any, ...]:
        parts = value if isinstance(value, tuple) else [part.strip() for part in value.replace("，", ",").split(",")]
        if len(parts) not in self._sizes or "" in parts:
            self.fail(f"{value!r} is not of the form {param.metavar if param else 'A,B'}.", param, ctx)
        return tuple(self._each.convert(part, param, ctx) for part in parts)


COUNT = Number(int, 1)
TOPIC_COUNT = Number(int, 1, TOPICS)
SHARE = Number(float, 0, 1, is_low_open=True)

"""Kinds of option value."""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from topiccli.errors import InputError
from topiccli.limits import TOPICS
from topiccli.output.claims import Kind, Output, check_suffix


class _UserPath(click.Path):
    """It expands ~, which Windows' shells leave to the program."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 (keeps the rest as typed)


class ReadPath(_UserPath):
    """A path that the command reads, and so must not overwrite. A missing one is bad input, not wrong usage."""

    def __init__(self, is_model: bool = False) -> None:
        super().__init__(readable=False, allow_dash=not is_model)
        self.is_model = is_model


class WritePath(_UserPath):
    """A path that the command writes, and so claims before its work. The kind may depend on the path."""

    def __init__(self, kind: Kind | Callable[[Path], Kind]) -> None:
        super().__init__(readable=False, path_type=Path)
        self._kind = kind

    def output(self, path: Path) -> Output:
        return Output(path, self._kind if isinstance(self._kind, Kind) else self._kind(path))

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = super().convert(value, param, ctx)
        try:
            check_suffix(self.output(path))
        except InputError as error:
            self.fail(str(error), param, ctx)
        return path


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
    """A number, or a word such as `all` that stands for a value."""

    def __init__(self, number: Any, word: str, name: str, meaning: int | None = None) -> None:
        self._number = number
        self._word = word
        self._meaning = meaning
        self.name = name

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self._meaning if value == self._word else self._number.convert(value, param, ctx)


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

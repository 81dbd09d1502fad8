"""Claiming every path that a command writes, before its work starts."""

from contextlib import AbstractContextManager
from pathlib import Path

import click

from topiccli.cli.options.types import ReadPath, WritePath
from topiccli.output.claims import claimed


def claim_outputs(context: click.Context) -> AbstractContextManager[None]:
    outputs = []
    inputs: list[Path] = []
    models: list[Path] = []
    for parameter in context.command.params:
        value = context.params.get(str(parameter.name))
        if not value:
            continue
        if isinstance(parameter.type, WritePath):
            outputs.append(parameter.type.output(value))
        elif isinstance(parameter.type, ReadPath):
            paths = map(Path, value if isinstance(value, tuple) else [value])
            (models if parameter.type.is_model else inputs).extend(paths)
    return claimed(outputs, inputs, models)

"""The model, the output and other options that many commands take."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topiccli.cli.options.stacking import Command, Decorator, gathering, stacked
from topiccli.cli.options.types import COUNT, Number, OrWord, ReadPath, WritePath
from topiccli.output.claims import Kind
from topiccli.output.messages import Quiet, StandardError
from topiccli.runtime.progress import listen, note
from topiccli.sources.dates import PERIODS

if TYPE_CHECKING:
    from topiccli.models.model import Model


def load_model(path: str) -> "Model":
    from topiccli.models.model import Model

    return Model.load(Path(path))


# Gives the command `model`.
takes_model = stacked(
    click.argument("model", type=ReadPath(is_model=True)),
    gathering(lambda values: values.update(model=load_model(values["model"]))),
)

quiet = click.option(
    "-q",
    "--quiet",
    is_flag=True,
    expose_value=False,
    callback=lambda ctx, param, is_quiet: listen(Quiet() if is_quiet else StandardError()),
    help="No progress or summary.",
)

scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at tcp://HOST:PORT.")
seed = click.option(
    "--seed", type=Number(int, 0, 2**63), metavar="N", default=0, show_default=True, help="For the random numbers."
)


def top(default: int | str, what: str) -> Decorator:
    return click.option("--top", type=OrWord(COUNT, "all", "N|all"), default=default, show_default=True, help=what)


def output(metavar: str, what: str, kind: Kind | Callable[[Path], Kind], required: bool = True) -> Decorator:
    return click.option("-o", "--output", metavar=metavar, type=WritePath(kind), required=required, help=what)


allow_empty = click.option("--allow-empty", is_flag=True, help="Succeed even if INPUT has no new document.")
wide = partial(click.option, "--wide", "is_wide", is_flag=True)
model_output = output("MODEL.npz", "The model file to write.", Kind.MODEL)
period = click.option(
    "--period", type=click.Choice(PERIODS), help="Read the column as dates. A fiscal year starts in April."
)


def _writing(command: Command) -> Command:
    @wraps(command)
    def run(output: Path | None, **values: Any) -> None:
        from topiccli.output.writers import write_table

        write_table(command(**values), output)
        if output:
            note(f"Wrote {output}.")

    return run


# Writes the Table that the command returns.
gives_table = stacked(
    output("FILE", "A .tsv, .csv, .xlsx or .jsonl file.  [default: standard output]", Kind.TABLE, required=False),
    quiet,
    _writing,
)

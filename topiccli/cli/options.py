"""Options that mean the same in every command. Each group hands the command one value."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topiccli.analysis.dates import PERIODS
from topiccli.cli.outputs import check_table_output
from topiccli.cli.types import COUNT, Commas, OrWord, ReadPath
from topiccli.output.messages import StandardError
from topiccli.runtime.progress import Listener, listen
from topiccli.sources.document import ReadOptions
from topiccli.terms.options import PARTS_OF_SPEECH

if TYPE_CHECKING:
    from topiccli.models.model import Model

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def stacked(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def gathering(gather: Callable[[dict[str, Any]], None]) -> Decorator:
    """Let `gather` replace several of a command's arguments by the one value that they describe."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**values: Any) -> Any:
            gather(values)
            return command(**values)

        return run

    return decorate


def _conditions(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    if wrong := [value for value in values if "=" not in value]:
        raise click.BadParameter(f"{wrong[0]!r} is not of the form COLUMN=VALUE.")
    return tuple((column, value) for column, _, value in (each.partition("=") for each in values))


def _open_inputs(values: dict[str, Any]) -> None:
    given = {field.name: values.pop(field.name) for field in fields(ReadOptions)}
    paths, jobs, scheduler = values.pop("paths"), values.pop("jobs"), values.pop("scheduler", None)
    if given["separator"] is not None:
        if not (given["pretokenized"] and given["separator"]):
            raise click.UsageError("--separator needs a character, and --pretokenized.")
        given["separator"] = given["separator"].replace("\\t", "\t")
    if given["pairs"] and given["pretokenized"]:
        raise click.UsageError("--pairs and --pretokenized are different kinds of input. Give one.")
    if not paths:
        values["inputs"] = None
        return
    from topiccli.corpus.inputs import Inputs
    from topiccli.runtime.cluster import connect
    from topiccli.runtime.processes import local_workers, usable_cores

    cleanup = click.get_current_context().with_resource(ExitStack())
    cluster = cleanup.enter_context(connect(scheduler)) if scheduler else None
    local = cleanup.enter_context(local_workers(jobs or usable_cores()))
    reading = ReadOptions(**{name: value for name, value in given.items() if value is not None})
    values["inputs"] = Inputs(paths, reading, local, cleanup, cluster)


def takes_input(required: bool = True) -> Decorator:
    """Gives the command `inputs`."""
    return stacked(
        click.argument(
            "paths", metavar="INPUT..." if required else "[INPUT...]", nargs=-1, required=required, type=ReadPath()
        ),
        click.option(
            "--split",
            type=click.Choice(["file", "paragraph", "sentence", "line"]),
            help="What one document is.  [default: file]",
        ),
        click.option("--exclude", metavar="GLOB", multiple=True, help="Leave out matching files. Repeatable."),
        click.option("--encoding", metavar="NAME", help="The files' encoding.  [default: detected]"),
        click.option(
            "--text-column", "text_columns", metavar="COLUMN", multiple=True, help="A table's text. Repeatable."
        ),
        click.option("--id-column", metavar="COLUMN", help="A table's ids.  [default: file:row]"),
        click.option(
            "--header-lines",
            metavar="NAME,...",
            type=Commas(),
            help="Leading lines that are metadata, such as url,date,title.",
        ),
        click.option("--sheet", metavar="NAME", help="The worksheet.  [default: the largest]"),
        click.option("--fill-down", metavar="COLUMN", multiple=True, help="Fill a column of merged cells. Repeatable."),
        click.option("--metadata", metavar="FILE", type=ReadPath(), help="A table to join by id."),
        click.option(
            "--where",
            metavar="COLUMN=VALUE",
            multiple=True,
            callback=_conditions,
            help="Pick documents by metadata. Repeatable.",
        ),
        click.option("--skip-unreadable", is_flag=True, help="Go on past files that cannot be read."),
        click.option("--pretokenized", is_flag=True, help="The text is already terms, separated by spaces."),
        click.option("--separator", metavar="TEXT", help="What separates the terms instead, one basket a line."),
        click.option(
            "--pairs",
            metavar="ROW,ITEM[,COUNT]",
            type=Commas(sizes=range(2, 4)),
            help="The columns of a table of pairs, such as purchases.",
        ),
        click.option("-j", "--jobs", metavar="N", type=click.IntRange(1, 1024), help="Cores to use.  [default: all]"),
        gathering(_open_inputs),
    )


def _choose_terms(values: dict[str, Any]) -> None:
    from topiccli.terms.lists import read_entries, read_groups

    pos, inputs = values.pop("pos"), values["inputs"]
    is_prose = not (inputs.reading.pretokenized or inputs.reading.pairs)
    chosen = {
        "pos": pos and tuple(name for name in PARTS_OF_SPEECH if name in pos),
        "stopwords": tuple(entry for path in values.pop("stopwords") for entry in read_entries(path, is_prose)),
        "keep": tuple(entry for path in values.pop("keep") for entry in read_entries(path)),
        "synonyms": tuple(group for path in values.pop("synonyms") for group in read_groups(path)),
        "keep_boilerplate": values.pop("keep_boilerplate"),
    }
    off = {name: False for name in ("default_stopwords", "compounds") if values.pop(f"no_{name}")}
    values["chosen"] = {name: value for name, value in chosen.items() if value} | off


# Gives the command `chosen`: the term options that the user set, and no others. It goes below takes_input.
makes_terms = stacked(
    click.option(
        "--pos",
        metavar="POS,...",
        type=Commas(click.Choice(PARTS_OF_SPEECH)),
        help=f"Parts of speech.  [default: {','.join(PARTS_OF_SPEECH)}]",
    ),
    click.option("--stopwords", metavar="FILE", multiple=True, type=ReadPath(), help="More words to drop, one a line."),
    click.option("--no-default-stopwords", is_flag=True, help="Keep こと, する and their like."),
    click.option("--keep", metavar="FILE", multiple=True, type=ReadPath(), help="Phrases to keep whole, one a line."),
    click.option(
        "--synonyms",
        metavar="FILE",
        multiple=True,
        type=ReadPath(),
        help="Words to merge, one group a line, the name first.",
    ),
    click.option("--no-compounds", is_flag=True, help="Do not learn compounds such as 消費税."),
    click.option("--keep-boilerplate", is_flag=True, help="Keep lines that repeat across articles."),
    gathering(_choose_terms),
)


def load_model(path: str) -> "Model":
    from topiccli.models.model import Model

    return Model.load(Path(path))


# Gives the command `model`.
takes_model = stacked(
    click.argument("model", type=ReadPath(is_model=True)),
    gathering(lambda values: values.update(model=load_model(values["model"]))),
)

quiet = stacked(
    click.option("-q", "--quiet", is_flag=True, help="No progress or summary."),
    gathering(lambda values: listen(Listener() if values.pop("quiet") else StandardError())),
)

scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at tcp://HOST:PORT.")
seed = click.option(
    "--seed", type=click.IntRange(0, 2**63), metavar="N", default=0, show_default=True, help="For the random numbers."
)


def top(default: int | str, what: str) -> Decorator:
    return click.option("--top", type=OrWord(COUNT, "all", "N|all"), default=default, show_default=True, help=what)


def output(metavar: str, what: str, required: bool = True) -> Decorator:
    return click.option(
        "-o", "--output", metavar=metavar, type=click.Path(readable=False, path_type=Path), required=required, help=what
    )


model_output = output("MODEL.npz", "The model file to write.")
period = click.option(
    "--period", type=click.Choice(PERIODS), help="Read the column as dates. A fiscal year starts in April."
)


def _writing(command: Command) -> Command:
    @wraps(command)
    def run(output: Path | None, **values: Any) -> None:
        from topiccli.output.writers import write_table

        check_table_output(output)
        write_table(command(**values), output)

    return run


# Writes the Table that the command returns. It goes first, so that a bad -o is refused before any work.
gives_table = stacked(
    output("FILE", "A .tsv, .csv, .xlsx or .jsonl file.  [default: standard output]", False), quiet, _writing
)

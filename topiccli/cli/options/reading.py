"""INPUT, and the options that say how to read it."""

from contextlib import ExitStack
from dataclasses import fields
from typing import Any

import click

from topiccli.cli.options.stacking import Decorator, gathering, section, stacked
from topiccli.cli.options.types import COUNT, Commas, Number, OrWord, ReadPath
from topiccli.machine import usable_cores
from topiccli.sources.document import NO_HEADER, UNITS, ReadOptions
from topiccli.sources.files import expand_patterns

_option = section("Reading INPUT")


def _conditions(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    if wrong := [value for value in values if "=" not in value]:
        raise click.BadParameter(f"{wrong[0]!r} is not of the form COLUMN=VALUE.")
    return tuple((column, value) for column, _, value in (each.partition("=") for each in values))


def _open_inputs(values: dict[str, Any]) -> None:
    given = {
        field.name: values.pop(field.name)
        for field in fields(ReadOptions)
        if field.name not in ("remembered", "keeps_menus")
    }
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
    from topiccli.runtime.processes import local_workers

    cleanup = click.get_current_context().with_resource(ExitStack())
    cluster = cleanup.enter_context(connect(scheduler)) if scheduler else None
    local = cleanup.enter_context(local_workers(jobs or usable_cores()))
    reading = ReadOptions(**{name: value for name, value in given.items() if value is not None})
    values["inputs"] = Inputs(paths, reading, local, cleanup, cluster)
    if "model" in values:
        values["inputs"].remember(values["model"].recipe)


def takes_input(required: bool = True) -> Decorator:
    """Gives the command `inputs`."""
    return stacked(
        click.argument(
            "paths",
            metavar="INPUT..." if required else "[INPUT...]",
            nargs=-1,
            required=required,
            type=ReadPath(),
            callback=lambda ctx, param, paths: expand_patterns(paths),
        ),
        _option(
            "--split",
            type=click.Choice(UNITS),
            help="What one document is.  [default: file]",
        ),
        _option("--exclude", metavar="GLOB", multiple=True, help="Leave out matching files. Repeatable."),
        _option("--encoding", metavar="NAME", help="The files' encoding.  [default: detected]"),
        _option("--text-column", "text_columns", metavar="COLUMN", multiple=True, help="A table's text. Repeatable."),
        _option("--id-column", metavar="COLUMN|none", help="A table's ids.  [default: file:row]"),
        _option(
            "--header-row",
            type=OrWord(COUNT, "none", "N|none", NO_HEADER),
            help="The row that names a table's columns.  [default: found]",
        ),
        _option(
            "--header-lines",
            metavar="NAME,...",
            type=Commas(),
            help="Leading lines that are metadata, such as url,date,title.",
        ),
        _option("--sheet", metavar="NAME|all", help="The worksheet.  [default: those with the text]"),
        _option("--fill-down", metavar="COLUMN", multiple=True, help="Fill a column of merged cells. Repeatable."),
        _option("--metadata", metavar="FILE", type=ReadPath(), help="A table to join by id."),
        _option(
            "--where",
            metavar="COLUMN=VALUE",
            multiple=True,
            callback=_conditions,
            help="Pick documents by metadata. Repeatable.",
        ),
        _option("--skip-unreadable", is_flag=True, help="Go on past files that cannot be read."),
        _option("--pretokenized", is_flag=True, help="The text is already terms, separated by spaces."),
        _option("--separator", metavar="TEXT", help="What separates the terms instead, one basket a line."),
        _option(
            "--pairs",
            metavar="ROW,ITEM[,COUNT]",
            type=Commas(sizes=range(2, 4)),
            help="The columns of a table of pairs, such as purchases.",
        ),
        click.option("-j", "--jobs", metavar="N", type=Number(int, 1, 1024), help="Cores to use.  [default: all]"),
        gathering(_open_inputs),
    )

"""Options in groups, each of which hands a command one value and has its own heading in --help."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import click

from topiccli.cli.options.outputs import claim_outputs
from topiccli.errors import InputError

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


class _Titled(click.Option):
    def __init__(self, *names: Any, title: str, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.title = title


def section(title: str) -> Callable[..., Decorator]:
    """Like click.option, for the options under one heading."""
    return partial(click.option, cls=_Titled, title=title)


def help_sections(command: click.Command, context: click.Context) -> dict[str, list[tuple[str, str]]]:
    sections: dict[str, list[tuple[str, str]]] = {"Options": []}
    for option in command.get_params(context):
        if isinstance(option, click.Option) and (record := option.get_help_record(context)):
            sections.setdefault(getattr(option, "title", "Options"), []).append(record)
    return sections


class _Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with claim_outputs(ctx):
                return super().invoke(ctx)
        except BrokenPipeError:  # not standard output's, so the work is unfinished
            raise InputError("Broken pipe: another process went away before the work was done. Run it again.") from None

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, records in help_sections(self, ctx).items():
            with formatter.section(title):
                formatter.write_dl(records)


class Kinds(click.Group):
    """A command whose first argument is a kind of model."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and not ctx.resilient_parsing:
            ctx.fail(f"Name the model first ({', '.join(self.commands)}), as in: {ctx.command_path} lda {args[0]}")
        return super().resolve_command(ctx, args)


def command(name: str) -> Callable[[Command], click.Command]:
    return click.command(name, cls=_Command)

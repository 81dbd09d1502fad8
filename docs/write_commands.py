"""Write commands.md from the command line's own help."""

from pathlib import Path

import click

from topiccli.cli.main import topiccli
from topiccli.messages import speaking


def table(rows):
    cells = ((name.replace("|", r"\|"), text.replace("|", r"\|")) for name, text in rows)
    return "| Option | Meaning |\n| --- | --- |\n" + "".join(f"| `{name}` | {text} |\n" for name, text in cells)


def sections(command, context, shared):
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            inner = command.get_command(context, name)
            yield from sections(inner, click.Context(inner, context, name), shared)
        return
    groups = command.sections(context)
    own = groups.pop("Options")[:-1]  # the last is --help
    shared |= groups
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    examples = "\n".join(command.examples)
    links = " and ".join(f"[{title}](#{title.lower().replace(' ', '-')})" for title in groups)
    also = f"\nIt also takes the options for {links}.\n" if groups else ""
    name = context.command_path.partition(" ")[2]
    yield f"## {name}\n\n`{usage}`\n\n{command.description}\n\n```\n{examples}\n```\n\n{table(own)}{also}"


def reference():
    shared = {}
    with speaking("en", is_shell=True):
        parts = list(sections(topiccli, click.Context(topiccli, info_name="topiccli"), shared))
    parts += [f"## {title}\n\n{table(rows)}" for title, rows in shared.items()]
    return "\n".join(["# Commands\n\nWritten by `python docs/write_commands.py` from `--help`.\n", *parts])


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(reference(), "utf-8", newline="\n")

"""Write commands.md from the command line's own help."""

from pathlib import Path

import click

from topiccli.cli.main import topiccli
from topiccli.cli.options.stacking import help_sections


def table(rows):
    cells = ((name.replace("|", r"\|"), text.replace("|", r"\|")) for name, text in rows)
    return "| Option | Meaning |\n| --- | --- |\n" + "".join(f"| `{name}` | {text} |\n" for name, text in cells)


def sections(command, context, shared):
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            inner = command.get_command(context, name)
            yield from sections(inner, click.Context(inner, context, name), shared)
        return
    text, _, example = click.formatting.wrap_text(command.help, 999, preserve_paragraphs=True).partition("Example:")
    groups = help_sections(command, context)
    own = groups.pop("Options")[:-1]  # the last is --help
    shared |= groups
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    lines = "\n".join(line.strip() for line in example.strip().splitlines())
    text = "\n\n".join(" ".join(paragraph.split()) for paragraph in text.strip().split("\n\n"))
    links = " and ".join(f"[{title}](#{title.lower().replace(' ', '-')})" for title in groups)
    also = f"\nIt also takes the options for {links}.\n" if groups else ""
    name = context.command_path.partition(" ")[2]
    yield f"## {name}\n\n`{usage}`\n\n{text}\n\n```\n{lines}\n```\n\n{table(own)}{also}"


def reference():
    context = click.Context(topiccli, info_name="topiccli")
    shared = {}
    parts = [*sections(topiccli, context, shared), *(f"## {title}\n\n{table(rows)}" for title, rows in shared.items())]
    return "\n".join(["# Commands\n\nWritten by `python docs/write_commands.py` from `--help`.\n", *parts])


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(reference(), "utf-8", newline="\n")

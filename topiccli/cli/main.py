"""The command group, and how every command ends."""

import atexit
import gc
import signal
import sys
from importlib import import_module

import click

from topiccli import __version__
from topiccli.errors import InputError
from topiccli.machine import limit_thread_pools
from topiccli.output.messages import say
from topiccli.output.standard_streams import prepare_standard_streams
from topiccli.runtime.processes import collect_rarely
from topiccli.runtime.streams import discard_standard_output

SECTIONS = {
    "Prepare": ["tokenize", "terms"],
    "Fit": ["fit", "choose-k", "update", "label"],
    "Read": ["show-topics", "evaluate", "compare", "report"],
    "Apply": ["assign", "explain", "shares", "similar", "recommend", "generate"],
}


class _Commands(click.Group):
    """Each command is `command` in the module of its name, imported when it is wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in self.list_commands(ctx) else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(11), _command(name).get_short_help_str(70)) for name in names])

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except BrokenPipeError:  # from `--help | head`, which is no failure
            discard_standard_output()
        except KeyboardInterrupt:
            _fail("Interrupted.", 130)
        except InputError as error:
            _fail(f"Error: {error}")
        except OSError as error:
            _fail(f"Error: {error.filename or 'Cannot go on'}: {error.strerror or error}.")
        except MemoryError:
            _fail("Error: Out of memory. Lower -k or --shard-size, or raise --min-df.")


def _command(name: str) -> click.Command:
    command: click.Command = import_module(f"topiccli.cli.{name.replace('-', '_')}").command
    return command


def _fail(message: str, status: int = 1) -> None:
    say(message)
    raise SystemExit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="topiccli")
def topiccli() -> None:
    """Find the topics in Japanese text.

    INPUT is a folder of articles, files, a table, a corpus from `tokenize`, or - for standard input.
    Results are a table on a terminal and TSV in a pipe.

    \b
    Example:
      topiccli fit lda articles/ -k 20 -o model.npz
      topiccli show-topics model.npz articles/
    """


def main() -> None:
    collect_rarely()
    limit_thread_pools()
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # so that scratch files are removed
    prepare_standard_streams()
    atexit.register(gc.freeze)  # or Python spends a tenth of a second collecting numba's objects as it ends
    topiccli(prog_name="topiccli", windows_expand_args=False)  # click would expand --exclude's patterns too

"""Notes and progress bars, on standard error."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from topiccli.messages import Message
from topiccli.runtime.progress import Advance, Listener

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

PATIENCE = 0.4  # seconds before work gets a bar, and before rich is imported for it

_CONTROL = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_bars: "Progress | None" = None


def printable(text: str) -> str:
    """A user's text cannot send commands to the terminal."""
    return _CONTROL.sub(" ", text)


def say(message: Message) -> None:
    with screen_cleared():
        print(printable(str(message)), file=sys.stderr, flush=True)


@contextmanager
def screen_cleared() -> Iterator[None]:
    """Take the bars away while something else is printed."""
    if _bars and _bars.live.is_started:
        _bars.stop()
    yield


class Quiet(Listener):
    def warn(self, message: Message) -> None:
        say(message)


class StandardError(Quiet):
    def note(self, message: Message) -> None:
        say(message)

    @contextmanager
    def task(self, label: Message) -> Iterator[Advance]:
        bar: TaskID | None = None
        due = time.monotonic() + PATIENCE if sys.stderr.isatty() else float("inf")

        def advance(done: float, total: float | None) -> None:
            nonlocal bar
            if time.monotonic() >= due:
                bars = _progress()
                bar = bars.add_task(str(label), total=total, completed=int(done)) if bar is None else bar
                bars.update(bar, completed=done, total=total)
                bars.start()

        try:
            yield advance
        finally:
            if _bars and bar is not None:
                _bars.remove_task(bar)
                if not _bars.tasks:
                    _bars.stop()


def _progress() -> "Progress":
    global _bars
    if _bars is None:
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True)
        _bars = Progress(
            console=console, transient=True, redirect_stdout=False, redirect_stderr=False, refresh_per_second=4
        )
    return _bars

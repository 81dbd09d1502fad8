"""How library code tells the user things without printing. The command line installs a listener."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[float, float | None], None]  # work done so far, and the total if it is known


class Listener:
    """Hears nothing; the command line's subclass draws on standard error."""

    def note(self, message: str) -> None:
        pass

    def warn(self, message: str) -> None:
        pass

    @contextmanager
    def task(self, label: str) -> Iterator[Advance]:
        yield lambda done, total: None


_listener = Listener()


def listen(listener: Listener) -> None:
    global _listener
    _listener = listener


def note(message: str) -> None:
    """A line of the summary. Notes made in worker processes are not heard."""
    _listener.note(message)


def warn(message: str) -> None:
    """Something that the results lack, which even a quiet run says."""
    _listener.warn(message)


def task(label: str) -> AbstractContextManager[Advance]:
    """A progress bar for as long as the block runs."""
    return _listener.task(label)


@contextmanager
def hushed() -> Iterator[None]:
    """For work that is a small part of something larger."""
    listener = _listener
    listen(Listener())
    try:
        yield
    finally:
        listen(listener)


def counted(number: float, noun: str) -> str:
    """'1 file', '7,367 files'."""
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"

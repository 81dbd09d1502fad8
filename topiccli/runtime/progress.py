"""How library code tells the user things without printing. Each call of the API installs a listener."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from topiccli.messages import Message

Advance = Callable[[float, float | None], None]  # work done so far, and the total if it is known


class Listener:
    """Hears nothing."""

    def note(self, message: Message) -> None:
        pass

    def warn(self, message: Message) -> None:
        pass

    @contextmanager
    def task(self, label: Message) -> Iterator[Advance]:
        yield lambda done, total: None


_listener = ContextVar("listener", default=Listener())  # noqa: B039 (it has no state)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def note(message: Message) -> None:
    """A line of the summary. Notes made in worker processes are not heard."""
    _listener.get().note(message)


def warn(message: Message) -> None:
    """A guess or an omission that can change a result, which even a quiet run says."""
    _listener.get().warn(message)


def task(label: Message) -> AbstractContextManager[Advance]:
    """A progress bar for as long as the block runs."""
    return _listener.get().task(label)


def hushed() -> AbstractContextManager[None]:
    """For work that is a small part of something larger."""
    return listening(Listener())

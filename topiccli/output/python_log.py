"""Messages for a Python program: notes go to `logging`, and warnings to `warnings`."""

import logging
import sys
import warnings
from contextlib import AbstractContextManager
from pathlib import Path
from types import FrameType

from topiccli.errors import InputWarning
from topiccli.messages import Message
from topiccli.output.standard_error import StandardError
from topiccli.runtime.progress import Advance, Listener

_PACKAGE = str(Path(__file__).parent.parent)


class PythonLog(Listener):
    def __init__(self, has_bars: bool) -> None:
        self._bars = StandardError() if has_bars else Listener()

    def note(self, message: Message) -> None:
        logging.getLogger("topiccli").info("%s", str(message))

    def warn(self, message: Message) -> None:
        warnings.warn(str(message), InputWarning, stacklevel=_level_of_caller())

    def task(self, label: Message) -> AbstractContextManager[Advance]:  # type: ignore[override]
        return self._bars.task(label)


def _level_of_caller() -> int:
    """Of the user's own line that called topiccli, counted from the caller of this function."""
    frame: FrameType | None = sys._getframe(1)
    level = 1
    outermost = 1
    while frame:
        if frame.f_code.co_filename.startswith(_PACKAGE):
            outermost = level
        frame = frame.f_back
        level += 1
    return outermost + 1

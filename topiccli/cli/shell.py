"""The API as a shell sees it: tables go to standard output, and messages to standard error, in one language."""

import gettext
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import TYPE_CHECKING

from topiccli.api.frontend import Frontend, serving
from topiccli.messages import CATALOGUES, DOMAIN, current_locale, speaking
from topiccli.output.standard_error import Quiet, StandardError
from topiccli.runtime.progress import Listener

if TYPE_CHECKING:
    from topiccli.output.table import Table


class _Shell(Frontend):
    keeps_results = False

    def listener(self, is_quiet: bool) -> Listener:
        return Quiet() if is_quiet else StandardError()

    def show(self, table: "Table") -> None:
        from topiccli.output.writers import write_table

        write_table(table, None)


@contextmanager
def in_shell(arguments: Sequence[str]) -> Iterator[None]:
    """--locale is looked for before the parsing, whose own help and errors it must govern."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    locale = next((value for word, value in pairwise(words) if word == "--locale"), None)
    with speaking(locale, is_shell=True), serving(_Shell()), _click_translated():
        yield


@contextmanager
def _click_translated() -> Iterator[None]:
    """click asks gettext's default domain, which goes by the environment."""
    language = os.environ.get("LANGUAGE")
    domain = gettext.textdomain()
    os.environ["LANGUAGE"] = current_locale()
    gettext.bindtextdomain(DOMAIN, CATALOGUES)
    gettext.textdomain(DOMAIN)
    try:
        yield
    finally:
        gettext.textdomain(domain)
        del os.environ["LANGUAGE"]
        os.environ.update({} if language is None else {"LANGUAGE": language})

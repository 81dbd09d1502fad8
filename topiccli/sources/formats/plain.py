"""Plain text."""

from typing import IO

from topiccli.sources.decoding import decode
from topiccli.sources.document import ReadOptions
from topiccli.sources.formats.aozora import work_lines
from topiccli.sources.formats.common import Article


def read(file: IO[bytes], name: str, options: ReadOptions) -> Article:
    lines = decode(file, name, options.encoding).split("\n")
    return Article("\n".join(work_lines(lines)), {}, may_be_wrapped=True)

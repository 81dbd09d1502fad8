"""Plain text."""

from typing import IO

from topiccli.sources.decoding import decode
from topiccli.sources.document import ReadOptions
from topiccli.sources.formats.common import Article


def read(file: IO[bytes], name: str, options: ReadOptions) -> Article:
    return Article(decode(file, name, options.encoding), {}, may_be_wrapped=True)

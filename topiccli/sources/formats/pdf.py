"""PDF files that hold text."""

import re
from contextlib import closing
from typing import IO

from topiccli.errors import InputError
from topiccli.sources.decoding import check_size, unix_lines
from topiccli.sources.document import ReadOptions
from topiccli.sources.formats.common import Article, parsing

_PAGE_NUMBER = re.compile(r"[-–— ]{0,3}\d{1,4}(?: ?/ ?\d{1,4})?[-–— ]{0,3}")
_SPACED_OUT = re.compile(r"(?<!\S)(?:[、-ヿ一-鿿！-～][ \n]){3,}[、-ヿ一-鿿！-～]")  # wide tracking, or vertical text


def read(file: IO[bytes], name: str, options: ReadOptions) -> Article:
    import pypdfium2

    pages = []
    size = 0
    with parsing(name, "a PDF file"), closing(pypdfium2.PdfDocument(file.read())) as document:
        for page in document:
            with closing(page):
                pages.append(_page_body(page.get_textpage().get_text_range()))
            size += len(pages[-1])
            check_size(size, name)
    if not size:
        raise InputError(f"{name} has no text; it may be a scan. Run OCR on it.")
    return Article("\n".join(filter(None, pages)), {}, may_be_wrapped=True)


def _page_body(text: str) -> str:
    """Without its number, which would cut a sentence that runs on to the next page."""
    text = unix_lines(text).replace("\ufffe", "")  # it marks a hyphen at a line's end
    lines = _SPACED_OUT.sub(lambda run: "".join(run[0].split()), text).strip().split("\n")
    for edge in (-1, 0):
        if lines and _PAGE_NUMBER.fullmatch(lines[edge]):
            del lines[edge]
    return "\n".join(lines)

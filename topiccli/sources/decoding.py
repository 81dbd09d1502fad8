r"""Bytes to text whose lines end in \n."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO

from charset_normalizer import CharsetMatch, from_bytes

from topiccli import limits
from topiccli.errors import InputError
from topiccli.sources.files import Source

ENCODINGS = ["utf_8", "cp932", "euc_jp", "euc_jis_2004", "iso2022_jp", "utf_16"]
ARTICLE_BYTES = 10_000
HEAD_BYTES = 2**22  # a streamed file's encoding is judged on this much
BLOCK_CHARACTERS = 2**16


def read_text(path: str) -> str:
    source = Source(path)
    with source.open() as file:
        return decode(file, source.name, None)


def decode(file: IO[bytes], name: str, encoding: str | None) -> str:
    """The whole file."""
    check_size(file.seek(0, io.SEEK_END) // 4, name)  # no character takes more than four bytes
    file.seek(0)
    data = file.read()
    with _decoding(name, encoding):
        text = data.decode(encoding) if encoding else str(_match(data))
    check_size(len(text), name)
    return unix_lines(text.removeprefix("\ufeff"))


def decode_lines(file: IO[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """The file's lines with their ends, never all in memory."""
    return chain.from_iterable(map(io.StringIO, _blocks(file, name, encoding)))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def check_size(characters: int, name: str) -> None:
    if characters > limits.DOCUMENT_CHARACTERS:
        raise InputError(
            f"{name} is past the limit of {limits.DOCUMENT_CHARACTERS:,} characters for one document. "
            "Divide it, or use --split line on a text file."
        )


def _match(data: bytes) -> CharsetMatch:
    # An encoding must fit all of the data. Samples only rank those that do, so none is ruled out for looking odd,
    # and small ones will do for an article: they are most of the cost of reading it.
    is_long = len(data) > ARTICLE_BYTES
    steps, size = (10, 512) if is_long else (4, 32)
    allowed = ["iso2022_jp"] if data.isascii() and b"\x1b$" in data else ENCODINGS  # it would pass for ASCII
    matches = from_bytes(data, steps, size, threshold=100.0, cp_isolation=allowed, preemptive_behaviour=is_long)
    if not matches:
        raise UnicodeError
    # They come best first, but other encodings all but never make valid UTF-8, however odd that looks.
    return max(matches, key=lambda match: match.encoding == "utf_8" and not data.isascii())


def _blocks(file: IO[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """Runs of whole lines."""
    with _decoding(name, encoding):
        text = io.TextIOWrapper(file, encoding or _match(_head(file)).encoding)
        try:
            block = text.read(BLOCK_CHARACTERS).removeprefix("\ufeff")
            while block:
                rest = text.readline(limits.DOCUMENT_CHARACTERS + 1)
                check_size(len(rest), f"A line of {name}")
                yield block + rest
                block = text.read(BLOCK_CHARACTERS)
        finally:
            if not file.closed:
                text.detach()  # the file is the caller's to close


def _head(file: IO[bytes]) -> bytes:
    """The first block that tells encodings apart, cut at a line end so that no character is cut in two."""
    head = file.read(HEAD_BYTES)
    while head.isascii() and b"\x1b" not in head and (following := file.read(HEAD_BYTES)):
        head = following
    if len(head) == HEAD_BYTES:
        ends = (head.rfind(end) for end in (b"\n\0", b"\0\n", b"\n", b"\r"))
        cut = next((end for end in ends if end > 0), None)
        # UTF-16 needs an even length.
        head = head[: cut + cut % 2] if cut else head + file.read(4 * limits.DOCUMENT_CHARACTERS)
    file.seek(0)
    return head


@contextmanager
def _decoding(name: str, encoding: str | None) -> Iterator[None]:
    try:
        yield
    except LookupError:
        raise InputError(f"--encoding {encoding} is not a known encoding. Try utf-8, cp932 or euc-jp.") from None
    except UnicodeError:
        expected = encoding or "one of UTF-8, CP932, EUC-JP, ISO-2022-JP and UTF-16"
        raise InputError(
            f"{name} is not text in {expected} throughout, or is cut short. "
            "Name its encoding with --encoding, or save it as UTF-8."
        ) from None

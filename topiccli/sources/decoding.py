r"""Bytes to text whose lines end in \n."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain
from typing import IO

from topiccli import limits
from topiccli.errors import InputError
from topiccli.messages import msg, sentences
from topiccli.sources.files import Source

# The codec for each answer of the detector. euc_jis_2004 would read the 髙 of Windows as 郄, and euc_jp refuses it.
CODECS = {
    "ascii": "utf-8",
    "utf-8": "utf-8",
    "utf-8-sig": "utf-8",
    "utf-16": "utf-16",
    "cp932": "cp932",
    "euc_jis_2004": "euc_jp",
    "iso2022_jp_2": "iso2022_jp_ext",
    "iso2022_jp_ext": "iso2022_jp_ext",
}
# The detector may choose these too, or it would take them for Japanese. They are refused: damaged files look like them.
FOREIGN = ["cp1252", "gb18030", "cp949", "big5hkscs", "utf-16-le", "utf-16-be", "utf-32"]
EVIDENCE_BYTES = 2**16
BLOCK_CHARACTERS = 2**16
_TO_KANJI = b"\x1b$"  # in ISO-2022-JP, which is otherwise ASCII


def read_text(path: str) -> str:
    source = Source(path)
    with source.open() as file:
        return decode(file, source.name, None)


def decode(file: IO[bytes], name: str, encoding: str | None) -> str:
    """The whole file."""
    check_size(file.seek(0, io.SEEK_END) // 4, name)  # no character takes more than four bytes
    file.seek(0)
    text = "".join(_blocks(file, name, encoding))
    check_size(len(text), name)
    return text


def decode_lines(file: IO[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """The file's lines with their ends, never all in memory."""
    return chain.from_iterable(map(io.StringIO, _blocks(file, name, encoding)))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def check_size(characters: int, name: str) -> None:
    if characters > limits.DOCUMENT_CHARACTERS:
        raise InputError(
            msg(
                "{name} is past the limit of {limit:,} characters for one document. Divide it, or use "
                "{option.split[line]} on a text file.",
                name=name,
                limit=limits.DOCUMENT_CHARACTERS,
            )
        )


def _blocks(file: IO[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """Runs of whole lines."""
    try:
        text = io.TextIOWrapper(file, encoding or _detect(file, name))
    except LookupError:
        raise InputError(
            msg("{encoding} is not a known encoding. Give {option.encoding} utf-8, cp932 or euc-jp.", encoding=encoding)
        ) from None
    try:
        block = text.read(BLOCK_CHARACTERS).removeprefix("\ufeff")
        while block:
            rest = text.readline(limits.DOCUMENT_CHARACTERS + 1)
            check_size(len(rest), name)
            yield block + rest
            block = text.read(BLOCK_CHARACTERS)
    except UnicodeError:
        raise _refusal(file, name, [text.encoding]) from None
    finally:
        if not file.closed:
            text.detach()  # the file is the caller's to close


def _detect(file: IO[bytes], name: str) -> str:
    import chardet

    evidence = b""
    while len(evidence) <= EVIDENCE_BYTES and (lines := file.readlines(EVIDENCE_BYTES)):
        evidence += b"".join([line for line in lines if not line.isascii() or _TO_KANJI in line])
    file.seek(0)
    if evidence.isascii():
        return "iso2022_jp_ext" if evidence else "utf-8"
    guess = chardet.detect(
        evidence,
        max_bytes=EVIDENCE_BYTES,
        include_encodings=[*CODECS, *FOREIGN],
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if guess not in CODECS:
        raise _refusal(file, name, ["utf-8", "cp932", "euc_jp"], guess)
    return CODECS[guess]


def _refusal(file: IO[bytes], name: str, encodings: list[str], guess: str | None = None) -> InputError:
    """It names the first fault of whichever encoding reads furthest."""
    readable = {encoding: _readable_part(file, encoding) for encoding in encodings}
    encoding = max(readable, key=readable.__getitem__)
    _, line = readable[encoding]
    if len(encodings) == 1 or (line and (line > 1 or encoding == "utf-8")):
        cause = msg(
            "{name}, line {line} is not {encoding} text. The file is damaged or cut short there, has characters that "
            "this encoding lacks, or is in another. Name its encoding with {option.encoding}, or save it as UTF-8.",
            name=name,
            line=line,
            encoding=encoding,
        )
    else:
        cause = msg(
            "The encoding of {name} is not plain. Name it with {option.encoding}, or save the file as UTF-8.", name=name
        )
    return InputError(sentences(cause, msg("It may be {encoding}.", encoding=guess) if guess else None))


def _readable_part(file: IO[bytes], encoding: str) -> tuple[int, int | None]:
    """The bytes in the lines that can be decoded, and the number of the first line that cannot."""
    decoder = codecs.getincrementaldecoder(encoding)()
    size = 0
    number = 1
    file.seek(0)
    try:
        for line in file:
            number += decoder.decode(line).count("\n")
            size += len(line)
        decoder.decode(b"", final=True)
    except UnicodeError:
        return size, number
    return size + 1, None

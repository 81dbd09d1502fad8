"""Makes documents of a file of prose."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO

from topiccli.sources.dates import periods_of
from topiccli.sources.decoding import check_size, decode_lines
from topiccli.sources.document import Document, ReadOptions
from topiccli.sources.files import Source
from topiccli.sources.formats import PROSE, plain
from topiccli.sources.formats.aozora import work_lines
from topiccli.sources.remarks import Remarks
from topiccli.sources.splitting import pieces, split_documents
from topiccli.sources.wrapping import unwrap

_ADDRESS = re.compile(r"https?://[!-~]+")
_DATE = re.compile(
    r"(?:令和|平成|昭和)?[\d元]{1,4}[-/.年]\d\d?[-/.月][-+\d:. TZ日時分秒]+(?:[(（].[)）][\d: ]*)?"
)  # and no words


def read_article(file: IO[bytes], source: Source, options: ReadOptions, remarks: Remarks) -> Iterator[Document]:
    reader = PROSE.get(source.extension, plain.read)
    if options.pretokenized and source.extension in (".md", ".markdown"):
        reader = plain.read
    unit = options.split or ("line" if options.separator else "file")
    if reader is plain.read and unit == "line":
        lines = work_lines(decode_lines(file, source.name, options.encoding))
        title, header = _header(options.header_lines, islice(lines, len(options.header_lines)))
        return pieces(Document(source.id, "", source.metadata | header, is_cell=True), chain([title], lines))

    text, metadata, may_be_wrapped, own_remarks = reader(file, source.name, options)
    for remark in own_remarks:
        remarks.add(remark.message, source.name, remark.times)
    check_size(len(text), source.name)
    names = options.header_lines or (() if options.pretokenized or unit != "file" else _evident_header(text, metadata))
    *leading, text = (text + "\n" * len(names)).split("\n", len(names))
    title, header = _header(names, leading)
    if not options.pretokenized:
        text = (unwrap(text) if may_be_wrapped and unit != "line" else text).strip("\n")
    whole = Document(source.id, f"{title}\n{text}" if title else text, source.metadata | metadata | header)
    return split_documents([whole], unit)


def _evident_header(text: str, known: Container[str]) -> tuple[str, ...]:
    """An address or a date alone on the first lines. They hold no term, and are of use as metadata."""
    names: list[str] = []
    for line in map(str.strip, text[:2000].split("\n", 2)[:-1]):
        name = "url" if _ADDRESS.fullmatch(line) else "date" if _DATE.fullmatch(line) and periods_of([line]) else None
        if name is None or name in names or name in known:
            break
        names.append(name)
    return tuple(names)


def _header(names: Sequence[str], lines: Iterable[str]) -> tuple[str, dict[str, str]]:
    """The title, which stays in the text, and the metadata of --header-lines."""
    header = dict(zip(names, map(str.strip, lines), strict=False))
    return next((line for name, line in header.items() if name.lower() == "title"), ""), header

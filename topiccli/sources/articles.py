"""Makes documents of a file of prose."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from topiccli.sources.decoding import check_size, decode_lines
from topiccli.sources.document import Document, ReadOptions
from topiccli.sources.files import Source
from topiccli.sources.formats import PROSE, plain
from topiccli.sources.splitting import pieces, split_documents
from topiccli.sources.wrapping import unwrap


def read_article(file: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Document]:
    reader = PROSE.get(source.extension, plain.read)
    if options.pretokenized and source.extension in (".md", ".markdown"):
        reader = plain.read
    unit = options.split or ("line" if options.separator else "file")
    if reader is plain.read and unit == "line":
        lines = decode_lines(file, source.name, options.encoding)
        title, header = _header(islice(lines, len(options.header_lines)), options)
        return pieces(Document(source.id, "", source.metadata | header), chain([title], lines))

    text, metadata, may_be_wrapped = reader(file, source.name, options)
    check_size(len(text), source.name)
    *leading, text = (text + "\n" * len(options.header_lines)).split("\n", len(options.header_lines))
    title, header = _header(leading, options)
    if not options.pretokenized:
        text = (unwrap(text) if may_be_wrapped and unit != "line" else text).strip("\n")
    whole = Document(source.id, f"{title}\n{text}" if title else text, source.metadata | metadata | header)
    return split_documents([whole], unit)


def _header(lines: Iterable[str], options: ReadOptions) -> tuple[str, dict[str, str]]:
    """The title, which stays in the text, and the metadata of --header-lines."""
    header = dict(zip(options.header_lines, map(str.strip, lines), strict=False))
    return next((line for name, line in header.items() if name.lower() == "title"), ""), header

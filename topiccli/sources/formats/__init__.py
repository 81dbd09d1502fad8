"""One reader for each format. A reader of prose is entered here, and one of tables in sources/tables.py."""

from collections.abc import Callable
from typing import IO

from topiccli.sources.document import ReadOptions
from topiccli.sources.formats import html, markdown, pdf, plain, subtitles, word
from topiccli.sources.formats.common import Article

PROSE: dict[str, Callable[[IO[bytes], str, ReadOptions], Article]] = {
    ".txt": plain.read,
    ".text": plain.read,
    ".md": markdown.read,
    ".markdown": markdown.read,
    ".html": html.read,
    ".htm": html.read,
    ".xhtml": html.read,
    ".docx": word.read,
    ".pdf": pdf.read,
    ".srt": subtitles.read,
    ".vtt": subtitles.read,
}

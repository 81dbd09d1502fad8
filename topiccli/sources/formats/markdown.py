"""Markdown: the words without the markup, and the front matter as metadata."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from typing import IO, TYPE_CHECKING

from topiccli.errors import InputError
from topiccli.sources.decoding import decode
from topiccli.sources.document import ReadOptions
from topiccli.sources.formats.common import Article, parsing, without_surrogates
from topiccli.sources.wrapping import unwrap

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

INLINE_CHARACTERS = 10_000  # the parser is quadratic in a paragraph's length, so long ones go in parts

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=(?>(?:#.*\n|\n)*)[^\n:]+:)((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE)
# With no spaces in it, the speech or footnote in "[田中]: 賛成です。" would pass for a link's address.
_NO_LINK = re.compile(r"\[(?=[^\[\]\n]{1,200}\]:\s{0,9}(?!https?:|[./#<])[!-~]{0,200}[^\0-\x7f])")
_READING = re.compile(r"<(r[tp])>[^<]*</\1>")


def read(file: IO[bytes], name: str, options: ReadOptions) -> Article:
    text = decode(file, name, options.encoding)
    metadata = {}
    if front := _FRONT_MATTER.match(text):
        metadata, text = _front_matter(front[1], name), text[front.end() :]
    if options.split != "line":
        *header, body = text.split("\n", len(options.header_lines))
        text = "\n".join([*header, unwrap(body)])  # now, while the markup still counts towards the margin
    with parsing(name, "Markdown"):
        blocks = map(str.strip, _blocks(_NO_LINK.sub(r"\\[", _READING.sub("", text))))
        return Article("\n\n".join(filter(None, blocks)), metadata)


def _front_matter(source: str, name: str) -> dict[str, str]:
    import yaml

    try:
        fields = yaml.load(source, yaml.BaseLoader)  # builds strings, lists and dicts only, so 007 stays as typed
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError(f"The front matter of {name} is not valid YAML. Put quotes around values that hold a colon.")
    metadata = {}
    for key, value in fields.items():
        values = value if isinstance(value, list) else [value]
        metadata[without_surrogates(key)] = without_surrogates(", ".join(v for v in values if isinstance(v, str)))
    return metadata


def _blocks(text: str) -> Iterator[str]:
    block_parser, inline_parser = _parsers()
    references: dict[str, object] = {}
    for token in block_parser.parse(text, references):
        if token.type == "inline":
            parts = (
                token.content[at : at + INLINE_CHARACTERS] for at in range(0, len(token.content), INLINE_CHARACTERS)
            )
            yield "".join(_words(inline_parser.parseInline(part, references)[0]) for part in parts)
        elif token.type == "html_block":
            yield unescape(_MARKUP.sub("", token.content))


def _words(inline: "Token") -> str:
    return "".join(
        "\n" if child.type.endswith("break") else child.content
        for child in inline.children or []
        if child.type not in ("image", "html_inline")
    )


@cache
def _parsers() -> tuple["MarkdownIt", "MarkdownIt"]:
    from markdown_it import MarkdownIt

    # Indented text is more often prose than code.
    return MarkdownIt().enable("table").disable(["code", "inline"]), MarkdownIt().enable("strikethrough")

"""Word files: paragraphs, tables, text boxes, diagrams and notes, without ruby or deleted text.

Elements and relationships are known by their last names, which Strict and Transitional files share.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from topiccli.messages import msg
from topiccli.sources.document import ReadOptions
from topiccli.sources.formats.common import Article, check_office_file, counted, parsing

INSERTED_FILES = msg(
    "Files that are embedded in Word documents were not read: {count:,}, first in {place}. To make them part of "
    "the text, open the document in Word and save it again."
)

_OTHER_TEXTS = ("diagramData", "footnotes", "endnotes")
_MARKS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_HIDDEN = {"rt", "Fallback", "moveFrom", "del", "pPr"}  # readings, second copies, deletions and tab stops
_RUBY_FIELD = re.compile(r"\\o(?:\\a[cdlr])?\(\\s\\(?:up|do) ?\d+\([^()]*\)[,;]([^()]*)\)")  # as older Word writes it


class Relationship(NamedTuple):
    role: str
    part: str


def read(file: IO[bytes], name: str, options: ReadOptions) -> Article:
    with parsing(name, msg("a Word file")):
        check_office_file(file, name)
        with ZipFile(file) as package:
            [main] = [part for role, part in _relationships(package, "") if role == "officeDocument"]
            related = _relationships(package, main)
            others = [part for wanted in _OTHER_TEXTS for role, part in related if role == wanted]
            text = "\n".join(text for part in dict.fromkeys([main, *others]) for text in _paragraphs(package, part))
    inserted = sum(role == "aFChunk" for role, _ in related)
    return Article("\n".join(filter(str.strip, text.split("\n"))), {}, remarks=counted(INSERTED_FILES, inserted))


def _relationships(package: ZipFile, part: str) -> list[Relationship]:
    """Those of the part's relationships that lead to something in the package."""
    members = {unquote(member).lower(): member for member in package.namelist()}
    folder, name = posixpath.split(part)
    listing = members.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
    if listing is None:
        return []
    found = []
    for entry in ElementTree.fromstring(package.read(listing)):
        path = posixpath.normpath(posixpath.join("/", folder, unquote(entry.get("Target", ""))))
        if member := members.get(path.lstrip("/").lower()):
            found.append(Relationship(posixpath.basename(entry.get("Type", "")), member))
    return found


def _paragraphs(package: ZipFile, part: str) -> Iterator[str]:
    """A text box comes before the paragraph that holds it, and so cuts no sentence."""
    open_paragraphs: list[list[str]] = []
    field_code = ""
    hidden_depth = 0
    with package.open(part) as xml:
        for event, element in ElementTree.iterparse(xml, ("start", "end")):
            tag = element.tag.rpartition("}")[2]
            if tag in _HIDDEN:
                hidden_depth += 1 if event == "start" else -1
            elif hidden_depth:
                continue
            elif event == "start":
                if tag == "p":
                    open_paragraphs.append([])
            elif tag == "p":
                yield "".join(open_paragraphs.pop())
                element.clear()
            elif not open_paragraphs:
                continue
            elif tag == "t":
                open_paragraphs[-1].append(element.text or "")
            elif tag in _MARKS:
                open_paragraphs[-1].append(_MARKS[tag])
            elif tag == "instrText":
                field_code += element.text or ""
            elif tag == "fldChar":
                open_paragraphs[-1].extend(_RUBY_FIELD.findall(field_code))
                field_code = ""

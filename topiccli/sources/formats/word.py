"""Word files: paragraphs, tables and text boxes, without ruby or deleted text."""

from typing import IO

from topiccli.sources.document import ReadOptions
from topiccli.sources.formats.common import Article, check_office_file, parsing

_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_HIDDEN = ("{*}rt", "{*}Fallback", "{*}moveFrom", "{*}pPr")  # readings, second copies, and tab stops


def read(file: IO[bytes], name: str, options: ReadOptions) -> Article:
    from docx.opc.constants import RELATIONSHIP_TYPE
    from docx.opc.pkgreader import PackageReader
    from docx.oxml import parse_xml

    with parsing(name, "a Word file"):
        check_office_file(file, name)
        # docx.Document would parse the styles too, which takes ten times as long as an article.
        members = PackageReader.from_file(file).iter_sparts()  # type: ignore[no-untyped-call]
        [body] = [parse_xml(xml).body for _, _, role, xml in members if role == RELATIONSHIP_TYPE.OFFICE_DOCUMENT]
        # Paragraph.text would lose tracked insertions and the words under ruby.
        for element in list(body.iter(*_HIDDEN)):
            element.clear()
        parts = body.iter("{*}t", *(f"{{*}}{tag}" for tag in _MARKS))
        text = "".join(_MARKS.get(part.tag.rpartition("}")[2]) or part.text or "" for part in parts)
    return Article("\n".join(filter(str.strip, text.split("\n"))), {})

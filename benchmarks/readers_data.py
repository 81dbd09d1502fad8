"""Saves the same texts in every format that topiccli reads, for timing and testing the readers."""

import csv
import html
import io
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import docx
import xlsxwriter

PDF_LINE_CHARACTERS = 40
PDF_PAGE_LINES = 50


def write_samples(folder: Path, texts: list[str]) -> dict[str, list[str]]:
    """For each format's name, the command-line arguments that read the texts back."""
    texts = [re.sub(r"[\x00-\x08\x0b-\x1f]", "", text) for text in texts]  # XML cannot hold these
    arguments = {}
    for name, save_article in ARTICLES.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, text in enumerate(texts):
            (folder / name / f"{number:06}.{name}").write_bytes(save_article(text))
        arguments[name] = [str(folder / name)]
    rows = [["id", "text"], *([f"{number:06}", text] for number, text in enumerate(texts))]
    for name, save_table in TABLES.items():
        path = folder / f"table.{name}"
        path.write_bytes(save_table(rows))
        arguments[name] = [str(path), "--text-column", "text", "--id-column", "id"]
    return arguments


def as_html(text: str) -> bytes:
    paragraphs = "".join(f"<p>{html.escape(line)}</p>\n" for line in text.split("\n"))
    menu = '<nav><a href="/">ホーム</a> <a href="/about">会社概要</a></nav>'
    return f"<!DOCTYPE html>\n<html><body>{menu}<article>{paragraphs}</article></body></html>".encode()


def as_docx(text: str) -> bytes:
    document = docx.Document()
    for line in text.split("\n"):
        document.add_paragraph(line)
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_pdf(text: str) -> bytes:
    """Wrapped and paged, in a standard Japanese font that need not be embedded."""
    lines = re.findall(f".{{1,{PDF_LINE_CHARACTERS}}}", text)
    pages = [lines[at : at + PDF_PAGE_LINES] for at in range(0, len(lines) or 1, PDF_PAGE_LINES)]
    return pdf_of(["".join(pdf_text(line, 50, 800 - 15 * row) for row, line in enumerate(page)) for page in pages])


def pdf_text(text: str, x: float, y: float, size: float = 12, writing: str = "H") -> str:
    """The commands that draw a text, in horizontal (H) or vertical (V) writing."""
    return f"BT /{writing} {size} Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET "


def pdf_of(streams: list[str]) -> bytes:
    """A page for each string of drawing commands."""
    data = b"%PDF-1.4\n"
    offsets = []
    for number, body in enumerate(_pdf_objects(streams), 1):
        offsets.append(f"{len(data):010} 00000 n \n")
        data += f"{number} 0 obj\n{body}\nendobj\n".encode()
    size = len(offsets) + 1
    index = f"xref\n0 {size}\n0000000000 65535 f \n{''.join(offsets)}"
    return data + f"{index}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF\n".encode()


def _pdf_objects(streams: list[str]) -> Iterator[str]:
    yield "<</Type/Catalog/Pages 2 0 R>>"
    yield f"<</Type/Pages/Count {len(streams)}/Kids[{' '.join(f'{5 + 2 * n} 0 R' for n in range(len(streams)))}]>>"
    for writing in "HV":
        yield (
            f"<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/UniJIS-UCS2-{writing}/DescendantFonts[<<"
            "/Type/Font/Subtype/CIDFontType0/BaseFont/HeiseiMin-W3"
            "/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>"
            "/FontDescriptor<</Type/FontDescriptor/FontName/HeiseiMin-W3/Flags 6/FontBBox[0 -200 1000 900]>>>>]>>"
        )
    for number, stream in enumerate(streams):
        resources = "/MediaBox[0 0 595 842]/Resources<</Font<</H 3 0 R/V 4 0 R>>>>"
        yield f"<</Type/Page/Parent 2 0 R{resources}/Contents {6 + 2 * number} 0 R>>"
        yield f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream"


def as_delimited(rows: list[list[str]], separator: str = ",") -> bytes:
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    return file.getvalue().encode()


def as_xlsx(rows: list[list[str]]) -> bytes:
    with xlsxwriter.Workbook(file := io.BytesIO(), {"strings_to_urls": False, "strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate(rows):
            sheet.write_row(number, 0, cells)
    return file.getvalue()


def _records(rows: list[list[str]]) -> list[str]:
    return [json.dumps(dict(zip(rows[0], cells, strict=True)), ensure_ascii=False) for cells in rows[1:]]


ARTICLES: dict[str, Callable[[str], bytes]] = {
    "txt": str.encode,
    "md": str.encode,
    "html": as_html,
    "docx": as_docx,
    "pdf": as_pdf,
}
TABLES: dict[str, Callable[[list[list[str]]], bytes]] = {
    "csv": as_delimited,
    "tsv": lambda rows: as_delimited(rows, "\t"),
    "xlsx": as_xlsx,
    "jsonl": lambda rows: "\n".join(_records(rows)).encode(),
    "json": lambda rows: f"[{', '.join(_records(rows))}]".encode(),
}

import runpy
from pathlib import Path

import docx
import pytest

from topiccli.errors import InputError
from topiccli.runtime.processes import Workers
from topiccli.sources import reading
from topiccli.sources.document import ReadOptions
from topiccli.sources.wrapping import unwrap

SAMPLES = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "readers_data.py"))
SAVE = SAMPLES["ARTICLES"]
PARAGRAPH = (
    "週末は家族で高原のキャンプ場へ出かけ、焚き火を囲んで夕食を作りました。夜は冷え込みましたが、"
    "電気毛布のおかげで朝までよく眠れました。翌日は近くの温泉に寄り、道の駅で野菜を買って帰りました。"
)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read(*inputs, **options):
    return list(reading.read_documents(inputs, ReadOptions(**options), Workers()))


def texts(*inputs, **options):
    return [document.text for document in read(*inputs, **options)]


def wrapped(text, width):
    return "\n".join(line[at : at + width] for line in text.split("\n") for at in range(0, len(line) or 1, width))


def test_markdown_loses_its_markup_and_front_matter_is_metadata():
    page = "---\nid: 007\ntags: [旅, 車]\n---\n# 題\n\n**太字**と[案内](http://a.example/x)\n\n```\ncode\n```\n- 項目\n"
    (document,) = read(write("a.md", page))
    assert document.text.split() == ["題", "太字と案内", "項目"]
    assert document.metadata == {"id": "007", "tags": "旅, 車"}


def test_markdown_keeps_the_prose_beside_a_comment():
    page = "<!-- a > b -->駐車場は狭い。\n\n<style>p {}</style>料金は高い。"
    assert texts(write("a.md", page))[0].split() == ["駐車場は狭い。", "料金は高い。"]


def test_markdown_speakers_and_footnotes_are_no_links():
    page = "[田中]: 賛成です。\n\n[^1]: 10月の話。\n\n[案内]: http://a.example/案内"
    assert texts(write("a.md", page))[0].split() == ["[田中]:", "賛成です。", "[^1]:", "10月の話。"]


def test_web_pages_lose_ruby_and_wrapping():
    page = "<p><ruby>温泉<rp>(</rp><rt>おんせん</rt><rp>)</rp></ruby>に入りま\n  した。</p>"
    assert texts(write("a.html", page)) == ["温泉に入りました。"]


@pytest.mark.parametrize(
    "layout",
    [
        "<p>A</p><ul><li>B</li></ul>",
        "<p>A</p><div>B</div>",
        "<p>A</p><h2>B</h2><p>続きです。</p>",
        "<article><p>A</p></article><article><p>B</p></article>",
        "<article><p>A</p><div>B</div></article>",
        "<main>B<br>A</main>",
        "".join(f'<article><div class="entry-content"><p>{text}</p><p>以上</p></div></article>' for text in "AB"),
        "<ul><li><article><p>A</p></article></li><li><article><p>B</p></article></li></ul>",
    ],
)
def test_web_pages_keep_their_text_in_any_layout(layout):
    first, second = PARAGRAPH * 4, "駐車場が狭く、夜は騒がしかった。" * 25
    menu = '<ul><li><a href="/">ホーム</a></li><li><a href="/a">案内</a></li></ul>'
    (text,) = texts(write("a.html", menu + layout.replace("A", first).replace("B", second)))
    assert text.count(first) == text.count(second) == 1 and "ホーム" not in text


def test_word_tables_are_read_and_ruby_is_not():
    document = docx.Document()
    ruby = "<w:rt><w:r><w:t>おんせん</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>温泉</w:t></w:r></w:rubyBase>"
    run = document.add_paragraph().add_run().element
    run.append(docx.oxml.parse_xml(f"<w:ruby {docx.oxml.ns.nsdecls('w')}>{ruby}</w:ruby>"))
    document.add_table(1, 1).cell(0, 0).text = "料金"
    document.save("a.docx")
    assert texts("a.docx") == ["温泉\n料金"]


def test_a_pdf_without_text_says_so():
    with pytest.raises(InputError, match=r"a\.pdf has no text"):
        read(write("a.pdf", SAVE["pdf"]("")))


# Wrapping


@pytest.mark.parametrize("width", [16, 25, 38, 72])
@pytest.mark.parametrize("kind", ["txt", "md"])
def test_wrapped_lines_are_rejoined(kind, width):
    text = f"高原の週末\n\n{PARAGRAPH}\n\n新しいSmartphoneを買った{PARAGRAPH}"
    assert texts(write(f"a.{kind}", wrapped(text, width))) == [text]


def test_columns_under_a_wide_opening_are_rejoined():
    text = PARAGRAPH.replace("。", "、") * 4 + "以上です。"
    wrapped = ("\n".join(text[at : at + width] for at in range(0, len(text), width)) for width in (44, 20))
    assert unwrap("\n\n".join(wrapped)) == f"{text}\n\n{text}"


def test_a_pdf_with_its_letters_apart():
    assert texts(write("a.pdf", SAVE["pdf"](" ".join("温泉に入りました。")))) == ["温泉に入りました。"]


def test_spaces_around_a_wrap_do_not_cut_a_word():
    assert unwrap(wrapped(PARAGRAPH, 30).replace("\n", " \n ")) == PARAGRAPH


@pytest.mark.parametrize(
    "text",
    [
        "猫\n犬",
        "高原のキャンプ場で過ごした、家族の週末の記録\n楽しかった。",
        "・焚き火を囲んで夕食を作る\n・電気毛布で朝までよく眠る\n・道の駅で野菜を買って帰る\n以上です。",
        "焚き火を囲んで夕食を作る\n電気毛布で朝までよく眠る\n道の駅で野菜を買って帰る",
        f"{PARAGRAPH}\n{PARAGRAPH}\n{PARAGRAPH}",
    ],
)
def test_real_lines_are_left_alone(text):
    assert unwrap(text) == text

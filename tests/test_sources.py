import io
import os
import runpy
import subprocess
import sys
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from topiccli import limits
from topiccli.errors import InputError
from topiccli.runtime import progress
from topiccli.runtime.processes import Workers, local_workers
from topiccli.sources import decoding, reading
from topiccli.sources.document import Document, ReadOptions
from topiccli.sources.selection import select
from topiccli.sources.splitting import sentences, split_documents
from topiccli.sources.tables import EXTENSIONS, read_rows
from topiccli.sources.wrapping import unwrap

SAMPLES = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "readers_data.py"))
SAVE = SAMPLES["ARTICLES"] | SAMPLES["TABLES"]
PARAGRAPH = (
    "週末は家族で高原のキャンプ場へ出かけ、焚き火を囲んで夕食を作りました。夜は冷え込みましたが、"
    "電気毛布のおかげで朝までよく眠れました。翌日は近くの温泉に寄り、道の駅で野菜を買って帰りました。"
)
TEXTS = [f"高原の週末\n{PARAGRAPH}", '売上は前年を上回った。\n「好調」と"店長"は言う, とのことだ。']
ROWS = [["id", "地域", "text"], ["007", "東北", TEXTS[0]], ["008", "関東", TEXTS[1]], ["009", "関東", ""]]
CLEAN = {kind: save(TEXTS[0] if kind in SAMPLES["ARTICLES"] else ROWS) for kind, save in SAVE.items()}
ENCODINGS = ["utf-8", "utf-8-sig", "cp932", "euc_jp", "iso2022_jp", "utf-16"]
SEEDED = settings(
    derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def notes(monkeypatch):
    heard = []
    monkeypatch.setattr(progress, "note", heard.append)
    monkeypatch.setattr(progress, "warn", heard.append)
    return heard


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read(*inputs, **options):
    return list(reading.read_documents(inputs, ReadOptions(**options), Workers()))


def texts(*inputs, **options):
    return [document.text for document in read(*inputs, **options)]


def ids(*inputs, **options):
    return [document.id for document in read(*inputs, **options)]


# Formats and the ways they are saved


def test_every_format_gives_the_same_texts(tmp_path):
    for name, arguments in SAMPLES["write_samples"](tmp_path, TEXTS).items():
        assert texts(arguments[0]) == TEXTS, name


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("kind", ["txt", "md", "html", "csv", "tsv", "jsonl", "json"])
def test_encodings_and_line_ends_change_nothing(kind, encoding, line_end):
    clean = CLEAN[kind].decode().replace("\r\n", "\n")
    expected = read(write(f"a.{kind}", clean))
    assert read(write(f"a.{kind}", clean.replace("\n", line_end).encode(encoding))) == expected


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_file_longer_than_its_sampled_head_is_streamed(encoding, monkeypatch):
    monkeypatch.setattr(decoding, "HEAD_BYTES", 1000)
    assert texts(write("a.txt", (f"{PARAGRAPH}\n" * 30).encode(encoding)), split="line") == [PARAGRAPH] * 30


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_long_run_of_ascii_does_not_decide_the_encoding(encoding, monkeypatch):
    monkeypatch.setattr(decoding, "HEAD_BYTES", 1000)
    assert texts(write("a.txt", ("ascii\n" * 800 + PARAGRAPH).encode(encoding)), split="line")[-1] == PARAGRAPH


@pytest.mark.parametrize("text", ["猫\u200b犬", "温\u200d泉\u200b宿", "車\u2060窓"])
def test_short_and_odd_utf_8_is_still_utf_8(text):
    assert texts(write("a.txt", text.encode())) == [text]


def test_a_named_encoding_is_used_as_it_is():
    assert texts(write("a.txt", "café".encode("latin-1")), encoding="latin-1") == ["café"]
    for encoding in ("utf-8", "no-such", "hex"):
        with pytest.raises(InputError, match="--encoding"):
            read("a.txt", encoding=encoding)


def test_header_lines_become_metadata_and_the_title_stays():
    write("a.txt", "http://a.example\n題\n本文\n続き")
    header = {"header_lines": ("url", "title")}
    assert read("a.txt", **header) == [Document("a.txt", "題\n本文\n続き", {"url": "http://a.example", "title": "題"})]
    assert texts("a.txt", split="line", **header) == ["題", "本文", "続き"]


# Splitting


def test_one_stray_indent_does_not_make_two_paragraphs_of_many():
    write("a.txt", "一\n二\n三\n\u3000四\n五\n六\n七")
    assert texts("a.txt", split="paragraph") == list("一二三四五六七")


def test_sentences():
    parts = ["「行こう。すぐに！」と言った。", "３．５倍で2.5kmだ！？", "見出し", "「閉じない。", "It is.", "Yes"]
    assert sentences("{}{}{}\n{}{} {}".format(*parts)) == parts


def test_pieces_are_numbered_and_an_empty_document_keeps_its_row():
    documents = [Document("a", "一\n二\n\n三", {}), Document("b", "", {}), Document("c", "四\n五", {})]
    pieces = [piece[:2] for piece in split_documents(documents, "paragraph")]
    assert pieces == [("a#1", "一\n二"), ("a#2", "三"), ("b#1", ""), ("c#1", "四"), ("c#2", "五")]


# Folders and ids


def test_a_folder_is_read_in_order_and_other_files_are_passed_over(notes):
    for name in ["b.TXT", "a b/記事.txt", ".x.txt", "~$x.docx", "x.png", "old/x.txt", "c/corpus.json", "c/x.tsv"]:
        write(f"in/{name}", "")
    assert read("in", exclude=("old",)) == [Document("a b/記事.txt", "", {"folder": "a b"}), Document("b.TXT", "", {})]
    assert "Passed over 1 file of other kinds (.png)." in notes


def test_ids_are_unique_across_inputs():
    for name in ("x/in/a.txt", "y/in/a.txt", "z/a.txt"):
        write(name, "本文")
    assert ids("x/in", "z", "z/a.txt") == ["in/a.txt", "z/a.txt"]
    assert ids("x/in", "y/in") == ids("x/in/a.txt", "y/in/a.txt") == ["x/in/a.txt", "y/in/a.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, and names of any bytes")
def test_odd_names_and_link_loops():
    write(os.fsdecode(b"in/\x83e.txt"), "本文")
    Path("in/loop").symlink_to(".")
    assert ids("in") == ["\\x83e.txt"]


def test_an_unreadable_file_stops_the_run_unless_skipped(notes):
    write("in/a.txt", "本文")
    write("in/b.docx", "not a zip")
    with pytest.raises(InputError, match=r"b\.docx"):
        read("in")
    assert ids("in", skip_unreadable=True) == ["a.txt"]
    assert "b.docx" in notes[-1]


def test_no_documents_says_why():
    write("in/a.png", "")
    with pytest.raises(InputError, match=r"No documents in in.*\.png"):
        read("in")
    with pytest.raises(InputError, match="Cannot read missing"):
        read("missing")


def test_processes_start_only_for_much_work_and_change_nothing(monkeypatch):
    for number in range(40):
        write(f"in/{number}.txt", PARAGRAPH)
    with local_workers(2) as workers:
        expected = list(reading.read_documents(["in"], ReadOptions(), workers))
        assert workers.executor is None
        monkeypatch.setattr(reading, "BATCH_BYTES", 2000)
        assert list(reading.read_documents(["in"], ReadOptions(), workers)) == expected
        assert workers.executor


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("a,b\n猫,犬\n", {}, [("-", "a,b\n猫,犬")]),
        ("a,b\n猫,犬\n", {"text_columns": ("b", "a")}, [("-:2", "犬\n猫")]),
        ('{"a": "猫"}\n', {"text_columns": ("a",)}, [("-:1", "猫")]),
        ("id\tterms\nx\t猫 犬\n", {"pretokenized": True}, [("x", "猫 犬")]),
        ("a b,c\n\nd\n", {"pretokenized": True, "separator": ","}, [("-#1", "a b,c"), ("-#2", "d")]),
    ],
)
def test_standard_input(content, options, expected, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert [document[:2] for document in read("-", **options)] == expected


def test_importing_loads_no_format_library():
    heavy = "{'numpy', 'lxml', 'yaml', 'markdown_it', 'pypdfium2', 'python_calamine'}"
    subprocess.run(
        [sys.executable, "-c", f"import sys, {reading.__name__}; assert not {heavy} & set(sys.modules)"], check=True
    )


# Tables


@pytest.mark.parametrize("text_columns", [(), (" ＴＥＸＴ ",)])
@pytest.mark.parametrize(
    ("kind", "separator"), [("csv", ","), ("csv", ";"), ("csv", "\t"), ("tsv", "\t"), ("xlsx", "")]
)
def test_a_table_laid_out_for_people(kind, separator, text_columns):
    rows = [["調査結果"], ["作成日", "2024-04-01"], [], *ROWS[:2], ["", "", ""], ["２．関東"], ["", "", "（注）"]]
    rows += [ROWS[0], *ROWS[2:], ["以上"]]
    write(f"a.{kind}", SAVE["csv"](rows, separator) if separator else SAVE[kind](rows))
    documents = read(f"a.{kind}", text_columns=text_columns)
    assert [(d.metadata["id"], d.metadata["地域"], d.text) for d in documents] == list(map(tuple, ROWS[1:]))
    assert documents[0].id == f"a.{kind}:5"


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("id,回答,状態\n", ["id", "状態"]),
        ("#,回答,\n", ["#", "column_3"]),
        ("調査,2024,\nid,回答,状態\n", ["id", "状態"]),
        ("", ["column_1", "column_3"]),
        ("調査,,\n", ["column_1", "column_3"]),
    ],
)
def test_the_first_answer_is_never_the_header(header, names):
    answers = ["温泉がとても良かったです", "駐車場が狭くて困りました", "料理がおいしくて満足しました"]
    documents = read(write("a.csv", header + "".join(f"{n},{text},済\n" for n, text in enumerate(answers))))
    assert [document.text for document in documents] == answers and list(documents[0].metadata) == names


@pytest.mark.parametrize(
    ("top", "cell"),
    [
        ("店,感想,", "{text},{n}番"),
        ("店,2023,感想", "{n},{text}"),
        ("店,温泉,感想", "温泉,{text}"),
        ("調査\n店,温泉,ご意見を自由にお書きください", "有,{text}"),
    ],
)
def test_an_odd_header_is_still_the_header(top, cell):
    rows = [f"{n}号店," + cell.format(n=n, text=PARAGRAPH[n:]) for n in range(4)]
    documents = read(write("a.csv", "\n".join([top, *rows])))
    assert [document.metadata["店"] for document in documents] == [f"{n}号店" for n in range(4)]


def test_a_named_person_who_answered_nothing_keeps_a_row():
    write("a.csv", "氏名,部署,感想\n田中,,\n佐藤,営業,良い\n鈴木,総務,狭い\n")
    assert texts("a.csv", text_columns=("感想",)) == ["", "良い", "狭い"]


@pytest.mark.parametrize("title", ["", "調査,,\n"])
def test_an_answer_above_a_repeated_header_is_no_title(title):
    parts = [f"{title}回答,年代,性別\n{rows}" for rows in ("良い,20,男\n狭い,,\n", "高い,30,女\n")]
    assert texts(write("a.csv", "".join(parts)), text_columns=("回答",)) == ["良い", "狭い", "高い"]


def test_quotes_in_unquoted_tsv_are_text():
    cells = ['"開く', "中", '閉じる"', '"はい"と答えた']
    write("a.tsv", "n\ttext\n" + "".join(f"{number}\t{cell}\n" for number, cell in enumerate(cells)))
    assert texts("a.tsv") == cells


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ('n,text\n1,"猫\n2,犬\n', {}, "line 2: a quote is not closed"),
        ('n,text\n1,"猫\n2,"犬"\n', {}, "line 2: a quote is not closed"),
        ('n,m,text\n1,1,"猫\n2,2,犬\n3,3,鳥"\n', {}, "line 2: a quote is not closed"),
        ("n,text\n1,猫\n2,犬,鳥\n3,馬\n", {}, "row 3: there are 3 cells"),
        ("n,text\n1,猫\n2,犬,鳥\n", {}, "row 3: there are 3 cells"),
        ("n,text\n1,猫\n1,犬\n", {"id_column": "n"}, "row 3: the id '1' is repeated"),
        ("n,text\n1,猫\n", {"text_columns": ("body",)}, "no column 'body'.*n, text"),
        (f"良い点,悪い点\n{PARAGRAPH},{PARAGRAPH}\n", {}, "--text-column.*良い点, 悪い点"),
        ("n,群,答\n1,甲,\n2,甲,\n", {}, "--text-column"),
        ("a,b,n\nx,y,多い\n", {"pairs": ("a", "b", "n")}, "line 2: '多い'"),
        ('a,b,n\nx,y,"1,5"\n', {"pairs": ("a", "b", "n")}, "not a number"),
    ],
)
def test_table_errors_name_the_place(content, options, message):
    with pytest.raises(InputError, match=message):
        read(write("a.csv", content), **options)


def test_workbook_cells_sheets_and_merged_cells():
    with xlsxwriter.Workbook("a.xlsx", {"default_date_format": "yyyy/m/d"}) as book:
        book.add_worksheet("表紙").write(0, 0, "調査")
        sheet = book.add_worksheet("回答")
        sheet.write_row(2, 1, ["n", "日", "群", "text"])
        sheet.write_row(3, 1, [7, date(2024, 4, 1), "甲", PARAGRAPH])
        sheet.write_row(4, 1, [0.1 + 0.2, datetime(2024, 4, 1, 9, 30), None, PARAGRAPH])
    assert [(document.id, document.metadata) for document in read("a.xlsx", sheet="回答", fill_down=("群",))] == [
        ("a.xlsx:4", {"n": "7", "日": "2024-04-01", "群": "甲"}),
        ("a.xlsx:5", {"n": "0.3", "日": "2024-04-01 09:30:00", "群": "甲"}),
    ]
    assert ids("a.xlsx") == ids("a.xlsx", sheet="2")
    with pytest.raises(InputError, match="表紙, 回答"):
        read("a.xlsx", sheet="集計")


def test_json_records_may_differ_and_nest():
    write("a.jsonl", '{"text": "猫\\ud83d", "n": 1.50}\n\n{"text": null, "by": {"name": "甲"}}\n')
    assert [document[:3] for document in read("a.jsonl")] == [
        ("a.jsonl:1", "猫\ufffd", {"n": "1.50", "by.name": ""}),
        ("a.jsonl:3", "", {"n": "", "by.name": "甲"}),
    ]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "layout", ["A\nB", "[A, B]", "[\n A,\n B\n]", '{\n"data": [A, B]}', '{\n"errors": [{}], "hits": {"docs": [A, B]}}']
)
def test_json_is_read_however_it_is_laid_out(name, layout):
    assert texts(write(name, layout.replace("A", '{"a": "猫"}').replace("B", '{"a": "犬"}'))) == ["猫", "犬"]


def test_a_json_article_is_not_its_list_of_comments():
    article = f'{{"text": "{PARAGRAPH * 2}", "comments": [{{"text": "猫"}}]}}'
    assert texts(write("a.json", article)) == [PARAGRAPH * 2]
    write("a.json", article.replace("text", "body"))
    assert texts("a.json", text_columns=("body",)) == [PARAGRAPH * 2]
    with pytest.raises(InputError, match="text in 'body', and a list of records"):
        read("a.json")


def test_a_txt_file_is_a_table_only_if_it_has_the_header():
    assert texts(write("a.txt", "n\t答\n1\t猫\n"), write("b.txt", "犬の答"), text_columns=("答",)) == ["猫", "犬の答"]


def test_raw_rows():
    assert read_rows(write("a.txt", "1\t旅, 宿\n\n2\t食\n")) == [["1", "旅, 宿"], ["2", "食"]]
    assert read_rows(write("a.xlsx", SAVE["xlsx"]([[1, "旅"]]))) == [["1", "旅"]]


def test_baskets_in_a_csv_are_lines():
    assert texts(write("a.csv", "whole milk,tea\nrice\n"), pretokenized=True, separator=",") == [
        "whole milk,tea",
        "rice",
    ]


def test_pairs_add_up_across_files(notes):
    write("a.csv", 'who,what,n,land,day\nb,green tea,"1,200",JP,1\na,rice,２,UK,1\n,rice,1,UK,1\nb,rice,▲1,JP,2\n')
    write("b.csv", 'What,Who,n,land,day\n"green\ntea",b,0.5,JP,2\nrice,b,3個,JP,2\n')
    pairs = ("who", "what", "n")
    assert read("a.csv", "b.csv", pairs=pairs) == [
        Document("b", "green tea\nrice", {"land": "JP"}, True, [1200.5, 3]),
        Document("a", "rice", {"land": "UK"}, True, [2]),
    ]
    assert notes[0] == "Left out 1 line with no id, and 1 line with a count of zero or less."
    assert [document.counts for document in read("a.csv", "b.csv", pairs=pairs, where=(("day", "2"),))] == [[0.5, 3]]


# Selection


def test_metadata_is_joined_and_where_picks():
    documents = [Document(name, "", {"年": year}) for name, year in [("a#1", "1"), ("b", "2"), ("c", "1"), ("d", "1")]]
    table = write("meta.csv", "name,Group\na,甲\nb,乙\nc,乙\n")

    def picked(*where):
        return [document.id for document in select(documents, ReadOptions(metadata=table, where=where))]

    assert picked(("group", "甲"), ("GROUP", "乙"), ("年", "１")) == ["a#1", "c"]
    with pytest.raises(InputError, match="no column 'age'"):
        picked(("age", "1"))
    with pytest.raises(InputError, match=r"No document matches.*甲, 乙"):
        picked(("group", "丙"))


def test_an_empty_cell_of_metadata_erases_nothing():
    documents = [Document(name, "", {"地域": "東北"}) for name in "abc"]
    joined = select(documents, ReadOptions(metadata=write("meta.csv", "id,地域\na,\nb,九州\n")))
    assert [document.metadata["地域"] for document in joined] == ["東北", "九州", "東北"]


# Limits and arbitrary bytes


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("DOCUMENT_CHARACTERS", "a.txt", "猫" * 11),
        ("DOCUMENT_CHARACTERS", "a.jsonl", f'"{"猫" * 11}"'),
        ("TABLE_COLUMNS", "a.csv", "a," * 11),
        ("JSON_DEPTH", "a.json", "[" * 20 + "]" * 20),
        ("JSON_DEPTH", "a.jsonl", '{"a":' * 50_000 + "1" + "}" * 50_000),
        ("OFFICE_EXPANDED_BYTES", "a.docx", SAVE["docx"]("猫")),
        ("OFFICE_EXPANDED_BYTES", "a.xlsx", SAVE["xlsx"](ROWS)),
    ],
    ids=lambda value: str(value)[:8],
)
def test_a_refusal_names_the_limit(limit, name, content, monkeypatch):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(InputError, match="past the limit of"):
        read(write(name, content))


SYNTAX = st.lists(st.sampled_from([*'\n\r\t,;"{}[]:<>#*-\0 1a猫。「', "---\n", '"a":', "\\ud800", PARAGRAPH]))
MODES = [{}, {"split": "sentence"}, {"pairs": ("a", "1")}, {"pretokenized": True, "separator": ","}]


def gives_documents_or_an_error(name, data, options):
    with suppress(InputError):
        documents = read(write(name, data), **options)
        assert len({document.id for document in documents}) == len(documents)
        assert all("".join([d.id, *d.metadata, *d.metadata.values()]).encode() for d in documents)


@pytest.mark.parametrize("extension", EXTENSIONS)
@SEEDED
@given(data=st.binary() | SYNTAX.map("".join), options=st.sampled_from(MODES))
def test_any_bytes(extension, data, options):
    gives_documents_or_an_error(f"a{extension}", data, options)


@pytest.mark.parametrize("kind", SAVE)
@SEEDED
@given(share=st.floats(0, 1), noise=st.binary(max_size=8))
def test_any_damage(kind, share, noise):
    data = CLEAN[kind]
    at = int(share * len(data))
    gives_documents_or_an_error(f"a.{kind}", data[:at] + noise + data[at + len(noise) :], {})


@SEEDED
@given(SYNTAX.map("".join))
def test_no_text_is_lost_by_unwrapping_or_splitting(text):
    assert "".join(unwrap(text).split()) == "".join("".join(sentences(text)).split()) == "".join(text.split())

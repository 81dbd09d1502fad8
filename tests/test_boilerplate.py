"""A repeated line goes only where it is a small part of otherwise different documents."""

from random import Random

import pytest
from running import run, write

THINGS = ["机", "椅子", "時計", "鞄", "靴", "傘", "帽子", "鏡", "皿", "枕", "鍋", "棚"]
FOOTER = "無断転載を禁じます。"
COMPLAINT = "画面が開きません。"


def prose(seed, sentences):
    random = Random(seed)
    return "".join("{}、{}、{}などを買った。".format(*random.sample(THINGS, 3)) for _ in range(sentences))


def write_articles(footer=FOOTER, sentences=6):
    for number in range(6):
        write(f"in/{number}.txt", f"{prose(number, sentences)}\n\n{footer}\n")


def holding(word, *arguments):
    return sum(word in terms for terms in run("tokenize", *arguments).column("terms"))


def test_a_footer_is_dropped_with_a_warning():
    write_articles()
    output = run("tokenize", "in", "-q")
    assert "机" in output.text and "転載" not in output.text
    assert "boilerplate lines, which repeat across articles: 6, first in 0.txt" in output.notes
    assert holding("転載", "in", "--keep-boilerplate") == 6


def test_links_may_be_nearly_half_of_an_article():
    write_articles("\n".join(f"関連する記事は{thing}の特集でお読みください" for thing in THINGS[:9]), sentences=25)
    assert holding("特集", "in") == 0


@pytest.mark.parametrize("sentences", [1, 30])
def test_copies_that_differ_by_a_credit_keep_their_bodies(sentences):
    write_articles()
    for paper in ("朝日", "毎日", "読売", "日経"):
        write(f"in/{paper}.txt", f"猫が逃げた。\n{prose(9, sentences)}\n（{paper}新聞）")
    assert holding("猫", "in") == 4 and holding("転載", "in") == 0


def test_copies_count_once_towards_a_line():
    for number in range(3):
        write(f"in/copy{number}.txt", f"{prose(0, 9)}\n猫が逃げた。\n配信{number}")
    write("in/quoting.txt", f"{prose(1, 9)}\n猫が逃げた。")
    assert holding("猫", "in") == 4


@pytest.mark.parametrize("split", ["file", "paragraph", "sentence"])
@pytest.mark.parametrize(
    ("complaint", "own_lines"),
    [
        (COMPLAINT, 0),
        (COMPLAINT * 40, 2),
        (f"{COMPLAINT}\n再設定も試しました。\n至急お願いします。", 2),
        (COMPLAINT, 2),
    ],
    ids=["short", "long", "several lines", "lines of its own"],
)
def test_a_common_complaint_stays(complaint, own_lines, split):
    for number in range(100):
        own = [prose(f"{number} {line}", 5) for line in range(own_lines)]
        message = complaint if number < 30 else prose(number, 3)
        heading = f"受付番号 {number:08}\nhttps://example.com/support/tickets/by/number/{number}"
        write(f"in/{number}.txt", "\n".join([heading, message, *own]))
    output = run("tokenize", "in", "--split", split, "-q")
    assert output.text.count("画面") == 30 * complaint.count("画面")
    assert "boilerplate" not in output.notes


def test_a_few_long_documents_do_not_make_a_complaint_boilerplate():
    for number in range(12):
        write(f"in/{number}.txt", f"{COMPLAINT}\n{prose(number, 25 if number < 5 else 1)}")
    assert holding("画面", "in") == 12


def test_a_piece_never_loses_most_of_its_text():
    write_articles()
    write("in/joined.txt", f"{prose(7, 6)}\n{FOOTER}\n\n猫を飼う。")
    output = run("tokenize", "in", "--split", "paragraph", "-q")
    assert all(output.column("terms")) and output.text.count("転載") == 6
    assert "転載" not in output.by("id", "terms")["joined.txt#1"]
    assert "no small part of them: 6" in output.notes


def test_a_model_drops_what_it_learned_and_only_as_a_small_part():
    write_articles("傘の写真の無断転載を禁じます。", sentences=8)
    run("fit", "lda", "in", "-k", 2, "--no-compounds", "--min-df", 1, "--max-df", 1, "-o", "model.npz")
    for number in range(5):
        write(f"new/long{number}.txt", f"{prose(number, 8)}\n鏡の話。\n傘の写真の無断転載を禁じます。")
        write(f"bare/long{number}.txt", f"{prose(number, 8)}\n鏡の話。")
    write("new/short.txt", "机の件\n傘の写真の無断転載を禁じます。")
    output = run("assign", "model.npz", "new", "-q")
    assert output.column("tokens", int) == [*run("assign", "model.npz", "bare").column("tokens", int), 2]
    assert "repeat across articles: 5," in output.notes


def test_table_cells_are_never_boilerplate():
    rows = "".join(f'"{prose(number, 6)}\n売上が落ちた。"\n' for number in range(6))
    assert holding("売上", write("a.csv", "answer\n" + rows)) == 6


@pytest.mark.parametrize("extension", ["txt", "md"])
def test_answers_kept_one_a_line_are_never_boilerplate(extension):
    for number in range(6):
        write(f"in/{number}.{extension}", f"{prose(number, 6)}\n売上が落ちた。\n")
    output = run("terms", "in", "--split", "line")
    assert output.by("term", "count")["売上"] == "6" and "boilerplate" not in output.notes


def test_menus_can_be_kept():
    write("a.html", '<ul><li><a href="/a">温泉</a><li><a href="/b">料金</a></ul><p>寝袋で眠った。</p>')
    assert run("tokenize", "a.html").column("terms") == ["寝袋 眠る"]
    assert run("tokenize", "a.html", "--keep-boilerplate").column("terms") == ["温泉 料金 寝袋 眠る"]


def test_a_complaint_that_closes_some_tickets_is_no_signature():
    for number in range(20):
        own = f"{chr(ord('亜') + number)}の件で先週から何度も問い合わせていますが、まだ誰からも返事をもらえていません。"
        write(f"in/{number}.txt", own + "\n返金希望" * (number < 6))
    assert run("terms", "in", "--no-compounds").by("term", "count")["返金"] == "6"

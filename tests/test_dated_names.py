import pytest
from running import run, write

from topiccli.sources.dated_names import dates_of_names


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("19531130_18_speech.txt", "1953-11-30"),
        ("2024-01-05 定例会.txt", "2024-01-05"),
        ("2024_1_5.md", "2024-01-05"),
        ("2024.01.05.txt", "2024-01-05"),
        ("令和６年１月５日議事録.pdf", "2024-01-05"),
        ("令和元年5月定例会.pdf", "2019-05"),
        ("R6.1.5_会議.docx", "2024-01-05"),
        ("20241305.txt", ""),
        ("2024-02-30.txt", ""),
        ("10010203.txt", ""),
        ("202401051.txt", ""),
        ("240105.txt", ""),
        ("2011-12.txt", ""),
        ("2001-1-100.txt", ""),
        ("45296.txt", ""),
        ("memo-2024-01-05.txt", ""),
    ],
)
def test_the_date_of_a_name(name, date):
    assert dates_of_names([name]) == [date]


def test_serial_numbers_are_no_dates_even_where_they_could_be():
    assert dates_of_names(["20240131.txt", "20240132.txt", "2024-02-01.txt"]) == ["", "", "2024-02-01"]


def test_a_document_has_its_names_date_unless_it_has_its_own(made):
    write("in/20230105.txt", "道の駅で車中泊をした。")
    write("in/20230106.md", "---\ndate: 2020-02-03\n---\n温泉で休んだ。")
    write("in/20240107_a.csv", "text\n車で眠った。\n")
    write("in/20240108_b.csv", "text,date\n駐車場で眠った。,2021-03-04\n")
    assigned = run("assign", made("lda.npz"), "in", "--text-column", "text")
    assert assigned.column("date") == ["2023-01-05", "2020-02-03", "2024-01-07", "2021-03-04"]

import math
from contextlib import ExitStack
from itertools import combinations
from xml.etree import ElementTree

import pypdfium2
import pytest
from browser import open_page
from playwright.sync_api import expect

from topiccli.output.page import choose_k_page, report_page

MARKUP = "<b>&lt;</b></script><img src=x>%{x}$x"
ROWS = [
    {"topics": 5, "perplexity": 900.0, "npmi": 0.1, "stability": 0.9, "recommended": False},
    {"topics": 10, "perplexity": 800.0, "npmi": 0.2, "stability": 0.8, "recommended": True},
    {"topics": 20, "perplexity": 750.0, "npmi": 0.15, "stability": 0.6, "recommended": False},
]


def made_up(count=3, suffix=""):
    """Data for a report. The suffix ends every string that could come from a user."""
    numbers = range(1, count + 1)

    def topic(number):
        return {
            "number": number,
            "label": f"話題{number}{suffix}",
            "share": 2 * number / (count * (count + 1)),
            "coherence": 0.1,
            "exclusivity": 0.5,
            "stability": 0.75,
            "weakness": f"tiny{suffix}" if number == 1 else "",
            "x": float(number % 2),
            "y": 0.0,
            "terms": [[0, 0.5], [1, 0.3], [2, 0.2]],
            "sentences": [
                {"id": f"文{number}{suffix}", "parts": [[f"景気{suffix}", True], [f"が良い{suffix}", False]]}
            ],
            "documents": [{"id": f"文書{number}{suffix}", "share": 0.9, "excerpt": f"抜粋{suffix}"}],
        }

    def breakdown(column, over_time, groups):
        means = [[0.1 + 0.1 * group / number for number in numbers] for group in range(len(groups))]
        return {
            "column": column + suffix,
            "over_time": over_time,
            "groups": [group + suffix for group in groups],
            "documents": [10] * len(groups),
            "share": means,
            "low": [[mean - 0.05 for mean in row] for row in means],
            "high": [[mean + 0.05 for mean in row] for row in means],
        }

    pairs = [(1, 2, 0.6, 0.1), (2, 1, 0.6, 0.1), (1, 3, 0.2, 0.4), (2, 3, 0.3, 0.2)]
    return {
        "title": f"調査{suffix}",
        "model": "LDA",
        "documents": 1200,
        "tokens": 34000,
        "filters": [[f"区分{suffix}", [f"法人{suffix}", None]]],
        "settings": [[f"Seed{suffix}", f"1{suffix}"]],
        "scores": [
            {"measure": f"Perplexity{suffix}", "value": 1234.56, "better": "lower", "note": f"held out{suffix}"},
            {"measure": "Kind", "value": f"text{suffix}", "better": "", "note": ""},
        ],
        "vocabulary": [term + suffix for term in ["景気", "iPhone", "コロナ"]],
        "term_probability": [0.6, 0.39, 0.01],
        "term_topics": [[[1, 1.0]], [[1, 1.0]], [[count, 1.0]]],
        "topics": [topic(number) for number in numbers],
        "links": [{"topics": [a, b], "shared_terms": s, "together": t} for a, b, s, t in pairs if max(a, b) <= count],
        "breakdowns": [breakdown("地域", False, ["東北", "九州"]), breakdown("年月", True, ["202001", "202002"])],
    }


@pytest.fixture
def show(tmp_path):
    """Opens HTML in the browser. Any console error or request fails the test."""
    with ExitStack() as stack:
        visits = []

        def show(html):
            path = tmp_path / "page.html"
            path.write_text(html, encoding="utf-8")
            visits.append(stack.enter_context(open_page(path)))
            return visits[-1].page

        yield show
        assert [(visit.errors, visit.requests) for visit in visits] == [([], [])]


def save(figure, kind):
    with figure.page.expect_download() as download:
        figure.get_by_role("button", name=kind).click()
    assert download.value.suggested_filename.endswith(f".{kind.lower()}")
    return download.value.path().read_bytes()


def svg_text(figure):
    return "".join(ElementTree.fromstring(save(figure, "SVG")).itertext())


def test_same_data_gives_the_same_small_file():
    first = report_page(made_up())
    assert report_page(dict(reversed(made_up().items()))) == first
    assert len(first.encode()) < 2_500_000
    assert "default-src 'none'" in first


def test_controls(show):
    page = show(report_page(made_up()))
    heading = page.locator("#topic-heading h3 [lang=ja]")
    assert page.locator("#related .related").first.locator(".name").all_inner_texts() == ["話題2", "話題3"]

    page.select_option("#order", "share")
    page.locator(".card").first.click()
    assert heading.inner_text() == "話題3"
    assert page.locator("#evidence mark").all_inner_texts() == ["景気"]
    page.click("#next")
    assert heading.inner_text() == "話題1"
    page.go_back()
    expect(heading).to_have_text("話題3")
    page.click("#previous")
    assert heading.inner_text() == "話題2"
    page.select_option("#picker", "1")
    assert heading.inner_text() == "話題1"

    ticks = page.locator("#terms .ytick").all_text_contents
    assert ticks() == ["景気", "iPhone", "コロナ"]
    assert "法人 or (withheld)" in page.inner_text("#facts")
    for position, terms in [("1", ["景気", "iPhone", "コロナ"]), ("0", ["コロナ", "景気", "iPhone"])]:
        page.fill("#relevance", position)
        assert ticks() == terms
    page.select_option("#ranking", "distinctive")
    assert ticks() == ["景気", "iPhone", "コロナ"]

    lines = page.locator("#map .js-line").evaluate_all
    before = lines("paths => paths.map(path => path.getAttribute('d'))")
    page.select_option("#link-measure", "together")
    assert lines("paths => paths.map(path => path.getAttribute('d'))") != before
    page.locator("#map .point").first.click(force=True)
    expect(heading).to_have_text("話題3")

    over_time = page.locator(".breakdown").last
    assert over_time.locator(".legendtext").count() == 3
    over_time.locator("select").nth(1).select_option("")
    assert over_time.locator(".legendtext").count() == 2
    assert over_time.locator("figure").first.locator(".xtick:has(text)").all_text_contents() == ["202001", "202002"]
    over_time.locator(".nsewdrag").last.click(force=True)
    expect(heading).to_have_text("話題2")

    for query, terms in [("ＩＰＨ", ["iPhone"]), ("ｺﾛﾅ", ["コロナ"]), (".*", []), ("ころな", ["コロナ"])]:
        page.fill("#query", query)
        assert page.locator("#matches .term").all_inner_texts() == terms
    page.click("#matches a")
    assert heading.inner_text() == "話題3"


def test_every_chart_is_saved(show):
    figures = show(report_page(made_up())).locator("figure").all()
    assert len(figures) == 8
    assert "景気" in svg_text(figures[0])
    for figure in figures[1:]:
        assert "話題1" in svg_text(figure)
    for figure in figures[0], figures[-1]:
        assert save(figure, "PNG").startswith(b"\x89PNG")


def test_japanese_is_drawn_and_every_topic_is_printed(show):
    page = show(report_page(made_up()))
    # Without a Japanese font, every character is the same empty box.
    pictures = page.evaluate("""() => [..."景気あ"].map(character => {
        const pen = document.createElement("canvas").getContext("2d");
        pen.font = `40px ${getComputedStyle(document.querySelector("h1")).fontFamily}`;
        pen.fillText(character, 0, 40);
        return pen.canvas.toDataURL();
    })""")
    assert len(set(pictures)) == 3

    printed = "".join(sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf(format="A4")))
    assert printed.count("Typical sentences") == 3
    assert "Term search" not in printed


def test_markup_stays_text(show):
    page = show(report_page(made_up(suffix=MARKUP)))
    page.evaluate("dispatchEvent(new Event('beforeprint')); dispatchEvent(new Event('afterprint'))")
    assert page.title() == f"調査{MARKUP}"
    assert page.locator("img").count() == 0
    text = page.inner_text("body")
    for start in [
        "調査",
        "話題1",
        "tiny",
        "景気",
        "が良い",
        "文1",
        "文書1",
        "抜粋",
        "地域",
        "年月",
        "区分",
        "法人",
        "Seed",
        "Perplexity",
        "out",
        "text",
    ]:
        assert start + MARKUP in text
    # Charts cut long names short.
    for figure in page.locator("figure").all():
        assert "<b>&lt;" in figure.locator(".plot").text_content()
        assert "<b>&lt;" in svg_text(figure)
    for plot, shown in [("#terms", "景気"), ("#map", "話題3"), (".breakdown figure", "東北")]:
        page.locator(f"{plot} .point").first.hover(force=True)
        expect(page.locator(f"{plot} .hovertext")).to_contain_text(shown + MARKUP)


def test_one_bare_topic(show):
    data = made_up(count=1) | {"breakdowns": []}
    data["topics"][0] |= {"label": "", "sentences": [], "coherence": math.nan}
    text = show(report_page(data)).inner_text("body")
    assert "景気・iPhone・コロナ" in text
    for absent in ["Typical sentences", "Shares", "NaN", "null", "undefined"]:
        assert absent not in text


def test_map_labels_keep_apart_when_topics_coincide(show):
    page = show(report_page(made_up(count=30) | {"breakdowns": []}))
    labels = page.locator("#map .textpoint", has_text="話題")
    boxes = labels.evaluate_all("labels => labels.map(label => label.getBoundingClientRect().toJSON())")
    assert len(boxes) == 30
    for a, b in combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or abs(a["y"] - b["y"]) >= a["height"]


def test_choose_k(show):
    page = show(choose_k_page({"title": "Recommended: 10 topics", "reason": MARKUP, "rows": ROWS}))
    assert page.inner_text("h1") == "Recommended: 10 topics"
    assert page.inner_text("#reason") == MARKUP
    assert page.locator("figure .annotation").all_text_contents() == ["K = 10"] * 3
    assert "K = 10" in svg_text(page.locator("figure").first)

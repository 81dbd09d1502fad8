"""Each word is found with its exact place in the text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from running import run, write

from topiccli.analysis.masking import MASK, StopwordMask
from topiccli.corpus.terms.options import TermOptions
from topiccli.corpus.terms.rules import TermRules
from topiccli.corpus.terms.tokenizer import locate, tokenize
from topiccli.corpus.word_lists import with_stopwords
from topiccli.sources.document import Document


def bracketed(located):
    text = located.text
    for span in reversed(located.spans):
        text = f"{text[: span.start]}[{span.of(text)}]{text[span.end :]}"
    return text


def located_in(text, **options):
    [located] = locate([Document("a", text, {})], TermRules(TermOptions(**options)))
    return located


@pytest.mark.parametrize(
    "expected",
    [
        "3本の[本]を[読ん]だ",
        "[夜]は[眠れません]でした。",
        "[景気]が[回復していない]。[景気]が[回復]した。",
        "[宿]は[静かではない]。",
        "[税]を[払わ]なければならない。",
        "[妻]が[笑い]、[犬]が[吠える]。",
        "[北海道]の[駅]と[道の駅]が[気にならない]",
        "[New York]の[Wi-Fi]",
    ],
)
def test_spans_of_words(expected):
    text = expected.replace("[", "").replace("]", "")
    assert bracketed(located_in(text, keep=("道の駅", "new york", "気になる"))) == expected


def test_spans_are_places_in_the_normalised_text():
    assert bracketed(located_in("ｶﾞｽと\n\n<b>猫</b>　https://a.jp/猫")) == "[ガス]と [猫] [猫]"


def test_a_long_text_keeps_its_places_across_stretches_and_pieces():
    located = located_in("冷蔵庫を買った。" * 3_000 + "\n猫と" + "犬と" * 2_000)
    assert bracketed(located) == "[冷蔵庫]を[買っ]た。" * 3_000 + " [猫]と" + "[犬]と" * 2_000


def test_given_terms_have_spans():
    located = located_in('tea, "a ""b""",te', pretokenized=True, separator=",")
    assert bracketed(located) == '[tea],[a "b"],[te]'


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text(st.characters() | st.sampled_from("道の駅猫売れないで非的3.-+aÐ、。 \n")), max_size=3))
def test_spans_are_in_order_and_change_no_word(texts):
    rules = TermRules(TermOptions(keep=("道の駅", "a a")))
    documents = [Document("a", text, {}) for text in texts]
    stream, words = tokenize(documents, rules)
    found = locate(documents, rules)
    assert [word for each in found for word in each.words] == [words[token] for token in stream.tokens]
    for each in found:
        edges = [0, *(edge for span in each.spans for edge in span), len(each.text)]
        assert edges == sorted(edges) and all(span.start < span.end for span in each.spans)


def test_a_context_shows_the_compound_or_the_synonym_as_it_was_written():
    lines = [f"人工知能が{thing}と花と鳥を選ぶ。" for thing in ["机", "椅子", "時計", "鞄", "靴", "傘"]]
    source = write("in.txt", "\n".join([*lines, "AIの本"]))
    options = ["--split", "line", "--synonyms", write("same.txt", "花,AI")]
    rows = run("terms", source, *options, "--context", "人工知能").rows
    assert [row["before"] + row["term"] for row in rows] == ["人工知能"] * 6
    assert run("terms", source, *options, "--context", "花").column("term") == ["花"] * 6 + ["AI"]


def test_a_context_is_not_taken_from_a_word_that_was_dropped():
    [row] = run("terms", "-", "--context", "本", stdin="3本の鉛筆と本").rows
    assert (row["before"], row["term"]) == ("3本の鉛筆と", "本")


def test_words_keep_their_places_beside_a_mask():
    mask = StopwordMask(with_stopwords(TermOptions(), ["山田"]))
    assert bracketed(mask.located(located_in("猫と山田と犬"))) == f"[猫]と{MASK}と[犬]"

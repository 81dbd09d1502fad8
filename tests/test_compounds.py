import random

import pytest

import topiccli

pytestmark = pytest.mark.filterwarnings("ignore::topiccli.InputWarning")
NOUNS = ["猫", "犬", "海", "山", "雲", "橋", "花", "鳥", "魚", "船", "机", "窓", "庭", "池", "森", "雪"]


def corpus_with(*sentences, times=6):
    draw = random.Random(0)
    filler = ["と".join(draw.sample(NOUNS, 6)) + "を描いた。" for _ in range(60)]
    return [*sentences * times, *filler]


def terms(texts, **options):
    return {row["term"] for row in topiccli.terms(texts, top="all", **options)}


@pytest.mark.parametrize(
    "phrase",
    [
        "道の駅",
        "都道府県",
        "県民割",
        "車載半導体",
        "非核三原則",
        "東京2020オリンピック",
        "まん延防止等重点措置",
        "Go To Travelキャンペーン",
        "Galaxy Note 3 Edge",
        "ハイアット リージェンシー",
        "新型コロナウイルス感染症対策本部",
    ],
)
def test_a_fixed_name_is_learned_whole(phrase):
    texts = corpus_with(f"{phrase}を調べた。")
    assert terms(texts) == {phrase, "調べる", "描く", *NOUNS}
    assert phrase not in terms(texts, no_compounds=True)


def test_one_long_document_learns_compounds():
    assert "持続化給付金" in terms(["".join(corpus_with("持続化給付金を調べた。", times=1) * 6)])


def test_ordinary_pairs_stay_apart():
    texts = corpus_with("来客数の動きを調べた。", "来客数が増えた。", "動きが鈍い。", "消費税の廃止を求めた。")
    assert {"来客数", "動き", "消費税", "廃止"} <= terms(texts)


@pytest.mark.parametrize("between", ["\n", "、", "のを", "。", " 0312345678 "])
def test_nothing_is_joined_across_a_break(between):
    assert {"Galaxy", "Edge"} <= terms(corpus_with(f"Galaxy{between}Edgeを調べた。"))


def test_links_are_never_terms():
    texts = corpus_with("机の猫 犬が3匹、花2束等鳥。", times=1)
    assert terms(texts) == terms(texts, no_compounds=True)


def test_a_model_joins_the_same_phrases_and_shows_their_place():
    texts = corpus_with("道の駅で休んだ。")
    model = topiccli.fit("lda", texts, topics=2)
    assert [row["term"] for row in topiccli.explain(model, ["猫の庭と道の駅"])] == ["猫", "庭", "道の駅"]
    first, *_ = topiccli.terms(texts, context="道の駅")
    assert first[1:] == ("", "道の駅", "で休んだ。")


def test_a_users_phrase_keeps_its_negation():
    [row] = topiccli.tokenize(["道の駅がない。道の駅で休む。"], keep=["道の駅"])
    assert row[1].split() == ["道の駅ない", "道の駅", "休む"]

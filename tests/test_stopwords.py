"""Names in --stopwords cannot be read from a model, which goes on dropping them."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from running import refusal, run, write

FIT = ["--split", "line", "-k", 2, "--min-df", 1, "--max-df", 1]
THINGS = ["机", "椅子", "時計", "鞄", "靴", "傘", "帽子", "鏡"]


def answers(*lines):
    return write("in.txt", "\n".join([*(f"{thing}と花と鳥を買う。" for thing in THINGS), *lines]))


def arrays_of(model):
    with np.load(model) as arrays:
        return dict(arrays)


def readable(model):
    arrays = arrays_of(model)
    texts = [str(array.tolist()) for array in arrays.values() if array.dtype.kind == "U"]
    return " ".join([*texts, arrays["keys"].tobytes().decode(), Path(model).read_bytes().decode("utf-8", "ignore")])


def terms(text, stopwords, *options):
    output = run("tokenize", "-", "--stopwords", write("stop.txt", stopwords), *options, stdin=text)
    return output.rows[0]["terms"].split()


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("山田太郎", "山田太郎と山田 太郎と山田　太郎様と山田・太郎と反山田太郎"),
        ("山田太郎様", "山田太郎氏"),
        ("山田 太郎", "山田太郎"),
        ("ジョン・スミス", "ジョンスミスとジョン スミス"),
        ("Taro Yamada", "TARO YAMADAとtaro  yamada"),
        ("山田", "山田家と山田さんと山田宛と反山田"),
        ("青空商事", "青空商事"),
        ("気になる", "気になっていくし、気にならない"),
    ],
)
def test_nothing_of_an_entry_is_left(entry, text):
    assert terms(f"猫。{text}。犬", entry) == ["猫", "犬"]


def test_other_words_stay():
    text = "山田と太郎と森林と太陽光と日本製と消費者と健康的と非正規雇用"
    found = terms(text, "山田太郎,森,光,日本,消費,健康,正規雇用")
    assert " ".join(found) == "山田 太郎 森林 太陽光 日本製 消費者 健康的 非正規 雇用"


@pytest.mark.parametrize("name", ["山田", "森", "千葉", "さくら", "Yamada"])
def test_a_name_takes_its_compounds_with_it(name):
    source = answers(*(f"{name}部長が{thing}と人工知能を語る。" for thing in THINGS))
    run("tokenize", source, "--split", "line", "-o", "corpus")
    assert f"{name}部長" in run("terms", "corpus").column("term")
    stop = ["--stopwords", write("stop.txt", f"{name}\n人工")]
    run("fit", "plsa", source, *FIT, *stop, "-o", "raw.npz")
    notes = run("fit", "plsa", "corpus", *FIT[2:], *stop, "-o", "stored.npz").notes
    assert "tokenised again" not in notes and f"hold a name from --stopwords (1): {name}部長." in notes
    assert "Never matched, from --stopwords: 人工." in notes
    assert name not in readable("raw.npz") + readable("stored.npz") and "人工知能" in readable("raw.npz")
    np.testing.assert_array_equal(arrays_of("raw.npz")["topic_word"], arrays_of("stored.npz")["topic_word"])


def test_a_model_hides_its_stopwords_and_goes_on_dropping_them():
    source = answers("佐藤花子と鈴木が道の駅に着く。", "花子の駅と道")
    stop = ["--stopwords", write("stop.txt", "佐藤花子\n鈴木\n道の駅")]
    run("tokenize", source, "--split", "line", "-o", "corpus")
    run("fit", "lda", source, *FIT, *stop, "-o", "model.npz")
    run("fit", "lda", "corpus", *FIT[2:], *stop, "-o", "stored.npz")
    np.testing.assert_array_equal(arrays_of("model.npz")["topic_word"], arrays_of("stored.npz")["topic_word"])

    new = write("new.txt", "佐藤 花子と鈴木家が道の駅で机を買う。")
    assigned = run("assign", "model.npz", new)
    assert assigned.column("tokens") == ["2"] and "did not know 0.0%" in assigned.notes
    run("update", "model.npz", new, "-o", "updated.npz")
    for model in ("model.npz", "stored.npz", "updated.npz"):
        assert [name for name in ("佐藤", "鈴木", "道の駅") if name in readable(model)] == []


def test_a_name_is_taken_out_of_the_other_lists():
    source = answers("山田とヤマチャンと山田商店と佐藤花子の携帯")
    lists = {
        "--stopwords": "山田\n佐藤花子",
        "--keep": "佐藤花子\n山田商店",
        "--synonyms": "ヤマチャン, 山田\nスマホ, 携帯",
        "--seed-words": "家具: 机, 山田",
    }
    options = [part for option, text in lists.items() for part in (option, write(f"{option[2:]}.txt", text))]
    notes = run("fit", "lda", source, *FIT, *options, "-q", "-o", "model.npz").notes
    assert [name for name in ("山田", "ヤマチャン", "佐藤", "花子") if name in readable("model.npz")] == []
    assert {"スマホ", "商店"} <= set(arrays_of("model.npz")["vocabulary"])
    assert "--keep (2)" in notes and "--synonyms (2)" in notes and "--seed-words (1)" in notes


def test_given_terms_are_hidden_too():
    stop = ["--stopwords", write("stop.txt", "Yamada Ltd")]
    baskets = write("in.txt", "tea,Yamada Ltd\nmilk,tea\nmilk,Yamada")
    run("fit", "plsa", baskets, "--pretokenized", "--separator", ",", *FIT, *stop, "-o", "model.npz")
    assert set(arrays_of("model.npz")["vocabulary"]) == {"tea", "milk", "Yamada"}
    assert "Ltd" not in readable("model.npz")


def write_format_1(name, **chosen):
    """The frozen model, with term options as release 1.0.0 wrote them."""
    arrays = arrays_of(Path(__file__).parent / "frozen" / "lda.npz")
    settings = json.loads(str(arrays["settings"]))
    rules = settings["terms"]
    rules["options"] |= chosen
    described = rules["options"] | {"stopwords": None, "dictionary": rules["dictionary"]}
    digest = hashlib.sha256(json.dumps(described).encode())
    for learned in ("boilerplate", "compounds_1", "compounds_2"):
        digest.update(b"|" + arrays[learned].astype("<u8").tobytes())
    rules["fingerprint"] = digest.hexdigest()[:32]
    np.savez(name, **arrays | {"settings": json.dumps(settings, ensure_ascii=False)})


def test_stopwords_of_format_1_are_dropped_as_in_training_and_hidden_once_saved():
    write_format_1(
        "old.npz", stopwords=["鈴木", "北の温泉", "佐藤温泉"], keep=["北の温泉"], synonyms=[["スーさん", "鈴木"]]
    )
    assigned = run("assign", "old.npz", write("new.txt", "鈴木が北の温泉で寝袋を使う。"))
    assert assigned.column("tokens") == run("assign", "old.npz", write("a.txt", "寝袋を使う。")).column("tokens")
    assert "did not know 0.0%" in assigned.notes
    assert run("assign", "old.npz", write("b.txt", "佐藤温泉")).column("tokens") == ["1"]  # it was no phrase then
    run("update", "old.npz", "new.txt", "-o", "updated.npz")
    assert [name for name in ("鈴木", "北の温泉", "佐藤", "スーさん") if name in readable("updated.npz")] == []
    assert run("assign", "updated.npz", "new.txt").column("tokens") == assigned.column("tokens")


def test_format_1_is_still_checked_against_its_fingerprint():
    write_format_1("old.npz", keep=["道の駅"])
    arrays = arrays_of("old.npz")
    np.savez("edited.npz", **arrays | {"settings": str(arrays["settings"]).replace("道の駅", "海の家")})
    assert run("show-topics", "old.npz").rows
    assert "fingerprint" in refusal("show-topics", "edited.npz")


def test_documents_that_a_stopword_empties_count_alike_in_raw_input_and_its_corpus():
    source = answers("山田", "山田さん", "山田の机")
    run("tokenize", source, "--split", "line", "-o", "corpus")
    stop = ["--stopwords", write("stop.txt", "山田"), "-k", 2, "-q"]
    raw = run("fit", "nmf", source, "--split", "line", *stop, "-o", "raw.npz")
    stored = run("fit", "nmf", "corpus", *stop, "-o", "stored.npz")
    assert "No terms are left in 2 documents." in raw.notes and stored.notes == raw.notes
    for name in ("vocabulary", "topic_word", "term_weights", "settings"):
        np.testing.assert_array_equal(arrays_of("raw.npz")[name], arrays_of("stored.npz")[name])

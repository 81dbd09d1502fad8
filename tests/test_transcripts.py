import pytest
from running import run

from topiccli.corpus.terms.transcripts import spoken_part

SAID = "橋の補修を急ぎます。"


@pytest.mark.parametrize(
    "label",
    [
        "○山田委員　",
        "○森委員　",
        "○山田太郎　委員　　",
        "○山田　太郎　副委員長　",
        "○高橋一郎　建設課長　",
        "○千葉委員長　",
        "○山田（太）委員　",
        "○山田太郎君　",
        "○森　一郎君　",
        "○佐藤内閣総理大臣　",
        "○高橋政府参考人　",
        "〇議長（佐藤太郎君）",
        "◯市長（高橋　進）　",
        "◆３番（鈴木花子議員）　",
        "◆二十五番（鈴木はなこ　議員）　",
        "○３番　鈴木花子議員　",
        "○（鈴木　実議員）　",
        "◎高橋一郎建設課長　",
        "○事務局（高橋）　",
        "【田中座長】",
        "【田中座長】\n",
        "（田中座長）\n",
        "＜田中座長＞",
        "田中座長　",
        "議長（佐藤太郎君）　",
        "○森　一郎君（続）　",
        "○高橋　一郎委員　",
        "田中部長：",
        "山田：",
        "〔「異議なし」と呼ぶ者あり〕 ○議長（佐藤太郎君）",
    ],
)
def test_a_speaker_is_dropped(label):
    assert spoken_part(label + SAID).text.strip() == SAID


@pytest.mark.parametrize(
    "direction",
    [
        "（拍手）",
        "(笑)",
        "（発言する者あり）",
        "〔「異議なし」と呼ぶ者あり〕",
        "（「なし」の声あり）",
        "〔山田君登壇〕",
        "〔５番　山田太郎　登壇〕",
        "（市長　山田太郎君　登壇）",
        "〔賛成者起立〕",
        "〔20番山田太郎議員登壇，拍手〕",
        "〔５番　山田太郎　登壇，拍手〕",
        "（市長　森　一郎登壇）",
        "〔資料配付〕",
        "(Applause.)",
    ],
)
def test_a_stage_direction_is_dropped(direction):
    assert spoken_part(SAID + direction + SAID) == (f"{SAID} {SAID}", 1)


@pytest.mark.parametrize(
    "text",
    [
        "○トイレ　汚れていた。\n○駐車場　狭かった。\n○トイレ　紙がない。",
        "【要望】店を増やして。\n【感想】楽しい。\n【要望】道を広げて。",
        "価格：高い。\n品質：良い。\n価格：安い。",
        "○民生委員　なり手がいない。",
        "事務局：対応が遅い。",
        "【お客様】静かでした。\n【皆さん】元気です。\n【お客様】また来ます。",
        "○山田委員の提案に賛成です。",
        "○会場（東京）　遠かった。",
        "田中社長　新工場を語る",
        "（社長）の席です。",
        "○要望　市長　に会いたい。（資料配付）（社長が初めて登壇）",
        "織田信長：尾張の武将。",
        "千葉：晴れです。\n山口：雨です。",
        "拍手が起きた（再入場）。笑顔（笑顔が大切）。（お客様の声）",
    ],
)
def test_items_headings_and_asides_stay(text):
    assert spoken_part(text) == (text, 0)


def test_an_office_that_opens_the_speech_stays():
    assert spoken_part("○山田委員　建設課長　に伺います。").text.strip() == "建設課長　に伺います。"


def test_an_office_alone_is_a_speaker_in_a_dialogue():
    assert spoken_part("【田中座長】どうぞ。\n【事務局】はい。\n【要望】増便").text == "どうぞ。\nはい。\n【要望】増便"
    assert spoken_part("司会：どうぞ。\n千葉：はい。\n司会：次です。").text == "どうぞ。\nはい。\n次です。"


def test_terms_lack_what_was_dropped_and_the_warning_counts_it(tmp_path):
    (tmp_path / "minutes.txt").write_text(f"○山田委員　{SAID}（拍手）\n", "utf-8")
    dropped = run("terms", "minutes.txt", "-q")
    assert "who speaks: 2, first in minutes.txt" in dropped.notes
    assert "補修" in dropped.text
    assert "山田" not in dropped.text
    assert "拍手" not in dropped.text
    kept = run("terms", "minutes.txt", "--keep-boilerplate")
    assert "山田" in kept.text
    assert "拍手" in kept.text

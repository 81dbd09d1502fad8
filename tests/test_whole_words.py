"""No word loses a piece, and formulas are no terms. Each line is a sentence and then its terms."""

import pytest

from topiccli.languages.japanese.language import Japanese
from topiccli.languages.normalize import fold, normalize

PIECES = """
コスパもタイパも最高 コスパ タイパ 最高
結婚記念日に泊まった。 結婚 記念日 泊まる
定休日は火曜日です。 定休日 火曜日
制度の認知度が低い。 制度 認知度 低い
自由度と解像度 自由度 解像度
改善点を安全面から挙げる。 改善点 安全面 挙げる
非常口が遠い。 非常口 遠い
開放感のある浴場 開放感 浴場
平和通りで買い物をした。 平和通り 買い物
口座のひも付け 口座 ひも付け
計画の位置づけ 計画 位置づけ
奥様と神様と王様 奥様 神様 王様
お子様とおばあちゃん お子様 おばあちゃん
お母さんが喜んだ。 お母さん 喜ぶ
お客様と店員さん 客 店員
おすすめの宿 おすすめ 宿
この宿はお勧めできません。 宿 お勧めできない
お気に入りの温泉 お気に入り 温泉
休館のお知らせ 休館 お知らせ
資料をお送りします。 資料 送る
鍵をお使いください。 鍵 使う
我が家とわが党 我が家 わが党
本会議で第三者が述べた。 本会議 第三者 述べる
一酸化炭素の濃度 一酸化炭素 濃度
二次会と二次被害 二次会 二次被害
一次産業と第三次補正予算 一次産業 補正 予算
一軒家と二輪車と一時金 一軒家 二輪車 一時金
非常階段と非常用の灯 非常階段 非常用 灯
ご飯のおかわり ご飯 おかわり
客は様子見だ。 客 様子見
五年間で三回目の改正 改正
開催日と締切日を決める。 開催日 締切日 決める
職員の理解度を測る。 職員 理解度 測る
相違点と共通点 相違点 共通点
衛生面が心配だ。 衛生面 心配
改札口で待つ。 改札口 待つ
高級感がある。 高級感
お嬢さんとお父さん お嬢さん お父さん
お年玉を配る。 お年玉 配る
おもてなしに感動した。 おもてなし 感動
我が社の第一印象 我が社 第一印象
二重価格と一級河川 二重価格 一級河川
四輪駆動の車 四輪駆動 車
伝統を守り抜く。 伝統 守り抜く
[3]橋を直して 橋 直す
『要望』道を広げて 要望 道 広げる
■駅が暗い 駅 暗い
1.店が遠い 店 遠い
三密を避ける。 三密 避ける
一戸建てを買う。 一戸建て 買う
三日で五点を三度試した。 試す
アプリが利用しやすい。 アプリ 利用しやすい
アプリが利用しにくい。 アプリ 利用しにくい
景気が動き出した。 景気 動き出す
意見を出し合う。 意見 出し合う
まん延を防ぐ。 まん延 防ぐ
(2)駅が遠い 駅 遠い
【意見】車を減らして 意見 車 減らす
「古い」家を直す。 古い 家 直す
③店が少ない 店 少ない
・本が少ない 本 少ない
「見える」化を進める。 進める
"""
LOOK_ALIKES = """
沖繩の經濟 沖縄 経済
國會で發言した。 国会 発言
リべンジとスぺイン リベンジ スペイン
空のへリコプター 空 ヘリコプター
アメリカへメールを送る。 アメリカ メール 送る
サ―ビスとセンタ−の案内 サービス センター 案内
パリ―ロンドン パリ ロンドン
澤田と沢田 澤田 沢田
"""
FORMULAS = """
心から感謝を申し上げます。 心 感謝
改革を進める所存であります。 改革 進める
重要と存じます。 重要
そういうふうに答弁した。 答弁
議員各位の御協力をお願いいたします。 議員 協力
先ほど課長がおっしゃったとおりです。 課長
さきの国会で御指導を賜りました。 国会 指導
引き続き財政の再建に努めてまいります。 財政 再建 努める
本日は皆様に所見を申し述べます。 所見
今般の災害を踏まえて計画を見直す。 災害 計画 見直す
御質問の趣旨は承りました。 質問 趣旨
部長がいらっしゃいました。 部長
道路並びに河川 道路 河川
"""


@pytest.mark.parametrize("line", list(filter(None, (PIECES + LOOK_ALIKES + FORMULAS).splitlines())))
def test_sentence(line):
    text, *expected = line.split()
    assert [word.spelling for word in Japanese().words_of(text, default_stopwords=True)] == expected


@pytest.mark.parametrize("dash", "‐‑‒–—―−－ーｰ")
def test_every_dash_joins_a_latin_name(dash):
    assert normalize(f"Wi{dash}Fi") == "Wi-Fi"


def test_an_entry_is_folded_as_a_text_is():
    assert fold("沖繩 Wi−Fi L’Arc") == "沖縄 wi-fi l'arc"


@pytest.mark.parametrize("text", ["食べログ", "比べテスト", "東京へドライブ", "waited—Then", "東京―大阪"])
def test_what_only_looks_like_a_look_alike_stays(text):
    assert normalize(text) == text

"""Characters that NFKC leaves, though they stand for others: dashes, kana of the wrong script, and old kanji."""

import re

# Each is an old form and then today's. Forms that are common in people's names, such as 澤 and 邊, are left out.
_OLD_KANJI = """
亞亜 惡悪 壓圧 圍囲 爲為 醫医 壹壱 飮飲 隱隠 營営 衞衛 驛駅 圓円 鹽塩 應応 歐欧 毆殴 穩穏 假仮 價価 畫画 會会 壞壊 懷懐
繪絵 擴拡 覺覚 學学 樂楽 勸勧 卷巻 歡歓 罐缶 觀観 關関 陷陥 顏顔 歸帰 氣気 僞偽 戲戯 犧犠 舊旧 據拠 擧挙 峽峡 挾挟 狹狭
區区 驅駆 勳勲 徑径 溪渓 經経 繼継 莖茎 螢蛍 輕軽 鷄鶏 缺欠 儉倹 劍剣 圈圏 檢検 權権 獻献 縣県 險険 顯顕 驗験 嚴厳 效効
恆恒 鑛鉱 號号 國国 濟済 碎砕 劑剤 雜雑 參参 慘惨 棧桟 蠶蚕 贊賛 殘残 絲糸 齒歯 兒児 辭辞 濕湿 實実 舍舎 寫写 釋釈 收収
從従 獸獣 縱縦 肅粛 處処 敍叙 奬奨 將将 燒焼 稱称 證証 乘乗 剩剰 壤壌 孃嬢 淨浄 疊畳 讓譲 釀醸 囑嘱 觸触 寢寝 盡尽 圖図
粹粋 醉酔 隨随 髓髄 數数 樞枢 聲声 靜静 攝摂 竊窃 專専 戰戦 潛潜 纖繊 踐践 錢銭 禪禅 雙双 壯壮 搜捜 插挿 爭争 總総 莊荘
裝装 騷騒 臟臓 屬属 續続 墮堕 體体 對対 帶帯 滯滞 臺台 擇択 單単 擔担 膽胆 團団 彈弾 斷断 遲遅 晝昼 蟲虫 鑄鋳 廳庁 聽聴
鎭鎮 遞逓 鐵鉄 轉転 點点 傳伝 黨党 盜盗 燈灯 當当 鬪闘 獨独 讀読 屆届 繩縄 貳弐 惱悩 腦脳 霸覇 廢廃 拜拝 賣売 麥麦 發発
髮髪 拔抜 蠻蛮 祕秘 拂払 佛仏 竝並 變変 辨弁 瓣弁 辯弁 舖舗 寶宝 豐豊 沒没 飜翻 滿満 默黙 譯訳 藥薬 豫予 餘余 譽誉 搖揺
樣様 謠謡 亂乱 覽覧 兩両 獵猟 壘塁 勵励 靈霊 齡齢 戀恋 爐炉 勞労 樓楼 灣湾 步歩 歲歳 每毎 產産 稅税 說説 內内 狀状
"""
_DASHES = "‐‒–−⁃—―─"
_PLAIN = {
    **{pair[0]: pair[1] for pair in _OLD_KANJI.split()},
    **dict(zip("へべぺ", "ヘベペ", strict=True)),
    **dict.fromkeys(_DASHES + "ー", "-"),
}
_KATAKANA = "[ァ-ー]"
# One class of characters comes first, and its conditions after it, so that `re` skips quickly over all the others.
_LOOK_ALIKE = re.compile(
    f"[{''.join(_PLAIN)}](?:"
    "(?<=[一-鿿])"
    # サ―ビス, but not パリ―ロンドン
    f"|(?<=[ァ-ヂツ-ロワヴ][{_DASHES}])(?P<long_vowel>)(?=[ァ-ヴ]{{1,2}}(?![ァ-ヴ])(?!ー[ァ-ヴ])|[ぁ-ん])"
    "|(?<=[‐‒–−⁃])"
    "|(?<=[A-Za-z]ー)(?=[A-Za-z0-9])"
    "|(?<=[A-Za-z][—―─])(?<![A-Za-z]{4}.)(?=[A-Z0-9])"  # between longer words, it is punctuation
    f"|(?<=[べぺ])(?<![一-鿿ぁ-てどば-ん].)(?={_KATAKANA})"  # but not 食べログ
    f"|(?<=へ)(?<![^\\s、。「(をがはの]へ)(?={_KATAKANA})"  # where it cannot be the particle
    ")"
)


def without_look_alikes(text: str) -> str:
    return _LOOK_ALIKE.sub(_plain, text)


def _plain(match: re.Match[str]) -> str:
    return "ー" if match.lastgroup == "long_vowel" else _PLAIN[match[0]]

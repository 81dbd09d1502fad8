"""Radicals as the kanji that they look like. PDF files often hold them in place of those kanji."""

# Each is a radical and then its kanji. A form that is only ever a part of a kanji stays such a form.
_SUPPLEMENT = """
⺁厂 ⺂乛 ⺃乚 ⺄乙 ⺅亻 ⺆冂 ⺇几 ⺈刀 ⺉刂 ⺊卜 ⺋㔾 ⺌小 ⺍小 ⺎兀 ⺏尣 ⺐尢 ⺑尣 ⺒巳 ⺓幺 ⺔彑
⺕彐 ⺖忄 ⺗㣺 ⺘扌 ⺙攵 ⺛旡 ⺜日 ⺝月 ⺞歺 ⺟母 ⺠民 ⺡氵 ⺢氺 ⺣灬 ⺤爫 ⺥爫 ⺦丬 ⺧牛 ⺨犭 ⺩王
⺪疋 ⺫罒 ⺬示 ⺭礻 ⺮竹 ⺯糹 ⺰纟 ⺱罓 ⺲罒 ⺳㓁 ⺴㓁 ⺵网 ⺶羊 ⺷羊 ⺸羊 ⺹耂 ⺺肀 ⺻聿 ⺼肉 ⺽臼
⺾艹 ⺿艹 ⻀艹 ⻁虎 ⻂衤 ⻃西 ⻄西 ⻅見 ⻆角 ⻇角 ⻈讠 ⻉貝 ⻊足 ⻋車 ⻌辶 ⻍辶 ⻎辶 ⻏阝 ⻐钅 ⻑長
⻒長 ⻓長 ⻔門 ⻕阝 ⻖阝 ⻗雨 ⻘青 ⻙韋 ⻚頁 ⻛風 ⻜飛 ⻝食 ⻞食 ⻟食 ⻠饣 ⻡首 ⻢馬 ⻣骨 ⻤鬼 ⻥魚
⻦鳥 ⻧鹵 ⻨麦 ⻩黄 ⻪黽 ⻫斉 ⻬斉 ⻭歯 ⻮歯 ⻯竜 ⻰竜 ⻱亀 ⻲亀 ⻳亀
"""
# NFKC maps every Kangxi radical, but these to old or Chinese forms.
_KANGXI = "⼾戸 ⾭青 ⿆麦 ⿈黄 ⿊黒 ⿑斉 ⿒歯 ⿔亀"

KANJI_OF_RADICAL = {ord(pair[0]): pair[1] for pair in (_SUPPLEMENT + _KANGXI).split()}

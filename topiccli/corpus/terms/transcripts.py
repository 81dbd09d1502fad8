"""What a transcript adds to the words that were spoken: who speaks, and what happens in the room.

Lists and headings have the same marks as turns (○トイレ, 【要望】, 価格：), so a label must name a person or an office.
"""

import re
from collections import Counter
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from topiccli.languages.registry import person_names

_HONORIFIC = "君|くん|さん|氏|様|先生"
_OFFICE = (
    "議員|委員長?|構成員|大臣|長官|政務官|参考人|公述人|証人|知事|総理|総裁|理事|参事|主幹|主査|主任|補佐|代理|教授|管理者"
    "|[民厚]生委員長?"  # whole, since the dictionary takes their starts for given names
    "|(?:議|座|会|市|町|村|区|部|課|局|室|係|次|所|館|校|院|社|育|防)長|(?:議|括|事|査|画|門|佐|整)官|(?:理|策|機)監"
)
_ROLE = "事務局|司会者?|進行役?|聞き手|話し手|記者|質問者|説明員|インタビュアー"
_LETTERS = r"[^\W_]"
_GAP = "[ \u3000]"
_NAME = rf"{_LETTERS}(?:{_LETTERS}|・){{0,39}}+"
_BRACKETED = rf"[（(](?:{_LETTERS}|{_GAP}|・){{1,40}}+[）)]"
_LABEL = rf"(?:{_NAME})?{_GAP}?{_BRACKETED}(?:(?:{_OFFICE})(?=\s))?|{_NAME}"
_SPACED_NAME = rf"(?:\d+番{_GAP}+)?{_LETTERS}{{1,4}}{_GAP}{{1,3}}{_LETTERS}{{1,4}}(?:君|議員|委員長?)"  # 森　一郎君
# 山田太郎　委員. Only kanji may lead to the office, and a space must follow, or it could be the start of the speech.
_SPACED_TITLE = (
    rf"(?!\S{{0,12}}(?:{_OFFICE}|{_ROLE}|君){_GAP})(?:{_LETTERS}{{1,4}}+{_GAP}{{1,3}})?{_LETTERS}{{1,8}}+{_GAP}"
    rf"(?:[一-鿿]{{0,12}}(?:{_OFFICE})|君)(?=\s)"
)

# It starts with a literal, which the search skips to far faster than to a `^`.
_TURN = re.compile(
    rf"""\n{_GAP}*+(?:
        [○〇◯◎●◆◇△▲□■]{_GAP}?(?P<marked>{_SPACED_TITLE}|{_SPACED_NAME}|{_LABEL})(?:（続）|(?<=[）)])|(?=[\s：:]))
        | [【（＜〈](?P<boxed>{_SPACED_NAME}|{_LABEL})[】）＞〉]
        | (?=[^\n：:\u3000、。「を]{{1,20}}+[：:\u3000])  # most lines fail here, and quickly
          (?: (?P<plain>{_SPACED_NAME}|{_LABEL}){_GAP}?[：:] | (?P<unmarked>{_LABEL})(?<=[員長君臣局）])\u3000 )
    )""",
    re.VERBOSE,
)
_PARTS = re.compile(r"(?P<head>[^(]*)(?:\((?P<inner>[^)]*)\)(?P<tail>.*))?")
_SEAT = re.compile(r"[\d〇一二三四五六七八九十]+番")
_TITLED = re.compile(rf"(?P<name>.*?)(?:{_OFFICE}|{_ROLE}|(?P<honorific>{_HONORIFIC}))")
_KANJI = re.compile("[一-鿿々ヶノ]{1,5}")
_AS_WRITTEN_HERE = str.maketrans("（）", "()", " \u3000")

_INSIDE = r"[^\n。（）()〔〕［］\[\]]{0,60}"
_MOVE = "登壇|降壇|退席|退場|入場|着席|復席|起立|挙手"
_EVENT = rf"""
    (?:一同|会場|場内|全員)?[、，, ]?(?:拍手(?:起こる|多数)?|[爆苦]?笑い?|笑声)
    | (?:賛成者|全員|総員)(?:起立|挙手) | (?:起立|挙手)(?:全員|総員|多数|少数)
    | 異議なし | 議場騒然 | 聴取不能 | 速記中止 | 登壇 | 降壇
    | [Aa]pplause\.? | [Ll]aughter\.? | [Ll]aughs | [Ii]naudible | [Cc]rosstalk
    | (?={_INSIDE}+(?<=[りしる声手壇席場立]))  # a quick look at the last character rules out most asides
      {_INSIDE}(?:
        (?:呼ぶ|叫ぶ|言う|発言する)(?:者|人|もの)(?:あり|多し)(?:[、，,]{_GAP}?拍手)?
        | (?:」|なし)と?の声(?:あり|起こる)?
        | (?:君|{_OFFICE}){_GAP}*(?:{_MOVE})(?:[、，,]{_GAP}?拍手)?
        | (?:{_OFFICE}|\d番){_GAP}{_INSIDE}[登降]壇(?:[、，,]{_GAP}?拍手)?
    )
"""
# One pattern for each opening bracket, again so that each starts with a literal.
_DIRECTIONS = {opening: re.compile(rf"{re.escape(opening)}(?:{_EVENT})[）)］\]]", re.VERBOSE) for opening in "（(［["}
_DIRECTIONS["〔"] = re.compile(
    rf"〔(?:{_EVENT}|{_INSIDE}(?:{_MOVE}|朗読|投票|点呼|配[付布])(?:[、，,]{_GAP}?拍手)?)〕", re.VERBOSE
)


class Spoken(NamedTuple):
    text: str
    dropped: int  # labels and directions


class _Speaker(Enum):
    CERTAIN = auto()  # a person with a title: 山田委員, 議長（佐藤太郎君）
    SURNAME = auto()  # 山田
    POSSIBLE = auto()  # an office alone, or a name that may be a subject or a place: 事務局, 織田信長, 千葉


def spoken_part(text: str) -> Spoken:
    dropped = 0
    for opening, direction in _DIRECTIONS.items():
        if opening in text:
            text, count = direction.subn(" ", text)
            dropped += count
    lines = f"\n{text}\n"
    turns = _speakers_turns(lines)
    if not turns:
        return Spoken(text, dropped)
    parts = []
    done = 0
    for turn in turns:
        parts.append(lines[done : turn.start() + 1])
        done = turn.end()
    parts.append(lines[done:])
    return Spoken("".join(parts)[1:-1], dropped + len(turns))


def _speakers_turns(lines: str) -> list[re.Match[str]]:
    """A label that could be a heading counts only in a dialogue: beside a certain one, or where speakers take turns."""
    turns = [turn for turn in _TURN.finditer(lines) if _speaker(_label(turn))]
    if not turns:
        return []
    labels = Counter(map(_label, turns))
    is_dialogue = len(labels) > 1 and max(labels.values()) > 1
    return turns if is_dialogue or any(map(_is_certain, turns)) else []


def _label(turn: re.Match[str]) -> str:
    return turn["marked"] or turn["boxed"] or turn["plain"] or turn["unmarked"]


def _is_certain(turn: re.Match[str]) -> bool:
    speaker = _speaker(_label(turn))
    if speaker is _Speaker.SURNAME:
        return bool(turn["plain"]) and _opens_a_sentence(turn)
    return speaker is _Speaker.CERTAIN and (not turn["unmarked"] or _opens_a_sentence(turn))


def _opens_a_sentence(turn: re.Match[str]) -> bool:
    """As against a headline or an entry in a list."""
    said = turn.string[turn.end() : turn.string.index("\n", turn.end())]
    return said.rstrip().endswith(tuple("。？?"))


@lru_cache(maxsize=2**13)
def _speaker(label: str) -> _Speaker | None:
    parts = _PARTS.fullmatch(label.translate(_AS_WRITTEN_HERE))
    assert parts
    head = parts["head"]
    inner = parts["inner"]
    if inner is None:
        return _named(head)
    if parts["tail"]:  # 山田（太）委員
        return _named(head + parts["tail"])
    has_title = inner.endswith(("君", "議員"))
    if not head:
        return _Speaker.CERTAIN if has_title else None
    is_office = _SEAT.fullmatch(head) or _TITLED.fullmatch(head)
    return _Speaker.CERTAIN if is_office and (has_title or _starts_with_name(inner)) else _named(head)


def _named(label: str) -> _Speaker | None:
    if titled := _TITLED.fullmatch(label):
        seat = _SEAT.match(label)
        if seat or _starts_with_name(titled["name"]):
            return _Speaker.CERTAIN
        return None if titled["honorific"] not in (None, "君") else _Speaker.POSSIBLE  # お客様, 皆さん
    if not _KANJI.fullmatch(label) or "".join(person_names(label + "さん")) != label:
        return None
    if len(label) > 1 and person_names(label) == person_names(label + "県") == [label]:  # 山口 is a place too
        return _Speaker.SURNAME
    return _Speaker.POSSIBLE


def _starts_with_name(text: str) -> bool:
    """Before さん the dictionary takes 森 and 千葉 for people."""
    names = person_names(text + "さん") if text else []
    return bool(names) and text.startswith(names[0])

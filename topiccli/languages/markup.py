"""Markup that is left in plain text: escapes, HTML tags, and the signs of Slack and Twitter.

What may as well be the writer's own words stays: <iPhone>, a<b, R&D, 10:30:45.
"""

import html
import re
from html.entities import html5

_OOXML_ESCAPE = re.compile(r"_(?:x005F_)*x([0-9A-F]{4})_", re.IGNORECASE)
_REFERENCE = re.compile(
    r"&(?:amp;|#0*38;|#x0*26;)*(#[0-9]{1,8};|#x[0-9a-f]{1,8};|[a-z][a-z0-9]{1,31};|(?:nbsp|amp|[lg]t|quot)(?![a-z0-9=]))",
    re.IGNORECASE | re.ASCII,
)

_SLACK_MENTION = re.compile(r"<[@!][A-Za-z][ -;=?-{]*(?:\|[^<>\n]*)?>")  # <@U01>, <!here>; also <!DOCTYPE html>
_SLACK_LINK = re.compile(r"<(?:(?:https?://|mailto:|tel:)[^<>|\s]*|#[CG][A-Z0-9]+)(?:\|([^<>\n]*))?>")
# Comments and code go only if they are all ASCII, as otherwise this may be prose about the tags.
_CODE = re.compile(
    r"<!--(?:(?!<!--)[\0-~])*?-->|<(script|style)\b(?:(?!<\1)[\0-~])*?</\1>|<\?xml [^<>]*>", re.IGNORECASE
)
_READING = re.compile(r"<(r[tp])>[^<>]*</\1>", re.IGNORECASE)
_ATTRIBUTE = r"""\s+[a-z][\w:-]*(?:\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))?"""
_TAG = re.compile(
    rf"<(?P<closes>/?)(?P<name>[a-z][\w:-]*)(?P<attributes>(?>(?:{_ATTRIBUTE})*))\s*(?P<empty>/?)>",
    re.IGNORECASE | re.ASCII,
)
_CLOSING_TAG = re.compile(r"</([a-z][\w:-]*)\s*>", re.IGNORECASE | re.ASCII)
# These may stand inside a word. Any other tag parts the words beside it.
_INLINE = re.compile("a|abbr|b|big|code|del|em|font|i|ins|mark|rb|ruby|s|small|span|strike|strong|su[bp]|tt|u|wbr")
# Names that are no words are tags in any case. The others need lower case, as <Summary> may be a heading.
_SURE = re.compile("blockquote|br|d[dlt]|div|h[1-6r]|img|li|[ou]l|p|t[dhr]|tbody|thead|wbr", re.IGNORECASE)
_ELEMENT = re.compile(f"{_INLINE.pattern}|article|body|caption|center|figure|footer|head|header|html|pre|section|table")

_HANDLE_NAME = r"[0-9]*[A-Za-z_][A-Za-z0-9_]*(?:[.-][A-Za-z0-9_]+)*"
_RETWEET = re.compile(rf"(?<![A-Za-z0-9-])(?:RT|QT|via)[ :]{{0,3}}[@＠]{_HANDLE_NAME}")
_HANDLE = re.compile(rf"[@＠](?<![A-Za-z0-9_].)(?<![A-Za-z0-9][.+-].)({_HANDLE_NAME})")
_REST_OF_BRAND = re.compile("(?![様氏殿君])[ァ-ヶ一-鿿]")
_EMOJI = re.compile(r":(?<![A-Za-z0-9:]:)[a-z0-9_+-]+:(?::[a-z0-9_+-]+:)*(?![A-Za-z0-9])")
_BETWEEN_LABELS = re.compile(r"[ァ-ー一-鿿]:[a-z0-9]+:\w")  # 種類:bug:認証


def without_markup(text: str) -> str:
    """Each step is guarded by a test that is much quicker than its pattern."""
    if "_" in text:
        text = _OOXML_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    if "&" in text:
        text = _REFERENCE.sub(_referenced, text)
    if "<" in text:
        text = _without_tags(text)
    if "@" in text or "＠" in text:
        text = _HANDLE.sub(_unless_word, _RETWEET.sub(" ", text))
    if ":" in text:
        text = _EMOJI.sub(_unless_value, text)
    return text


def _referenced(reference: re.Match[str]) -> str:
    """Left to itself, html.unescape would also find &not in &notice;."""
    name = reference[1]
    if name.startswith("#"):
        return html.unescape(f"&{name}")
    return html5.get(name) or html5.get(name.lower()) or f"&{name}"


def _without_tags(text: str) -> str:
    text = _CODE.sub(" ", text)
    text = _READING.sub("", text)
    text = _SLACK_LINK.sub(r" \1 ", text)
    text = _SLACK_MENTION.sub(" ", text)
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)}

    def replacement(tag: re.Match[str]) -> str:
        name = tag["name"]
        if tag["attributes"]:
            is_tag = "=" in tag["attributes"] or name.lower() in closed
        else:
            is_tag = bool(name.lower() in closed or tag["empty"] or _SURE.fullmatch(name) or _ELEMENT.fullmatch(name))
        if not is_tag:
            return tag[0]
        return "" if _INLINE.fullmatch(name.lower()) else " "

    return _TAG.sub(replacement, text)


def _unless_word(handle: re.Match[str]) -> str:
    """In 会議@Zoom the sign says "at". In ＠cosme and @nifty占い it is part of a brand."""
    name = handle[1]
    is_place = name[0].isupper() and handle.string[handle.start() - 1 : handle.start()].isalpha()
    is_brand = handle[0].startswith("＠") or _REST_OF_BRAND.match(handle.string, handle.end())
    return handle[0] if name.isalpha() and (is_place or is_brand) else " "


def _unless_value(emoji: re.Match[str]) -> str:
    is_value = emoji.start() > 0 and _BETWEEN_LABELS.match(emoji.string, emoji.start() - 1)
    return emoji[0] if is_value else " "

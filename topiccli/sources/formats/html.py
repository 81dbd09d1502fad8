"""Saved web pages: the article, without menus or ruby."""

import re
import warnings
from typing import IO

from topiccli.sources.decoding import decode
from topiccli.sources.document import ReadOptions
from topiccli.sources.formats.common import Article, parsing

_NOT_ARTICLE = "//rt | //rp | //nav | //script | //style"
_POSTS = "//*[article[2]]/article | //*[count(*/article) > 1]/*/article"
_INLINE = ("ruby", "rb", "b", "i", "u", "em", "strong", "mark", "font")  # on a short page they would break the line
_WRAPPED = re.compile(r"(?<=[、-ヿ一-鿿！-ﾟ])[ \t]*+\n\s*+(?=[、-ヿ一-鿿！-ﾟ])")  # a parser would make it a space
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def read(file: IO[bytes], name: str, options: ReadOptions) -> Article:
    with warnings.catch_warnings(action="ignore"):  # of what it would lack for downloading
        import trafilatura

    source = _WRAPPED.sub("", _CONTROLS.sub("", decode(file, name, options.encoding)))
    if "<html" not in source[:4096].lower():
        source = f"<html><body>{source}</body></html>"
    with parsing(name, "a web page"):
        page = trafilatura.load_html(source)
        if page is None:
            raise ValueError
        title = " ".join((page.findtext(".//title") or "").split())
        for element in page.xpath(_NOT_ARTICLE):
            element.drop_tree()
        for element in list(page.iter(*_INLINE)):
            element.drop_tag()
        for post in page.xpath(_POSTS):  # made plain, or the first would be taken for the whole page
            for element in post.iter("article", "section", "div"):
                element.tag = "div"
                element.attrib.clear()
        for element in page.iter("body", "main"):  # their text before any tag would be passed over
            element.insert(0, opening := element.makeelement("br"))
            opening.tail, element.text = element.text, None
        # A stray footer is dropped later as boilerplate, but a lost paragraph stays lost.
        text = trafilatura.extract(page, include_comments=False, favor_recall=True)
    return Article(text or "", {"title": title} if title else {})

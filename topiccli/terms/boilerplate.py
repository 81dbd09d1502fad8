"""Lines that repeat across many articles: footers, related links, disclaimers."""

from collections.abc import Container, Iterable

import numpy as np
from numpy.typing import NDArray

from topiccli.sources.document import Document
from topiccli.terms.tally import RunningTally, Tally
from topiccli.terms.word import stable_hash

MIN_ARTICLES = 4
MIN_SHARE = 0.0005  # in a huge corpus, ordinary short lines recur by chance


class BoilerplateLearner:
    def __init__(self) -> None:
        self._lines = RunningTally(Tally())
        self._articles: set[int] = set()
        self._name = ""
        self._current: dict[int, bool] = {}  # the article's lines, and whether each has Japanese in it
        self._finished: list[int] = []

    def read(self, documents: Iterable[Document]) -> None:
        for document in documents:
            if document.is_cell:
                continue
            article, _, piece = document.id.rpartition("#")
            name = article if piece.isdigit() else document.id  # the pieces of a split article count as one
            if name != self._name:
                self._end_article()
                self._name = name
            self._current |= {stable_hash(line): not line.isascii() for line in _lines(document.text)}
        self._flush()

    def boilerplate(self) -> NDArray[np.uint64]:
        self._end_article()
        self._flush()
        rows = self._lines.total().rows
        return rows[rows[:, 1] >= max(MIN_ARTICLES, MIN_SHARE * len(self._articles)), 0]

    def share_of_lines(self, boilerplate: NDArray[np.uint64]) -> float:
        lines = self._lines.total()
        return float(lines.look_up(boilerplate)[:, 0].sum() / lines.rows[:, 1].sum())

    def _end_article(self) -> None:
        # Copies of an article count once, even when their address and date differ.
        identity = sum(line for line, is_japanese in self._current.items() if is_japanese) or sum(self._current)
        if identity not in self._articles:
            self._articles.add(identity)
            self._finished += self._current
        self._current = {}

    def _flush(self) -> None:
        self._lines.add(Tally.from_columns(np.array(self._finished, np.uint64), 1))
        self._finished = []


def without_boilerplate(document: Document, boilerplate: Container[int]) -> str:
    if document.is_cell or not boilerplate:
        return document.text
    lines = (line if stable_hash(line) not in boilerplate else "" for line in _lines(document.text))
    return "\n".join(lines)


def _lines(text: str) -> Iterable[str]:
    return filter(None, map(str.strip, text.split("\n")))

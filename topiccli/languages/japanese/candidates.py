"""What each run of morphemes that the grammar matched turned out to be, in columns that NumPy can look up at once."""

from array import array

import numpy as np
from numpy.typing import NDArray

NO_WORD = -1
TOO_LONG = -2
NOTHING = 0  # the number of every candidate that is no word


class Candidates:
    """Each column has a value for every candidate."""

    def __init__(self) -> None:
        self.word = array("i")  # its number in the analyser's table, NO_WORD or TOO_LONG
        self.morphemes = array("i")  # how many of its first morphemes spell the word
        self.starts_as_noun = array("b")
        self.ends_as_noun = array("b")  # so a noun that follows it may form a compound with it
        self.is_link = array("b")
        self.add(NO_WORD)

    def add(
        self,
        word: int,
        morphemes: int = 0,
        starts_as_noun: bool = False,
        ends_as_noun: bool = False,
        is_link: bool = False,
    ) -> int:
        """Returns the candidate's number."""
        self.word.append(word)
        self.morphemes.append(morphemes)
        self.starts_as_noun.append(starts_as_noun)
        self.ends_as_noun.append(ends_as_noun)
        self.is_link.append(is_link)
        return len(self.word) - 1

    def in_text(self, numbers: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """For candidates in text order, the words, and whether each touches the next. Links stay only between nouns.

        Each text ends with a candidate that is no word, so two texts never touch.
        """
        words = np.frombuffer(self.word, np.int32)[numbers]
        is_before_noun = np.roll(np.frombuffer(self.starts_as_noun, np.bool_)[numbers], -1)
        ends_as_noun = np.frombuffer(self.ends_as_noun, np.bool_)[numbers]
        is_link = np.frombuffer(self.is_link, np.bool_)[numbers]
        joins = is_link & np.roll(ends_as_noun, 1) & is_before_noun
        words[is_link & ~joins] = NO_WORD
        return words, joins | np.roll(joins, -1) | (ends_as_noun & is_before_noun)

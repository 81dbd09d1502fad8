"""What each run of morphemes that the grammar matched turned out to be, in columns that NumPy can look up at once."""

from array import array

import numpy as np
from numpy.typing import NDArray

NO_WORD = -1
TOO_LONG = -2


class Candidates:
    """Each column has a value for every candidate."""

    def __init__(self) -> None:
        self.word = array("i")  # its number in the analyser's table, NO_WORD or TOO_LONG
        self.morphemes = array("i")  # how many of its first morphemes spell the word
        self.starts_as_noun = array("b")
        self.ends_as_noun = array("b")  # so a noun that follows it may form a compound with it

    def add(self, word: int, morphemes: int = 0, starts_as_noun: bool = False, ends_as_noun: bool = False) -> int:
        """Returns the candidate's number."""
        self.word.append(word)
        self.morphemes.append(morphemes)
        self.starts_as_noun.append(starts_as_noun)
        self.ends_as_noun.append(ends_as_noun)
        return len(self.word) - 1

    def words(self, numbers: NDArray[np.int32]) -> NDArray[np.int32]:
        return np.frombuffer(self.word, np.int32)[numbers]

    def touches_next(self, numbers: NDArray[np.int32]) -> NDArray[np.bool_]:
        """For candidates in text order. Each text ends with one that is no word, so two texts never touch."""
        starts_as_noun = np.frombuffer(self.starts_as_noun, np.bool_)[numbers]
        ends_as_noun = np.frombuffer(self.ends_as_noun, np.bool_)[numbers]
        return ends_as_noun & np.roll(starts_as_noun, -1)

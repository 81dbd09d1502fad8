"""What may stand between two words of one name: 道の駅, まん延防止等重点措置, Go To Travel, 東京2020オリンピック."""

from collections.abc import Sequence

from topiccli.languages.japanese.codes import FILLER, JOINER, SPACE
from topiccli.languages.japanese.kinds import NOUN_KINDS
from topiccli.languages.japanese.morphemes import Morpheme
from topiccli.languages.word import LINK, PARTICLE, Word

JOINERS = ("の", "等")
_MOST_DIGITS = 4  # a year; more would let a telephone number into a term
# It takes only morphemes that are no words, so the words are the same with or without it.
LINK_SHAPE = f"(?:<{JOINER}>|<{SPACE}>(?:<D{FILLER}><{SPACE}>){{0,2}})(?=<PBFL{NOUN_KINDS}>)"


def link_word(run: Sequence[Morpheme]) -> Word | None:
    """For a run that is no word."""
    first = run[0]
    if not (first.is_gap or first.surface in JOINERS or first.kind in "DK"):
        return None
    text = "".join([morpheme.surface for morpheme in run])
    if sum(map(str.isdecimal, text)) > _MOST_DIGITS:
        return None
    return Word(text.casefold(), text, PARTICLE if text == "の" else LINK)

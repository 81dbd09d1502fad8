import random

from running import ARTICLES

from topiccli.languages.japanese import mecab
from topiccli.languages.normalize import normalize

SCRIPTS = [(0x21, 0x7E), (0xA1, 0x4FF), (0x2010, 0x33FF), (0x3041, 0x30FF), (0x4E00, 0x9FFF), (0x1F300, 0x20100)]


def random_text(draw):
    runs = (draw.choice(SCRIPTS) for _ in range(6))
    return "".join(chr(draw.randint(*script)) for script in runs for _ in range(draw.choice([1, 2, 3, 30])))


def test_features_found_afterwards_are_those_of_the_parse():
    draw = random.Random(0)
    texts = [path.read_text("utf-8") for path in ARTICLES.glob("*.txt")] + [random_text(draw) for _ in range(500)]
    parse = mecab._tagger(r"%m\t%H\n")
    for run in normalize(" ".join(texts)).split():
        assert mecab.lines_of(run)[:-1] == parse(run).split("\n")

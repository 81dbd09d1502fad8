"""Every command and every reader, on a small and a large input: seconds and peak megabytes."""

import sys
from pathlib import Path

from measuring import ARTICLE_OPTIONS, arguments, measure, row, topiccli, unpack
from readers_data import write_samples

SAMPLES = Path(__file__).parent.parent / "sample_corpora"
USUAL_LOOP = """
import fugashi, pathlib, sys
tagger = fugashi.Tagger()
for path in pathlib.Path(sys.argv[1]).rglob("*.txt"):
    [word.feature.lemma for word in tagger(path.read_text("utf-8"))]
"""


def commands(work, text, new, pairs, topics, column):
    """Each command's name and arguments, in an order in which each has what it needs."""
    work.mkdir(exist_ok=True)
    corpus, model, other, names = work / "corpus", work / "lda.npz", work / "other.npz", work / "names.tsv"
    names.write_text("1\tfirst\n")
    yield "tokenize", ["tokenize", *text, "-o", corpus]
    yield "terms", ["terms", corpus]
    yield "fit lda", ["fit", "lda", corpus, "-k", topics, "-o", model]
    for kind in ("lsa", "nmf", "plsa"):
        yield f"fit {kind}", ["fit", kind, corpus, "-k", topics, "-o", other]
    yield "fit hdp", ["fit", "hdp", corpus, "-o", work / "hdp.npz"]
    grid = "2,3,4,5,6,8" if topics < 10 else "5,10,20,40,70,100"
    yield "choose-k", ["choose-k", "lda", corpus, "-k", grid, "--seeds", 1]
    yield "show-topics", ["show-topics", model]
    yield "show-topics INPUT", ["show-topics", model, corpus]
    for name in ("assign", "explain", "evaluate", "similar"):
        yield name, [name, model, corpus]
    yield "assign, one article", ["assign", model, SAMPLES / "shachuhaku/01.txt"]
    yield "assign to .xlsx", ["assign", model, corpus, "-o", work / "shares.xlsx"]
    yield "shares", ["shares", model, corpus, "--by", column]
    yield "report", ["report", model, corpus, "-o", work / "report.html"]
    yield "compare", ["compare", model, other]
    yield "label", ["label", model, names, "-o", other]
    yield "update", ["update", model, new, "-o", other]
    yield "generate", ["generate", model, "-n", 200 * topics]
    yield "fit plsa --pairs", ["fit", "plsa", pairs[0], "--pairs", pairs[1], "-k", topics, "-o", other]
    yield "recommend", ["recommend", other, pairs[0]]


def report(name, *runs):
    row(name, *(cell for run in runs for cell in (f"{run.seconds:.2f}", f"{run.megabytes:.0f}")))


if __name__ == "__main__":
    options = arguments(__doc__).parse_args()
    livedoor, _, retail = unpack(options.data, options.work)
    new, purchases = SAMPLES / "shachuhaku-new", [SAMPLES / "purchases.csv", "customer,item,quantity"]
    small = commands(options.work / "small", [SAMPLES / "survey.csv"], new, purchases, 4, "利用形態")
    large = commands(
        options.work / "large",
        [livedoor, *ARTICLE_OPTIONS],
        SAMPLES / "shachuhaku",
        [retail, "CustomerID,StockCode,Quantity"],
        50,
        "folder",
    )
    report("--help", topiccli("--help"))
    report("the usual fugashi loop", measure([sys.executable, "-c", USUAL_LOOP, livedoor]))
    for (name, first), (_, second) in zip(small, large, strict=True):
        report(name, topiccli(*first), topiccli(*second))

    texts = [path.read_text("utf-8") for path in sorted(livedoor.glob("*/*-*.txt"))[::24]]
    folders = [options.work / f"readers-{size}" for size in (5, 300)]
    for folder in folders:
        folder.mkdir(exist_ok=True)
    few, many = write_samples(folders[0], texts[:5]), write_samples(folders[1], texts[:300])
    for name in few:
        report(f"tokenize {name}", topiccli("tokenize", *few[name]), topiccli("tokenize", *many[name]))

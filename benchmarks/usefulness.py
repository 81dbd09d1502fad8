"""Whether the commands give useful answers on real data."""

import csv
import random
from collections import Counter, defaultdict

from measuring import ARTICLE_READING, arguments, flags, row, topiccli, unpack

SEEDS = """
映画: 映画, 監督, 公開, 主演
スポーツ: 選手, 試合, 野球, サッカー
スマホ: Android, NTTドコモ, スマートフォン, 端末
"""
SEEDED = {"映画": "movie-enter", "スポーツ": "sports-watch", "スマホ": "smax"}


def categories(corpus, model):
    for kind in ("plsa", "lda"):
        topiccli("fit", kind, corpus, "-k", 20, "-o", model)
        members = defaultdict(Counter)
        for each in topiccli("assign", model, corpus).rows():
            members[each["topic"]][each["folder"]] += 1
        row(
            f"{kind}: articles in their topic's commonest category",
            sum(max(c.values()) for c in members.values()) / 7367,
        )
    topiccli("fit", "lda", corpus, "-k", 50, "-o", model)
    run = topiccli("similar", model, corpus)
    same = [each["id"].split("/")[0] == each["match"].split("/")[0] for each in run.rows() if each["rank"] == "1"]
    row("nearest article in the same category; seconds", sum(same) / len(same), run.seconds)
    (seeds := model.with_name("seeds.txt")).write_text(SEEDS, "utf-8")
    topiccli("fit", "lda", corpus, "-k", 9, "--seed-words", seeds, "-o", model)
    rows = topiccli("assign", model, corpus).rows()
    for label, folder in SEEDED.items():
        found = [each["label"] == label for each in rows if each["folder"] == folder]
        row(f"{folder} articles in the topic seeded for them", sum(found) / len(found))


def updating(corpus, model):
    """On given terms, and with one vocabulary, so that the three perplexities can be compared."""
    documents = [each["terms"].split() for each in topiccli("tokenize", corpus).rows()]
    random.Random(0).shuffle(documents)
    test, first, second = documents[:700], documents[700::2], documents[701::2]
    known = {term for term, count in Counter(t for terms in first for t in set(terms)).items() if count >= 5}
    files = {}
    for name, part in {"test": test, "first": first, "second": second, "both": first + second}.items():
        lines = (" ".join(term for term in terms if term in known) for terms in part)
        model.with_name(f"{name}.txt").write_text("\n".join(lines), "utf-8")
        files[name] = [model.with_name(f"{name}.txt"), "--pretokenized", "--split", "line"]

    def perplexity(*command):
        topiccli(*command, "-o", model)
        return float(topiccli("evaluate", model, *files["test"]).rows()[0]["value"])

    for kind in ("lda", "plsa"):
        both, half = (perplexity("fit", kind, *files[name], "-k", 50) for name in ("both", "first"))
        updated = perplexity("update", model, *files["second"])
        row(
            f"{kind}: perplexity of half, updated, all; gap closed",
            half,
            updated,
            both,
            (half - updated) / (half - both),
        )


def recommending(retail, model):
    with retail.open(encoding="utf-8") as file:
        lines = (line for line in csv.DictReader(file) if line["CustomerID"] and int(line["Quantity"]) > 0)
        pairs = sorted({(line["CustomerID"], line["StockCode"]) for line in lines})
    random.Random(0).shuffle(pairs)
    hidden, shown = set(pairs[: len(pairs) // 5]), model.with_name("shown.csv")
    shown.write_text("who,what\n" + "".join(f"{who},{what}\n" for who, what in pairs[len(pairs) // 5 :]), "utf-8")
    for kind in ("plsa", "lda"):
        topiccli("fit", kind, shown, "--pairs", "who,what", "-k", 200, "-o", model)
        run = topiccli("recommend", model, shown)
        hits = sum((each["id"], each["item"]) in hidden for each in run.rows())
        row(f"{kind}: precision at 10; seconds", hits / 10 / len({who for who, _ in hidden}), run.seconds)


if __name__ == "__main__":
    options = arguments(__doc__).parse_args()
    livedoor, _, retail = unpack(options.data, options.work)
    corpus, model = options.work / "articles", options.work / "useful.npz"
    if not corpus.exists():
        topiccli("tokenize", livedoor, *flags(ARTICLE_READING), "-o", corpus)
    recommending(retail, model)
    categories(corpus, model)
    updating(corpus, model)

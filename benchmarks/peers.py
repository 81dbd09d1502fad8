"""topiccli beside its peers, by the referee's timing rule and scores.

Quality is the mean of several seeds. Time is the mean of the fits of this run:
a peer's model for a seed before the last is reused if the scratch folder has it.
"""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

from measuring import arguments, measure, row, topiccli

PEERS = {"tomotopy": 1000, "mallet": 1000, "bigartm": 30, "enstop": 100, "sklearn": 30}
OURS = {
    "lda": ["lda"],
    "lda, quick": ["lda", "--effort", "quick"],
    "lda, thorough": ["lda", "--effort", "thorough"],
    "plsa": ["plsa"],
    "plsa, quick": ["plsa", "--effort", "quick"],
    "lda vb": ["lda", "--method", "vb"],
}
UNTUNED = 100  # added to our seeds: the defaults were tuned on the first few, which flatters them
LDA = ["lda", "tomotopy", "lda, quick", "mallet", "lda, thorough"]
PLSA = ["plsa", "bigartm", "plsa, quick", "enstop"]
CASES = {"livedoor-50": [*LDA, *PLSA, "lda vb", "sklearn"], "economy-watchers-30": [*LDA, *PLSA], "livedoor-200": LDA}


def fit(options, tool, name, topics, seed):
    """The model, with its seconds and megabytes if it was fitted now."""
    model = options.work / f"{tool}-{name}-{topics}-{seed}.npz"
    if tool in OURS:
        settings = ["-k", topics, "--min-df", 1, "--max-df", 1, "--jobs", 2, "--seed", UNTUNED + seed]
        run = topiccli("fit", *OURS[tool], options.work / f"{name}.corpus", *settings, "-o", model)
        return model, run.seconds, run.megabytes
    if model.exists() and seed < options.peer_seeds:
        return model, None, None
    command = [
        python_of(options, tool),
        options.data / "referee/peer.py",
        tool,
        options.work / name,
        topics,
        PEERS[tool],
        model,
    ]
    run = measure(command, env=os.environ | {"SEED": str(seed)})
    return model, float(run.output.split()[-1]), run.megabytes


def seeds_of(options, tool):
    return range(1, (options.seeds if tool in OURS else options.peer_seeds) + 1)


def python_of(options, tool):
    own = options.environments / tool / "bin/python"
    return own if own.exists() else options.environments / "peers/bin/python"


def compare(options, case):
    name, topics = case.rsplit("-", 1)
    split, referee = options.work / name, options.data / "referee"
    if not split.exists():
        measure([sys.executable, referee / "prepare.py", name, split])
    topiccli("tokenize", split / "train.txt", "--pretokenized", "--split", "line", "-o", f"{split}.corpus")
    for kind in ("lda", "plsa", "lda vb"):  # so that no timed run compiles
        topiccli("fit", *OURS[kind], f"{split}.corpus", "-k", 2, "-o", options.work / "compiled.npz")
    tools = [tool for tool in CASES[case] if tool not in options.skip]
    fits = {tool: [fit(options, tool, name, topics, seed) for seed in seeds_of(options, tool)] for tool in tools}
    with ThreadPoolExecutor(2) as pool:  # only now, when nothing is being timed
        for tool, quality in zip(tools, pool.map(partial(scores, options, split), fits.values()), strict=True):
            _, seconds, megabytes = zip(*(each for each in fits[tool] if each[1]), strict=True)
            yield {"case": case, "tool": tool, "seconds": mean(seconds), "megabytes": max(megabytes)} | quality


def scores(options, split, fits):
    command = [sys.executable, options.data / "referee/score.py", split, *(model for model, *_ in fits)]
    each = list(map(json.loads, measure(command, env=os.environ | {"OMP_NUM_THREADS": "1"}).output.splitlines()))
    return {name: mean(one[name] for one in each) for name in ("perplexity", "npmi", "diversity")}


def plot(results, path):
    from matplotlib import pyplot

    figure, panels = pyplot.subplots(1, len(CASES), figsize=(12, 3.8), layout="constrained")
    marks = {}
    for case, panel in zip(CASES, panels, strict=True):
        for result in (each for each in results if each["case"] == case):
            tool = result["tool"]
            group, colour = (OURS, "#c0392b") if tool in OURS else (PEERS, "#555")
            marker = "o^vsDP"[list(group).index(tool)]
            [marks[tool]] = panel.plot(result["seconds"], result["perplexity"], marker, color=colour)
        panel.set(title=case, xscale="log", xlim=(0.5, 300), xlabel="seconds (topiccli in red)", ylabel="perplexity")
        panel.xaxis.set_major_formatter("{x:g}")
        panel.spines[["top", "right"]].set_visible(False)
    tools = [tool for tool in [*OURS, *PEERS] if tool in marks]
    figure.legend([marks[tool] for tool in tools], tools, loc="outside right center", frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("environments", type=Path, help="holds the virtual environments peers, bigartm and enstop")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--peer-seeds", type=int, default=3)
    parser.add_argument("--cases", nargs="+", default=list(CASES), choices=CASES)
    parser.add_argument("--skip", nargs="+", default=[], help="tools to leave out")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    saved = options.work / "results.json"  # so that cases can be run one at a time
    results = json.loads(saved.read_text()) if saved.exists() else {}
    for case in options.cases:
        for result in compare(options, case):
            results[f"{case} {result['tool']}"] = result
            saved.write_text(json.dumps(results))
            row(*result.values())
    plot(results.values(), options.work / "quality-against-time.png")
    if "infer" not in options.skip:
        script = Path(__file__).with_name("infer.py")
        print(measure([python_of(options, "tomotopy"), script, options.work, sys.executable]).output)

"""Running the program as a user does, and making data with known answers."""

import base64
import gzip
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from click.testing import CliRunner
from scipy.optimize import linear_sum_assignment

from topiccli.cli.main import topiccli

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_corpora"
ARTICLES, NEW = SAMPLES / "shachuhaku", SAMPLES / "shachuhaku-new"
SURVEY, PURCHASES = SAMPLES / "survey.csv", SAMPLES / "purchases.csv"
LINES = ["--pretokenized", "--split", "line"]
PROGRAM = [sys.executable, "-m", "topiccli"]


class Output:
    def __init__(self, text, notes, status=0):
        self.text = text
        self.notes = notes
        self.status = status
        self.columns, *lines = [line.split("\t") for line in text.split("\n")[:-1]] or [[]]
        self.rows = [dict(zip(self.columns, line, strict=False)) for line in lines]

    def column(self, name, kind=str):
        return [kind(row[name]) for row in self.rows]

    def by(self, key, value):
        return {row[key]: row[value] for row in self.rows}


def run(*arguments, status=0, stdin=None):
    """In this process, which is quick. An exception that escapes fails the test."""
    result = CliRunner().invoke(topiccli, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert status is None or result.exit_code == status, result.stderr
    return Output(result.stdout, result.stderr, result.exit_code)


def refusal(*arguments, **options):
    output = run(*arguments, status=1, **options)
    assert output.text == ""
    return output.notes.partition("Error: ")[2]


def reported(*arguments):
    """The data that a report's page holds, and what the command said."""
    notes = run("report", *arguments, "-o", "report.html").notes
    packed = re.search(r'id="packed-data"[^>]*>([^<]*)', Path("report.html").read_text("utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed))), " ".join(notes.split())


def spawn(*arguments, **options):
    """As a real process."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    return subprocess.Popen([*PROGRAM, *map(str, arguments)], **(pipes | options))


class Finished(NamedTuple):
    output: bytes
    notes: str


def finish(process, status=0, stdin=None):
    """Wait for a process, which must end with this status and no traceback."""
    output, errors = process.communicate(stdin, timeout=120)
    notes = errors.decode()
    assert process.returncode == status and "Traceback" not in notes, notes
    return Finished(output, notes)


def leftovers():
    return sorted(path.name for path in Path().glob(".*") if path.name != ".hypothesis")


def topic_count(model):
    with np.load(model) as arrays:
        return len(arrays["topic_word"])


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def contents(name):
    """A file's bytes, or those of each file in a folder."""
    top = Path(name)
    return {path.relative_to(top): path.read_bytes() for path in (top, *top.rglob("*")) if path.is_file()}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def plant(name, topics, documents=600, length=60, terms=400, alpha=0.1, seed=0):
    """Write documents drawn from `topics`, a matrix or a number of random ones, and return the matrix."""
    random = np.random.default_rng(seed)
    if isinstance(topics, int):
        topics = random.dirichlet(np.full(terms, 0.03), topics)
    shares = random.dirichlet(np.ones(len(topics)) * alpha, documents)
    drawn = (random.choice(topics.shape[1], length, p=row @ topics) for row in shares)
    write(name, "".join(" ".join(f"w{term}" for term in tokens) + "\n" for tokens in drawn))
    return topics


def planted_order(model, terms):
    """A fitted model's topic_word with its columns in the order of the planted terms."""
    with np.load(model) as arrays:
        topic_word = np.zeros((len(arrays["topic_word"]), terms))
        topic_word[:, [int(term[1:]) for term in arrays["vocabulary"]]] = arrays["topic_word"]
    return topic_word


def worst_distance(found, true):
    """The largest total variation between matched topics."""
    distances = np.abs(found[:, None] - true[None]).sum(axis=2) / 2
    return distances[linear_sum_assignment(distances)].max()

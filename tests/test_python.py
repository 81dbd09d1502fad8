import inspect
import logging
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from running import ARTICLES, PURCHASES, SURVEY, contents, run, write

import topiccli
from topiccli.cli.main import SECTIONS

pytestmark = pytest.mark.filterwarnings("ignore::topiccli.InputWarning")
TEXTS = ["夜は寒くて、薪が足りなかった。", "トイレがきれいでした。"]


@pytest.fixture(scope="module")
def model(made):
    return topiccli.load(made("survey.npz"))


def python(script):
    return subprocess.run([sys.executable, write("job.py", script)], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("name", [name for names in SECTIONS.values() for name in names if name != "fit"])
def test_a_function_has_its_commands_options(name):
    usage = run(name, "--help").text
    for parameter in inspect.signature(getattr(topiccli, name.replace("-", "_"))).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and name != "choose-k":
            assert f"--{parameter.name.replace('_', '-')}" in usage


@pytest.mark.parametrize(
    "read",
    [str, Path, pd.read_csv, pl.read_csv, pl.scan_csv, topiccli.tokenize, lambda path: pd.read_csv(path)["自由回答"]],
)
def test_every_kind_of_input_gives_the_commands_model(read, model):
    fitted = topiccli.fit("lda", read(SURVEY), topics=4)
    assert fitted.vocabulary == model.vocabulary
    assert np.array_equal(fitted.topic_word, model.topic_word)
    assert list(Path().iterdir()) == []


def test_a_table_is_the_commands_table(model, made):
    topiccli.shares(model, pd.read_csv(SURVEY), by="利用形態").write("python.tsv")
    run("shares", made("survey.npz"), SURVEY, "--by", "利用形態", "-o", "shell.tsv")
    assert contents("python.tsv") == contents("shell.tsv")


def test_a_frame_of_pairs(made):
    fitted = topiccli.fit("plsa", pl.read_csv(PURCHASES), pairs=["customer", "item", "quantity"], topics=4)
    assert np.array_equal(fitted.topic_word, topiccli.load(made("purchases.npz")).topic_word)


def test_every_text_has_its_row(model):
    table = topiccli.assign(model, [TEXTS[0], None, float("nan"), "", TEXTS[1]])
    assert [row["id"] for row in table] == ["1", "2", "3", "4", "5"]
    assert table.to_pandas()["topic"].isna().tolist() == [False, True, True, True, False]
    assert table.to_polars()["topic"].null_count() == 3
    assert [row["id"] for row in topiccli.assign(model, dict(zip("ab", TEXTS, strict=True)))] == ["a", "b"]


def test_a_string_is_a_path_and_a_list_is_texts(model):
    with pytest.raises(topiccli.InputError, match="Cannot read"):
        topiccli.assign(model, TEXTS[0])
    assert len(topiccli.assign(model, [str(SURVEY)])) == 1
    assert len(topiccli.assign(model, [SURVEY])) == len(pd.read_csv(SURVEY))


def test_a_model_and_a_corpus_can_be_saved(model):
    topiccli.label(model, {1: "寒さ"}).save("named.npz")
    assert topiccli.load("named.npz").labels[0] == "寒さ"
    assert not any(model.labels)
    corpus = topiccli.tokenize(ARTICLES)
    corpus.save("corpus")
    assert list(topiccli.terms("corpus")) == list(topiccli.terms(corpus))


def test_errors_name_options_as_python_does(model):
    with pytest.raises(ValueError, match="topics="):
        topiccli.fit("lda", TEXTS, topics=0)
    with pytest.raises(TypeError, match="Did you mean 'text_column'"):
        topiccli.assign(model, TEXTS, text_colum="x")
    with pytest.raises(topiccli.InputError, match="type int"):
        topiccli.assign(model, [1, 2])
    with pytest.raises(topiccli.InputError, match="読めません"):
        topiccli.assign(model, "absent.txt", locale="ja")


def test_it_logs_and_warns_and_prints_nothing(model, caplog, capfd):
    with caplog.at_level(logging.INFO, "topiccli"), pytest.warns(topiccli.InputWarning) as heard:
        topiccli.assign(model, [*TEXTS, ""])
    assert heard[0].filename == __file__
    assert "6 tokens" in caplog.text
    assert capfd.readouterr() == ("", "")


def test_a_warning_can_stop_a_job_before_it_writes(model):
    with warnings.catch_warnings(), pytest.raises(topiccli.InputWarning):
        warnings.simplefilter("error", topiccli.InputWarning)
        topiccli.assign(model, [*TEXTS, ""], output="shares.tsv")
    assert list(Path().iterdir()) == []


def test_a_notebook_shows_users_text_as_text(model):
    shown = topiccli.assign(model, ["<b>薪</b>"] * 100, with_text=True)._repr_html_()
    assert "&lt;b&gt;薪" in shown
    assert shown.count("<tr>") < 30
    assert "トイレ" in model._repr_html_()
    assert "<iframe" in topiccli.report(model, SURVEY)._repr_html_()


def test_importing_loads_nothing():
    done = python("import sys, topiccli\nprint({'numpy', 'click', 'numba', 'fugashi'} & sys.modules.keys())")
    assert done.stdout == "set()\n"


def test_a_script_needs_no_guard():
    script = f"""
import pathlib, topiccli
print("started")
texts = [path.read_text("utf-8") for path in pathlib.Path({str(ARTICLES)!r}).glob("*.txt")]
print(len(topiccli.tokenize(texts * 300, jobs=2, keep_boilerplate=True)) // len(texts))
"""
    done = python(script)
    assert done.stdout == "started\n300\n", done.stderr

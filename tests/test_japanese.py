import re
import runpy

import pytest
from running import ROOT, SURVEY, run

from topiccli.cli.main import SECTIONS

CATALOGUE = runpy.run_path(str(ROOT / "docs/write_catalogue.py"))
ENGLISH_PROSE = re.compile(r"\b[A-Za-z][a-z]+ (?:the|of|is|and|to) [a-z]+")


def test_every_message_is_translated_and_compiled():
    catalogue = CATALOGUE["updated_catalogue"]()
    assert list(CATALOGUE["faults"](catalogue)) == []
    for path, content in CATALOGUE["files_of"](catalogue).items():
        assert path.read_bytes() == content, "run docs/write_catalogue.py"


@pytest.mark.parametrize("command", ["", "fit lda", *(name for names in SECTIONS.values() for name in names)])
def test_help_is_japanese(command):
    text = run("--locale", "ja", *command.split(), "--help").text
    assert text.startswith("使い方:")
    assert not ENGLISH_PROSE.search(text)
    assert not re.search(r"[\[「（]$|^ *[、。」）]", text, re.MULTILINE)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["assign"], 2, "必要な引数がありません"),
        (["terms", "a.txt", "--tpo"], 2, "'--tpo' はありません"),
        (["terms", "a.txt", "--top", "x"], 2, "整数ではありません"),
        (["terms", "a.txt"], 1, "エラー: a.txt を読めません"),
        (["terms", SURVEY], 0, "件を読みました"),
    ],
)
def test_messages_are_japanese(arguments, status, words):
    assert words in run(*arguments, "--locale", "ja", status=status).notes


@pytest.mark.parametrize(
    ("environment", "opening"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "使い方"),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": "C"}, "Usage"),
        ({"LANG": "ja_JP.UTF-8", "TOPICCLI_LOCALE": "en"}, "Usage"),
        ({"LANG": "fr_FR.UTF-8"}, "Usage"),
    ],
)
def test_the_system_chooses_the_language(environment, opening, monkeypatch):
    for name in ("TOPICCLI_LOCALE", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert run("--help").text.startswith(opening)


def test_tsv_is_the_same_in_every_locale(made):
    for command in (["assign"], ["evaluate"], ["shares", "--by", "利用形態"], ["evaluate", "--by-topic"]):
        arguments = [*command, made("survey.npz"), SURVEY]
        assert run(*arguments, "--locale", "ja").text == run(*arguments, "--locale", "en").text

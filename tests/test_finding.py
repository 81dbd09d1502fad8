"""Which files of a folder are read, under what ids, and what is said of the rest."""

import os
import shutil
import sys
import unicodedata
from pathlib import Path

import click
import pytest
from running import run, write

from topiccli.cli import main
from topiccli.runtime.files import scratch_folder
from topiccli.sources.files import CORPORA, HIDDEN, OTHER_KINDS, REACHED_AGAIN, Finder
from topiccli.sources.tables import EXTENSIONS

COMPOSED = "データ"
DECOMPOSED = unicodedata.normalize("NFD", COMPOSED)


def found(*inputs, exclude=()):
    """The ids, and the count of each remark."""
    finder = Finder(EXTENSIONS, exclude, skip_unreadable=False)
    return [source.id for source in finder.find(inputs)], finder.remarks.counts


def test_a_folder_with_the_user_s_own_corpus_json_is_read():
    write("in/a/corpus.json", '[{"text": "温泉に行く"}]')
    write("in/a/b.txt", "寝袋を買う")
    assert run("tokenize", "in").column("terms") == ["寝袋 買う", "温泉 行く"]


def test_what_could_be_a_document_is_counted(made):
    for name in ("a.txt", ".draft.txt", ".archive/2020/b.md", "old.doc", "sub/talk.PPTX", "README"):
        write(f"in/{name}", "")
    shutil.copytree(made("corpus"), "in/sub/corpus")
    assert found("in") == (["a.txt"], {HIDDEN: 2, OTHER_KINDS: 3, CORPORA: 1})
    assert found("in", exclude=[".*", "sub", "*.doc", "README"]) == (["a.txt"], {})


def test_what_is_plainly_no_document_is_not():
    names = [".git/info/notes.txt", ".gitignore", ".DS_Store", "Thumbs.db", "~$a.docx", ".~lock.a.csv#", "._a.txt"]
    names += ["__MACOSX/a.txt", "photo.JPG", "page_files/site.css", "m.npz", "m.npz.checkpoint/fit.npz", ".cache/x"]
    for name in ("a.txt", *names):
        write(f"in/{name}", "")
    with scratch_folder(Path("in/corpus")) as scratch:
        write(scratch / "new/documents.tsv", "")
        assert found("in") == (["a.txt"], {})


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_a_folder_that_is_reached_twice_is_counted():
    write("in/2024/a.txt", "")
    Path("in/latest").symlink_to("2024")
    assert found("in") == (["2024/a.txt"], {REACHED_AGAIN: 1})


@pytest.mark.parametrize("stored", [COMPOSED, DECOMPOSED])
@pytest.mark.parametrize("typed", [COMPOSED, DECOMPOSED])
def test_either_form_of_a_name_is_excluded_by_either(stored, typed):
    files = [write(f"in/旧{stored}.txt", ""), write(f"in/{stored}/b.txt", ""), write("in/テータ.txt", "")]
    assert found("in", exclude=[f"*{typed}*"])[0] == found(*files, exclude=[f"*{typed}*"])[0] == ["テータ.txt"]


@pytest.mark.parametrize("stored", [COMPOSED, DECOMPOSED])
def test_ids_and_their_order_are_the_same_in_either_form(stored):
    for name in (f"{stored}/{stored}.txt", "テント.txt", "\ufa19社.txt"):
        write(f"in/{name}", "")
    assert found("in")[0] == ["テント.txt", "データ/データ.txt", "\ufa19社.txt"]
    assert found(f"in/{stored}/{stored}.txt")[0] == ["データ.txt"]


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS takes the two for one name")
def test_names_that_differ_only_in_form_have_different_ids():
    names = [write(f"in/{name}.txt", "") for name in (DECOMPOSED, COMPOSED)]
    assert found("in")[0] == names


def test_on_windows_patterns_are_expanded_for_input_alone(monkeypatch, capsys):
    for name in ("notes.md", "other.md", "in/a.md", "in/b.txt", "in/c[1].txt", "in/c1.txt"):
        write(name, "温泉")
    monkeypatch.setattr(click.core, "os", type("Windows", (), vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["topiccli", "tokenize", "in/?.*", "in/c[1].txt", "--exclude", "*.md"])
    for setting_up in ("collect_rarely", "limit_thread_pools", "prepare_standard_streams", "signal.signal"):
        monkeypatch.setattr(f"topiccli.cli.main.{setting_up}", lambda *values: None)
    with pytest.raises(SystemExit) as ended:
        main.main()
    assert ended.value.code == 0
    assert capsys.readouterr().out == "id\tterms\nb.txt\t温泉\nc[1].txt\t温泉\n"

"""What a corpus looks like from outside: which folders are one, and which of their entries topiccli wrote."""

import re
from itertools import count
from pathlib import Path

from topiccli.errors import InputError
from topiccli.messages import msg
from topiccli.runtime.destinations import foreign_entry

MANIFEST = "corpus.json"
CHUNK_SUFFIXES = {"text": ".json", "words": ".npz", "counts": ".npz"}
ENTRIES = {MANIFEST, "index.npz", "words.json", "vocabulary.tsv", "documents.tsv", *CHUNK_SUFFIXES}

_MANIFEST_START = re.compile(rb'\{\s*"format_version":\s*\d+,\s*"term_rules":')


def chunk_path(folder: Path, part: str, number: int) -> Path:
    return folder / part / f"{number:06}{CHUNK_SUFFIXES[part]}"


def is_corpus(path: Path) -> bool:
    """Either sign is enough, so that a damaged corpus is still known for one, and is never read as documents."""
    if not (path / MANIFEST).is_file():
        return False
    if all((path / name).exists() for name in ENTRIES):
        return True
    with (path / MANIFEST).open("rb") as file:
        return bool(_MANIFEST_START.match(file.read(100)))


def corpus_entries(folder: Path) -> set[Path]:
    """The paths in a folder that tokenize writes. There are none if it is no corpus."""
    if not is_corpus(folder):
        return set()
    entries = {folder / name for name in ENTRIES}
    for number in count():
        chunk = {chunk_path(folder, part, number) for part in CHUNK_SUFFIXES}
        if not any(path.exists() for path in chunk):
            break
        entries |= chunk
    return entries


def check_only_corpus(path: Path) -> None:
    """Refuse to put a corpus in the place of anything but an empty folder, or a corpus as tokenize left it."""
    foreign = foreign_entry(path, corpus_entries(path)) if path.is_dir() else path
    if foreign and path.exists():
        raise InputError(
            msg(
                "{path} holds something other than a corpus ({foreign}). Move that, or choose another {option.output}.",
                path=path,
                foreign=foreign,
            )
        )

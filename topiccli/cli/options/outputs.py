"""Refusing an output path before the work starts."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

import click

from topiccli.cli.options.types import ReadPath
from topiccli.errors import InputError


def check_table_output(path: Path | None) -> None:
    from topiccli.output.writers import WRITERS

    if path:
        check_file_output(path, WRITERS)


def check_file_output(path: Path, suffixes: Collection[str]) -> None:
    from topiccli.sources.tables import EXTENSIONS

    if path.suffix.lower() not in suffixes:
        raise click.UsageError(f"{path} must end in {' or '.join(suffixes)}.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Choose another name for the output.")
    for read, is_model in _read_paths() if path.exists() else ():
        is_inside = read.resolve() in path.resolve().parents
        is_read = is_inside and (path.suffix.lower() in EXTENSIONS or (read / "corpus.json").exists())
        if is_read or (read.samefile(path) and not is_model):
            raise InputError(f"{path} is one of the inputs. Write the output somewhere else.")
    with suppress(OSError):
        if os.path.samestat(os.fstat(0), path.stat()):
            raise InputError(f"{path} is standard input. Write the output somewhere else.")
    _check_writable(path)


def check_corpus_output(path: Path) -> None:
    from topiccli.corpus.store import ENTRIES, is_corpus

    if path.exists():
        is_ours = is_corpus(path) and all(each.name in ENTRIES or each.name[0] == "." for each in path.iterdir())
        if not is_ours and not (path.is_dir() and not any(path.iterdir())):
            raise InputError(f"{path} exists and holds something other than a corpus. Choose another -o.")
        if any(read.resolve().is_relative_to(path.resolve()) for read, _ in _read_paths()):
            raise InputError(f"{path} is one of the inputs. Write the corpus somewhere else.")
    _check_writable(path)


def _check_writable(path: Path) -> None:
    folder = path.resolve().parent
    if not folder.is_dir():
        raise InputError(f"Cannot write {path}: its folder does not exist. Make it first.")
    if not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {path}: its folder is read-only. Choose another place.")


def _read_paths() -> Iterator[tuple[Path, bool]]:
    context = click.get_current_context()
    for parameter in context.command.params:
        if isinstance(parameter.type, ReadPath) and (value := context.params.get(str(parameter.name))):
            paths = map(Path, value if isinstance(value, tuple) else [value])
            yield from ((path, parameter.type.is_model) for path in paths if path.exists())

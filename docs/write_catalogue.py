"""Bring the Japanese catalogue up to date with the source, compile it, and list what is left to translate."""

import io
import re
import sys
from pathlib import Path
from string import Formatter

from babel.messages import Catalog
from babel.messages.extract import extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

import topiccli
from topiccli.api.commands import COMMANDS, described
from topiccli.messages import CATALOGUES, DOMAIN
from topiccli.models.families import family_named, family_names

SOURCE = Path(topiccli.__file__).parent
PO = CATALOGUES / "ja" / "LC_MESSAGES" / f"{DOMAIN}.po"
MO = PO.with_suffix(".mo")
FROM_CLICK = "click"  # a translator's comment that keeps one of click's own messages


def source_messages():
    """Each template, or pair of singular and plural, with its file. Docstrings of commands and families are help."""
    for path in sorted(SOURCE.rglob("*.py")):
        for _, template, _, _ in extract("python", io.BytesIO(path.read_bytes()), {"msg": (1,), "msg_n": (1, 2)}):
            yield template, path.relative_to(SOURCE).as_posix()
    for name in topiccli.__all__:
        getattr(topiccli, name)
    for command in COMMANDS.values():
        yield command.description.template, "api"
    for name in family_names():
        yield described(type(family_named(name))).template, "models"


def updated_catalogue():
    with PO.open("rb") as file:
        old = read_po(file)
    new = Catalog("ja", DOMAIN, "", "topiccli", "", creation_date=old.creation_date, fuzzy=False)
    new.revision_date = old.creation_date  # so that the same source gives the same bytes
    for template, place in source_messages():
        known = old.get(template)
        new.add(template, known.string if known else "", [(place, None)])
    for message in old:
        if FROM_CLICK in message.user_comments:
            new.add(message.id, message.string, user_comments=[FROM_CLICK])
    return new


def files_of(catalogue):
    po = io.BytesIO()
    mo = io.BytesIO()
    write_po(po, catalogue, width=0, sort_output=True, include_lineno=False)
    write_mo(mo, catalogue)
    return {PO: po.getvalue(), MO: mo.getvalue()}


def faults(catalogue):
    for message in catalogue:
        template = message.id[1] if message.pluralizable else message.id
        translation = message.string if isinstance(message.string, str) else message.string[0]
        if template and not translation:
            yield f"Not translated: {template!r}"
        elif template and _fields(template) != _fields(translation):
            yield f"The fields differ: {template!r}"
        elif translation == template and re.search(r"[a-z]{3} [a-z]{3}", template):
            yield f"Still in English: {template!r}"


def _fields(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field}


if __name__ == "__main__":
    catalogue = updated_catalogue()
    for path, content in files_of(catalogue).items():
        path.write_bytes(content)
    sys.exit("\n".join(faults(catalogue)) or None)

"""The options that say how text becomes terms."""

from typing import Any

import click

from topiccli.cli.options.stacking import gathering, section, stacked
from topiccli.cli.options.types import Commas, ReadPath
from topiccli.terms.options import PARTS_OF_SPEECH

_option = section("Making terms")


def _choose_terms(values: dict[str, Any]) -> None:
    from topiccli.terms.lists import read_entries, read_groups

    pos, inputs = values.pop("pos"), values["inputs"]
    is_prose = not (inputs.reading.pretokenized or inputs.reading.pairs)
    chosen = {
        "pos": pos and tuple(name for name in PARTS_OF_SPEECH if name in pos),
        "stopwords": tuple(entry for path in values.pop("stopwords") for entry in read_entries(path, is_prose)),
        "keep": tuple(entry for path in values.pop("keep") for entry in read_entries(path)),
        "synonyms": tuple(group for path in values.pop("synonyms") for group in read_groups(path)),
        "keep_boilerplate": values.pop("keep_boilerplate"),
    }
    off = {name: False for name in ("default_stopwords", "compounds") if values.pop(f"no_{name}")}
    values["chosen"] = {name: value for name, value in chosen.items() if value} | off


# Gives the command `chosen`: the term options that the user set, and no others. It goes below takes_input.
makes_terms = stacked(
    _option(
        "--pos",
        metavar="POS,...",
        type=Commas(click.Choice(PARTS_OF_SPEECH)),
        help=f"Parts of speech.  [default: {','.join(PARTS_OF_SPEECH)}]",
    ),
    _option("--stopwords", metavar="FILE", multiple=True, type=ReadPath(), help="More words to drop, one a line."),
    _option("--no-default-stopwords", is_flag=True, help="Keep こと, する and their like."),
    _option("--keep", metavar="FILE", multiple=True, type=ReadPath(), help="Phrases to keep whole, one a line."),
    _option(
        "--synonyms",
        metavar="FILE",
        multiple=True,
        type=ReadPath(),
        help="Words to merge, one group a line, the name first.",
    ),
    _option("--no-compounds", is_flag=True, help="Do not learn compounds such as 消費税."),
    _option("--keep-boilerplate", is_flag=True, help="Keep lines that repeat across articles, and web pages' menus."),
    gathering(_choose_terms),
)

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topiccli.cli import options
from topiccli.cli.options import fitting
from topiccli.cli.options.stacking import Kinds
from topiccli.cli.options.types import COUNT, TOPIC_COUNT, Commas, WritePath
from topiccli.models.options import FitOptions
from topiccli.output.claims import Kind

if TYPE_CHECKING:
    from topiccli.analysis.table import Table
    from topiccli.corpus.inputs import Inputs

_common = options.stacked(
    click.option(
        "-k",
        "--topics",
        "grid",
        metavar="K,K,...",
        type=Commas(TOPIC_COUNT),
        required=True,
        help="The numbers of topics to try.",
    ),
    click.option(
        "--seeds", metavar="N", type=COUNT, default=2, show_default=True, help="Fits of each K; stability needs two."
    ),
    click.option("--chart", metavar="FILE.html", type=WritePath(Kind.PAGE), help="Also draw the scores as a page."),
    options.gives_table,
    fitting.iterations,
    fitting.counting,
    options.takes_input(),
    options.makes_terms,
)


@options.command("lda")
@options.stacked(fitting.lda, _common)
def lda(**values: Any) -> "Table":
    """With LDA.

    \b
    Example:
      topiccli choose-k lda articles/ -k 5,10,20,40 --chart k.html
    """
    return _choose(kind="lda", **values)


@options.command("plsa")
@options.stacked(fitting.plsa, _common)
def plsa(**values: Any) -> "Table":
    """With PLSA.

    \b
    Example:
      topiccli choose-k plsa purchases.csv --pairs customer,item -k 3,4,6,8
    """
    return _choose(kind="plsa", **values)


@click.group("choose-k", cls=Kinds, commands=[lda, plsa])
def command() -> None:
    """Try several numbers of topics, and recommend one.

    \b
    Example:
      topiccli choose-k lda articles/ -k 5,10,20,40
    """


def _choose(
    inputs: "Inputs", chosen: dict[str, Any], grid: tuple[int, ...], seeds: int, chart: Path | None, **values: Any
) -> "Table":
    from topiccli.analysis.choosing import choice_table, choose
    from topiccli.output.page import choose_k_page, write_page
    from topiccli.runtime.progress import note

    choice = choose(inputs.corpus(chosen), FitOptions(topics=0, **values), list(set(grid)), seeds, inputs.local.jobs)
    note(choice.reason)
    if chart:
        rows = [trial._asdict() | {"recommended": trial.topics == choice.topics} for trial in choice.trials]
        write_page(choose_k_page(rows, choice.reason), chart)
    return choice_table(choice)

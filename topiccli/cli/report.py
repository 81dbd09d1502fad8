from pathlib import Path
from typing import TYPE_CHECKING

import click

from topiccli.cli import options
from topiccli.output.claims import Kind

if TYPE_CHECKING:
    from topiccli.corpus.inputs import Inputs
    from topiccli.models.model import Model


@options.command("report")
@options.output("REPORT.html", "The report.", Kind.PAGE)
@click.option("--title", default="Topics", show_default=True, help="Its heading.")
@click.option(
    "--by",
    metavar="COLUMN",
    multiple=True,
    help="Chart shares by this column. Repeatable.  [default: dates and groups]",
)
@click.option("--with-ids", is_flag=True, help="Show the ids of quoted documents, and --where values that name people.")
@options.stacked(options.period, options.quiet, options.takes_model, options.takes_input())
def command(
    model: "Model", inputs: "Inputs", output: Path, title: str, by: tuple[str, ...], period: str | None, with_ids: bool
) -> None:
    """Write one HTML file that opens offline.

    It shows no ids, no columns that name people and no group of under five people, unless you ask. It quotes
    typical sentences and the openings of documents with contact details masked; read those before you share it.

    \b
    Example:
      topiccli report model.npz survey.csv --title 利用者アンケート -o report.html
    """
    from topiccli.analysis.report import report_data
    from topiccli.output.page import report_page, write_page
    from topiccli.runtime.progress import note

    write_page(report_page(report_data(model, inputs, by, period, title, with_ids)), output)
    note(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB).")

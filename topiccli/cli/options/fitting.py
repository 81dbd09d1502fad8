"""The options that `fit` and `choose-k` share. Their names are the fields of FitOptions."""

import click

from topiccli.cli.options.common import seed
from topiccli.cli.options.stacking import stacked
from topiccli.cli.options.types import COUNT, SHARE, Number, OrWord
from topiccli.models.options import WEIGHTS

_PRIOR = Number(float, 1e-5, 1000)

counting = stacked(
    seed,
    click.option(
        "--min-df",
        metavar="N",
        type=COUNT,
        help="Drop terms in fewer documents.  [default: 1 to 10, by the corpus's size]",
    ),
    click.option(
        "--max-df",
        metavar="SHARE",
        type=SHARE,
        help="Drop terms in a larger share of documents.  [default: 1, which drops none]",
    ),
    click.option(
        "--weight", type=click.Choice(WEIGHTS), help="How repeats count.  [default: count; binary for --pairs]"
    ),
)
iterations = click.option(
    "--iterations", metavar="N", type=COUNT, help="Passes over the data.  [default: until progress ends]"
)

plsa = stacked(
    click.option(
        "--beta",
        type=OrWord(Number(float, 0.1, 1), "auto", "auto|NUMBER"),
        default="auto",
        show_default=True,
        help="The inverse temperature, 0.1 to 1; 1 is plain EM.",
    ),
)
lda = stacked(
    click.option(
        "--method",
        type=click.Choice(["gibbs", "vb"]),
        default="gibbs",
        show_default=True,
        help="Gibbs sampling or variational Bayes.",
    ),
    click.option("--alpha", metavar="NUMBER", type=_PRIOR, help="The prior on each topic's share.  [default: learned]"),
    click.option("--eta", metavar="NUMBER", type=_PRIOR, help="The prior on each term.  [default: learned]"),
)

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topiccli.cli import options
from topiccli.cli.options import fitting
from topiccli.cli.options.stacking import Kinds
from topiccli.cli.options.types import COUNT, TOPIC_COUNT, Number, ReadPath, WritePath
from topiccli.models.options import HDP_TOPICS, SHARD_TOKENS, FitOptions
from topiccli.output.claims import Kind

if TYPE_CHECKING:
    from topiccli.corpus.inputs import Inputs

_topics = click.option(
    "-k",
    "--topics",
    metavar="K",
    type=TOPIC_COUNT,
    required=True,
    help="The number of topics; choose-k compares several.",
)
_seed_words = click.option(
    "--seed-words", metavar="FILE", type=ReadPath(), help="Named topics, one a line: the name, then its terms."
)
_iterative = options.stacked(
    fitting.iterations,
    click.option(
        "--restarts", metavar="N", type=COUNT, default=1, show_default=True, help="Fit N times and keep the best."
    ),
    click.option(
        "--log",
        metavar="FILE",
        type=WritePath(Kind.TABLE),
        help="A table of each iteration's likelihood, priors and seconds.",
    ),
    click.option("--resume", is_flag=True, help="Go on from the checkpoint of an interrupted fit."),
    click.option(
        "--checkpoint-every",
        metavar="SECONDS",
        type=Number(float, 0),
        help="How often to save.  [default: 30, or longer if saving is slow]",
    ),
    click.option(
        "--shard-size",
        metavar="TOKENS",
        type=COUNT,
        default=SHARD_TOKENS,
        show_default=True,
        help="Tokens in memory at once.",
    ),
    options.scheduler,
)
_common = options.stacked(
    options.model_output, options.quiet, fitting.counting, options.takes_input(), options.makes_terms
)


@options.command("lda")
@options.stacked(_topics, fitting.lda, _seed_words, _iterative, _common)
def lda(**values: Any) -> None:
    """Latent Dirichlet allocation: good on long and short text.

    \b
    Example:
      topiccli fit lda survey.csv --text-column 自由回答 -k 10 -o model.npz
    """
    _fit(kind="lda", **values)


@options.command("plsa")
@options.stacked(_topics, fitting.plsa, _seed_words, _iterative, _common)
def plsa(**values: Any) -> None:
    """Probabilistic latent semantic analysis, by tempered EM.

    \b
    Example:
      topiccli fit plsa purchases.csv --pairs customer,item -k 20 -o model.npz
    """
    _fit(kind="plsa", **values)


@options.command("hdp")
@click.option(
    "-k",
    "--topics",
    metavar="K",
    type=TOPIC_COUNT,
    default=HDP_TOPICS,
    show_default=True,
    help="The most topics that it may use.",
)
@options.stacked(_iterative, _common)
def hdp(**values: Any) -> None:
    """The hierarchical Dirichlet process: it infers the number of topics.

    \b
    Example:
      topiccli fit hdp articles/ -o model.npz
    """
    _fit(kind="hdp", method="gibbs", **values)


@options.command("lsa")
@options.stacked(_topics, _common)
def lsa(**values: Any) -> None:
    """Latent semantic analysis: signed axes from the SVD of tf-idf.

    \b
    Example:
      topiccli fit lsa articles/ -k 20 -o model.npz
    """
    _fit(kind="lsa", **values)


@options.command("nmf")
@options.stacked(_topics, _iterative, _common)
def nmf(**values: Any) -> None:
    """Non-negative factorisation of tf-idf, with the Kullback-Leibler loss.

    \b
    Example:
      topiccli fit nmf articles/ -k 20 -o model.npz
    """
    _fit(kind="nmf", beta=1.0, **values)


@click.group("fit", cls=Kinds, commands=[lda, plsa, hdp, lsa, nmf])
def command() -> None:
    """Fit a topic model, and show its topics.

    If in doubt, use lda. docs/models.md says when to choose the others.

    \b
    Example:
      topiccli fit lda articles/ -k 20 -o model.npz
    """


def _fit(
    inputs: "Inputs",
    chosen: dict[str, Any],
    output: Path,
    seed_words: str | None = None,
    log: Path | None = None,
    resume: bool = False,
    checkpoint_every: float | None = None,
    **values: Any,
) -> None:
    from topiccli.analysis.table import Table
    from topiccli.analysis.topics import topic_table
    from topiccli.output.writers import write_summary, write_table
    from topiccli.terms.lists import read_groups

    seeds = read_groups(seed_words) if seed_words else ()
    corpus = inputs.corpus(chosen, beside=output)
    inputs.local.close()  # the fit needs their memory more

    from topiccli.models.fitting import fit
    from topiccli.models.loop.training import Run

    run = Run(inputs.local.jobs, output, inputs.cluster, resume, checkpoint_every, is_logged=bool(log))
    model = fit(corpus, FitOptions(seed_words=seeds, **values), run)
    model.save(output)
    if log:
        columns = list({name: None for row in run.log for name in row})
        write_table(Table(columns, ([row.get(name) for name in columns] for row in run.log)), log)
    if run.checkpoint:
        run.checkpoint.remove()
    write_summary(topic_table(model), output, log)

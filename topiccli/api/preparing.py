"""Commands that make and show terms."""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Unpack

from topiccli.api.arguments import CorpusOptions, Input, Scheduler, TableOutput, Written, limit, top
from topiccli.api.commands import command
from topiccli.api.frontend import current_frontend, delivered
from topiccli.errors import UsageError
from topiccli.messages import msg
from topiccli.options import Flag, Option, StrPath, Text
from topiccli.output import claims

if TYPE_CHECKING:
    from topiccli.api.results import Corpus
    from topiccli.output.table import Table

_CORPUS_OUTPUT = Option(
    Written("CORPUS", claims.corpus_or_table), msg("A corpus directory, or a table file."), msg("standard output"), "-o"
)


@command("tokenize articles/ --keep phrases.txt -o corpus")
def tokenize(
    input: Input,
    *,
    output: Annotated[StrPath | None, _CORPUS_OUTPUT] = None,
    scheduler: Scheduler = None,
    **options: Unpack[CorpusOptions],
) -> "Corpus":
    """Turn text into terms, once, for many fits."""
    from dataclasses import replace

    from topiccli.analysis.vocabulary import document_terms
    from topiccli.api.opening import chosen_terms, open_inputs
    from topiccli.api.results import Corpus
    from topiccli.output.presenters.vocabulary import token_table
    from topiccli.runtime.corpus_folder import check_only_corpus
    from topiccli.runtime.files import whole_folder

    inputs = open_inputs(input, options, scheduler=scheduler)
    chosen = chosen_terms(options)
    place = Path(output) if output else None
    if place and claims.corpus_or_table(place) is claims.Kind.CORPUS:
        with whole_folder(place, check_only_corpus) as folder:
            corpus = inputs.saved_corpus(chosen, folder)
        return Corpus(replace(corpus, folder=place.absolute()))
    is_kept = current_frontend().keeps_results
    corpus = inputs.kept_corpus(chosen) if is_kept else inputs.corpus(chosen, beside=place)
    if place or not is_kept:
        delivered(token_table(corpus.vocabulary.terms, document_terms(corpus)), place)
    return Corpus(corpus)


@command("terms articles/ --top 50", "terms articles/ --context 電源")
def terms(
    input: Input,
    *,
    compounds: Annotated[bool, Option(Flag(), msg("List the compounds that were learned."))] = False,
    context: Annotated[str | None, Option(Text("TERM"), msg("Show this term in its contexts."))] = None,
    top: Annotated[int | Literal["all"], top(msg("Rows to show."))] = "all",
    output: TableOutput = None,
    **options: Unpack[CorpusOptions],
) -> "Table":
    """List the vocabulary, the compounds, or a term in context."""
    from topiccli.analysis.vocabulary import compound_counts, contexts, term_counts
    from topiccli.api.opening import chosen_terms, open_inputs
    from topiccli.output.presenters.vocabulary import compound_table, context_table, vocabulary_table
    from topiccli.output.table import document_locale

    if compounds and context:
        raise UsageError(msg("Give {option.compounds} or {option.context}, not both."))
    corpus = open_inputs(input, options).corpus(chosen_terms(options))
    locale = document_locale(corpus.vocabulary.terms)
    if context:
        table = context_table(islice(contexts(corpus, context), limit(top)), locale)
    elif compounds:
        table = compound_table(islice(compound_counts(corpus), limit(top)), locale)
    else:
        table = vocabulary_table(islice(term_counts(corpus), limit(top)), locale)
    return delivered(table, output)

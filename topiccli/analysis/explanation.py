"""The topic of each word in its document."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.analysis.locating import marked_parts
from topiccli.corpus.analysed import Analysed
from topiccli.corpus.terms.rules import TermRules
from topiccli.corpus.terms.tokenizer import locate
from topiccli.engine.batches import entry_rows
from topiccli.languages.word import Word
from topiccli.messages import msg
from topiccli.models.inference import Reader
from topiccli.models.model import Model
from topiccli.sources.document import Document


class Explanation(NamedTuple):
    """Of one document. Each array has a value for every token of it that the model knows."""

    document: Document
    terms: NDArray[np.int32]
    topics: NDArray[np.int64]  # the likeliest
    probabilities: NDArray[np.float32]  # of that topic
    tokens: NDArray[np.int32]  # each one's place in `words`
    words: list[Word]


def explanations(model: Model, chunks: Iterable[Analysed], jobs: int) -> Iterator[Explanation]:
    model.require_probabilities(msg("{command.explain}"))
    reader = Reader(model)
    inference = model.family.inference(model, jobs)
    size = len(model.vocabulary)
    for analysed in chunks:
        stream = analysed.stream
        batch = reader.read(analysed).batch
        counts = batch.counts
        likeliest = inference.likeliest(batch)
        terms = reader.columns(analysed.words)[stream.tokens]
        entries = np.searchsorted(entry_rows(counts) * size + counts.indices, stream.documents() * size + terms)
        for document, (start, end) in zip(analysed.documents, pairwise(stream.offsets.tolist()), strict=True):
            known = start + np.flatnonzero(terms[start:end] >= 0)
            yield Explanation(
                document,
                terms=terms[known],
                topics=likeliest.topics[entries[known]].astype(np.int64),
                probabilities=likeliest.probabilities[entries[known]],
                tokens=stream.tokens[known],
                words=analysed.words,
            )
    reader.summarise()


def explained_text(explanation: Explanation, rules: TermRules) -> list[tuple[str, int | None]]:
    """The whole text in parts, with a topic for each word that has one. It was analysed by these rules."""
    keys = (explanation.words[token].key for token in explanation.tokens)
    topic_of_key = dict(zip(keys, explanation.topics.tolist(), strict=True))
    [located] = locate([explanation.document], rules)
    return marked_parts(located, (topic_of_key.get(word.key) for word in located.words))

"""A language is one class and one line in the registry, and term rules remember which they were made by."""

import re
from dataclasses import replace

import numpy as np
import pytest

from topiccli.corpus.building import build_corpus
from topiccli.corpus.store import Corpus
from topiccli.corpus.terms.options import TermOptions
from topiccli.corpus.terms.rules import TermRules
from topiccli.corpus.terms.tokenizer import locate
from topiccli.corpus.word_lists import with_stopwords
from topiccli.errors import InputError
from topiccli.languages.language import Found, Language
from topiccli.languages.registry import LANGUAGES
from topiccli.languages.stream import Spans, Stream, WordTable
from topiccli.languages.word import Span, Word
from topiccli.runtime.processes import Workers
from topiccli.sources.document import Document


class Plurals(Language):
    """A word is a run of letters, and a final s does not count."""

    name = "plurals"
    version = "plurals 1"

    def words(self, documents, choices, with_spans=False):
        texts = [document.text for document in documents]
        found = [list(self.possible_names(text)) for text in texts]
        table = WordTable()
        tokens = table.numbers(word for its in found for _, word in its)
        stream = Stream(
            tokens,
            offsets=np.cumsum([0, *map(len, found)]),
            weights=np.ones(len(tokens), np.float32),
            touches_next=np.zeros(len(tokens), np.bool_),
            spans=Spans.of([span for its in found for span, _ in its]) if with_spans else None,
        )
        return Found(stream, table.words, texts=texts)

    def possible_names(self, normalized):
        for match in re.finditer(r"\w+", normalized):
            yield Span(*match.span()), Word(match[0].removesuffix("s"), match[0], "noun")


@pytest.fixture
def corpus(monkeypatch, tmp_path):
    monkeypatch.setitem(LANGUAGES, "plurals", f"{__name__}:Plurals")
    options = with_stopwords(TermOptions(prose_language="plurals", synonyms=(("dog", "hounds"),)), ["owls"])
    build_corpus([Document("a", "cats cat cat owl hound", {})], TermRules(options), tmp_path, Workers()).save()
    return Corpus.open(tmp_path)


def test_a_new_language_gets_terms_word_lists_and_spans(corpus):
    assert corpus.rules.options.language.name == "plurals"
    assert dict(zip(corpus.vocabulary.terms, corpus.term_counts, strict=True)) == {"cat": 3, "dog": 1}
    [located] = locate([Document("b", "two hounds", {})], corpus.rules)
    assert located.spans == [(0, 3), (4, 10)] and located.words[1].key.strip() == "dog"


def test_rules_of_two_languages_differ(corpus):
    japanese = replace(corpus.rules, options=replace(corpus.rules.options, prose_language="ja"))
    assert japanese.fingerprint() != corpus.rules.fingerprint()


def test_another_version_or_an_unknown_language_is_refused(corpus, monkeypatch):
    monkeypatch.setattr(Plurals, "version", "plurals 2")
    with pytest.raises(InputError, match="come from plurals 1, and this version uses plurals 2"):
        Corpus.open(corpus.folder)
    monkeypatch.delitem(LANGUAGES, "plurals")
    with pytest.raises(InputError, match="its language is plurals"):
        Corpus.open(corpus.folder)

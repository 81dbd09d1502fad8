"""A text in parts, by where its words stand."""

from collections.abc import Iterable

from topiccli.corpus.terms.tokenizer import Located


def marked_parts(located: Located, topics: Iterable[int | None]) -> list[tuple[str, int | None]]:
    """The whole text in parts, with a topic for the words that have one."""
    parts: list[tuple[str, int | None]] = []
    done = 0
    for span, topic in zip(located.spans, topics, strict=True):
        if topic is not None:
            parts += [(located.text[done : span.start], None), (span.of(located.text), topic)]
            done = span.end
    parts.append((located.text[done:], None))
    return [(text, topic) for text, topic in parts if text]

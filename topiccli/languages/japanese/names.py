"""People's names, as far as the dictionary knows them."""

from topiccli.languages.japanese.morphemes import output_lines, read_morpheme

_PERSON_TAG = "\t名詞,固有名詞,人名,"


def person_names(text: str) -> list[str]:
    """The family and given names in a text."""
    [lines] = output_lines([text])
    return [read_morpheme(line).surface for line in lines if _PERSON_TAG in line]

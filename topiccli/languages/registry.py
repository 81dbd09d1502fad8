"""The languages of prose. Each is imported when it is first needed."""

from functools import cache
from pkgutil import resolve_name

from topiccli.languages.language import Language

DEFAULT_LANGUAGE = "ja"
LANGUAGES = {
    "ja": "topiccli.languages.japanese.language:Japanese",
    "en": "topiccli.languages.english.language:English",
}


@cache
def language_named(name: str) -> Language:
    language: Language = resolve_name(LANGUAGES[name])()
    return language


def person_names(text: str) -> list[str]:
    """Those that any language knows, since ids and metadata need not be in the language of their documents."""
    return [person for name in LANGUAGES for person in language_named(name).person_names(text)]

"""The metadata columns of a collection, known before its documents are used."""

from dataclasses import dataclass, field
from itertools import islice

from topiccli.errors import InputError
from topiccli.sources.columns import find_column
from topiccli.sources.document import Document

SAMPLED_VALUES = 200


@dataclass(frozen=True)
class Metadata:
    values: dict[str, list[str]] = field(default_factory=dict)  # each column's first distinct values

    def read(self, documents: list[Document]) -> None:
        for name in dict.fromkeys(name for document in documents for name in document.metadata):
            known = self.values.setdefault(name, [])
            if len(known) < SAMPLED_VALUES:
                found = dict.fromkeys([*known, *(document.metadata.get(name, "").strip() for document in documents)])
                known[:] = islice(filter(None, found), SAMPLED_VALUES)

    def column_named(self, asked: str) -> str:
        """With or without the prefix that `assign` may add."""
        if not (columns := list(self.values)):
            raise InputError(f"The input has no column {asked!r}. Add some with --metadata or --header-lines.")
        name = asked if asked in columns else asked.removeprefix("meta_")
        return columns[find_column(columns, name, "The input's metadata")]

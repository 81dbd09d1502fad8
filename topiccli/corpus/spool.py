"""Documents that were read once, kept in a private file so that they can be gone through again."""

import pickle
from collections.abc import Iterable, Iterator
from typing import IO

from topiccli.corpus.metadata import Metadata
from topiccli.sources.document import Document


class Spool:
    def __init__(self, chunks: Iterable[list[Document]], file: IO[bytes]) -> None:
        self.metadata = Metadata()
        self._file = file
        self._starts = []
        for chunk in chunks:
            self.metadata.read(chunk)
            self._starts.append(file.tell())
            pickle.dump(chunk, file)

    def __len__(self) -> int:
        return len(self._starts)

    def __iter__(self) -> Iterator[list[Document]]:
        for start in self._starts:
            self._file.seek(start)
            yield pickle.load(self._file)

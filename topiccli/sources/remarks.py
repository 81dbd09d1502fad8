"""What reading guessed or left out, counted over all the files and said once."""

from dataclasses import dataclass, field
from typing import NamedTuple

from topiccli.runtime import progress


class Remark(NamedTuple):
    message: str  # whole sentences, with the fields {count} and {place}, which is where it first happened
    times: int = 1


@dataclass
class Remarks:
    counts: dict[str, int] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)

    def add(self, message: str, place: str, times: int = 1) -> None:
        if times:
            self.counts[message] = self.counts.get(message, 0) + times
            self.places.setdefault(message, place)

    def merge(self, other: "Remarks") -> None:
        for message, times in other.counts.items():
            self.add(message, other.places[message], times)

    def sentences(self) -> list[str]:
        return [
            message.format(count=f"{times:,}", place=self.places[message]) for message, times in self.counts.items()
        ]

    def say(self) -> None:
        for sentence in self.sentences():
            progress.warn(sentence)

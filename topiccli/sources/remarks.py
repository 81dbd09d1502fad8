"""What reading guessed or left out, counted over all the files and said once."""

from dataclasses import dataclass, field
from typing import NamedTuple

from topiccli.messages import Message
from topiccli.runtime import progress


class Remark(NamedTuple):
    message: Message  # with the fields {count} and {place}, which is where it first happened
    times: int = 1


@dataclass
class Remarks:
    counts: dict[Message, int] = field(default_factory=dict)
    places: dict[Message, Message | str] = field(default_factory=dict)

    def add(self, message: Message, place: Message | str, times: int = 1) -> None:
        if times:
            self.counts[message] = self.counts.get(message, 0) + times
            self.places.setdefault(message, place)

    def merge(self, other: "Remarks") -> None:
        for message, times in other.counts.items():
            self.add(message, other.places[message], times)

    def say(self) -> None:
        for message, times in self.counts.items():
            progress.warn(message.fill(count=times, place=self.places[message]))

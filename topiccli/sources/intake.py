"""What one reading of INPUT finds out besides its documents."""

from array import array
from collections import Counter
from dataclasses import dataclass, field

from topiccli.errors import InputError
from topiccli.sources.document import Recipe


@dataclass
class Ledger:
    """The lines of a table of pairs, by their hashes, so that each is counted once over all updates."""

    known: Counter[int] = field(default_factory=Counter)  # each is left out as many times as it is here
    taken: "array[int]" = field(default_factory=lambda: array("Q"))
    repeats: int = 0
    is_dated: bool = True

    def admits(self, line: int) -> bool:
        if self.known.get(line):
            self.known[line] -= 1
            self.repeats += 1
            return False
        self.taken.append(line)
        return True

    def add_stored(self, lines: list[int], name: str) -> None:
        """Those of a corpus, which holds them added up."""
        if any(map(self.known.get, lines)):
            raise InputError(
                f"The corpus {name} may hold lines that the model has taken in, and they cannot be taken out of it. "
                "Give the table itself, or --only-new if all its lines are new."
            )
        self.taken.extend(lines)


@dataclass
class Intake:
    ledger: Ledger | None = None  # only a corpus needs one
    recipe: Recipe = field(default_factory=Recipe)  # complete once the last document is read

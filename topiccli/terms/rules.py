"""Everything that decides which terms a text gives. Corpora and models both carry it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiccli.terms.compounds import PASSES, Compounds
from topiccli.terms.options import TermOptions
from topiccli.terms.tally import Tally

DICTIONARY = "unidic-lite 1.0.8"  # pinned in pyproject.toml


@dataclass(frozen=True)
class TermRules:
    options: TermOptions
    boilerplate: NDArray[np.uint64] = field(default_factory=lambda: np.zeros(0, np.uint64))
    compounds: tuple[Compounds, ...] = (Compounds(),) * PASSES

    @cached_property
    def boilerplate_set(self) -> frozenset[int]:
        return frozenset(self.boilerplate.tolist())

    def fingerprint(self) -> str:
        """Equal for rules that give the same words. A user's stopwords only remove terms afterwards."""
        options = asdict(self.options) | {"stopwords": None, "dictionary": DICTIONARY}
        digest = hashlib.sha256(json.dumps(options if self.options.is_prose else self.options.synonyms).encode())
        for learned in (self.boilerplate, *(each.strengths.rows for each in self.compounds)):
            digest.update(b"|" + learned.astype("<u8").tobytes())
        return digest.hexdigest()[:32]

    def without_evidence(self) -> "TermRules":
        """All that applying the rules needs, small enough to send with each task."""
        return replace(self, compounds=tuple(Compounds(each.strengths) for each in self.compounds))

    def settings(self) -> dict[str, Any]:
        return {"options": asdict(self.options), "dictionary": DICTIONARY, "fingerprint": self.fingerprint()}

    def arrays(self) -> dict[str, NDArray[np.uint64]]:
        arrays = {"boilerplate": self.boilerplate}
        for number, each in enumerate(self.compounds, 1):
            arrays |= {f"compounds_{number}": each.strengths.rows, f"compound_evidence_{number}": each.evidence.rows}
        return arrays

    @classmethod
    def load(cls, settings: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> "TermRules":
        """Raises ValueError, KeyError or TypeError on anything that these rules did not write."""
        if settings["dictionary"] != DICTIONARY:
            raise ValueError(f"its terms come from {settings['dictionary']}, and this version uses {DICTIONARY}")
        options = TermOptions(**{name: _frozen(value) for name, value in dict(settings["options"]).items()})
        compounds = tuple(
            Compounds(Tally.load(arrays[f"compounds_{n}"]), Tally.load(arrays[f"compound_evidence_{n}"]))
            for n in range(1, PASSES + 1)
        )
        rules = cls(options, arrays["boilerplate"].astype(np.uint64, casting="safe").ravel(), compounds)
        if rules.fingerprint() != settings["fingerprint"] or not all(isinstance(w, str) for w in options.stopwords):
            raise ValueError("its term rules do not match their fingerprint")
        return rules


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value

"""Telling new documents from those that a model has taken in, so that a growing folder or table can be given whole.

A document is old if the model took in the same text under the same id. A row's number is no id, and a file may be
renamed, so a text is old too if it belongs to an earlier table or batch of files that INPUT holds whole.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from topiccli.corpus.identity import UNKNOWN_LINES, Identity, identities
from topiccli.errors import InputError, NoDocuments
from topiccli.models.model import History
from topiccli.runtime.progress import warn
from topiccli.sources.document import Document
from topiccli.sources.intake import Ledger


class Holds(Enum):
    """What the user says that INPUT holds."""

    OLD_AND_NEW = "cumulative"
    ONLY_NEW = "only-new"


class Candidate(NamedTuple):
    identity: Identity
    is_numbered: bool
    has_own_id: bool  # from --id-column


def old_documents(history: History, shards: Iterable[list[Document]], holds: Holds | None, had_ids: bool) -> list[bool]:
    """For each document, whether it is left out. With `had_ids`, the model's own rows came with an id column."""
    candidates = [
        Candidate(identity, bool(document.numbered_in), document.is_cell and not document.numbered_in)
        for shard in shards
        for document, identity in zip(shard, identities(shard), strict=True)
    ]
    earlier = list(map(Identity._make, history.documents.tolist()))
    is_old, unmatched = _match_ids(candidates, earlier)
    # These have no id to go by. A new id from a column is new, if the model has such ids to compare it with.
    doubtful = [at for at, each in enumerate(candidates) if not is_old[at] and not (each.has_own_id and had_ids)]
    if holds is not Holds.ONLY_NEW:
        if holds is Holds.OLD_AND_NEW:
            places = doubtful
            texts = Counter(identity.text for identity in unmatched)
        else:
            places = [at for at in doubtful if not candidates[at].has_own_id]
            texts = _parts_held(unmatched, Counter(candidates[at].identity.text for at in places))
        for at in places:
            is_old[at] = _take(texts, candidates[at].identity.text)
    if holds is None:
        _check_the_rest([candidates[at].identity.text for at in doubtful if not is_old[at]], earlier)
    _report(candidates, earlier, is_old)
    return is_old


def open_ledger(history: History, holds: Holds | None) -> Ledger:
    if holds is Holds.OLD_AND_NEW and UNKNOWN_LINES in history.lines:
        raise InputError(
            "This model has no record of the lines that it was fitted on, so it cannot leave them out. "
            "Give only the new lines with --only-new, or fit again on the whole table."
        )
    return Ledger(Counter() if holds is Holds.ONLY_NEW else Counter(history.lines.tolist()))


def check_ledger(ledger: Ledger, history: History, rows: set[int], holds: Holds | None) -> None:
    """A repeated line may be a standing order. It is surely old only in a dated table that repeats every line."""
    if holds is None:
        if UNKNOWN_LINES in history.lines and not rows.isdisjoint(history.documents[:, 1].tolist()):
            raise InputError(
                "This model has no record of the lines that it was fitted on, so it cannot tell old ones from new. "
                "Give only the new lines, with --only-new."
            )
        is_whole_history = ledger.repeats == len(history.lines)
        if ledger.repeats and ledger.taken and not (is_whole_history and ledger.is_dated):
            raise InputError(
                f"Lines of INPUT that are the same as lines that the model has taken in: {ledger.repeats:,}. "
                "They may be old lines or repeated orders. "
                "Give --cumulative if INPUT holds old lines beside the new, or --only-new if they are all new."
            )
    if ledger.repeats:
        warn(f"Lines left out because the model has already taken them in: {ledger.repeats:,}.")
    if ledger.repeats and not ledger.taken:
        raise NoDocuments(
            "The model has already taken in these lines, and would count them twice. "
            "Give new ones, or --only-new if these are repeated orders."
        )


def _match_ids(candidates: list[Candidate], earlier: list[Identity]) -> tuple[list[bool], list[Identity]]:
    """Which have the id and the text of an earlier document, and the earlier documents that remain."""
    known = {(identity.id, identity.text) for identity in earlier}
    is_old = [not each.is_numbered and (each.identity.id, each.identity.text) in known for each in candidates]
    matched = {(each.identity.id, each.identity.text) for each, old in zip(candidates, is_old, strict=True) if old}
    return is_old, [identity for identity in earlier if (identity.id, identity.text) not in matched]


def _parts_held(earlier: list[Identity], available: Counter[int]) -> Counter[int]:
    """The texts of each earlier table, or batch of files, that is there whole."""
    parts: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for identity in earlier:
        parts[identity.part][identity.text] += 1
    held: Counter[int] = Counter()
    for texts in parts.values():
        if all(available[text] - held[text] >= times for text, times in texts.items()):
            held.update(texts)
    return held


def _take(texts: Counter[int], text: int) -> bool:
    if not texts[text]:
        return False
    texts[text] -= 1
    return True


def _check_the_rest(texts: list[int], earlier: list[Identity]) -> None:
    """A short answer may recur by chance. Texts that were seen just once do not recur in order, or most of them."""
    uses = Counter(identity.text for identity in earlier)
    single = [identity for identity in earlier if uses[identity.text] == 1]
    neighbours = {(first.text, second.text) for first, second in pairwise(single)}
    is_in_order = any(pair in neighbours or pair[::-1] in neighbours for pair in pairwise(texts))
    given = set(texts)
    sizes = Counter(identity.part for identity in single)
    recurring = Counter(identity.part for identity in single if identity.text in given)
    is_most = any(times > 1 and 2 * times > sizes[part] for part, times in recurring.items())
    repeats = sum(text in uses for text in texts)
    if is_in_order or is_most:
        raise InputError(
            f"Documents of INPUT whose text the model has taken in, but not under this id: {repeats:,}. "
            "INPUT seems to repeat part of an earlier batch. "
            "Give --cumulative if it holds old documents beside the new, or --only-new if they are all new."
        )
    if repeats:
        warn(f"Documents taken as new, though their text is known: {repeats:,}. --cumulative leaves them out.")


def _report(candidates: list[Candidate], earlier: list[Identity], is_old: list[bool]) -> None:
    if any(is_old):
        warn(f"Documents left out because the model has already taken them in: {sum(is_old):,}.")
    if all(is_old):
        raise NoDocuments("The model has already taken in these documents, and would count them twice. Give new ones.")
    ids = {identity.id for identity in earlier}
    new = (each for each, old in zip(candidates, is_old, strict=True) if not old and not each.is_numbered)
    if changed := sum(each.identity.id in ids for each in new):
        warn(f"Documents taken as new because their text differs from the earlier one with that id: {changed:,}.")

"""What a source's version dropped and added, as passages to read."""

from typing import NamedTuple

from wikitool.claims.library import Library
from wikitool.page.secrets import redact
from wikitool.wiki.snapshot import Snapshot

_LONGEST_LEAD = 100


class ChangedPlace(NamedTuple):
    """One place that changed."""

    place: str  # In the new version, unless nothing was added there.
    after: str  # The end of the sentence before it, which often says what it is about.
    dropped: str
    added: str


def differences(snapshot: Snapshot, old: str, new: str) -> list[ChangedPlace]:
    """The places that changed between two versions, each given by its raw file."""
    change, found = snapshot.view(Library).change(old, new), []
    for dropped, added in change.blocks:
        text, first = (change.new, added[0]) if added else (change.old, dropped[0])
        lead = redact(text[first - 1]) if first else ""
        lead = lead if len(lead) <= _LONGEST_LEAD else f"…{lead[-_LONGEST_LEAD:]}"
        sides = change.back.shown(dropped), change.shown(added)
        found.append(ChangedPlace(text.place(first), lead, *map(redact, sides)))
    return found

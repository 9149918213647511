"""What a reader is given for one claim, and what wikitool keeps back about it."""

import secrets
from typing import NamedTuple

import msgspec

from wikitool.claims.audit.passages import Selection
from wikitool.claims.audit.subjects import Subject, identity
from wikitool.claims.citations import source_at
from wikitool.claims.readings import citations_digest, source_hash
from wikitool.claims.records import GRAVEST_FIRST
from wikitool.page.names import stem
from wikitool.page.secrets import redact
from wikitool.wiki.snapshot import Snapshot

_MOST_ON_A_PAGE = 5  # Corrections.


class BriefPassage(NamedTuple):
    source: str
    text: str


class Corrected(NamedTuple):
    """A correction without the owner's reason, which a reader might repeat on the public site."""

    wrong: str
    right: str


class Item(NamedTuple):
    key: str
    page: str  # Its title.
    heading: str
    context: str
    claim: str
    passages: list[BriefPassage]
    corrections: tuple[Corrected, ...] = ()


class Ticket(msgspec.Struct):
    """All that a verdict on a real claim will be bound to, as it was when it was handed out."""

    claim: str
    page: str
    line: int
    heading: str
    text: str
    hashes: dict[str, str]  # Of each raw file that is shown.
    citations: dict[str, str]  # For each verdict.
    is_final: bool
    antecedent: str | None = None

    @property
    def identity(self) -> str:
        return identity(self.claim, self.page)


def item_of(snapshot: Snapshot, subject: Subject, selection: Selection) -> Item:
    def name(raw: str) -> str:
        source = source_at(snapshot, raw)[0] or raw
        return stem(source) if snapshot.is_page(source) else source

    heading = "" if subject.context.heading == subject.title else subject.context.heading
    shown = (subject.title, heading, subject.before, subject.context.text)
    title, heading, context, claim = map(redact, shown)
    passages = [BriefPassage(name(raw), redact(text)) for raw, text in selection.passages]
    return Item(new_key(), title, heading, context, claim, passages)


def new_key() -> str:
    """A random item key. Its first letter keeps YAML from reading it as a number."""
    return f"k{secrets.token_hex(4)}"


def ticket_of(snapshot: Snapshot, subject: Subject, selection: Selection) -> Ticket:
    return Ticket(
        subject.context.key,
        subject.judged.path,
        subject.judged.claim.line,
        subject.context.heading,
        redact(subject.context.text),
        {raw: source_hash(snapshot, raw) for raw, _ in selection.passages},
        {each: citations_digest(snapshot, subject.judged.own, each) for each in GRAVEST_FIRST},
        selection.is_final,
        subject.context.antecedent_key,
    )


def corrections_near(snapshot: Snapshot, item: Item) -> list[Corrected]:
    """The owner's corrections whose mistakes the item's claim may repeat."""
    if not snapshot.correction_records:
        return []
    from wikitool.claims.corrections.standing import Corrections

    mistakes = snapshot.view(Corrections).near(item.claim, item.page)
    return [Corrected(redact(m.old.text), redact(m.right.record.new)) for m in mistakes]


def with_corrections(snapshot: Snapshot, items: list[Item]) -> list[Item]:
    """Attach corrections. All items of a page get the same, so that none reveals a control.

    If a page has more than a few, each item gets the first few and its own.
    """
    own = [corrections_near(snapshot, item) for item in items]
    by_page: dict[str, set[Corrected]] = {}
    for item, near in zip(items, own, strict=True):
        by_page.setdefault(item.page, set()).update(near)
    shared = {page: sorted(found)[:_MOST_ON_A_PAGE] for page, found in by_page.items()}
    return [
        item._replace(corrections=tuple(sorted({*shared[item.page], *near})))
        for item, near in zip(items, own, strict=True)
    ]

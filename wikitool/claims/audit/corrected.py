"""Give a reader the owner's corrections whose mistakes a batch's claims may repeat."""

from wikitool.claims.audit.items import Corrected, Item
from wikitool.page.secrets import redact
from wikitool.wiki.snapshot import Snapshot

_MOST_ON_A_PAGE = 5


def corrections_near(snapshot: Snapshot, item: Item) -> list[Corrected]:
    if not snapshot.correction_records:
        return []
    from wikitool.claims.corrections.standing import Corrections

    mistakes = snapshot.view(Corrections).near(item.claim, item.page)
    return [Corrected(redact(m.old.text), redact(m.right.record.new)) for m in mistakes]


def with_corrections(snapshot: Snapshot, items: list[Item]) -> list[Item]:
    """All items of a page carry the same, so that carrying one tells no control from the rest.

    Only where a page has more than a few does an item get just those and its own.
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

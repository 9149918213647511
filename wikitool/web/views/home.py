"""The Home view: how far the wiki can be trusted, where to start, and what is left to do."""

import heapq
from collections import Counter
from typing import Any

from wikitool.claims.citations import unused_sources
from wikitool.claims.source_sections import unfinished_sources
from wikitool.claims.verdicts import page_supports, summed
from wikitool.lint.rule import Scope
from wikitool.lint.rules import broken_link
from wikitool.lint.runner import run_rules
from wikitool.page.names import RESERVED_NAMES, stem
from wikitool.web import addresses
from wikitool.web.site import Site
from wikitool.web.view import View
from wikitool.web.views.lists import groups_of
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import inbound_counts

_MOST = 8
_MOST_TAGS = 24


def home_view(site: Site) -> View:
    snapshot = site.snapshot
    supports = page_supports(snapshot)
    inbound = snapshot.view(inbound_counts)
    cards = [
        card
        for card in site.cards.values()
        if card.type != "source" and stem(card.path).lower() not in RESERVED_NAMES
    ]
    central = heapq.nlargest(_MOST, cards, key=lambda card: inbound[card.path])
    doubtful = Counter({path: own["doubtful"] for path, own in supports.items()}).most_common(_MOST)
    values: dict[str, Any] = {
        "supports": summed(supports.values()),
        "source_count": len(snapshot.sources) or len(snapshot.raw_files),
        "central": [(card, inbound[card.path]) for card in central],
        "recent": [card for card in heapq.nlargest(_MOST, cards, key=lambda c: c.day) if card.day],
        "doubtful": [(site.cards[path], number) for path, number in doubtful if number],
        "kinds": (groups_of(site, "type") or groups_of(site, "folder"))[:_MOST],
        "tags": groups_of(site, "tag")[:_MOST_TAGS],
        "wanted": snapshot.view(_wanted) if site.is_served else [],
        "unfinished": snapshot.view(_unfinished) if site.is_served else [],
        "most": _MOST,
    }
    return View(addresses.HOME, "home", values)


def _wanted(snapshot: Snapshot) -> list[broken_link.WantedPage]:
    flaws = run_rules(Scope(snapshot), [broken_link.RULE])
    return broken_link.wanted_pages(flaws.get(broken_link.RULE.name, ()))


def _unfinished(snapshot: Snapshot) -> list[tuple[str, str]]:
    """Each source page, and what is left to do."""
    left = {
        path: f"{len(progress.open)} of {len(progress.sections)} sections open"
        for path, progress in unfinished_sources(snapshot).items()
    }
    return list((left | dict.fromkeys(unused_sources(snapshot), "no page cites it")).items())

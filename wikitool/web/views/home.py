"""The Home view: how far the wiki can be trusted, where to start, and what is left to do."""

import heapq
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from wikitool.claims.audit.estimate import estimates
from wikitool.claims.citations import unused_sources
from wikitool.claims.disputes import dispute_counts
from wikitool.claims.source_sections import unfinished_sources
from wikitool.claims.verdicts import Counts, page_supports, summed
from wikitool.lint.rule import Scope
from wikitool.lint.rules import broken_link
from wikitool.lint.runner import run_rules
from wikitool.page.names import RESERVED_NAMES, stem
from wikitool.web import addresses
from wikitool.web import owner_wording as words
from wikitool.web.cards import Card
from wikitool.web.site import Site
from wikitool.web.view import View, counted
from wikitool.web.views.lists import groups_of
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import inbound_counts

_MOST = 8
_MOST_TAGS = 24


class Row(NamedTuple):
    path: str  # The page that it leads to.
    note: str
    missing: str = ""  # If given, the row shows this name, and its note leads to the page.


class Panel(NamedTuple):
    """One without rows is left out."""

    title: str
    rows: list[Row]
    total: int = 0  # Shown beside the title.
    link: tuple[str, str] | None = None  # Its words and its address.


def home_view(site: Site) -> View:
    snapshot = site.snapshot
    makers = [make for make, is_public in _PANELS if is_public or site.is_served]
    values: dict[str, Any] = {
        "words": words,
        "supports": summed(snapshot.view(_supports).values()),
        "estimates": snapshot.view(estimates)[-_MOST:] if site.is_served else [],
        "source_count": len(snapshot.sources) or len(snapshot.raw_files),
        "panels": [panel for make in makers if (panel := make(site)).rows],
        "kinds": (groups_of(site, "type") or groups_of(site, "folder"))[:_MOST],
        "tags": groups_of(site, "tag")[:_MOST_TAGS],
    }
    return View(addresses.HOME, "home", values)


def _central(site: Site) -> Panel:
    inbound = site.snapshot.view(inbound_counts)
    cards = heapq.nlargest(_MOST, _subjects(site), key=lambda card: inbound[card.path])
    return Panel("Start here", [Row(c.path, counted(inbound[c.path], "link")) for c in cards])


def _recent(site: Site) -> Panel:
    cards = heapq.nlargest(_MOST, _subjects(site), key=lambda card: card.day)
    return Panel("Recently updated", [Row(c.path, words.day(c.day)) for c in cards if c.day])


def _doubtful(site: Site) -> Panel:
    counts = Counter({path: own["doubtful"] for path, own in site.snapshot.view(_supports).items()})
    rows = [Row(path, counted(n, "claim")) for path, n in counts.most_common(_MOST) if n]
    return Panel("Doubtful claims", rows, link=("All such pages", addresses.listing("doubtful")))


def _disputed(site: Site) -> Panel:
    counts = Counter(dispute_counts(site.snapshot))
    rows = [Row(path, counted(n, "dispute")) for path, n in counts.most_common(_MOST)]
    return Panel("Where sources disagree", rows, counts.total())


def _unfinished(site: Site) -> Panel:
    left = site.snapshot.view(_left_to_do)
    return Panel("Unfinished sources", [Row(*each) for each in left[:_MOST]], len(left))


def _wanted(site: Site) -> Panel:
    wanted = site.snapshot.view(_wanted_pages)
    rows = [Row(w.links[0].path, counted(w.pages, "page"), w.name) for w in wanted[:_MOST]]
    return Panel("Wanted pages", rows, len(wanted))


# In their order, each with whether an exported site shows it too.
_PANELS: list[tuple[Callable[[Site], Panel], bool]] = [
    (_doubtful, True),
    (_disputed, True),
    (_central, True),
    (_recent, True),
    (_unfinished, False),
    (_wanted, False),
]


def _subjects(site: Site) -> list[Card]:
    cards = (card for card in site.cards.values() if card.type != "source")
    return [card for card in cards if stem(card.path).lower() not in RESERVED_NAMES]


def _supports(snapshot: Snapshot) -> dict[str, Counts]:
    return page_supports(snapshot)


def _wanted_pages(snapshot: Snapshot) -> list[broken_link.WantedPage]:
    flaws = run_rules(Scope(snapshot), [broken_link.RULE])
    return broken_link.wanted_pages(flaws.get(broken_link.RULE.name, ()))


def _left_to_do(snapshot: Snapshot) -> list[tuple[str, str]]:
    """For each source page."""
    left = {
        path: f"{len(progress.open)} of {len(progress.sections)} sections open"
        for path, progress in unfinished_sources(snapshot).items()
    }
    return list((left | dict.fromkeys(unused_sources(snapshot), "no page cites it")).items())

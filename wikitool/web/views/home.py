"""The Home view: how far the wiki can be trusted, where to start, and what is left to do."""

import heapq
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.claims.audit.estimate import estimates
from wikitool.claims.citations import unused_sources
from wikitool.claims.disputes import dispute_counts
from wikitool.claims.source_sections import unfinished_sources
from wikitool.claims.verdicts import page_supports, summed
from wikitool.lint.rule import Scope
from wikitool.lint.rules import broken_link
from wikitool.lint.runner import run_rules
from wikitool.page.names import RESERVED_NAMES, stem
from wikitool.web import addresses
from wikitool.web.cards import Card
from wikitool.web.owner_wording import counted, day
from wikitool.web.site import Site
from wikitool.web.view import View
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
    """A list on Home. It is left out if it has no rows."""

    title: str
    rows: list[Row]
    total: int = 0  # Shown beside the title.
    link: tuple[str, str] | None = None  # Its words and its address.


def home_view(site: Site) -> View:
    snapshot = site.snapshot
    values = {
        "supports": summed(snapshot.view(page_supports).values()),
        "estimates": snapshot.view(estimates)[-_MOST:] if site.is_served else [],
        "source_count": len(snapshot.sources) or len(snapshot.raw_files),
        "panels": [panel for panel in _panels(site) if panel.rows],
        "kinds": (groups_of(site, "type") or groups_of(site, "folder"))[:_MOST],
        "tags": groups_of(site, "tag")[:_MOST_TAGS],
    }
    return View(addresses.HOME, "home", values)


def _panels(site: Site) -> Iterator[Panel]:
    snapshot = site.snapshot
    doubts = Counter({path: own["doubtful"] for path, own in snapshot.view(page_supports).items()})
    rows = [Row(path, counted(n, "claim")) for path, n in doubts.most_common(_MOST) if n]
    yield Panel("Doubtful claims", rows, link=("All such pages", addresses.listing("doubtful")))

    disputes = Counter(dispute_counts(snapshot))
    rows = [Row(path, counted(n, "dispute")) for path, n in disputes.most_common(_MOST)]
    yield Panel("Where sources disagree", rows, disputes.total())

    inbound = snapshot.view(inbound_counts)
    subjects = list(filter(_is_subject, site.cards.values()))
    central = heapq.nlargest(_MOST, subjects, key=lambda card: inbound[card.path])
    yield Panel("Start here", [Row(c.path, counted(inbound[c.path], "link")) for c in central])
    recent = heapq.nlargest(_MOST, subjects, key=lambda card: card.day)
    yield Panel("Recently updated", [Row(c.path, day(c.day)) for c in recent if c.day])

    if site.is_served:  # What is left to do is the owner's business.
        left, wanted = snapshot.view(_unfinished_rows), snapshot.view(_wanted_pages)
        yield Panel("Unfinished sources", left[:_MOST], len(left))
        rows = [Row(w.links[0].path, counted(w.pages, "page"), w.name) for w in wanted[:_MOST]]
        yield Panel("Wanted pages", rows, len(wanted))


def _is_subject(card: Card) -> bool:
    return card.type != "source" and stem(card.path).lower() not in RESERVED_NAMES


def _wanted_pages(snapshot: Snapshot) -> list[broken_link.WantedPage]:
    flaws = run_rules(Scope(snapshot), [broken_link.RULE])
    return broken_link.wanted_pages(flaws.get(broken_link.RULE.name, ()))


def _unfinished_rows(snapshot: Snapshot) -> list[Row]:
    left = {
        path: f"{len(progress.open)} of {len(progress.sections)} sections open"
        for path, progress in unfinished_sources(snapshot).items()
    }
    left |= dict.fromkeys(unused_sources(snapshot), "no page cites it")
    return [Row(path, note) for path, note in left.items()]

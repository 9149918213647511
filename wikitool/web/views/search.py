"""The Search view, and the server's answers to it. An exported site searches in the browser."""

from typing import Any

from wikitool.lazy import regex
from wikitool.page.names import fold, fold_all
from wikitool.search.query.filters import Filter
from wikitool.search.query.selector import Selector
from wikitool.search.question import respelled
from wikitool.search.retriever import Retriever
from wikitool.search.search import Hit, search_with
from wikitool.web import addresses
from wikitool.web.cards import CARDS, Card
from wikitool.web.render.links import SiteLinks
from wikitool.web.render.pages import plain_words
from wikitool.web.site import Site
from wikitool.web.view import View
from wikitool.web.views.lists import groups_of
from wikitool.wiki.snapshot import Snapshot

_LINE_START = regex(r"^(?:[-*+>|]\s+)+")
_MOST_HITS = 12
_MOST_BY_TITLE = 3
_MOST_CHOICES = 300
_LONGEST_QUERY = 500


def search_view(site: Site) -> View:
    choices = {kind: groups_of(site, kind)[:_MOST_CHOICES] for kind in ("type", "tag")}
    return View(addresses.SEARCH, "search", {"choices": choices})


def answer(retriever: Retriever, site: Site, words: str, only: Filter) -> dict[str, Any]:
    """The hits as JSON. Titles that hold the typed text lead, since `search` needs whole words."""
    words = words[:_LONGEST_QUERY].strip()
    among = None if only.is_empty else Selector(site.snapshot).select(only)
    found = None
    if words:
        (found,) = search_with(retriever, [words], limit=_MOST_HITS, only=only).results
    titled, searched = _titled(site, fold(words), among), words
    # Spelling is corrected only if no title matches: half a word of a title is no typo.
    if found and found.corrected and not titled:
        searched = respelled(words, found.corrected)
        titled = _titled(site, fold(searched), among)
    titled = titled[: _MOST_BY_TITLE if words else _MOST_HITS]
    hits = {card.path: _hit(site, card.path, "", card.summary) for card in titled}
    for hit in found.hits if found else ():
        place = "" if hit.path in hits else _place(site, hit)
        hits[hit.path] = _hit(site, hit.path, hit.heading, hit.snippet) | {"place": place}
    return {
        "hits": [hit for hit in hits.values() if hit["address"]],
        "corrected": searched if searched != words else "",
        "is_far": bool(found and found.hits and not found.covered and not titled),
    }


def _place(site: Site, hit: Hit) -> str | None:
    """The URL, from the top of the site, that opens a hit where its words are."""
    if site.shows_source(hit.path):
        source = site.source_text(hit.path)
        return addresses.url("", *source.place_of(source.start_of_line(hit.line)))
    heading = "" if hit.heading == site.title_of(hit.path) else hit.heading
    return SiteLinks(site, hit.path, "").url_of(hit.path, heading)


def _titled(site: Site, typed: str, among: set[str] | None) -> list[Card]:
    fits = [
        (not title.startswith(typed), len(title), card)
        for title, card in site.snapshot.view(_folded_titles)
        if typed in title and (among is None or card.path in among)
    ]
    return [card for *_, card in sorted(fits)]


def _folded_titles(snapshot: Snapshot) -> list[tuple[str, Card]]:
    cards = snapshot.rows(CARDS)
    titles = fold_all([card.title.replace("\0", "") for card in cards])
    return list(zip(titles, cards, strict=True))


def _hit(site: Site, path: str, heading: str, snippet: str) -> dict[str, str | None]:
    card, links = site.cards.get(path), SiteLinks(site, path, "")
    return {
        "address": site.address_of(path),
        "title": site.title_of(path),
        "kind": card.kind if card else "source text",
        "folder": path.rpartition("/")[0],
        "heading": plain_words(heading, links),
        "text": plain_words(_LINE_START.sub("", snippet), links),
    }

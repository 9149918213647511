"""Lists of pages: all of them, or by type, tag or folder. And the list of sources."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wikitool.claims.citations import citing_pages, source_pages
from wikitool.claims.verdicts import Tally, page_supports, tallies
from wikitool.errors import WikiError
from wikitool.search.query.tables import FIELDS, TAG_KEY
from wikitool.web import addresses
from wikitool.web.cards import CARDS
from wikitool.web.site import Site
from wikitool.web.view import View
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import LINKS

_PAGES_A_PART = 200
_MOST_NAMES = 300


class Group(NamedTuple):
    kind: str  # "all", "doubtful", "type", "tag", "folder", "linking" or "sources".
    name: str
    paths: list[str]


class SourceLine(NamedTuple):
    title: str
    raw: str
    address: str | None
    cited_by: int
    tally: Tally


def groups(snapshot: Snapshot) -> dict[tuple[str, str], Group]:
    """Every group of pages, keyed by its kind and slug, the largest first."""
    members: dict[tuple[str, str], list[str]] = {("all", ""): list(snapshot.roles.pages)}
    for card in snapshot.rows(CARDS):
        for kind, name in (("type", card.type), ("folder", card.folder)):
            if name:
                members.setdefault((kind, name), []).append(card.path)
    for row in snapshot.table(FIELDS).where("field = ?", TAG_KEY):
        members.setdefault(("tag", row.value), []).append(row.path)
    ranked = sorted(members.items(), key=lambda each: (-len(each[1]), each[0]))
    return {
        (kind, addresses.slug(name)): Group(kind, name, paths) for (kind, name), paths in ranked
    }


def groups_of(site: Site, kind: str) -> list[Group]:
    return [each for each in site.snapshot.view(groups).values() if each.kind == kind]


def doubtful_pages(site: Site) -> Group:
    supports = site.snapshot.view(page_supports)
    return Group("doubtful", "", [path for path, own in supports.items() if own["doubtful"]])


def linking_to(site: Site, path: str) -> Group:
    rows = site.snapshot.table(LINKS).where("target = ?", path)
    return Group("linking", path, [row.path for row in rows])


def browse_view(site: Site) -> View:
    shelves = {kind: groups_of(site, kind) for kind in ("type", "folder", "tag")}
    return View(addresses.BROWSE, "browse", {"shelves": shelves, "most": _MOST_NAMES})


def list_views(site: Site, group: Group) -> Iterator[View]:
    return _in_parts(group, "list", site.by_title(group.paths))


def source_list_views(site: Site) -> Iterator[View]:
    snapshot = site.snapshot
    raws = {page: source.raw for page, source in snapshot.sources.items() if page != source.raw}
    # Other tools' wikis record no sources, but their raw files are cited all the same.
    raws |= {
        raw: raw
        for raw in snapshot.raw_files
        if snapshot.view(source_pages).get(raw, raw) == raw and site.shows_source(raw)
    }
    lines = [
        SourceLine(
            site.cards[path].title if path in site.cards else path.rpartition("/")[2],
            raw,
            site.address_of(raw) or site.address_of(path),
            len(snapshot.view(citing_pages).get(path, ())),
            snapshot.view(tallies).get(path, Tally()),
        )
        for path, raw in raws.items()
    ]
    lines.sort(key=lambda line: line.title.casefold())
    return _in_parts(Group("sources", "", list(raws)), "sources", lines)


def named_list(site: Site, kind: str, slug: str, number: int) -> View:
    """The list at an address."""
    views: Iterator[View] = iter(())
    if kind == "sources":
        views = source_list_views(site)
    elif kind == "doubtful":
        views = list_views(site, doubtful_pages(site))
    elif kind == "linking":
        paths = (path for path in site.cards if addresses.slug(path) == slug)
        views = (view for path in paths for view in list_views(site, linking_to(site, path)))
    elif group := site.snapshot.view(groups).get((kind, slug)):
        views = list_views(site, group)
    for view in views:
        if view.values["number"] == number:
            return view
    raise WikiError("no-such-view", "no page is in this list any more", "choose another in Browse")


def _in_parts(group: Group, template: str, rows: Sequence[object]) -> Iterator[View]:
    """Paginate a list. An empty list still has one part."""
    starts = range(0, len(rows) or 1, _PAGES_A_PART)
    for number, start in enumerate(starts, 1):
        shown = rows[start : start + _PAGES_A_PART]
        values = {"group": group, "rows": shown, "number": number, "count": len(starts)}
        yield View(addresses.listing(group.kind, group.name, number), template, values)

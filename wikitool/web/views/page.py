"""The Page view: a page's text with its claims marked, and what surrounds it."""

import math
from collections.abc import Iterator
from html import escape

from markupsafe import Markup

from wikitool.claims.citations import source_at
from wikitool.claims.verdicts import counted
from wikitool.claims.versions import withdrawal_of
from wikitool.page.fields import DATE_FIELDS, SUMMARY_FIELDS, Value, as_list
from wikitool.page.model import Page
from wikitool.page.names import squash
from wikitool.page.tags import split_tags, tag_key
from wikitool.page.targets import LinkKind, Target
from wikitool.web import addresses
from wikitool.web.cards import Card
from wikitool.web.render.links import SiteLinks
from wikitool.web.render.marks import Marks, claim_marks, has_evidence, judged_claims
from wikitool.web.render.pages import (
    anchor_point,
    anchor_points,
    plain_words,
    render,
    render_line,
)
from wikitool.web.site import Site
from wikitool.web.view import View
from wikitool.wiki.tables import LINKS, description_of, linking_to

MOST_BACKLINKS = 60
_MOST_NEIGHBOURS = 14
_MOST_VALUES = 60
_FILE_FIELDS = ("sources", "supersedes", "raw", "source_file", "resource")
_IN_THE_HEADER = {"title", "type", "tags", "tag", *SUMMARY_FIELDS, *DATE_FIELDS}


def page_view(site: Site, path: str) -> View:
    address, snapshot, card = addresses.page(path), site.snapshot, site.cards[path]
    links = SiteLinks(site, path, addresses.top_from(address))
    revision, page = site.read_page(path)
    claims = judged_claims(site, path, page)
    title, title_start = _title(page, card, links)
    anchors = list(anchor_points(page))
    marks = claim_marks(claims)
    points = [*marks.points, *(anchor_point(name, at) for _, name, at in anchors if name)]
    rendered = render(page, links, Marks(marks.stretches, points), lambda at, _: at != title_start)
    listed = [
        (section, name)
        for section, name, _ in anchors
        if section and name and section.start != title_start
    ]
    top_level = min((section.level for section, _ in listed), default=1)
    inward = linking_to(snapshot, [path])
    outward = [row.target for row in snapshot.table(LINKS).at([path])]
    raw = source_at(snapshot, path)[1]
    values = {
        "card": card,
        "title": title,
        "summary": render_line(description_of(snapshot.outline(path), snapshot.settings), links),
        "tags": _tags(page),
        "problem": page.unreadable or page.problem,
        "notice": notice_line(site, path),
        "fields": list(_fields(page, links)),
        "rendered": rendered,
        "contents": [
            (section.level - top_level, name, plain_words(section.title, links))
            for section, name in listed
            if section.level <= top_level + 1
        ],
        "supports": counted(each.support for each in claims),
        "has_evidence": has_evidence(site, claims),
        "revision": revision[:12],
        "backlinks": site.by_title(inward)[:MOST_BACKLINKS],
        "backlink_count": len(inward),
        "neighbours": list(_neighbours(site, inward, outward)),
        "raw": raw if site.shows_source(raw) else "",
    }
    return View(address, "page", values)


def notice_line(site: Site, path: str) -> str:
    """As plain words, since a retraction's reason is no Markdown."""
    notice = withdrawal_of(site.snapshot, path).replace("[[", "“").replace("]]", "”")
    return notice[:1].upper() + notice[1:]


def _title(page: Page, card: Card, links: SiteLinks) -> tuple[str, int | None]:
    """The title to show, and the offset of an opening heading that only repeats it, if any."""
    first = page.sections[0] if page.sections else None
    if (
        first
        and first.level == 1
        and not page.text[page.body_start : first.start].strip("\ufeff \r\n")
    ):
        words = plain_words(first.title, links)
        if not page.text_of("title") or squash(words) == squash(card.title):
            return words or card.title, first.start
    return card.title, None


def _tags(page: Page) -> list[str]:
    """The page's tags, less any value that is really several tags in one string."""
    return [tag for tag in page.tags if list(map(tag_key, split_tags(tag))) == [tag]]


def _fields(page: Page, links: SiteLinks) -> Iterator[tuple[str, list[Markup]]]:
    for key, value in page.fields.items():
        if key not in _IN_THE_HEADER and value:
            yield key, [_value(key, each, links) for each in as_list(value)[:_MOST_VALUES]]


def names_in(key: str, value: Value) -> Iterator[Target]:
    """The plain values of a field that the page shows as links, if they name a file."""
    for each in as_list(value):
        if isinstance(each, dict):
            yield from (name for pair in each.items() for name in names_in(*pair))
        elif isinstance(each, list):
            yield from names_in("sources", each)
        elif key in _FILE_FIELDS and each:
            yield Target(LinkKind.BARE_NAME, each)


def _value(key: str, value: Value, links: SiteLinks) -> Markup:
    if isinstance(value, dict):
        pairs = (Markup("{}: {}").format(k, _value(k, v, links)) for k, v in value.items())
        return Markup("; ").join(pairs)
    if isinstance(value, list):
        # To YAML, an unquoted `[[Name]]` is a list in a list.
        return Markup(", ").join(_value("sources", each, links) for each in value)
    if key in _FILE_FIELDS and value:
        path = links.file_of(Target(LinkKind.BARE_NAME, value))
        if path and (url := links.url_of(path)):
            return Markup('<a href="{}">{}</a>').format(url, value)
    has_link = "[[" in value or "](" in value or "://" in value
    return render_line(value, links) if has_link else Markup(escape(value))


def _neighbours(
    site: Site, inward: list[str], outward: list[str]
) -> Iterator[tuple[Card, float, float]]:
    """Linked pages, placed on an ellipse around this one. Those linked both ways come first."""
    mutual = sorted(set(inward).intersection(outward))
    chosen = site.cards_of(dict.fromkeys([*mutual, *outward, *inward]))[:_MOST_NEIGHBOURS]
    for number, card in enumerate(chosen):
        angle = math.tau * (number + 0.25) / len(chosen)
        reach = 0.64 if number % 2 and len(chosen) > 6 else 1  # Many dots need two rings.
        yield card, round(math.sin(angle) * 100 * reach, 1), round(-math.cos(angle) * 52 * reach, 1)

"""Rename, move or delete a section, with its footnotes and the links that point at it."""

from collections.abc import Iterable

from wikitool.claims.claim import claims_in
from wikitool.edit.addresses import Address, existing_section, read_address
from wikitool.edit.anchor_links import AnchorMender, Place, links_lost, with_anchors_mended
from wikitool.edit.documents import check_closed, open_page, with_body
from wikitool.edit.kept_fields import save_edited
from wikitool.edit.losses import dropped_sections, dropped_text
from wikitool.edit.outcome import Done, still_linked
from wikitool.edit.page_sources import (
    joined_uncited,
    missing_sources,
    otherwise_named,
    uncited_claims,
    with_footnoted,
    with_listed,
)
from wikitool.edit.split import NewPage, start_page
from wikitool.errors import WikiError
from wikitool.page import excerpts
from wikitool.page.anchors import Anchors, Spot
from wikitool.page.model import Page
from wikitool.page.sections import Section, explicit_ids, find_sections
from wikitool.result import plural, some
from wikitool.wiki.lookup import find_page
from wikitool.wiki.plan import Plan


def delete_sections(plan: Plan, path: str, headings: list[str]) -> Done:
    """All are found before any is deleted, since that renumbers repeated headings below it."""
    page = open_page(plan, path)
    named = {page.sections[existing_section(path, page, heading)] for heading in headings}
    doomed = [s for s in sorted(named, key=lambda s: s.start) if not _within(s.start, named - {s})]
    rest = page
    for section in reversed(doomed):
        _check_whole(path, page, section)
        same = rest.sections[page.sections.index(section)]
        rest = with_body(rest, excerpts.without_section(rest, same))
    titles = some([section.title for section in doomed])
    anchors = Anchors(page)
    staying = [n for n, each in enumerate(page.sections) if not _within(each.start, doomed)]

    def successor(path: str, spot: Spot) -> Place | None:
        if _within(anchors.offset_of(spot), doomed):
            return None
        return path, staying.index(spot) if isinstance(spot, int) else spot

    if len(staying) != len(rest.sections):
        message = f"removing {titles} would change what counts as a heading"
        raise WikiError("bad-edit", message, "put blank lines around the page's headings first")
    if places := links_lost(plan.after, path, page, rest, successor):
        other_way = 'turn them with {relink: "PAGE#Heading", to: PAGE}'
        raise still_linked(f"{path}#{titles}", places, other_way)
    save_edited(plan, path, with_anchors_mended(plan, path, page, rest, successor)[0])
    notes = [note for section in doomed for note in dropped_sections(path, page, section, rest)]
    notes += dropped_text(plan, path, page, rest)
    return Done(f"removed {titles} from {path}", path, tuple(notes), changes_anchors=True)


def _within(offset: int, sections: Iterable[Section]) -> bool:
    return any(section.start <= offset < section.end for section in sections)


def _check_whole(path: str, page: Page, section: Section) -> None:
    """Half of `<details>…</details>` would fold away the rest of the page that it stands in."""
    if tag := excerpts.element_cut_by(page, section):
        message = f"{path}#{section.title} holds only one of `<{tag}>` and `</{tag}>`"
        raise WikiError("bad-edit", message, "first move the other one, with `edit`")


def move_section(plan: Plan, address: Address, to: str, details: NewPage) -> Done:
    """`to` is `PAGE#New Heading`, another page, or both. A page that does not exist is made."""
    path = find_page(plan.after, address.page)
    page = open_page(plan, path)
    number = existing_section(path, page, address.heading)
    wanted = read_address(plan.after, to)
    title = " ".join(wanted.heading.split())
    try:
        target = find_page(plan.after, wanted.page) if wanted.page or not title else path
        is_new = False
    except WikiError as error:
        if error.code != "no-such-page":
            raise
        target, is_new = start_page(plan, wanted.page, path, page, details), True
    if not is_new and any(details):
        message = f"{target} exists, and `type` and `description` are for a new page"
        raise WikiError("bad-edit", message, "leave them out, or choose another name")
    if target == path:
        done = _rename(plan, path, page, number, title)
    else:
        _check_whole(path, page, page.sections[number])
        done = _Transfer(plan, path, page, number, target, title).run()
    return done._replace(is_new=is_new, changes_anchors=True)


def _rename(plan: Plan, path: str, page: Page, number: int, title: str) -> Done:
    section = page.sections[number]
    if not title:
        hint = 'to rename it, give "PAGE#New Heading"'
        raise WikiError("bad-move", f"{section.title} is in {path} already", hint)
    if any(other != section for other in find_sections(page.sections, title)):
        hint = "choose another heading, since a link would reach only the first"
        raise WikiError("name-taken", f"{path} has a section {title!r} already", hint)
    new = page.with_text(excerpts.renamed(page, section, title))
    if len(new.sections) != len(page.sections):
        raise WikiError("bad-name", f"{title!r} cannot be this heading", "choose plainer words")
    new, mended = with_anchors_mended(plan, path, page, new)
    save_edited(plan, path, new)
    summary = f"renamed {section.title} to {title} in {path}"
    return Done(f"{summary}; links mended in {plural(len(mended), 'other file')}", path)


class _Transfer:
    """Moves a section between two pages.

    A link's new spelling depends on the headings that the pages will have. So the text is cut and
    pasted twice: once to learn those, and again after the links have been mended where they stand.
    """

    def __init__(
        self, plan: Plan, path: str, page: Page, number: int, target: str, title: str
    ) -> None:
        self._plan = plan
        self._path, self._page = path, page
        self._target, self._other = target, open_page(plan, target)
        self._number, self._section, self._title = number, page.sections[number], title
        self._anchors = Anchors(page)
        self._count = sum(self._holds(each.start) for each in page.sections)
        namesakes = find_sections(self._other.sections, title or self._section.title)
        self._joins = self._other.sections.index(namesakes[0]) if namesakes else None
        offset = excerpts.destination_in(self._other, self._section, self._joins).offset
        self._above = sum(each.start < offset for each in self._other.sections)
        self._added = self._count - len(namesakes[:1])

    def run(self) -> Done:
        plan, path, page = self._plan, self._path, self._page
        target, other = self._target, self._other
        rest, grown = self._cut(page), self._pasted(page, other)
        self._check(rest, grown)
        old, new = {path: page, target: other}, {path: rest, target: grown}
        span = range(self._section.start, self._section.end)
        brought = uncited_claims(plan.after, path, page, span)
        present = uncited_claims(plan.after, target, other)
        mender = AnchorMender(plan, old, new, self._successor)
        mended = mender.mend_others()
        leaving = mender.mended(page, path, lands_in=target)
        grown = mender.mended(other, target)
        sources, notes = missing_sources(plan.after, leaving, target, grown)
        sources += otherwise_named(plan.after, path, page, target, grown, sources)
        if claims_in(other):
            section = leaving.sections[self._number]
            span = range(section.start, section.end)
            leaving = with_footnoted(plan.after, target, leaving, span, sources)
        else:
            grown = with_listed(target, grown, sources)
        parts = (leaving, brought), (grown, present)
        joined, remarks = joined_uncited(plan.after, target, self._pasted, *parts)
        save_edited(plan, path, self._cut(mender.mended(page, path)))
        save_edited(plan, target, joined)
        if self._joins is not None:
            notes += (f"{target} had that heading, so the text was added under it",)
        summary = f"moved {self._section.title} from {path} to {target}"
        summary += f"; links mended in {plural(len(mended), 'other file')}"
        return Done(summary, target, notes + remarks)

    def _holds(self, offset: int) -> bool:
        return self._section.start <= offset < self._section.end

    def _cut(self, page: Page) -> Page:
        return with_body(page, excerpts.without_section(page, page.sections[self._number]))

    def _pasted(self, page: Page, other: Page) -> Page:
        place = excerpts.destination_in(other, self._section, self._joins)
        title = self._title if self._joins is None else ""
        return with_body(other, excerpts.with_section(other, place, page, self._number, title))

    def _successor(self, path: str, spot: Spot) -> Place:
        if path == self._target:
            is_below = isinstance(spot, int) and spot >= self._above
            return path, int(spot) + self._added if is_below else spot
        if not self._holds(self._anchors.offset_of(spot)):
            is_below = isinstance(spot, int) and spot > self._number
            return path, int(spot) - self._count if is_below else spot
        if isinstance(spot, str):
            return self._target, spot
        # A section that joins another stands directly below that one's heading.
        first = self._above if self._joins is None else self._joins
        return self._target, first + spot - self._number

    def _check(self, rest: Page, grown: Page) -> None:
        page, other = self._page, self._other
        check_closed(self._target, other.body)
        check_closed(self._path, page.text[self._section.start : self._section.end])
        wanted = (len(page.sections) - self._count, len(other.sections) + self._added)
        if wanted != (len(rest.sections), len(grown.sections)):
            message = f"moving {self._section.title} would change what counts as a heading"
            raise WikiError("bad-move", message, "put blank lines around its headings first")
        own = explicit_ids(page.prose, page.body_start)
        if twice := [key for key in explicit_ids(other.prose) if self._holds(own.get(key, -1))]:
            message = f"{self._target} has the id {twice[0]} too, so links to it could not be kept"
            raise WikiError("name-taken", message, "change one of the two first")

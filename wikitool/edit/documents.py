"""Open a page for editing, and plan its new text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from itertools import count

from wikitool.edit.house.habits import has_a_style, now_like
from wikitool.edit.house.lines import closing_lines, opening_lines
from wikitool.edit.house.majority import mostly, spread
from wikitool.edit.house.samples import MOST_SAMPLED
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.body import append
from wikitool.page.fields import DATE_FIELDS, SUMMARY_FIELDS
from wikitool.page.footnotes import REFERENCE
from wikitool.page.mask import mask
from wikitool.page.model import Page, parse
from wikitool.page.spellings import Role, means
from wikitool.page.splice import CannotSplice, apply_edits, set_field
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot

_UPDATED = r"(?i:updat|modif|aktualis|à jour|actualiz|обновл|更新)"
_UPDATED_FIELD = regex(_UPDATED)
_UPDATED_LINE = regex(
    rf"(?m)^(?:[-*>] )?[*_]*(?P<label>[\w ]{{0,12}}{_UPDATED}\w{{0,8}})[*_]*[:：][*_]* ?"
    r"(?P<date>\d{4}-\d\d-\d\d)[*_]*\s*$"
)


def open_page(plan: Plan, path: str, allow_invalid: bool = False) -> Page:
    limits = plan.before.settings.limits
    _check_size(path, plan.size(path), limits.page_bytes)
    page = parse(plan.read(path) or b"", limits)
    if page.unreadable:
        message = f"{path}:{page.unreadable.line}: {page.unreadable.message}"
        hint = "save it as ordinary UTF-8 text, then try again"
        raise WikiError("unreadable-page", message, hint)
    if page.problem and not allow_invalid:
        message = f"{path}:{page.problem.line}: frontmatter: {page.problem.message}"
        hint = "run `wikitool lint --fix`, or mend the line"
        raise WikiError("invalid-frontmatter", message, hint)
    return page


def save_page(plan: Plan, path: str, text: str) -> None:
    try:
        data = text.encode()
    except UnicodeEncodeError:
        message = f"the new text of {path} is not valid Unicode"
        raise WikiError("bad-text", message, "pass text as UTF-8") from None
    _check_size(path, len(data), plan.before.settings.limits.page_bytes)
    if b"\0" in data:
        raise WikiError("bad-text", f"the new text of {path} holds a NUL", "pass text as UTF-8")
    plan.write(path, data)


def save_edited(plan: Plan, path: str, page: Page) -> None:
    """Plan the page with today's date."""
    with splicing(path):
        save_page(plan, path, stamped_if_a_page(plan, path, page).text)


def with_body(page: Page, body: str) -> Page:
    header = page.text[: page.body_start]
    is_unended = page.header and not header.endswith("\n")
    return page.with_text(header + (page.newline if is_unended else "") + body)


def spliced(page: Page, start: int, end: int, words: str) -> Page:
    return page.with_text(page.text[:start] + words + page.text[end:])


def line_start(page: Page, position: int) -> int:
    """The start of the body's line that holds this offset."""
    return max(page.text.rfind("\n", 0, max(position, 0)) + 1, page.body_start)


def with_footnote(page: Page, ends: Iterable[int], text: str, label: str = "") -> Page:
    """One new footnote, with a mark at each of these offsets. It gets the first free number."""
    taken = set(REFERENCE.findall(page.text))
    mark = f"[^{label or next(number for number in count(1) if str(number) not in taken)}]"
    body = page.with_text(apply_edits(page.text, [(end, end, mark) for end in ends])).body
    return with_body(page, append(body, f"{mark}: {text}", len(body), len(body), page.newline))


def is_closed(body: str) -> bool:
    """Whether text that follows would be prose, and not part of a code block or a comment."""
    return mask(f"{body}\n\nx").endswith("x")


def check_closed(what: str, body: str) -> None:
    if not is_closed(body):
        message = f"{what} leaves a code block or comment open, which would swallow what follows"
        raise WikiError("bad-text", message, "close it first")


@contextmanager
def splicing(path: str) -> Iterator[None]:
    try:
        yield
    except CannotSplice as error:
        message = f"{path}: cannot edit that field alone: {error}"
        raise WikiError("cannot-edit", message, "edit the frontmatter by hand") from None


def date_field(snapshot: Snapshot, page: Page | None = None) -> str:
    """The page's own date field, else the wiki's."""
    known = (snapshot.settings.date_field, *DATE_FIELDS)
    own = next((field for field in known if page and field in page.fields), known[0])
    return own or commonest_field(snapshot, DATE_FIELDS) or DATE_FIELDS[0]


def summary_field(snapshot: Snapshot) -> str:
    own = snapshot.settings.summary_field
    return own or commonest_field(snapshot, SUMMARY_FIELDS) or SUMMARY_FIELDS[0]


def commonest_field(snapshot: Snapshot, fields: tuple[str, ...]) -> str | None:
    """Which of these fields the most pages fill in, going by a sample."""
    uses = Counter(field for page in snapshot.view(_filled_fields) for field in page)
    return max(fields, key=uses.__getitem__) if any(field in uses for field in fields) else None


def _filled_fields(snapshot: Snapshot) -> list[set[str]]:
    """For each page of a sample, the fields that have a value."""
    outlines = snapshot.outlines(spread(snapshot.roles.pages, MOST_SAMPLED))
    return [{key for key, value in each.fields.items() if value} for _, each in outlines]


def stamped(plan: Plan, page: Page) -> Page:
    """The page with today's date. It gains no frontmatter, nor a field in another tool's wiki."""
    snapshot = plan.before
    if not has_a_style(snapshot):
        return with_date(plan, page) if page.header else page
    if line := _date_line(page):
        page = spliced(page, *line.span("date"), date.today().isoformat())
    field = date_field(snapshot, page)
    # The wiki may date its pages in a field that wikitool does not read, such as `updatedAt`.
    for key in (field, *filter(_UPDATED_FIELD.search, page.fields)):
        if page.text_of(key)[:4].isdigit():
            return set_field(page, key, now_like(page.text_of(key)))
    return with_date(plan, page) if field in page.fields else page


def lacks_the_usual_date(snapshot: Snapshot, page: Page) -> bool:
    field = date_field(snapshot, page)
    lacks_it = bool(page.header) and field not in page.fields
    return lacks_it and mostly(field in each for each in snapshot.view(_filled_fields))


def stamped_if_a_page(plan: Plan, path: str, page: Page) -> Page:
    """An index or a log outside the page roots does not follow the pages' habit of dates."""
    return stamped(plan, page) if plan.before.is_page_path(path) else page


def own_dates(snapshot: Snapshot, page: Page) -> tuple[object, ...]:
    """Every value of the page that `stamped` may change."""
    keys = (date_field(snapshot, page), *filter(_UPDATED_FIELD.search, page.fields))
    line = _date_line(page)
    return *map(page.fields.get, keys), line and line["date"]


def _date_line(page: Page) -> re.Match[str] | None:
    """A line such as `Last updated: 2026-05-01` among those that open or close the page."""
    found = _UPDATED_LINE.finditer(page.text, page.body_start)
    for line in (each for each in found if means(each["label"], Role.OWN_DATE)):
        frame = (*opening_lines(page), *closing_lines(page.body))
        if line[0].rstrip() in (each.text.rstrip() for each in frame):
            return line
    return None


def with_date(plan: Plan, page: Page) -> Page:
    return set_field(page, date_field(plan.before, page), date.today().isoformat())


def _check_size(path: str, size: int, limit: int) -> None:
    if size > limit:
        message = f"{path} is larger than {limit} bytes"
        raise WikiError("too-large", message, "split the page, or raise [limits] page_bytes")

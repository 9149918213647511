"""The fields that wikitool keeps: which hold a page's date and summary, and stamping the date."""

import re
from collections import Counter
from datetime import date

from wikitool.edit.documents import save_page, spliced, splicing
from wikitool.edit.house.habits import has_a_style, now_like
from wikitool.edit.house.lines import closing_lines, opening_lines
from wikitool.edit.house.majority import mostly, spread
from wikitool.edit.house.samples import MOST_SAMPLED
from wikitool.lazy import regex
from wikitool.page.fields import DATE_FIELDS, SUMMARY_FIELDS
from wikitool.page.model import Page
from wikitool.page.spellings import Role, means
from wikitool.page.splice import set_field
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot

_UPDATED = r"(?i:updat|modif|aktualis|à jour|actualiz|обновл|更新)"
_UPDATED_FIELD = regex(_UPDATED)
_UPDATED_LINE = regex(
    rf"(?m)^(?:[-*>] )?[*_]*(?P<label>[\w ]{{0,12}}{_UPDATED}\w{{0,8}})[*_]*[:：][*_]* ?"
    r"(?P<date>\d{4}-\d\d-\d\d)[*_]*\s*$"
)


def save_edited(plan: Plan, path: str, page: Page) -> None:
    """Plan the page with today's date."""
    with splicing(path):
        save_page(plan, path, stamped_if_a_page(plan, path, page).text)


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

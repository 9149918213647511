"""Open a page for editing, and plan its new text."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from wikitool.errors import WikiError
from wikitool.page.decoding import decode
from wikitool.page.facts import DATE_FIELDS, lines
from wikitool.page.frontmatter import Document, parse
from wikitool.page.splice import CannotSplice, set_field
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot


def open_page(plan: Plan, path: str, allow_invalid: bool = False) -> Document:
    limits = plan.before.settings.limits
    _check_size(path, plan.size(path), limits.page_bytes)
    data = plan.read(path) or b""
    text, unreadable = decode(data)
    if unreadable:
        message = f"{path}:{unreadable[0]}: {unreadable[1]}"
        raise WikiError(
            "unreadable-page", message, "save it as ordinary UTF-8 text, then try again"
        )
    page = parse(text, limits)
    if page.problem and not allow_invalid:
        message = f"{path}:{page.problem.line}: frontmatter: {page.problem.message}"
        raise WikiError(
            "invalid-frontmatter", message, "run `wikitool lint --fix`, or mend the line"
        )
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


@contextmanager
def splicing(path: str) -> Iterator[None]:
    try:
        yield
    except CannotSplice as error:
        message = f"{path}: cannot edit that field alone: {error}"
        raise WikiError("cannot-edit", message, "edit the frontmatter by hand") from None


def date_field(wiki: Snapshot, page: Document | None = None) -> str:
    """The page's own date field, else the wiki's."""
    known = (wiki.settings.date_field, *DATE_FIELDS)
    own = next((field for field in known if page and field in page.fields), None)
    return own or wiki.settings.date_field or commonest_field(wiki, DATE_FIELDS) or DATE_FIELDS[0]


def commonest_field(wiki: Snapshot, fields: tuple[str, ...]) -> str | None:
    uses: Counter[str] = Counter()
    for filled, number in Counter(facts.filled_fields for facts in wiki.pages.values()).items():
        uses.update(dict.fromkeys(set(lines(filled)).intersection(fields), number))
    return max(fields, key=uses.__getitem__) if uses else None


def stamped(plan: Plan, page: Document) -> Document:
    today = date.today().isoformat()
    return set_field(page, date_field(plan.before, page), today, plan.before.settings.limits)


def _check_size(path: str, size: int, limit: int) -> None:
    if size > limit:
        message = f"{path} is larger than {limit} bytes"
        raise WikiError("too-large", message, "split the page, or raise [limits] page_bytes")

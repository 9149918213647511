"""Open a page for editing, and plan its new text."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count

from wikitool.errors import WikiError
from wikitool.page.body import append
from wikitool.page.footnotes import REFERENCE
from wikitool.page.mask import mask
from wikitool.page.model import Page, parse
from wikitool.page.splice import CannotSplice, apply_edits
from wikitool.wiki.plan import Plan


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


def _check_size(path: str, size: int, limit: int) -> None:
    if size > limit:
        message = f"{path} is larger than {limit} bytes"
        raise WikiError("too-large", message, "split the page, or raise [limits] page_bytes")

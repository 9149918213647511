"""Append to or replace a page's body, or one section of it."""

from wikitool.edit.documents import open_page, save_page, splicing, stamped
from wikitool.edit.outcome import Done
from wikitool.errors import WikiError
from wikitool.page import body as body_edits
from wikitool.page.frontmatter import foreign_header_end
from wikitool.page.model import Page
from wikitool.page.sections import Section, find_sections
from wikitool.result import some
from wikitool.wiki.plan import Plan


def append_text(plan: Plan, path: str, heading: str, text: str) -> Done:
    """A section that does not exist yet is added at the end."""
    page = _opened(plan, path)
    section = _section(path, page, heading, must_exist=False)
    if heading and not section:
        text = f"## {heading.lstrip('# ')}\n\n{text}"
    start, end = _span_in_body(page, section)
    save_body(plan, path, page, body_edits.append(page.body, text, start, end, page.newline))
    return Done(f"appended to {path}", path)


def replace_text(plan: Plan, path: str, heading: str, text: str) -> Done:
    page = _opened(plan, path)
    section = _section(path, page, heading, must_exist=True)
    start, end = _span_in_body(page, section)
    save_body(plan, path, page, body_edits.replace(page.body, text, start, end, page.newline))
    return Done(f"replaced {heading or 'the body'} in {path}", path)


def save_body(plan: Plan, path: str, page: Page, body: str) -> None:
    header = page.text[: page.body_start]
    save_page(
        plan,
        path,
        header + (page.newline if page.header and not header.endswith("\n") else "") + body,
    )


def _span_in_body(page: Page, section: Section | None) -> tuple[int, int]:
    if section is None:
        return max(foreign_header_end(page.text) - page.body_start, 0), len(page.body)
    return section.text_start - page.body_start, section.end - page.body_start


def _opened(plan: Plan, path: str) -> Page:
    with splicing(path):
        return stamped(plan, open_page(plan, path))


def _section(path: str, page: Page, heading: str, must_exist: bool) -> Section | None:
    if not heading:
        return None
    found = find_sections(page.sections, heading)
    if len(found) > 1:
        message = f"{path} has {len(found)} sections named {heading!r}"
        raise WikiError("ambiguous-section", message, "rename one, or replace the whole body")
    if must_exist and not found:
        hint = (
            "use `append` to add it; the page has: "
            f"{some([s.title[:40] for s in page.sections], 12) or 'none'}"
        )
        raise WikiError("no-such-section", f"{path} has no section {heading!r}", hint)
    return found[0] if found else None

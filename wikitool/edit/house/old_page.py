"""Keep a page that is edited like those beside it."""

from wikitool.edit.house import lines
from wikitool.edit.house.field_style import FieldStyle
from wikitool.edit.house.lines import example
from wikitool.edit.house.page_style import main_sections, style_around
from wikitool.edit.house.source_lists import (
    entries_like,
    has_a_remark,
    list_section,
    source_names,
    usual_source_list,
)
from wikitool.lazy import regex
from wikitool.lint.links import is_entry_page
from wikitool.page import body
from wikitool.page.model import Page
from wikitool.page.spellings import Role, heads_links, means
from wikitool.page.splice import apply_edits, remove_field, set_field
from wikitool.wiki.snapshot import Snapshot

_LINK_ITEMS = regex(r"(?:\s*+[-*+] (?:\[\[[^\[\]]+\]\]|\[[^\[\]]+\]\([^\s()]+\)))++\s*")


def place_for(snapshot: Snapshot, path: str, page: Page, added: Page) -> int:
    """Where a new section goes, or text without one.

    That is where the neighbours have it, or else above the page's closing sections and lines.
    """
    style, sections = style_around(snapshot, path), main_sections(page)
    own = next((each for each in added.sections[:1] if not each.start), None)
    title = own.title if own else ""
    if later := [each for each in sections if style.precedes(title, each.title)]:
        return later[0].start
    end = end_of_text(snapshot, path, page)
    # Bare links close an article under any heading. In an index or a log they are the content.
    is_an_article = snapshot.is_page(path) and not is_entry_page(snapshot, path)
    is_prose = is_an_article and not _LINK_ITEMS.fullmatch(added.text, own.text_start if own else 0)
    for each in reversed(sections if not heads_links(title) else []):
        is_a_list = is_prose and _LINK_ITEMS.fullmatch(page.text, each.text_start, end)
        is_closing = heads_links(each.title) or is_a_list or style.closes(each.title)
        if not is_closing or style.precedes(each.title, title):
            break
        end = each.start
    return end


def end_of_text(snapshot: Snapshot, path: str, page: Page) -> int:
    """Where the usual closing lines start. They are no part of the last section."""
    closing = lines.closing_lines(page.body)
    usual = style_around(snapshot, path).closing.models if closing else {}
    if not closing or closing[-1].label not in usual:
        return len(page.text)
    first = next(line for line in closing if line.label in usual)
    return page.text.rindex(first.start.rstrip())


def with_fields_alike(
    snapshot: Snapshot, path: str, old: Page, page: Page, written: list[str]
) -> tuple[Page, list[str]]:
    """Restyle the fields `written`, in which `page` differs from `old`. Returns notes too.

    Each gets the form that it had, or else the neighbours'. New `sources` are also named in the
    page's text, if that names its sources.
    """
    style = style_around(snapshot, path)
    page = FieldStyle([old]).applied(page, [key for key in written if old.fields.get(key)])
    if blank := [key for key in written if not old.fields.get(key)]:
        page = style.field_style.applied(page, blank)
    added = [each for each in page.texts_of("sources") if each not in old.texts_of("sources")]
    if not added:
        return page, []
    for key in (key for key in old.fields if means(key, Role.COUNT) and key not in written):
        if old.text_of(key) == str(len(old.texts_of("sources"))):
            page = set_field(page, key, str(len(page.texts_of("sources"))))
    listed, model = _with_sources(snapshot, path, page, added)
    is_spare = "sources" not in (*old.fields, *style.keys, *snapshot.settings.required)
    advice = f"{path} names its sources in its text too; give the new one the form"
    notes = [f"{advice} {example(model)}"] if model else []
    if model and not old.header:  # The note replaces the field, which would need frontmatter.
        listed = listed or page
    if listed and is_spare and page.fields["sources"] == added:
        listed = remove_field(listed, "sources")
        if not (old.header or listed.fields):
            listed = old.with_text(old.text[: old.body_start] + listed.body)
    return listed or page, notes


def _with_sources(
    snapshot: Snapshot, path: str, page: Page, names: list[str]
) -> tuple[Page | None, str]:
    """Add these sources to the page's list of sources, or else to its labelled line.

    Returns the page, or None if neither can take them; and an entry for the writer to copy, if
    anything is left to do by hand.
    """
    sources = [source_names(snapshot, name, path) for name in names]
    section, model = list_section(page), ""
    if section and (form := usual_source_list({path: page})):
        model = form.models[path]
        if entries := entries_like(snapshot, form.models, sources, path):
            last = max(section.text_start, min(section.end, end_of_text(snapshot, path, page)))
            present = page.text[section.text_start : last]
            if not (text := form.written([e for e in entries if e not in present], present)):
                return page, ""
            start, end = section.text_start - page.body_start, last - page.body_start
            listed = body.append(page.body, text, start, end, page.newline)
            page = page.with_text(page.text[: page.body_start] + listed)
            return page, model if has_a_remark(model) else ""
    style, edited = style_around(snapshot, path), None
    for line in (*lines.opening_lines(page), *lines.closing_lines(page.body)):
        if means(line.label, Role.LABEL):
            usual = (style.opening.models | style.closing.models).get(line.label, {})
            others = {other: each.value for other, each in usual.items()}
            models = {path: line.value} if line.value else others
            entries = entries_like(snapshot, models, sources, path)
            if entries and (at := page.text.find(line.text, page.body_start)) >= 0:
                values = [line.value, *(each for each in entries if each not in line.value)]
                value = lines.separator_in(others | models).join(filter(None, values))
                label = line.start if line.value else f"{line.start.rstrip()} "
                edit = (at, at + len(line.text), label + value + line.end)
                page = edited = page.with_text(apply_edits(page.text, [edit]))
            else:
                model = line.text
    return edited, model

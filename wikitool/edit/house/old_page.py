"""Keep a page that is edited like those beside it."""

from wikitool.edit.house import lines
from wikitool.edit.house.field_style import FieldStyle
from wikitool.edit.house.likeness import likeness_round, main_sections
from wikitool.edit.house.lines import example
from wikitool.edit.house.source_lists import (
    entries_like,
    has_a_remark,
    list_section,
    source_named,
    usual_list,
)
from wikitool.page import body
from wikitool.page.model import Page
from wikitool.page.spellings import Role, heads_links, means
from wikitool.page.splice import remove_field, set_field
from wikitool.wiki.snapshot import Snapshot


def place_for(snapshot: Snapshot, path: str, page: Page, title: str) -> int:
    """Where a new section goes, or text without one if `title` is empty.

    That is where the neighbours have it, or else above the page's closing lists and lines.
    """
    like, sections = likeness_round(snapshot, path), main_sections(page)
    if later := [each for each in sections if like.precedes(title, each.title)]:
        return later[0].start
    end = end_of_text(snapshot, path, page)
    for each in reversed(sections if not heads_links(title) else []):
        if not heads_links(each.title) or like.precedes(each.title, title):
            break
        end = each.start
    return end


def end_of_text(snapshot: Snapshot, path: str, page: Page) -> int:
    """Where the usual closing lines start. They are no part of the last section."""
    closing = lines.closing_lines(page.body)
    usual = likeness_round(snapshot, path).closing.models if closing else {}
    if not closing or closing[-1].label not in usual:
        return len(page.text)
    first = next(line for line in closing if line.label in usual)
    return page.text.rindex(first.start.rstrip())


def with_fields_alike(
    snapshot: Snapshot, path: str, old: Page, page: Page, written: list[str]
) -> tuple[Page, list[str]]:
    """`page` is `old` with changed fields, of which those in `written` were written whole.

    They get the form that they had, or else the neighbours'. New `sources` are also named in the
    text, if it names its sources. Returns notes too.
    """
    like = likeness_round(snapshot, path)
    page = FieldStyle([old]).applied(page, [key for key in written if old.fields.get(key)])
    if blank := [key for key in written if not old.fields.get(key)]:
        page = like.style.applied(page, blank)
    added = [each for each in page.texts_of("sources") if each not in old.texts_of("sources")]
    if not added:
        return page, []
    for key in (key for key in old.fields if means(key, Role.COUNT) and key not in written):
        if old.text_of(key) == str(len(old.texts_of("sources"))):
            page = set_field(page, key, str(len(page.texts_of("sources"))))
    listed, model = _with_sources(snapshot, path, page, added)
    is_spare = "sources" not in (*old.fields, *like.keys, *snapshot.settings.required)
    advice = f"{path} names its sources in its text too; give the new one the form"
    notes = [f"{advice} {example(model)}"] if model else []
    if listed and is_spare and page.fields["sources"] == added:
        listed = remove_field(listed, "sources")
        if not (old.header or listed.fields):
            listed = old.with_text(old.text[: old.body_start] + listed.body)
    return listed or page, notes


def _with_sources(
    snapshot: Snapshot, path: str, page: Page, names: list[str]
) -> tuple[Page | None, str]:
    """The page, if its list or its line could take them; and an entry, if the writer has work."""
    sources = [source_named(snapshot, name, path) for name in names]
    section, model = list_section(page), ""
    if section and (form := usual_list({path: page})):
        entries, model = entries_like(snapshot, form.models, sources, path), form.models[path]
        last = max(section.text_start, min(section.end, end_of_text(snapshot, path, page)))
        present = page.text[section.text_start : last]
        if entries:
            text = form.written([each for each in entries if each not in present], present)
            start, end = (at - page.body_start for at in (section.text_start, last))
            listed = body.append(page.body, text, start, end, page.newline) if text else page.body
            page = page.with_text(page.text[: page.body_start] + listed)
            return page, model if text and has_a_remark(model) else ""
    like, edited = likeness_round(snapshot, path), None
    for line in (*lines.opening_lines(page), *lines.closing_lines(page.body)):
        if means(line.label, Role.LABEL):
            usual = (like.opening.models | like.closing.models).get(line.label, {})
            others = {other: each.value for other, each in usual.items()}
            models = {path: line.value} if line.value else others
            entries = entries_like(snapshot, models, sources, path)
            values = [line.value, *(each for each in entries if each not in line.value)]
            value = lines.gap_in(others | models).join(filter(None, values))
            longer = f"{line.start if line.value else f'{line.start.rstrip()} '}{value}{line.end}"
            if entries and (at := page.text.find(line.text, page.body_start)) >= 0:
                after = page.text[at + len(line.text) :]
                page = edited = page.with_text(page.text[:at] + longer + after)
            else:
                model = line.text
    return edited, model

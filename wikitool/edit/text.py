"""Append to or replace a page's body, or one section of it."""

from wikitool.edit.addresses import existing_section, section_number
from wikitool.edit.documents import check_closed, open_page, save_page, splicing, with_body
from wikitool.edit.house.habits import has_a_style
from wikitool.edit.house.spacing import with_headings_spaced, with_run_continued
from wikitool.edit.kept_fields import date_field, stamped_if_a_page
from wikitool.edit.outcome import Done, listed
from wikitool.edit.shapes import shaped
from wikitool.edit.slips import check_no_elision, read_body
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.lint.links import is_entry_page
from wikitool.page import body as body_edits
from wikitool.page.continuation import continuation
from wikitool.page.fields import Value
from wikitool.page.frontmatter import foreign_header_end
from wikitool.page.model import Page, parse_text
from wikitool.page.names import anchor_key
from wikitool.page.new_page import without_heading
from wikitool.page.sections import Section, find_sections, shown_title
from wikitool.page.splice import set_field
from wikitool.wiki.plan import Plan

# What tells `C#` from `C++`, `< 5` from `> 5`, and `1.12` from `11.2`.
_TELLING_SIGNS = regex(r"[#+<>=%$€£]|\d+")
_LIST_STARTS = ("- ", "* ", "+ ", "|", "[^")  # Such text may be meant for the page's last list.


def append_text(plan: Plan, path: str, heading: str, text: str) -> Done:
    """A section that does not exist yet is added at the end, or in the wiki's own order."""
    text, fields = read_body(text, plan.before.settings.limits, is_section=bool(heading))
    page, notes = _opened(plan, path, fields, overwrite=False)
    number = section_number(path, page, heading) if heading else None
    section = None if number is None else page.sections[number]
    if section:
        text = _for_section(path, page, section, text)
    elif heading:
        section, title = _parent_and_title(path, page, heading)
        _check_no_twin(path, page, section, title)
        marks = "#" * (min(section.level + 1, 6) if section else 2)
        text = f"{marks} {title}\n\n{without_heading(text, title)}"
    elif page.sections and page.sections[0].level == 1:
        text = without_heading(text, page.sections[0].title)
    start, end = _span_in_body(plan, path, page, section)
    added, is_an_item = parse_text(text), text.lstrip().startswith(_LIST_STARTS)
    if section:
        own_end = min(end, body_edits.own_text_end(page, section) - page.body_start)
        # A row cannot stand alone, so it may join the table of the last subsection.
        fits = [continuation(page.prose[start:each], text) for each in (own_end, end)]
        is_a_row_below = text.lstrip().startswith("|") and fits[1] and not fits[0]
        if not is_a_row_below and all(s.start and s.level > section.level for s in added.sections):
            end = own_end
    elif has_a_style(plan.before) and not is_an_item:
        from wikitool.edit.house.old_page import place_for

        end = max(start, place_for(plan.before, path, page, added) - page.body_start)
    else:
        level = min([2, *(each.level for each in added.sections)])
        is_an_item |= bool(continuation(page.prose, text))
        end = body_edits.closing_start(page, level, is_an_item) - page.body_start
    if may_list_pages := is_entry_page(plan.after, path):
        from wikitool.edit.house import order

        end = order.above_the_footer(page, start, end, text)
    if end == len(page.body):
        check_closed(path, page.body)
    new = with_body(page, body_edits.append(page.body, text, start, end, page.newline))
    above = page.text[: page.body_start + end].rstrip()
    if has_a_style(plan.before) and new.text.startswith(above):
        new = with_run_continued(plan.before, path, new, len(above), text)
    if may_list_pages:
        new = order.with_entries_sorted_in(page, new)
    save_page(plan, path, _spaced(plan, path, page, new).text)
    return Done(f"appended to {path}", path, notes)


def _spaced(plan: Plan, path: str, old: Page, new: Page) -> Page:
    """Space the headings that an edit wrote like the page's others, or else like its peers'."""
    if not has_a_style(plan.before):
        return new
    from wikitool.edit.house.page_style import main_sections, style_around

    models = [old] if main_sections(old) else style_around(plan.before, path).models.values()
    return with_headings_spaced(new, models, old.text)


def _parent_and_title(path: str, page: Page, heading: str) -> tuple[Section | None, str]:
    """A new section that is named `Parent#Heading` goes under that parent, if the page has it."""
    heading = " ".join(heading.lstrip("# ").split())
    parent, _, title = heading.rpartition("#")
    is_nested = parent and title and not title.startswith(" ")  # Not so in `C# notes`.
    number = section_number(path, page, parent) if is_nested else None
    return (None, heading) if number is None else (page.sections[number], title)


def _check_no_twin(path: str, page: Page, parent: Section | None, title: str) -> None:
    """Refuse a new heading that differs from one of the page's only in punctuation or an emoji."""
    key, signs = anchor_key(title), _TELLING_SIGNS.findall(title)
    for each in page.sections:
        words = shown_title(each.title)
        is_nearby = not parent or parent.start < each.start < parent.end
        if key and is_nearby and (anchor_key(words), _TELLING_SIGNS.findall(words)) == (key, signs):
            message = f"{path} has no section {title!r}, but it has {each.title!r}"
            hint = "name that one; or leave `section` out, and open the body with the new heading"
            raise WikiError("no-such-section", message, hint)


def replace_text(plan: Plan, path: str, heading: str, text: str) -> Done:
    from wikitool.edit.losses import dropped_sections, dropped_text

    text, fields = read_body(text, plan.before.settings.limits, is_section=bool(heading))
    page, notes = _opened(plan, path, fields, overwrite=not heading)
    check_no_elision(text, page.body)
    section = None
    if heading:
        section = page.sections[existing_section(path, page, heading, "use `append` to add it; ")]
        text = _for_section(path, page, section, text)
    elif not text.strip():
        message = "`body` holds no text, which would erase the page"
        raise WikiError("bad-edit", message, "use `touch` for fields")
    start, end = _span_in_body(plan, path, page, section)
    new = with_body(page, body_edits.replace(page.body, text, start, end, page.newline))
    notes += dropped_sections(path, page, section, new) + dropped_text(plan, path, page, new)
    notes += broken_anchors(plan, path, page, new)
    save_page(plan, path, _spaced(plan, path, page, new).text)
    return Done(f"replaced {heading or 'the body'} in {path}", path, notes)


def broken_anchors(plan: Plan, path: str, old: Page, new: Page) -> tuple[str, ...]:
    from wikitool.edit.anchor_links import links_lost

    lost = links_lost(plan.after, path, old, new)
    return listed(f"these links point at a part of {path} that is gone", lost)


def _for_section(path: str, page: Page, section: Section, text: str) -> str:
    text = without_heading(text, section.title)
    outside = [each for each in page.sections if not section.start < each.start < section.end]
    for own in parse_text(text).sections:
        if own.level <= section.level and find_sections(outside, own.title):
            twice = f"the body holds the heading {own.title!r}, which {path} would then have twice"
            raise WikiError("bad-text", twice, "send one edit for each section")
    return text


def _span_in_body(plan: Plan, path: str, page: Page, section: Section | None) -> tuple[int, int]:
    if section is None:
        return max(foreign_header_end(page.text) - page.body_start, 0), len(page.body)
    end = section.end
    if end == len(page.text) and section.level > 1 and has_a_style(plan.before):
        from wikitool.edit.house.old_page import end_of_text

        end = max(section.text_start, end_of_text(plan.before, path, page))
    return section.text_start - page.body_start, end - page.body_start


def _opened(
    plan: Plan, path: str, fields: dict[str, Value], overwrite: bool
) -> tuple[Page, tuple[str, ...]]:
    """The page with today's date, and with the fields that came at the top of a body."""
    page = open_page(plan, path)
    fields = {key: value for key, value in fields.items() if key != date_field(plan.before, page)}
    kept = [key for key, value in fields.items() if page.fields.get(key, value) != value]
    with splicing(path):
        for key, value in fields.items():
            if page.fields.get(key) != value and (overwrite or key not in kept):
                page = set_field(page, key, shaped(key, value, plan.before.settings))
        page = stamped_if_a_page(plan, path, page)
    what = "changed" if overwrite else "was not used for"
    return page, listed(f"the frontmatter in the body {what} these fields of {path}", kept)

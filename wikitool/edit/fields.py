"""`touch`: stamp a page's date, and set, add or remove fields."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from wikitool.edit.documents import open_page, save_page, splicing
from wikitool.edit.house.habits import has_a_style
from wikitool.edit.kept_fields import (
    date_field,
    lacks_the_usual_date,
    own_dates,
    stamped,
    with_date,
)
from wikitool.edit.outcome import Done, Edited, run_edit
from wikitool.edit.shapes import shaped, shaped_items
from wikitool.edit.source_record import record_in
from wikitool.errors import WikiError
from wikitool.page import splice
from wikitool.page.fields import Value
from wikitool.page.model import Page
from wikitool.page.names import fold
from wikitool.page.tags import split_tags, tag_key
from wikitool.search.query.filters import Filter
from wikitool.search.query.selector import Selector
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import find_page
from wikitool.wiki.plan import Plan
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

# Of a source's record, this is the one field that its user sets.
_SKIPPED = "skipped"


class FieldEdits(NamedTuple):
    set: Sequence[tuple[str, Value]] = ()
    add: Sequence[tuple[str, Value]] = ()
    remove: Sequence[tuple[str, Value | None]] = ()  # None removes the whole field.
    keep_date: bool = False

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(key for key, _ in (*self.set, *self.add, *self.remove))

    def only(self, keys: Collection[str]) -> "FieldEdits":
        return self._replace(
            set=[each for each in self.set if each[0] in keys],
            add=[each for each in self.add if each[0] in keys],
            remove=[each for each in self.remove if each[0] in keys],
        )


def touch(
    wiki: WikiHandle, names: Sequence[str], only: Filter, edits: FieldEdits, dry_run: bool = False
) -> Edited:
    return run_edit(wiki, "touch", dry_run, lambda plan: touch_pages(plan, names, only, edits))


def touch_pages(plan: Plan, names: Sequence[str], only: Filter, edits: FieldEdits) -> list[Done]:
    """Touch those of the named pages, or with no name of all pages, that pass the filter."""
    if not names and only.is_empty:
        hint = "name the pages, or choose them by --type, --tag, --where or --links-to"
        raise WikiError("bad-usage", "no page was named", hint)
    edits = _shaped(edits, plan.before.settings)
    paths = list(dict.fromkeys(_page_or_source(plan.after, name, edits) for name in names))
    selector = Selector(plan.after)
    if not only.is_empty:
        chosen = selector.select(only)
        paths = [path for path in paths if path in chosen] if names else sorted(chosen)
    done = [_touch(plan, path, edits) for path in paths] or [Done("no page passes the filter")]
    return [done[0]._replace(notes=(*selector.warnings, *done[0].notes)), *done[1:]]


def _shaped(edits: FieldEdits, settings: Settings) -> FieldEdits:
    return edits._replace(
        set=[(key, shaped(key, value, settings)) for key, value in edits.set],
        add=[
            (key, item) for key, value in edits.add for item in shaped_items(key, value, settings)
        ],
    )


def _page_or_source(snapshot: Snapshot, name: str, edits: FieldEdits) -> str:
    """A source that has no page goes by its raw file, and can still have sections skipped."""
    is_a_source = edits.keys == {_SKIPPED} and name in snapshot.recorded_apart
    return name if is_a_source else find_page(snapshot, name)


def _touch(plan: Plan, path: str, edits: FieldEdits) -> Done:
    """`skipped` goes into a source's record where that lies apart, so the page keeps its style."""
    is_apart = _SKIPPED in edits.keys and path in plan.after.recorded_apart
    if not is_apart or (plan.after.is_page(path) and _SKIPPED in open_page(plan, path).fields):
        return _touch_page(plan, path, edits)
    record = record_in(plan.after, path)
    with splicing(record):
        save_page(plan, record, _edited(open_page(plan, record), edits.only([_SKIPPED])).text)
    if others := edits.keys - {_SKIPPED}:
        return _touch_page(plan, path, edits.only(others))
    return Done(f"touched the record of {path}", record)


def _edited(page: Page, edits: FieldEdits) -> Page:
    for key, item in edits.remove:
        if item is None:
            page = splice.remove_field(page, key)
        elif key == "tags" and isinstance(item, str):
            page = _without_tag(page, item)
        else:
            page = splice.remove_item(page, key, item)
    for key, value in edits.set:
        page = splice.set_field(page, key, value)
    for key, value in edits.add:
        page = splice.add_item(_with_tags_listed(page) if key == "tags" else page, key, value)
    return page


def _touch_page(plan: Plan, path: str, edits: FieldEdits) -> Done:
    original, is_styled = open_page(plan, path), has_a_style(plan.before)
    only_dates = not (edits.keys or edits.keep_date)
    if is_styled and only_dates and lacks_the_usual_date(plan.before, original):
        edits = FieldEdits(set=[(date_field(plan.before, original), date.today().isoformat())])
    removed = [tag_key(tag) for key, tag in edits.remove if key == "tags" and isinstance(tag, str)]
    with splicing(path):
        page = _edited(original, edits)
        notes = [
            f"{path} still has #{tag} in its text"
            for tag in removed
            if f"#{tag}" in fold(page.body) and tag in page.tags
        ]
        if is_styled and (edits.set or edits.add):
            from wikitool.edit.house.old_page import with_fields_alike

            written = [key for key, _ in edits.set if page.fields[key] != original.fields.get(key)]
            written += [key for key, _ in edits.add if not original.fields.get(key)]
            page, remarks = with_fields_alike(plan.rearranged, path, original, page, written)
            notes += remarks
        is_dated = own_dates(plan.before, page) != own_dates(plan.before, original)
        if not (edits.keep_date or is_dated or date_field(plan.before, original) in edits.keys):
            page = stamped(plan, page) if is_styled else with_date(plan, page)
    save_page(plan, path, page.text)
    return Done(
        f"{'unchanged' if page.text == original.text else 'touched'} {path}", path, (*notes,)
    )


def _without_tag(page: Page, tag: str) -> Page:
    """Remove it in each spelling that `--tag` finds."""
    listed = _with_tags_listed(page)
    spellings = [each for each in listed.texts_of("tags") if tag_key(each) == tag_key(tag)]
    for spelling in spellings:
        page = listed = splice.remove_item(listed, "tags", spelling)
    return page


def _with_tags_listed(page: Page) -> Page:
    """`tags: a, b` is one text to YAML, and must become a list before one of them can change."""
    tags = split_tags(page.text_of("tags"))
    return splice.set_field(page, "tags", [*tags]) if len(tags) > 1 else page

"""`touch`: stamp a page's date, and set, add or remove fields."""

from collections.abc import Sequence
from typing import NamedTuple

from wikitool.edit.documents import date_field, open_page, save_page, splicing, stamped
from wikitool.edit.outcome import Done, Edited, run_edit
from wikitool.page import splice
from wikitool.page.fields import Value
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import find_page
from wikitool.wiki.plan import Plan


class FieldEdits(NamedTuple):
    set: Sequence[tuple[str, Value]] = ()
    add: Sequence[tuple[str, Value]] = ()
    remove: Sequence[tuple[str, Value | None]] = ()  # None removes the whole field.


def touch(
    wiki: WikiHandle, names: Sequence[str], edits: FieldEdits, dry_run: bool = False
) -> Edited:
    def edit(plan: Plan) -> list[Done]:
        paths = dict.fromkeys(find_page(plan.before, name) for name in names)
        return [touch_page(plan, path, edits) for path in paths]

    return run_edit(wiki, "touch", dry_run, edit)


def touch_page(plan: Plan, path: str, edits: FieldEdits) -> Done:
    page = original = open_page(plan, path)
    with splicing(path):
        for key, item in edits.remove:
            if item is None:
                page = splice.remove_field(page, key)
            else:
                page = splice.remove_item(page, key, item)
        for key, value in edits.set:
            page = splice.set_field(page, key, value)
        for key, value in edits.add:
            page = splice.add_item(page, key, value)
        named = {key for key, _ in (*edits.set, *edits.add, *edits.remove)}
        if date_field(plan.before, original) not in named:
            page = stamped(plan, page)
    save_page(plan, path, page.text)
    return Done(f"{'unchanged' if page.text == original.text else 'touched'} {path}", path)

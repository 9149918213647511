"""Bring corrections into a page that has unpublished work, where git's merge of lines would fail.

A correction changes one sentence and adds a footnote at the end. Work on the same paragraph, or one
more footnote, would be a conflict; so would the edit by hand that the owner has just vouched for.
"""

from wikitool.claims.corrections.record import Correction, record_in
from wikitool.edit.corrections.rewrite import find_run, marks_in, rewritten
from wikitool.errors import WikiError
from wikitool.git.merge import Merged
from wikitool.git_publish.push.page_merge import settled
from wikitool.layout import is_correction_record
from wikitool.page.model import Page, parse
from wikitool.wiki.tree import Tree


def with_corrections_replayed(merged: Merged, old: Tree, own: Tree, new: Tree) -> Merged:
    """Where `new` changed a page only by corrections, apply those to our version of it."""
    by_page: dict[str, list[Correction]] = {}
    for path, was, now in new.changes_since(old.name):
        is_new = now and not was and is_correction_record(path) and own.read(path) is None
        record = record_in(new.read_entry(now)) if now and is_new else None
        if record and not record.ahead_of:
            by_page.setdefault(record.page, []).append(Correction(path, record))
    pages = {}
    for path, corrections in by_page.items():
        corrections.sort(key=lambda each: each.record.date)
        versions = [tree.read(path) for tree in (old, own, new)]
        if versions[0] == versions[1] or None in versions:
            continue
        before, edited, after = (parse(data or b"", new.settings.limits) for data in versions)
        both = None if edited.unreadable else _replayed(before, edited, corrections)
        if both and both[0].text == after.text:
            pages[path] = both[1].text.encode()
    return settled(merged, new, pages)


def _replayed(
    before: Page, edited: Page, corrections: list[Correction]
) -> tuple[Page, Page] | None:
    """Both pages with the corrections applied; None if one of the corrections does not apply."""
    for each in corrections:
        record = each.record
        old_marks = marks_in(before, find_run(before, record.old, record.section))
        try:
            theirs = rewritten(before, record.page, each)
            ours = rewritten(edited, record.page, each, old_marks)
        except WikiError:
            return None
        if not theirs or (record.new and not ours):
            return None
        # What is struck out may have been deleted by hand already.
        before, edited = theirs.page, ours.page if ours else edited
    return before, edited

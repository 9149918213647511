"""`merge`: fold one page into another."""

from functools import partial

from wikitool.claims.claim import claims_in
from wikitool.edit.anchor_links import AnchorMender, Place, anchored_links
from wikitool.edit.documents import is_closed, open_page, save_page, splicing, with_body
from wikitool.edit.kept_fields import date_field, stamped
from wikitool.edit.outcome import Done, Edited, listed, run_edit
from wikitool.edit.page_sources import (
    joined_uncited,
    listed_sources,
    missing_sources,
    uncited_claims,
    with_footnoted,
)
from wikitool.edit.relink import Relinker
from wikitool.edit.shapes import LIST_FIELDS
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page import body as body_edits
from wikitool.page.anchors import Anchors, Spot
from wikitool.page.excerpts import as_section
from wikitool.page.fields import as_list
from wikitool.page.frontmatter import foreign_header_end
from wikitool.page.model import Page
from wikitool.page.names import fold, stem
from wikitool.page.sections import explicit_ids
from wikitool.page.splice import add_item, set_field
from wikitool.page.yaml_text import Text, as_written, render
from wikitool.result import plural, some
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import find_page
from wikitool.wiki.plan import Plan

_COMMENT = regex(r"""(?<!\S)# [^"'\r\n]*(?=\r?\n)""")


def merge(wiki: WikiHandle, absorbed: str, survivor: str, dry_run: bool = False) -> Edited:
    return run_edit(wiki, "merge", dry_run, lambda plan: [merge_pages(plan, absorbed, survivor)])


def merge_pages(plan: Plan, absorbed_name: str, survivor_name: str) -> Done:
    snapshot = plan.after
    old, path = find_page(snapshot, absorbed_name), find_page(snapshot, survivor_name)
    if old == path:
        raise WikiError("bad-merge", f"both names mean {path}", "name two different pages")
    if old in snapshot.sources or path in snapshot.sources:
        hint = "use `wikitool ingest --supersedes` or `wikitool sources remove`"
        raise WikiError("bad-merge", "a source page is the only record of its source", hint)
    brought, present = (uncited_claims(snapshot, at, open_page(plan, at)) for at in (old, path))
    absorbed, mended = _with_anchors_mended(plan, old, path)
    snapshot = plan.after
    plan.write(old, None)
    # The survivor may be about more, and a sentence on one otter must not come to say it of all.
    relinker = Relinker(plan, snapshot, {old: path}, keeps_words=True)
    absorbed = relinker.rewritten(absorbed, old, path)
    mended = sorted({*mended, *relinker.rewrite_all(but=old)})
    title = absorbed.text_of("title") or stem(old)
    page = open_page(plan, path)
    skipped = ["title", date_field(snapshot, absorbed)]
    notes: tuple[str, ...] = ()
    is_uncited = claims_in(page) and not listed_sources(plan.after, path, page)
    if is_uncited and listed_sources(plan.after, path, absorbed):
        sources, notes = missing_sources(plan.after, absorbed, path, page)
        absorbed = with_footnoted(plan.after, path, absorbed, range(len(absorbed.text)), sources)
        skipped.append("sources")
    with splicing(path):
        page, conflicts = _merge_fields(page, absorbed, skipped)
        if fold(title) not in (fold(page.text_of("title")), fold(stem(path))):
            page = add_item(page, "aliases", Text(title))
        page = stamped(plan, page)
    parts = (page, present), (absorbed, brought)
    joined, remarks = joined_uncited(plan.after, path, partial(_joined, old), *parts)
    save_page(plan, path, joined.text)
    headings, own = [fold(each.title) for each in joined.sections], len(page.sections)
    if twice := sorted(set(headings[:own]) & set(headings[own:])):
        conflicts.append(f"{path} has these headings twice: {some(twice)}")
    if twice := sorted(explicit_ids(page.prose).keys() & explicit_ids(absorbed.prose).keys()):
        conflicts.append(f"both pages have these ids, and a link reaches the first: {some(twice)}")
    if foreign_header_end(absorbed.text):
        conflicts.append(f"the header of {old} is not YAML, and now stands in the text of {path}")
    if absorbed.header and (comments := _COMMENT.findall(absorbed.text, *absorbed.header)):
        conflicts.append(f"comments dropped from the frontmatter of {old}: {some(comments)}")
    notes += listed("links left in sources, which are never edited", relinker.left_in_sources())
    summary = f"merged {old} into {path}; links mended in {plural(len(mended), 'file')}"
    return Done(summary, path, (*conflicts, *notes, *remarks), restructured=True, gone=(old,))


def _with_anchors_mended(plan: Plan, old: str, path: str) -> tuple[Page, list[str]]:
    """Respell the links to those headings of `old` that `path` has too, since the first one wins.

    The result is the page at `old`, and the other files that changed.
    """
    absorbed, survivor = open_page(plan, old), open_page(plan, path)
    merged = _joined(old, survivor, absorbed)
    above = len(merged.sections) - len(absorbed.sections)
    if not is_closed(survivor.body) or above < len(survivor.sections):
        message = f"the end of {path} would swallow the text that is added"
        raise WikiError("bad-merge", message, "close its last code block or comment first")
    anchors, ids = Anchors(absorbed), explicit_ids(survivor.prose)
    for file, link in anchored_links(plan.after, {old}):
        if anchors.spot_of(link.anchor) in ids:
            message = f"{path} has the id {link.anchor} too, so {file}:{link.line} would reach it"
            raise WikiError("name-taken", message, "change one of the two first")

    def successor(page: str, spot: Spot) -> Place:
        return page, spot + above if isinstance(spot, int) else spot

    mender = AnchorMender(plan, {old: absorbed}, {old: merged}, successor)
    others = mender.mend_others()
    return mender.mended(absorbed, old), others


def _joined(old: str, page: Page, absorbed: Page) -> Page:
    addition = as_section(absorbed, absorbed.text_of("title") or stem(old))
    return with_body(page, body_edits.append(page.body, addition, 0, len(page.body), page.newline))


def _merge_fields(page: Page, absorbed: Page, skipped: list[str]) -> tuple[Page, list[str]]:
    conflicts = []
    for key_node, node in absorbed.tree.entries() if absorbed.tree else ():
        key, value = str(key_node.value), as_written(node)
        own = page.fields.get(key, "")
        if key in skipped or (key in page.fields and (own == value or not value)):
            continue
        if not own:
            page = set_field(page, key, value)
        elif isinstance(own, list) or isinstance(value, list) or key in LIST_FIELDS:
            for item in as_list(value):
                page = add_item(page, key, item)
        elif key == "created" and isinstance(own, str) and isinstance(value, str):
            page = set_field(page, key, min(own, value))
        else:
            conflicts.append(f"conflict in `{key}`: kept {render(own)}, dropped {render(value)}")
    return page, conflicts

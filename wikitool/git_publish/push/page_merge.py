"""Merge a page that two sides have edited, where git's merge of lines would fail or mislead.

Any two ingests stamp a page's date, add to its lists and its end, and take the next footnote
number. None of that is a disagreement. `own` is the unpublished side, which gives way to `other`.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, product

from wikitool.git.merge import Merged, Sides, merge_file
from wikitool.git.stage import tree_with
from wikitool.git.trees import renames
from wikitool.layout import has_marker
from wikitool.lazy import regex
from wikitool.page.fields import DATE_FIELDS, as_list
from wikitool.page.footnotes import REFERENCE
from wikitool.page.model import Page, parse
from wikitool.page.splice import (
    CannotSplice,
    add_item,
    apply_edits,
    remove_field,
    remove_item,
    set_field,
)
from wikitool.page.yaml_text import fields_as_written
from wikitool.wiki.tree import Tree

_COMMENT = regex(r"\s#.*")
_HEADING = regex(rb"(?m)^(#{1,6}) ")
_OPENING_HEADING = regex(rb"\s*(#{1,6}) .*\n")
_ITEM = regex(rb"[-*+] |\d+[.)] |\||\[\^[^\]]+\]:")  # Of a list, a table or the footnotes.
_END_OF_A_LIST = regex(rb"(?m)^\r?\n|^\|[ :]*-+[ :]*\|")  # Or the start of a table.
_INDENTED = regex(rb"[\r\n]*[ \t]")
_SHORTEST_PARAGRAPH_BYTES = 40
_REWORDED_PERCENT = 85


def with_pages_merged(merged: Merged, base: Tree, own: Tree, other: Tree) -> Merged:
    """Git's merge of these trees, with each page that both sides edited merged as a page."""
    # Git's list lacks the pages in which only footnote numbers clash.
    edited = dict(_edited_by_both(base, own, other)) | merged.conflicts
    pages = {}
    for place, sides in edited.items():
        path = place.removeprefix(other.prefix)
        versions = [other.read_entry(side) for side in sides if side and side.startswith("100644")]
        is_wanted = len(versions) == len(sides) and place.startswith(other.prefix)
        if is_wanted and (page := merged_page(other, path, *versions)):
            pages[path] = page
    return settled(merged, other, pages)


def _edited_by_both(base: Tree, own: Tree, other: Tree) -> Iterator[tuple[str, Sides]]:
    """Each such file's versions, by its path from the repository's top after any rename."""
    ours, theirs = ({c.path: c for c in side.changes_since(base.name)} for side in (own, other))
    both = ours.keys() & theirs.keys()
    has_removals = not all(ours[path].new and theirs[path].new for path in both)
    we_moved, they_moved = (
        renames(side.git, base.name, str(side.name), side.prefix) if has_removals else {}
        for side in (own, other)
    )
    for path in both:
        here, there = we_moved.get(path, path), they_moved.get(path, path)
        sides = Sides(ours[path].old, ours[here].new, theirs[there].new)
        yield other.prefix + (there if here == path else here), sides


def settled(merged: Merged, wiki: Tree, pages: dict[str, bytes]) -> Merged:
    """The merge with these pages in place of what git made of them."""
    places = {wiki.prefix + path for path in pages}
    conflicts = {path: sides for path, sides in merged.conflicts.items() if path not in places}
    return Merged(tree_with(wiki.git, merged.tree, pages), conflicts) if pages else merged


def merged_page(wiki: Tree, path: str, *versions: bytes) -> bytes | None:
    """Merge the base, own and other version. None if they disagree, or this is no written page."""
    settings = wiki.settings
    is_written = not path.startswith(settings.raw_prefixes) and not any(map(has_marker, versions))
    if not (path.endswith(".md") and is_written):
        return None
    base, own, other = pages = [parse(data, settings.limits) for data in versions]
    if any(page.unreadable for page in pages):
        return None
    headers = [page.text[: page.body_start].encode() for page in pages]
    header = merge_file(wiki.git, headers)
    if header is None:
        with suppress(CannotSplice):
            header = _merged_header(base, own, other, (settings.date_field, *DATE_FIELDS))
    labels = _new_labels(base, own, other)
    base, own = _relabelled(base, labels), _relabelled(own, labels)
    # If one side gave a label to a new footnote, the other's new marks still mean the old one.
    labels = _reassigned(base, other, own)
    base, own = _relabelled(base, labels), _relabelled(own, labels)
    labels = _reassigned(base, own, other)
    base, other = _relabelled(base, labels), _relabelled(other, labels)
    # Without a final line end, to add a line would be to change the one before it.
    ending = "" if other.body.endswith("\n") else other.newline
    bodies = [
        p.body if p.body.endswith("\n") else p.body + other.newline for p in (base, own, other)
    ]
    body = merge_file(wiki.git, [each.encode() for each in bodies], _with_both)
    if header is None or body is None:
        return None
    text = _with_each_note_once(other.with_text((header + body).decode()), base)
    return text.removesuffix(ending).encode() if text else None


def _merged_header(base: Page, own: Page, other: Page, dates: tuple[str, ...]) -> bytes | None:
    """Merge field by field. A list gets the changes of both sides, and a date the later one."""
    comments = {tuple(_COMMENT.findall(page.text, 0, page.body_start)) for page in (base, own)}
    if not own.tree or base.problem or own.problem or other.problem or len(comments) > 1:
        return None
    written = fields_as_written(own.tree)
    for key in base.fields | written:
        old, ours, theirs = base.fields.get(key), written.get(key), other.fields.get(key)
        if ours in (old, theirs):
            continue
        if isinstance(ours, list) and isinstance(theirs, list):
            for item in (each for each in ours if each not in as_list(old or [])):
                other = add_item(other, key, item)
            for item in (each for each in as_list(old or []) if each not in ours):
                other = remove_item(other, key, item)
        elif theirs == old:
            other = remove_field(other, key) if ours is None else set_field(other, key, ours)
        elif key in dates:
            other = set_field(other, key, max(ours or "", theirs or "", key=str))
        else:
            return None
    return other.text[: other.body_start].encode()


def _new_labels(base: Page, own: Page, other: Page) -> dict[str, str]:
    """The labels that `base` and `own` must change, so that each mark keeps its footnote."""
    old, ours, theirs = map(_notes_of, (base, own, other))
    # As when an earlier commit of ours had to give up its labels.
    renumbered = {text: label for label, text in theirs.items() if old.get(label) != text}
    labels = {
        label: renumbered[text]
        for label, text in old.items()
        if text in renumbered and theirs.get(label) != text
    }
    clashing = [
        label
        for label, text in (old | ours).items()
        if label not in labels and theirs.get(label, text) != text
        if label not in old or label in labels.values()
    ]
    return labels | _free_labels(clashing, base, own, other)


def _reassigned(base: Page, changer: Page, user: Page) -> dict[str, str]:
    """Free labels for footnotes that `changer` replaced with their claims, but `user` took up."""
    old, changed = _notes_of(base), _notes_of(changer)
    before, kept, used = map(_marks_of, (base, changer, user))
    replaced = {label for label, text in old.items() if changed.get(label, text) != text}
    only_reworded, taken_up = ({label for label, _ in s} for s in (before & kept, used - before))
    return _free_labels(sorted((replaced & taken_up) - only_reworded), base, changer, user)


def _free_labels(labels: list[str], *pages: Page) -> dict[str, str]:
    taken = {label for page in pages for label in _notes_of(page)}
    return dict(zip(labels, (n for n in map(str, count(1)) if n not in taken), strict=False))


def _marks_of(page: Page) -> set[tuple[str, str]]:
    """Each mark's label, with the words of the line that lead up to it."""
    lines = (REFERENCE.split(line) for line in page.prose.splitlines() if line[:2] != "[^")
    return {
        (parts[n].casefold(), parts[n - 1] or parts[0])
        for parts in lines
        for n in range(1, len(parts), 2)
    }


def _with_each_note_once(page: Page, base: Page) -> str | None:
    """Drop a footnote that both sides added, and restore one that a new mark needs.

    None if one label has two footnotes.
    """
    notes: dict[str, str] = {}
    repeats = []
    for note in (each for each in page.notes if each.label):
        label, text = note.label.casefold(), page.text[note.text_start : note.end].strip()
        if label in notes:
            repeats.append((note.start, note.end + 1, ""))
        if notes.setdefault(label, text) != text:
            return None
    missing = {label for label, _ in _marks_of(page) - _marks_of(base)} - notes.keys()
    lost = [
        base.text[n.start : n.end].rstrip() for n in base.notes if n.label.casefold() in missing
    ]
    return apply_edits(page.text, repeats) + "".join(page.newline + n + page.newline for n in lost)


def _notes_of(page: Page) -> dict[str, str]:
    return {
        n.label.casefold(): page.text[n.text_start : n.end].strip() for n in page.notes if n.label
    }


def _relabelled(page: Page, labels: dict[str, str]) -> Page:
    marks = ((mark.span(1), mark[1].casefold()) for mark in REFERENCE.finditer(page.prose))
    edits = [(*span, labels[label]) for span, label in marks if label in labels]
    text = page.text[: page.body_start] + apply_edits(page.body, edits)
    return page.with_text(text) if edits else page


def _with_both(base: bytes, own: bytes, other: bytes) -> bytes | None:
    """Settle a conflict in which one side only adds lines, after or before the other's change."""
    for first, second in ((other, own), (own, other)):
        added = second.removeprefix(base)
        # What belongs to the old lines, as a row to its table, cannot stay without them.
        adds_below = second.startswith(base) and _stays_out_of(base, added) and _joined(base, added)
        if adds_below and (both := _joined(first, added)):
            return both
        if first.endswith(base) and (both := _joined(first.removesuffix(base), second)):
            return both
    return None


def _joined(first: bytes, second: bytes) -> bytes | None:
    """These lines in this order, unless the second would run on in a block of the first."""
    shorter, longer = sorted((first, second), key=len)
    above, is_repeated, _ = (b"\n" + longer).partition(b"\n" + shorter)
    if is_repeated and _stays_out_of(above, shorter):
        return longer
    heading = _OPENING_HEADING.match(second)
    if heading and first.startswith(heading[0]):
        rest = _joined(first[heading.end() :], second[heading.end() :])
        return rest and heading[0] + rest
    if not _stays_out_of(first, second) or _INDENTED.match(second) or _restates(first, second):
        return None
    if not first.splitlines()[-1]:
        return first + second.lstrip(b"\r\n")
    is_one_list = _ITEM.match(first) and _ITEM.match(second) and not _END_OF_A_LIST.search(first)
    return first + second if heading or is_one_list or not second.splitlines()[0] else None


def _stays_out_of(first: bytes, second: bytes) -> bool:
    """Whether `second` can follow `first` without falling into a section that begins there."""
    heading = _OPENING_HEADING.match(second)
    return all(heading and len(heading[1]) <= len(marks) for marks in _HEADING.findall(first))


def _restates(first: bytes, second: bytes) -> bool:
    """Whether both hold a version of one paragraph, of which a person must choose one."""
    from rapidfuzz.fuzz import partial_ratio

    pairs = product(_paragraphs(first), _paragraphs(second))
    return any(partial_ratio(*pair, score_cutoff=_REWORDED_PERCENT) for pair in pairs)


def _paragraphs(text: bytes) -> list[bytes]:
    """The long lines, except items and headings, which often differ in one name only."""
    lines = (line for line in text.splitlines() if len(line) >= _SHORTEST_PARAGRAPH_BYTES)
    return [line for line in lines if not (_ITEM.match(line) or _HEADING.match(line))]

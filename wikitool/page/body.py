"""Add to or replace part of a page's body, keeping every footnote with its claim."""

import re
from collections.abc import Callable
from itertools import count

from wikitool.lazy import regex
from wikitool.page.continuation import continuation
from wikitool.page.echoes import echoes, unfilled
from wikitool.page.footnotes import REFERENCE, Footnote, all_notes, footnotes
from wikitool.page.mask import mask
from wikitool.page.model import Page
from wikitool.page.sections import Section
from wikitool.page.spellings import heads_links
from wikitool.page.splice import Edit, apply_edits

# The address and the title may each stand on a line of their own.
_LINK_DEFINITION = regex(
    r"^ {0,3}\[([^\[\]^\n][^\[\]\n]*)\]:[ \t]*+"
    r"""(?:\r?\n[ \t]*+(?=\S++[ \t\r]*+(?:$|["'(])))?(\S+).*"""
    r"""(?:\n[ \t]*+(?:"[^"\n]*"|'[^'\n]*'|\([^()\n]*\))[ \t\r]*$)?""",
    re.MULTILINE,
)
_INDENTED = regex(r"(?:(?:\n[ \t\r]*+(?=\n))*+\n(?: {4}|\t).*)++")
_LINE_END = regex(r"\r?\n")
_LINK_LABEL = regex(r"(?<!\[)\[([^\[\]\n]+)\](\[\])?(?![\[\](])")


def append(
    body: str, addition: str, start: int, end: int, newline: str, continues: bool = True
) -> str:
    """Add to the end of `body[start:end]`, above its footnotes and in place of a placeholder.

    With `continues`, rows or items join the table or list that it ends in.
    """
    addition = _without_clashes(addition, body)
    prose = mask(body)
    at = end
    for note in reversed(_definitions(body)):
        if start <= note.start < at and not body[note.end : at].strip():
            at = note.start
    text, notes = _split_notes(addition)
    text = _trimmed(text, "\n")
    placeholders = [(a, b, "") for a, b in echoes(body) if start <= a < at and body[a] == "<"]
    if placeholders:  # Text for another section does not fill a placeholder.
        waiting = {a for a, _ in unfilled(f"{body[:at]}\n\n{text}")}
        placeholders = [edit for edit in placeholders if edit[0] not in waiting]
    if continues and not placeholders and (more := continuation(prose[start:at], text)):
        line_end = _LINE_END.search(body, len(body[:at].rstrip()))
        at = line_end.start() if line_end else len(body)
        joined = body[:at] + f"\n{more}".replace("\n", newline) + body[at:]
    else:
        head = apply_edits(body[:at], placeholders)
        joined = _join([head, _trimmed(text, newline), body[at:]], newline)
    return _with_notes(joined, notes, newline, ends_open=bool(body) and not body.endswith("\n"))


def own_text_end(page: Page, section: Section) -> int:
    """Where a section's subsections start. Text below them would seem to belong to the last."""
    return next((each.start for each in page.sections if each.start > section.start), section.end)


def closing_start(page: Page, level: int, is_an_item: bool = False) -> int:
    """Where the sections start that close a page: its footnotes, sources and related pages.

    `level` is that of a heading to be put there. An item may be meant for one of those lists.
    """
    end = len(page.text)
    for each in reversed([each for each in page.sections if each.level <= level]):
        text, notes = _split_notes(page.text[each.text_start : end])
        has_only_notes = notes and not _LINK_DEFINITION.sub("", text).strip()
        is_the_title = each.level == 1 and each == page.sections[0]
        if is_the_title or not (has_only_notes or (heads_links(each.title) and not is_an_item)):
            break
        end = each.start
    return end


def insert(body: str, words: str, start: int, end: int, newline: str) -> str:
    """Put `words` in place of `body[start:end]`, and their footnotes with the others."""
    text, notes = _split_notes(_without_clashes(words, body))
    if notes:
        text = text.rstrip("\n") + "\n" * body.endswith("\n", start, end)
    joined = body[:start] + text.replace("\n", newline) + body[end:]
    return _with_notes(joined, notes, newline, ends_open=not body.endswith("\n"))


def excerpt(body: str, start: int, end: int, destination: str) -> str:
    """`body[start:end]`, with just the footnotes and link definitions that it needs elsewhere."""
    prose, there = mask(body), mask(destination)
    notes = _definitions(body)
    bare = _without_notes(prose, notes)
    own = _labels(bare[start:end]) | _unmarked(notes, prose, lambda note: start <= note.start < end)
    own = _with_nested(own, notes, prose)
    present = {_text_of(destination, note) for note in _definitions(destination)}
    carried = [
        _text_of(body, note)
        for note in notes
        if note.label.casefold() in own
        if _text_of(body, note) not in present or _labels(prose[note.text_start : note.end])
    ]
    users = _LINK_DEFINITION.sub("", "".join([bare[start:end], *carried])).casefold()
    others = _LINK_DEFINITION.sub("", prose).casefold()
    left_out = [_removal(note) for note in notes if start <= note.start < end]
    definitions = []
    for match in _LINK_DEFINITION.finditer(bare):
        label, is_inside = f"[{match[1].casefold()}]", start <= match.start() < end
        if label in users and not is_inside:
            definitions.append(body[match.start() : match.end()].rstrip("\r"))
        elif label not in users and label in others and is_inside:
            left_out.append((match.start(), match.end() + 1, ""))
    text = apply_edits(body[:end], left_out)[start:]
    whole = _join([text, "\n".join(definitions), "\n".join(carried)], "\n").replace("\r\n", "\n")
    # An undefined mark is relabelled, or a footnote of the destination would capture it.
    undefined = own - {note.label.casefold() for note in notes}
    captured = undefined & {note.label.casefold() for note in _definitions(destination)}
    return _relabelled(whole, sorted(captured), _labels(there))


def replace(body: str, replacement: str, start: int, end: int, newline: str) -> str:
    """Replace `body[start:end]`. Footnotes that are still marked stay; the others go with it."""
    prose = mask(body)
    notes = _definitions(body)
    incoming = mask(replacement)
    # Notes are blanked, since one is needed only if the text that stays refers to it.
    bare = _without_notes(prose, notes)
    borrowed = _labels(incoming) - {note.label.casefold() for note in footnotes(incoming)}
    unmarked = _unmarked(notes, prose, lambda note: not start <= note.start < end)
    needed = _with_nested(borrowed | unmarked | _labels(bare[:start] + bare[end:]), notes, prose)
    released = _with_nested(_labels(bare[start:end]), notes, prose) - needed
    dropped = [_removal(note) for note in notes if note.label.casefold() in released]
    head = apply_edits(body[:start], [edit for edit in dropped if edit[0] < start])
    tail = apply_edits(body[end:], [(a - end, b - end, "") for a, b, _ in dropped if a >= end])
    rescued = [
        _text_of(body, n) for n in notes if start <= n.start < end and n.label.casefold() in needed
    ]
    text, added = _split_notes(_without_clashes(replacement, "\n\n".join([head, tail, *rescued])))
    users = "".join([prose[:start], prose[end:], incoming, *rescued]).casefold()
    redefined = _link_targets(incoming)
    definitions = [
        body[match.start() : match.end()].rstrip("\r")
        for match in _LINK_DEFINITION.finditer(prose, start, end)
        if f"[{match[1].casefold()}]" in users and match[1].casefold() not in redefined
    ]
    joined = _join([head, _trimmed(text, newline), newline.join(definitions), tail], newline)
    return _with_notes(joined, rescued + added, newline, bool(body) and not body.endswith("\n"))


def unused_labels(body: str) -> set[str]:
    """The labels of the footnotes that the text does not lead to, directly or through another."""
    prose, notes = mask(body), _definitions(body)
    used = _with_nested(_labels(_without_notes(prose, notes)), notes, prose)
    return {note.label.casefold() for note in notes} - used


def without_footnotes(body: str, labels: set[str]) -> str:
    unwanted = [note for note in _definitions(body) if note.label.casefold() in labels]
    rest = apply_edits(body, map(_removal, unwanted))
    ending = body[len(body.rstrip("\r\n")) :]
    return rest.rstrip("\r\n") + ending


def _definitions(text: str) -> list[Footnote]:
    """The footnotes that are defined apart from their marks, each with any quotation below it.

    A footnote includes the indented lines below it, found in `text` since the mask blanks code.
    """
    prose = mask(text)
    notes = [note for note in all_notes(prose, 0, footnotes(prose)) if note.label]
    return [
        note._replace(end=more.end()) if (more := _INDENTED.match(text, note.end)) else note
        for note in notes
    ]


def _removal(note: Footnote) -> Edit:
    """The edit that removes a footnote and its line end."""
    return note.start, note.end + 1, ""


def _without_notes(prose: str, notes: list[Footnote]) -> str:
    return apply_edits(prose, [(n.start, n.end, " " * (n.end - n.start)) for n in notes])


def _unmarked(notes: list[Footnote], prose: str, is_wanted: Callable[[Footnote], bool]) -> set[str]:
    """The labels of the wanted notes that no mark refers to. These stay with their section."""
    marked = _labels(apply_edits(prose, [(note.start, note.text_start, " ") for note in notes]))
    return {note.label.casefold() for note in notes if is_wanted(note)} - marked


def _labels(prose: str) -> set[str]:
    return {label.casefold() for label in REFERENCE.findall(prose)}


def _link_targets(prose: str) -> dict[str, str]:
    return {label.casefold(): target for label, target in _LINK_DEFINITION.findall(prose)}


def _with_nested(labels: set[str], notes: list[Footnote], prose: str) -> set[str]:
    """These labels, and those that their notes refer to."""
    inner = {note.label.casefold(): _labels(prose[note.text_start : note.end]) for note in notes}
    while more := set().union(*(inner.get(label, ()) for label in labels)) - labels:
        labels = labels | more
    return labels


def _relabelled(text: str, labels: list[str], taken: set[str]) -> str:
    """Give these footnotes numbers that are neither taken nor in the text."""
    prose = mask(text)
    used = taken | _labels(prose)
    free = (str(number) for number in count(1) if str(number) not in used)
    numbers = dict(zip(labels, free, strict=False))
    marks = ((match.span(1), match[1].casefold()) for match in REFERENCE.finditer(prose))
    return apply_edits(text, [(*span, numbers[old]) for span, old in marks if old in numbers])


def _without_clashes(addition: str, body: str) -> str:
    """Relabel the footnotes and reference links of `addition` that `body` defines too."""
    prose = mask(body)
    taken = _labels(prose)
    if not _split_notes(addition)[0].strip():  # Footnotes alone define the undefined marks.
        taken &= {note.label.casefold() for note in footnotes(prose)}
    defined = dict.fromkeys(note.label.casefold() for note in footnotes(mask(addition)))
    addition = _relabelled(addition, [label for label in defined if label in taken], taken)

    own_prose, edits = mask(addition), []
    targets, own_targets = _link_targets(prose), _link_targets(own_prose)
    for label, target in own_targets.items():
        if targets.get(label, target) == target:
            continue
        numbered = (f"{label}-{number}" for number in count(2))
        fresh = next(each for each in numbered if each not in targets | own_targets)
        for match in _LINK_LABEL.finditer(own_prose):
            if match[1].casefold() == label:
                before = own_prose[match.start() - 1 : match.start()]
                after = own_prose[match.end() : match.end() + 1]
                is_label_alone = before == "]" or (after == ":" and before in ("", "\n", " "))
                shown = "" if is_label_alone else f"[{match[1]}]"
                edits.append((*match.span(), f"{shown}[{fresh}]"))
    return apply_edits(addition, edits)


def _split_notes(text: str) -> tuple[str, list[str]]:
    notes = _definitions(text)
    return apply_edits(text, map(_removal, notes)), [_text_of(text, note) for note in notes]


def _text_of(body: str, note: Footnote) -> str:
    return body[note.start : note.end].rstrip("\r")


def _trimmed(text: str, newline: str) -> str:
    return text.replace("\r\n", "\n").strip("\n").replace("\n", newline)


def _join(blocks: list[str], newline: str) -> str:
    """Put a blank line between blocks, adding only the line ends that are missing."""
    joined = ""
    for block in filter(str.strip, blocks):
        while joined and not joined.replace("\r", "").endswith("\n\n"):
            joined += newline
        joined += block
    return joined


def _with_notes(body: str, notes: list[str], newline: str, ends_open: bool) -> str:
    """Append footnotes, to any that end the body. Add a final line end unless `ends_open`."""
    if notes:
        block = _trimmed("\n".join(notes), newline)
        last = _definitions(body)[-1:]
        if last and not body[last[0].end :].strip():
            body = body.rstrip("\r\n") + newline + block
        else:
            body = _join([body, block], newline)
    return body if ends_open or not body or body.endswith("\n") else body + newline

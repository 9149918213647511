"""Add to or replace part of a page's body, keeping every footnote with its claim."""

import re
from itertools import count

from wikitool.page.echoes import echoes
from wikitool.page.footnotes import REFERENCE, Footnote, footnotes
from wikitool.page.masking import mask
from wikitool.page.splice import apply_edits

_LINK_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]^\n][^\[\]\n]*)\]:[ \t]*(\S+).*", re.MULTILINE)
_LINK_LABEL = re.compile(r"(?<!\[)\[([^\[\]\n]+)\](\[\])?(?![\[\](])")


def append(body: str, addition: str, start: int, end: int, newline: str) -> str:
    """Add to the end of `body[start:end]`, above its footnotes and in place of a placeholder."""
    addition = _without_clashes(addition, body)
    prose = mask(body)
    placeholders = [(a, b, "") for a, b in echoes(body) if start <= a < end and body[a] == "<"]
    at = end
    for note in reversed(footnotes(prose)):
        if start <= note.start < at and not body[note.end : at].strip():
            at = note.start
    text, notes = _split_notes(addition)
    joined = _join(
        [apply_edits(body[:at], placeholders), _lines(text, newline), body[at:]], newline
    )
    return _with_notes(joined, notes, newline, ends_open=bool(body) and not body.endswith("\n"))


def replace(body: str, replacement: str, start: int, end: int, newline: str) -> str:
    """Replace `body[start:end]`. Footnotes that are still marked stay; the others go with it."""
    prose = mask(body)
    notes = footnotes(prose)
    incoming = mask(replacement)
    # What stays, without the notes: a note is needed only if something that stays refers to it.
    bare = apply_edits(prose, [(n.start, n.end, " " * (n.end - n.start)) for n in notes])
    borrowed = _labels(incoming) - {note.label.casefold() for note in footnotes(incoming)}
    needed = _with_nested(borrowed | _labels(bare[:start] + bare[end:]), notes, prose)
    released = _with_nested(_labels(bare[start:end]), notes, prose) - needed
    dropped = [
        (n.start, min(n.end + 1, len(body)), "") for n in notes if n.label.casefold() in released
    ]
    head = apply_edits(body[:start], [edit for edit in dropped if edit[0] < start])
    tail = apply_edits(body[end:], [(a - end, b - end, "") for a, b, _ in dropped if a >= end])
    rescued = [
        _text(body, n) for n in notes if start <= n.start < end and n.label.casefold() in needed
    ]
    text, added = _split_notes(_without_clashes(replacement, "\n\n".join([head, tail, *rescued])))
    users = "".join([prose[:start], prose[end:], incoming, *rescued]).casefold()
    redefined = {label.casefold() for label, _ in _LINK_DEFINITION.findall(incoming)}
    definitions = [
        body[match.start() : match.end()].rstrip("\r")
        for match in _LINK_DEFINITION.finditer(prose, start, end)
        if f"[{match[1].casefold()}]" in users and match[1].casefold() not in redefined
    ]
    joined = _join([head, _lines(text, newline), newline.join(definitions), tail], newline)
    return _with_notes(joined, rescued + added, newline, bool(body) and not body.endswith("\n"))


def _labels(prose: str) -> set[str]:
    return {label.casefold() for label in REFERENCE.findall(prose)}


def _with_nested(labels: set[str], notes: list[Footnote], prose: str) -> set[str]:
    """These labels, and those that their notes refer to."""
    inner = {note.label.casefold(): _labels(prose[note.text_start : note.end]) for note in notes}
    while more := set().union(*(inner.get(label, ()) for label in labels)) - labels:
        labels = labels | more
    return labels


def _without_clashes(addition: str, body: str) -> str:
    """Relabel the footnotes and reference links of `addition` that `body` defines too."""
    prose, own_prose = mask(body), mask(addition)
    taken = _labels(prose)
    used = taken | _labels(own_prose)
    free = (str(number) for number in count(1) if str(number) not in used)
    defined = dict.fromkeys(note.label.casefold() for note in footnotes(own_prose))
    labels = {label: next(free) for label in defined if label in taken}
    marks = ((match, match[1].casefold()) for match in REFERENCE.finditer(own_prose))
    edits = [(*match.span(1), labels[label]) for match, label in marks if label in labels]

    targets = {label.casefold(): target for label, target in _LINK_DEFINITION.findall(prose)}
    own_targets = {
        label.casefold(): target for label, target in _LINK_DEFINITION.findall(own_prose)
    }
    for label, target in own_targets.items():
        if targets.get(label, target) == target:
            continue
        fresh = next(
            f"{label}-{n}" for n in count(2) if f"{label}-{n}" not in targets | own_targets
        )
        for match in _LINK_LABEL.finditer(own_prose):
            if match[1].casefold() == label:
                before, after = (
                    own_prose[match.start() - 1 : match.start()],
                    own_prose[match.end() :][:1],
                )
                is_label_alone = before == "]" or (after == ":" and before in ("", "\n", " "))
                edits.append(
                    (*match.span(), f"[{fresh}]" if is_label_alone else f"[{match[1]}][{fresh}]")
                )
    return apply_edits(addition, edits)


def _split_notes(text: str) -> tuple[str, list[str]]:
    notes = footnotes(mask(text))
    rest = apply_edits(text, [(note.start, min(note.end + 1, len(text)), "") for note in notes])
    return rest, [_text(text, note) for note in notes]


def _text(body: str, note: Footnote) -> str:
    return body[note.start : note.end].rstrip("\r")


def _lines(text: str, newline: str) -> str:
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
    if notes:
        block = _lines("\n".join(notes), newline)
        last = footnotes(mask(body))[-1:]
        if last and not body[last[0].end :].strip():
            body = body.rstrip("\r\n") + newline + block
        else:
            body = _join([body, block], newline)
    return body if ends_open or not body or body.endswith("\n") else body + newline

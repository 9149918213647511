"""Word-level differences between two texts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from wikitool.lazy import regex

# A link's target and a date are one word each; so is each character of an unspaced script.
_WORD = regex(
    r"\[\[[^\[\]|#\n]+|\]\([^()\s]+|\d{4}-\d\d-\d\d"
    r"|[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+|\s+|."
)
_CONTEXT = 120
_MOST_COMPARISONS = 400_000_000


class Piece(NamedTuple):
    kind: str  # "same", "removed" or "added"
    text: str


class Hunk(NamedTuple):
    line: int
    pieces: list[Piece]


def word_diff(old: str, new: str) -> list[Hunk]:
    old_lines, new_lines = old.splitlines(True), new.splitlines(True)
    return [
        Hunk(start + 1, pieces_between("".join(removed), "".join(added)))
        for is_same, start, removed, added in _blocks(old_lines, new_lines)
        if not is_same
    ]


def edits(old: str, new: str) -> Iterator[tuple[int, str, str]]:
    """The same differences, each as its offset in `new`, what was removed and what was added."""
    offset = 0
    for is_same, _, removed, added in _blocks(old.splitlines(True), new.splitlines(True)):
        text = "".join(added)
        for shared, gone, come in [(text, "", "")] if is_same else _runs("".join(removed), text):
            if gone or come:
                yield offset + len(shared), gone, come
            offset += len(shared) + len(come)


def pieces_between(old: str, new: str) -> list[Piece]:
    pieces = []
    for before, gone, come in _runs(old, new):
        pieces += [
            Piece("same", _shortened(before)),
            Piece("removed", gone),
            Piece("added", come),
        ]
    return [piece for piece in pieces if piece.text]


def _runs(old: str, new: str) -> list[tuple[str, str, str]]:
    """The diff as triples: shared text, then what was removed and what was added after it."""
    if not old or not new:  # As in a new page, which need not be cut into words.
        return [("", old, new)]
    runs: list[tuple[str, str, str]] = []
    shared = ""
    for is_same, _, removed, added in _blocks(_WORD.findall(old), _WORD.findall(new)):
        if is_same:
            shared = "".join(added)
            continue
        # Two edits with only a space between them read better as one.
        if runs and shared == " ":
            before, gone, come = runs.pop()
            runs.append((before, f"{gone} {''.join(removed)}", f"{come} {''.join(added)}"))
        else:
            runs.append((shared, "".join(removed), "".join(added)))
        shared = ""
    return [*runs, (shared, "", "")]


def _shortened(text: str) -> str:
    return text if len(text) <= 3 * _CONTEXT else f"{text[:_CONTEXT]} … {text[-_CONTEXT:]}"


def _blocks(
    old: Sequence[str], new: Sequence[str]
) -> Iterator[tuple[bool, int, Sequence[str], Sequence[str]]]:
    """Alternating runs of same and changed items, with where each starts in `new`."""
    if len(old) * len(new) > _MOST_COMPARISONS:
        yield False, 0, old, new
        return
    at_old = at_new = 0
    # Numbers, since rapidfuzz would compare longer strings by their hashes.
    numbers: dict[str, int] = {}
    coded = [[numbers.setdefault(item, len(numbers)) for item in side] for side in (old, new)]
    for start_old, start_new, size in Indel.opcodes(coded[0], coded[1]).as_matching_blocks():
        if (start_old, start_new) != (at_old, at_new):
            yield False, at_new, old[at_old:start_old], new[at_new:start_new]
        at_old, at_new = start_old + size, start_new + size
        if size:
            yield True, start_new, old[start_old:at_old], new[start_new:at_new]

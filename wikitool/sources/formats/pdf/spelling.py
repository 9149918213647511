"""Spell a line as the page shows it, where the text layer spells it otherwise."""

import re
import unicodedata
from bisect import bisect
from itertools import groupby

from wikitool.sources.formats.blocks import UNREADABLE
from wikitool.sources.formats.inline import Style, fraction
from wikitool.sources.formats.pdf.geometry import Box
from wikitool.sources.formats.pdf.glyphs import mark_scripts
from wikitool.sources.formats.pdf.lines import WORD_GAP, Glyph, Line, box_of, joined, text_of

# Control codes, private-use codes and noncharacters, which say nothing of a glyph's shape.
_NAMELESS = "[\0-\x1f\x7f-\x9f\ue000-\uf8ff\ufffe\uffff\U0002fffe\U0002ffff\U000f0000-\U0010ffff]"
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
_ACCENTS = dict(zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", _COMBINING, strict=True))
_SCRIPTS = Style.RAISED | Style.LOWERED
_MOST_BARS = 50
_LONGEST_TERM = 200


def respelled(lines: list[Line], level_rules: list[Box]) -> list[Line]:
    result = []
    for glyphs in _with_stacked_fractions([line.glyphs for line in lines], level_rules):
        if not "".join([glyph.text for glyph in glyphs]).replace(" ", "").isalnum():
            _replace_nameless(glyphs)
            glyphs = _with_accents(glyphs)
        line = Line(glyphs)
        if any(glyph.style & _SCRIPTS for glyph in glyphs if glyph.style):
            _level_cells(line)
            _write_slanted_fractions(glyphs)
        result.append(line)
    return result


def _replace_nameless(glyphs: list[Glyph]) -> None:
    for glyph in glyphs:
        if glyph.text == "\xad":  # A soft hyphen that is drawn is a hyphen or a minus sign.
            glyph.text = "-" if glyph.right > glyph.left else ""
        elif not glyph.text.isprintable() and re.match(_NAMELESS, glyph.text):
            glyph.text = glyph.meant or UNREADABLE


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    """Combine each separately drawn accent with the letter under it, drawn before or after it."""
    accents = [
        place
        for place, glyph in enumerate(glyphs)
        if glyph.text in _ACCENTS
        or (len(glyph.text) == 1 and unicodedata.category(glyph.text) == "Mn")
    ]
    for place in accents:
        accent = glyphs[place]
        middle = (accent.left + accent.right) / 2
        near = glyphs[max(0, place - 3) : place + 4]
        under = [g for g in near if g.text[:1].isalpha() and g.left <= middle <= g.right]
        if accent.text in _ACCENTS and under and under[0] is not accent:
            letter = under[0].text.replace("ı", "i")
            under[0].text = unicodedata.normalize("NFC", letter + _ACCENTS[accent.text])
            accent.text = ""
        if accent.text not in _ACCENTS:
            _close_up(glyphs, place)
    return [glyph for glyph in glyphs if glyph.text] or glyphs


def _close_up(glyphs: list[Glyph], place: int) -> None:
    """Remove the spaces that pdfium inserts around an accent, if the letters beside it touch."""
    before, after = (
        next((n for n in places if 0 <= n < len(glyphs) and glyphs[n].text[:1].isalpha()), None)
        for places in (range(place - 1, place - 5, -1), range(place + 1, place + 5))
    )
    if before is not None and after is not None:
        gap = -box_of([glyphs[before]]).shared_width(box_of([glyphs[after]]))
        if gap < WORD_GAP / 2 * glyphs[before].size:
            for glyph in glyphs[before:after]:
                glyph.text = glyph.text.strip()


def _level_cells(line: Line) -> None:
    """Find scripts cell by cell: a cell that sits higher than its neighbour is no exponent."""
    cells = line.cells()
    for cell in cells if len(cells) > 1 else ():
        is_notes_mark = cell is cells[0] and len(cell) <= 3 and cell[0].style & Style.RAISED
        if not is_notes_mark or cell[0].size > 0.85 * line.size:
            for glyph in cell:
                glyph.style &= ~_SCRIPTS
            mark_scripts(cell)


def _write_slanted_fractions(glyphs: list[Glyph]) -> None:
    """Write ³⁄8 as 3/8. 10³/8, with its full-sized 8, stays a power."""
    kinds = "".join(
        ("n" if glyph.style & Style.RAISED else "d")
        if glyph.text.isdecimal()
        else glyph.text[:1].replace("n", "x").replace("d", "x") or "x"
        for glyph in glyphs
    )
    for match in re.finditer("(?<!n)n+ ?([/⁄∕]) ?(d)d*", kinds):
        first, below = glyphs[match.start()], glyphs[match.start(2)]
        if match[1] == "⁄" or below.right - below.left < 1.1 * (first.right - first.left):
            for glyph in glyphs[match.start() : match.end()]:
                glyph.text, glyph.style = glyph.text.strip(), glyph.style & ~_SCRIPTS
            glyphs[match.start(1)].text = "/"
            if kinds[: match.start()].endswith("d"):
                first.text = f" {first.text}"


def _with_stacked_fractions(lines: list[list[Glyph]], rules: list[Box]) -> list[list[Glyph]]:
    """Write each stacked fraction as a/b within its line, and rejoin the lines that it split."""
    if not rules:
        return lines
    numbered = [(number, glyph) for number, line in enumerate(lines) for glyph in line]
    places = [place for place, (_, glyph) in enumerate(numbered) if glyph.text != " "]
    inked = [numbered[place][1] for place in places]
    heights = [rule.y for rule in rules]
    same_line: dict[int, int] = {}
    done = 0
    for below in range(1, len(inked)):
        upper, lower = inked[below - 1], inked[below]
        if below <= done or not 0.4 < (upper.baseline - lower.baseline) / (lower.size or 1) < 2.2:
            continue
        bars = rules[bisect(heights, lower.baseline) : bisect(heights, upper.baseline)]
        for bar in bars[:_MOST_BARS]:
            start, end = _term_end(inked, below - 1, -1, bar) + 1, _term_end(inked, below, 1, bar)
            outside = (n for n in (start - 1, end) if 0 <= n < len(inked))
            beside = [n for n in outside if _adjoins(inked[n], bar)]
            if beside and done <= start < below < end and _fills_bar(inked[start:end], bar):
                numerator, denominator = (
                    [glyph for _, glyph in numbered[places[first] : places[last - 1] + 1]]
                    for first, last in ((start, below), (below, end))
                )
                _make_fraction(numerator, denominator, bar, inked[beside[0]])
                first, last = (
                    numbered[places[n]][0] for n in (min(start, *beside), max(end - 1, *beside))
                )
                same_line |= dict.fromkeys(range(first, last + 1), same_line.get(first, first))
                done = end
                break
    result = []
    for _, group in groupby(range(len(lines)), lambda number: same_line.get(number, number)):
        numbers = list(group)
        glyphs = joined([lines[number] for number in numbers])
        result.append(_single_spaced(glyphs) if numbers[0] in same_line else glyphs)
    return result


def _term_end(glyphs: list[Glyph], start: int, step: int, bar: Box) -> int:
    """The index past the numerator (`step` -1) or denominator (`step` 1) that is at `start`."""
    place = start
    while 0 <= place < len(glyphs) and abs(place - start) < _LONGEST_TERM:
        glyph = glyphs[place]
        distance = step * (bar.y - glyph.baseline)
        is_within = bar.left < (glyph.left + glyph.right) / 2 < bar.right
        if not is_within or not 0 < distance < 1.5 * max(glyph.size, glyphs[start].size):
            break
        place += step
    return place


def _adjoins(glyph: Glyph, bar: Box) -> bool:
    """Whether a glyph adjoins the bar at mid-height. None does so at a rule over a total."""
    gap = -bar.shared_width(box_of([glyph]))
    return -1 < gap < glyph.size and 0.1 * glyph.size < bar.y - glyph.baseline < 0.5 * glyph.size


def _fills_bar(terms: list[Glyph], bar: Box) -> bool:
    box = box_of(terms)
    return max(abs(box.left - bar.left), abs(box.right - bar.right)) < 0.6 * terms[0].size


def _make_fraction(upper: list[Glyph], lower: list[Glyph], bar: Box, neighbour: Glyph) -> None:
    """The first glyph takes the whole fraction's text, and the others are emptied."""
    for term in (upper, lower):
        for glyph in term:
            glyph.style = Style.PLAIN
        _replace_nameless(term)
        mark_scripts(term)
    text = fraction(text_of(upper), text_of(lower))
    for glyph in upper + lower:
        glyph.text, glyph.style = "", Style.PLAIN
        glyph.left, glyph.right = bar.left, bar.right
        glyph.baseline, glyph.size = neighbour.baseline, neighbour.size
    upper[0].text, upper[0].style = text, neighbour.style


def _single_spaced(glyphs: list[Glyph]) -> list[Glyph]:
    """Drop double spaces, and those around a fraction unless a letter or digit is beside it."""
    kept = [glyph for glyph in glyphs if glyph.text]
    for before, glyph, after in zip([None, *kept], kept, [*kept[1:], None], strict=False):
        if len(glyph.text) > 1 and not (before and before.text[-1:].isalnum()):
            glyph.text = glyph.text.lstrip()
        if len(glyph.text) > 1 and not (after and re.match(r" ?[\w(]", after.text)):
            glyph.text = glyph.text.rstrip()
        if glyph.text == " " and before and before.text == " ":
            before.text = ""
    return [glyph for glyph in kept if glyph.text]

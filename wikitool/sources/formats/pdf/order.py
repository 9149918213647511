"""Put a page's lines in reading order, and set apart those that interrupt its sentences.

A file nearly always draws its text in reading order, and knows its columns better than any guess.
So lines move only where their places show that order to be wrong.
"""

from bisect import bisect
from itertools import groupby, pairwise
from statistics import median

from wikitool.sources.formats.blocks import aside
from wikitool.sources.formats.inline import Style
from wikitool.sources.formats.pdf.geometry import Box
from wikitool.sources.formats.pdf.lines import (
    Glyph,
    Line,
    box_of,
    has_word,
    is_figure,
    is_prose,
    joined,
    text_of,
)

_BLOCK_GAP = 3
_SAME_LEVEL = 0.3
_FEWEST_COLUMN_LINES = 4
# A page with more is a map or a chart, whose labels have no order.
_MOST_BLOCKS = 300


def in_reading_order(lines: list[Line], turn: int) -> list[Line]:
    """Lines that run across the others, such as a watermark or a stamp in the margin, come last."""
    across = [line for line in lines if not line.runs_at(turn)]
    for line in across:
        line.is_aside = len(line.cells()) == 1  # The others are the rows of a sideways table.
    along = _with_line_numbers([line for line in lines if line.runs_at(turn)])
    blocks = _blocks(_in_columns(_with_drop_caps(along)))
    if len(blocks) <= _MOST_BLOCKS:
        blocks = _top_to_bottom(_with_values_joined(blocks))
    return [line for block in blocks for line in block] + across


def _with_line_numbers(lines: list[Line]) -> list[Line]:
    """Turn line numbers in the margin into asides, [41], so that they do not read as figures."""
    for side in (0, -1):
        numbered = {
            place: (int(digits), cells)
            for place, line in enumerate(lines)
            if len(cells := line.cells()) > 1
            and len(cells[side]) < 6
            and (digits := "".join(glyph.text for glyph in cells[side]).strip()).isdecimal()
        }
        # Every line may have its number, or every fifth.
        counting = {
            place
            for pair in pairwise(numbered)
            if numbered[pair[1]][0] - numbered[pair[0]][0] == pair[1] - pair[0]
            for place in pair
        }
        # The rows of a numbered list or table do not run on from the line above.
        running_on = [
            place
            for place in counting
            if place
            and len(numbered[place][1]) == 2
            and is_prose(lines[place - 1].glyphs)
            and numbered[place][1][side + 1][0].text.islower()
        ]
        for place in counting if len(running_on) >= max(2, len(counting) / 4) else ():
            number, cells = numbered[place]
            del cells[side]
            words = joined(cells)
            edge = words[side].right if side else words[side].left
            text = aside(f" [{number}]" if side else f"[{number}] ")
            baseline, size = words[side].baseline, words[side].size
            mark = Glyph(text, edge, edge, baseline, size, turn=words[0].turn)
            lines[place] = Line([*words, mark] if side else [mark, *words])
    return lines


def _with_drop_caps(lines: list[Line]) -> list[Line]:
    """Join each drop capital, a large first letter beside several lines, to its word."""
    result: list[Line] = []
    for line in lines:
        cap, *rest = line.glyphs
        if result and len(result[-1].glyphs) == 1:
            cap, rest = result[-1].glyphs[0], line.glyphs
        rest = rest[1:] if rest and rest[0].text == " " else rest
        if rest and cap.text.isupper() and _is_dropped(cap, rest[0]):
            if cap is not line.glyphs[0]:
                result.pop()
            # "A" and "I" may be words, and only the file's own space can say so.
            is_word = cap.text in "AI" and rest[0].left - cap.right > rest[0].size / 2
            cap.text += " " if is_word else ""
            cap.baseline, cap.size = rest[0].baseline, rest[0].size
            for glyph in rest:
                glyph.style &= ~Style.RAISED if glyph.baseline == cap.baseline else glyph.style
            line = Line([cap, *rest])
        result.append(line)
    return result


def _is_dropped(cap: Glyph, following: Glyph) -> bool:
    return (
        cap.size > 1.9 * following.size
        and following.text.isalpha()
        and 0.8 * following.size < following.baseline - cap.baseline < cap.size
        and abs(following.left - cap.right) < following.size
    )


def _in_columns(lines: list[Line]) -> list[Line]:
    """Separate the columns of prose that a file draws line by line across the page."""
    pairs = [
        cells
        for line in lines
        if len(cells := line.cells()) > 1 and is_prose(cells[0]) and is_prose(cells[1])
    ]
    # A column's lines often start in mid-sentence, in lower case. A table's cells do not.
    running_on = [
        cells for cells in pairs if cells[0][0].text.islower() and cells[1][0].text.islower()
    ]
    if len(pairs) < _FEWEST_COLUMN_LINES or len(running_on) < len(pairs) / 3:
        return lines
    gutter = median(cells[1][0].left for cells in pairs) - pairs[0][1][0].size / 2

    def crosses(line: Line) -> bool:
        return any(cell[0].left < gutter < cell[-1].right for cell in line.cells())

    result = []
    for is_across, group in groupby(lines, crosses):
        run = list(group)
        lefts = [[g for g in line.glyphs if g.left < gutter] for line in run]
        rights = [[g for g in line.glyphs if g.left >= gutter] for line in run]
        if is_across or sum(map(all, zip(lefts, rights, strict=True))) < _FEWEST_COLUMN_LINES:
            result += run
        else:
            result += map(Line, filter(None, lefts))
            result += _in_columns(list(map(Line, filter(None, rights))))
    return result


def _blocks(lines: list[Line]) -> list[list[Line]]:
    """Runs of lines of which each lies closely under the one before."""
    blocks = [lines[:1]] if lines else []
    for above, line in pairwise(lines):
        step = above.baseline - line.baseline
        if not 0 < step < _BLOCK_GAP * line.size or above.box.shared_width(line.box) < 0:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _with_values_joined(blocks: list[list[Line]]) -> list[list[Line]]:
    """Join values to their labels, as in a filled-in form or a table drawn column by column."""
    lines = sorted((line for block in blocks for line in block), key=lambda line: line.baseline)
    baselines = [line.baseline for line in lines]
    block_of = {line: number for number, block in enumerate(blocks) for line in block}

    def label_of(value: Line) -> Line | None:
        low = bisect(baselines, value.baseline - _SAME_LEVEL * value.size)
        high = bisect(baselines, value.baseline + _SAME_LEVEL * value.size)
        level = (line for line in lines[low:high][:_MOST_BLOCKS] if blocks[block_of[line]])
        on_its_left = (line for line in level if line.box.left < value.box.left)
        label = max(on_its_left, key=lambda line: line.box.left, default=None)
        fits = label and _has_room(label, value) and not follows_a_cell(label, value)
        return label if fits else None

    def follows_a_cell(label: Line, value: Line) -> bool:
        """Whether the label is part of a cell of several lines, which was drawn just before."""
        before = blocks[block_of[label]]
        return (
            block_of[value] == block_of[label] + 1
            and len(blocks[block_of[value]]) == 1
            and label is not before[-1]
            and 0 < label.baseline - before[-1].baseline < 2 * _BLOCK_GAP * label.size
            and before[-1].box.right < value.box.left
        )

    # Right to left, so that a column that has been joined to its figures takes them along.
    for block in sorted(blocks, key=lambda block: -block[0].box.left):
        labels = [label for line in block if (label := label_of(line))]
        if len(labels) == len(block) and sum(map(_is_value, labels, block)) >= len(block) / 2:
            for label, value in zip(labels, block, strict=True):
                place = sum(glyph.left < value.box.left for glyph in label.glyphs)
                parts = [label.glyphs[:place], value.glyphs, label.glyphs[place:]]
                label.glyphs = joined([part for part in parts if part])
                label.box = box_of(label.glyphs)
            block.clear()
    return [block for block in blocks if block]


def _has_room(label: Line, value: Line) -> bool:
    """Whether a value fits its label's line: it may cover dots or underscores, but not words."""
    left, right = value.box.left, value.box.right
    return not any(g.text.isalnum() and g.left < right and g.right > left for g in label.glyphs)


def _is_value(label: Line, value: Line) -> bool:
    if not has_word(label.glyphs) and not is_figure(label.cells()[-1]):
        return False
    if value.box.left < label.box.right:
        return has_word(value.glyphs) or is_figure(value.glyphs)
    if is_prose(value.cells()[0]):
        return False
    has_figure = any(map(is_figure, value.cells()))
    # A line that ends in a figure is a whole row, and what follows it is the page's next column.
    is_open = is_figure(value.cells()[0]) or not is_figure(label.cells()[-1])
    is_short = len(label.cells()[-1]) < 40
    return text_of(label.glyphs).endswith(":") or (has_figure and is_open and is_short)


def _top_to_bottom(blocks: list[list[Line]]) -> list[list[Line]]:
    """Put each block before any that lies straight under it. A formula's pieces stay together."""
    placed: list[tuple[Box, list[Line]]] = []
    place = 0
    for block in blocks:
        if placed and not any(has_word(line.glyphs) for line in block):
            placed[place][1].extend(block)
            continue
        box = Box.around(line.box for line in block)
        above = [n for n, (other, _) in enumerate(placed) if _is_over(other, box)]
        under = (n for n, (other, _) in enumerate(placed) if _is_over(box, other))
        place = next((n for n in under if not above or n > above[-1]), len(placed))
        placed.insert(place, (box, block))
    return [block for _, block in placed]


def _is_over(upper: Box, lower: Box) -> bool:
    return upper.bottom > lower.top and upper.shared_width(lower) > 0

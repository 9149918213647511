"""Read a table's row as short sentences, since half of its words stand in the header."""

from wikitool.lazy import regex

_BORDER = regex(r"(?<!\\)\|")
_LETTER = regex(r"[^\W\d_]")
# "Year founded" says no more than "Founded".
_KIND_OF_VALUE = regex(r"(?i)\b(?:year|date|jahr|datum)\b(?: of\b)?")


def readings_of(row: str, header: str) -> list[str]:
    """A sentence for each cell, as "Zoo Opened: 1950", so that a figure has its own column's name.

    `row` and `header` are in plain words. A column of years or dates dates all the others.
    """
    cells, names = _cells(row), _cells(header)
    if len(cells) < 2:
        return []
    names += [""] * (len(cells) - len(names))
    columns = list(zip(names, cells, strict=False))
    when = [cell for name, cell in columns if _KIND_OF_VALUE.fullmatch(name)]
    subject = next((cell for cell in cells if _LETTER.search(cell) and cell not in when), "")
    readings = [f"{cells[0]}: {cells[1]}"] if len(cells) == 2 else []
    for name, cell in columns:
        if name and cell and cell not in (subject, *when):
            readings.append(" ".join([f"{subject} {name}: {cell}", *when]))
    return [" ".join(_KIND_OF_VALUE.sub("", each).split()) for each in readings]


def _cells(row: str) -> list[str]:
    return [cell.strip(" *_") for cell in _BORDER.split(row.strip().removeprefix("|"))]

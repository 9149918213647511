"""Put a document's paragraphs, headings and table rows together, the same way for every format."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from wikitool.sources.formats.extracted import Extracted, Heading

# Unicode reserves these two for a program's own use, and XML allows them, so they also pass through
# anydoc. `assemble` takes them out of the text.
ASIDE_START, ASIDE_END = "\U0002fffe", "\U0002ffff"
_ASIDE = f"{ASIDE_START}([^{ASIDE_START}{ASIDE_END}]*){ASIDE_END}"
_LONGEST_TITLE = 300
UNREADABLE = "\ufffd"
UNCALCULATED = "[not calculated]"
# In place of an old-style equation, a chart or another program's file inside a document.
UNREAD_OBJECT = "[embedded object]"
_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")


class Block(NamedTuple):
    """A paragraph, which starts a section if it has a `level`."""

    text: str
    level: int = 0
    title: str = ""  # The section's name in the outline.


def heading(title: str, level: int) -> Block:
    title = " ".join(title.split())
    return Block(f"{'#' * level} {title}", level, title) if title else Block("")


def table_row(cells: Iterable[str]) -> str:
    """A row as `| a | b |`. Empty cells keep their place, except at the end of the row."""
    texts = [" ".join(cell.split()).replace("|", "\\|") for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return "|" + "".join(f" {text} |" if text else " |" for text in texts) if texts else ""


def aside(text: str) -> str:
    """Mark text that a quotation may skip, such as a list's number or a label that we add."""
    inner = text.replace(ASIDE_START, "").replace(ASIDE_END, "")
    return ASIDE_START + inner + ASIDE_END if inner else ""


def assemble(blocks: Iterable[Block | str], kind: str, between: str = "\n\n") -> Extracted:
    """The text of the blocks, with the offsets of its headings and asides."""
    parts: list[str] = []
    outline, asides = [], []
    offset = 0
    for each in blocks:
        block = Block(each) if isinstance(each, str) else each
        marked = tidy(block.text).strip()
        # An empty page still counts, where an empty paragraph does not.
        if not marked and "\f" not in between:
            continue
        if block.level:
            outline.append(Heading(one_line(block.title), block.level, offset))
        pieces = re.split(_ASIDE, marked)
        for index, piece in enumerate(pieces):
            neighbours = pieces[index - 1][-1:] + pieces[index + 1][:1] if index % 2 else ""
            # Skipping an aside between two digits would join them into one number.
            if index % 2 and not re.fullmatch(r"\d\d", neighbours):
                asides.append((offset, offset + len(piece)))
            offset += len(piece)
        parts.append("".join(pieces))
        offset += len(between)
    return Extracted(between.join(parts), kind, outline=tuple(outline), asides=tuple(asides))


def tidy(text: str) -> str:
    """Text with only line feeds as line ends, and nothing that cannot be stored or printed."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    # Python's splitlines would count these as line ends, and no editor does.
    text = re.sub("[\v\f\x1c-\x1e\x85\u2028\u2029]", " ", text)
    return re.sub("[\ud800-\udfff]", UNREADABLE, text)


def one_line(title: str) -> str:
    title = re.sub(f"{ASIDE_START}|{ASIDE_END}", "", tidy(title))
    return " ".join(title.split())[:_LONGEST_TITLE]


def list_number(number: int, first: str) -> str:
    """An item's number in the style of `first`, which is "1", "a", "A", "i" or "I"."""
    if first.lower() == "a" and 0 < number < 1000:
        label = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif first.lower() == "i" and 0 < number < 400:
        label = "c" * (number // 100) + _ROMAN_TENS[number // 10 % 10] + _ROMAN_ONES[number % 10]
    else:
        return str(number)
    return label.upper() if first.isupper() else label


def comment(text: str, author: str, cell: str = "") -> str:
    """A reviewer's comment, labelled so that it does not read as the document's own words."""
    by = f" by {author.strip()}" if author.strip() else ""
    on = f" on {cell}" if cell else ""
    return f"[Comment{by}{on}] {' '.join(text.split())}" if text.strip() else ""


def image(description: str) -> str:
    description = " ".join(description.split())
    return aside(f"[image: {description}]" if description else "[image]")


def in_the_margin(text: str, name: str) -> str:
    """`text` labelled as a page's "header" or "footer". Empty if it is only a page number."""
    return f"[Page {name}] {text}" if any(map(str.isalpha, text)) else ""


def uncalculated(formula: str) -> str:
    """A cell whose formula was saved without its result, as programs that write sheets do."""
    return f"{formula} {UNCALCULATED}"

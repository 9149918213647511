"""Rows or items that are added after a table or a list belong to it, and follow it directly."""

import re

from wikitool.lazy import regex

_ITEM = regex(r"^( {0,3})(?:([-*+])|\d{1,9}([.)]))(?=[ \t]+\S)", re.MULTILINE)
_RULE = regex(r" {0,3}([-*_])(?:[ \t]*\1){2,}\s*")
_DELIMITER_ROW = regex(r"[ \t]*\|?[ \t]*:?-+:?[ \t]*(?:\|[ \t]*:?-+:?[ \t]*)*\|?\s*")
_BLANK_LINE = regex(r"\n[ \t\r]*\n")
_WIKILINK = regex(r"\[\[[^\[\]\n]*\]\]")


def continuation(prose: str, addition: str) -> str | None:
    """`addition` restyled to continue the list or table that ends `prose`, or None if it cannot."""
    block = _BLANK_LINE.split(prose.rstrip())[-1]
    first, blank_line, rest = addition.partition("\n\n")
    continued = _as_rows(block.split("\n"), first.split("\n")) or _as_items(prose, block, first)
    return continued and continued + blank_line + rest


def _as_rows(table: list[str], rows: list[str]) -> str | None:
    header = next((table[n - 1] for n, row in enumerate(table) if n and _is_delimiter(row)), None)
    if header is None or "|" not in table[-1] or "|" not in rows[0]:
        return None
    if header.lstrip().startswith("|") and not rows[0].lstrip().startswith("|"):
        return None
    if len(rows) > 1 and _is_delimiter(rows[1]):
        if _cells(rows[0]) != _cells(header):
            return None
        rows = rows[2:]
    return for_a_cell("\n".join(rows))


def is_in_a_row(text: str, offset: int) -> bool:
    start = max(text.rfind("\n\n", 0, offset), text.rfind("\n\r\n", 0, offset), 0)
    lines = [line.lstrip("> \t") for line in text[start:offset].split("\n")]
    return lines[-1].startswith("|") or any(map(_is_delimiter, lines))


def for_a_cell(text: str) -> str:
    """Escape the pipes in wikilinks, which would otherwise end a table's cell."""
    return _WIKILINK.sub(lambda link: re.sub(r"(?<!\\)\|", r"\\|", link[0]), text)


def _is_delimiter(row: str) -> bool:
    return "|" in row and bool(_DELIMITER_ROW.fullmatch(row))


def _cells(row: str) -> list[str]:
    return [cell.strip().casefold() for cell in row.strip().strip("|").split("|")]


def _as_items(prose: str, block: str, items: str) -> str | None:
    own, first = list(_ITEM.finditer(block)), _ITEM.match(items)
    last_line = block.rpartition("\n")[2]
    if not own or not first or _RULE.fullmatch(items.partition("\n")[0]):
        return None
    if _RULE.fullmatch(last_line) or last_line.lstrip().startswith(("#", "[^")):
        return None
    outermost = min(reversed(own), key=lambda item: len(item[1]))
    if first[1] != outermost[1]:
        return items
    if bool(first[2]) != bool(outermost[2]):
        return None
    # Another bullet, or `)` for `.`, would start a second list.
    mark = outermost[2] or outermost[3]
    items = _ITEM.sub(lambda item: item[0][:-1] + mark if _is_peer(item, first) else item[0], items)
    earlier = _BLANK_LINE.split(prose.rstrip())[-2:-1]
    is_spaced = outermost.start() == 0 and any(map(_ITEM.match, earlier))
    return f"\n{items}" if is_spaced else items


def _is_peer(item: re.Match[str], other: re.Match[str]) -> bool:
    """Whether two items have the same indent, and are both bulleted or both numbered."""
    return item[1] == other[1] and bool(item[2]) == bool(other[2])

"""Rewrite the groups and special characters of RTF that show something, but that anydoc drops."""

import re
from collections.abc import Iterator

from wikitool.lazy import regex
from wikitool.sources.formats.office.fields import UNANSWERED, Form, shown_by
from wikitool.sources.formats.office.marks import UNREAD_TEXT

_TOKEN = regex(rb"(?s)\\([a-zA-Z]+)(-?\d{1,9})? ?|\\'..|\\.|[{}]|[^\\{}]+")
# The specification's special characters that a program fills in, and its tabs to a fixed place.
_FILLED_IN = (b"chdate", b"chdpa", b"chdpl", b"chtime", b"chpgn", b"sectnum")
_TABS = (b"pindtab", b"pmartab")
_DEEPEST = 200


def tokens(data: bytes) -> Iterator[tuple[bytes, bytes, int]]:
    """Each token as it is written, its control word, and that word's number (1 if it has none)."""
    position = 0
    while token := _TOKEN.match(data, position):
        position = token.end() + (max(0, int(token[2] or 0)) if token[1] == b"bin" else 0)
        yield data[token.start() : position], token[1] or b"", int(token[2] or 1)


def escaped(text: str) -> bytes:
    """`text` as a group of RTF."""
    data = text.encode("utf-16-be", "replace")
    units = (int.from_bytes(data[n : n + 2], signed=True) for n in range(0, len(data), 2))
    return rb"{\uc0%b }" % b"".join(rb"\u%d" % unit for unit in units) if text else b""


def simplified(data: bytes) -> bytes:
    page = re.search(rb"\\ansicpg(125\d|874|93[26]|949|950)\b", data[:1000])
    encoding = f"cp{int(page[1]) if page else 1252}"
    output, starts = bytearray(), list[int]()
    for token, word, _ in tokens(data):
        if word in _FILLED_IN or word.startswith(_TABS):
            output += escaped(UNREAD_TEXT if word in _FILLED_IN else " ")
            continue
        if token == b"{":
            starts.append(len(output))
        output += token
        if token == b"}" and starts:
            start = starts.pop()
            name = re.match(rb"\{\s*(?:\\\*\s*)?\\(field|upr|do|shp)\b", output[start : start + 20])
            if name and len(starts) < _DEEPEST:
                output[start:] = _rewritten(bytes(name[1]), bytes(output[start:]), encoding)
    return bytes(output)


def _rewritten(name: bytes, group: bytes, encoding: str) -> bytes:
    match name:
        case b"field":
            return group + _shown_by_field(group, encoding)
        case b"upr":  # The same text in the old code page, and in Unicode.
            return b"{%b}" % _group_after(group, b"ud") if _group_after(group, b"ud") else group
        case b"do":  # A drawing of Word 95.
            return _text_box(_group_after(group, b"dptxbxtext")) or group
    # A shape repeats itself for older programs, and keeps its WordArt among its properties.
    shape = group.partition(rb"\shprslt")[0]
    word_art = _group_after(shape.partition(b"gtextUNICODE")[2], b"sv")
    return _text_box(_group_after(shape, b"shptxt") or word_art) or group


def _text_box(text: bytes) -> bytes:
    """A box's text on its own lines. anydoc would run it into the sentence at its anchor."""
    return rb"{\line %b\line}" % text if text else b""


def _shown_by_field(group: bytes, encoding: str) -> bytes:
    result = _group_after(group, b"fldrslt")
    if _plain_text(result, encoding) or re.search(rb"\\(pict|object|mmath)\b", result):
        return b""
    form, instruction = None, _group_after(group, b"fldinst")
    if data := _group_after(group, b"formfield"):
        numbers = {bytes(name): int(n) for name, n in re.findall(rb"\\ff(res|defres)(\d+)", data)}
        answer = numbers.get(b"res", UNANSWERED)
        entries = re.split(rb"(?=\\ffl\b)", data)[1:]
        choices = [_plain_text(_group_after(each, b"ffl"), encoding) for each in entries]
        form = Form(numbers.get(b"defres", 0) if answer == UNANSWERED else answer, choices)
    words = _plain_text(re.sub(rb"\{\\\*[^{}]*\}", b"", instruction), encoding)
    return escaped(shown_by(words, form, has_empty_result=rb"\fldrslt" in group))


def _group_after(data: bytes, word: bytes) -> bytes:
    """What follows the first such control word, up to the end of its group."""
    if not (found := re.search(rb"\\%b(?![a-zA-Z]) ?" % word, data)):
        return b""
    depth = 0
    for token in _TOKEN.finditer(data, found.end()):
        depth += (token[0] == b"{") - (token[0] == b"}")
        if depth < 0:
            return data[found.end() : token.start()]
    return b""


def _plain_text(data: bytes, encoding: str) -> str:
    """The characters of a short piece, without its formatting."""
    data = re.sub(rb"(\\u-?\d+) ?(?:\\'..|\?)", rb"\1 ", data)
    text, pending = "", b""
    for token, word, number in tokens(data):
        if word == b"u":
            text += pending.decode(encoding, "replace") + chr(number % 0x10000)
            pending = b""
        elif re.fullmatch(rb"\\'[\da-fA-F]{2}", token):
            pending += bytes.fromhex(token[2:].decode())
        elif not word and token not in (b"{", b"}", rb"\*"):
            pending += token.removeprefix(b"\\").translate(None, b"\r\n")
    return text + pending.decode(encoding, "replace")

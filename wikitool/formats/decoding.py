"""Turn bytes into characters, by what the file or its user says, or by confident detection."""

import codecs
import re

from wikitool.formats.extracted import Unreadable
from wikitool.formats.sniff import HEAD_BYTES, wide_encoding

# Files that carry these labels are routinely written in the larger set.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
}
_HINT = "name the right one with --encoding, such as gbk, cp1252 or shift_jis"


def decode(
    data: bytes, encoding: str | None = None, declared: str | None = None
) -> tuple[str, str]:
    """The text and its encoding. `encoding` is binding; the file's `declared` one is not."""
    if data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        encoding = wide_encoding(data)
    encoding = encoding or wide_encoding(data)
    if encoding:
        if decoded := _attempt(data, encoding):
            return decoded
        raise Unreadable("unknown-encoding", f"the text is not in the encoding {encoding!r}", _HINT)
    # Seven-bit encodings are valid UTF-8 too, so they go first.
    seven_bit = ("iso2022_jp" if b"\x1b$B" in data else declared) if data.isascii() else None
    for label in (seven_bit, "utf-8", declared):
        if label and (decoded := _attempt(data, label)):
            return decoded
    from wikitool.formats.detection import detect_encoding

    if (detected := detect_encoding(data)) and (decoded := _attempt(data, detected)):
        return decoded
    cause = "the text is not UTF-8 and its encoding is unknown, so it would be unsearchable"
    raise Unreadable("unknown-encoding", cause, _HINT)


def declared_encoding(markup: bytes) -> str | None:
    pattern = rb"""(?i)<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*["']?([\w-]+)"""
    match = re.search(pattern, markup[:HEAD_BYTES])
    # A claim that could be read as ASCII cannot be true of UTF-16.
    if not match or re.match(rb"(?i)utf", match[1]):
        return None
    return match[1].decode("ascii")


def _attempt(data: bytes, label: str) -> tuple[str, str] | None:
    try:
        name = codecs.lookup(label).name
    except (LookupError, ValueError):
        return None
    for codec in (_SUPERSETS.get(name, name), name):
        try:
            return data.decode(codec).removeprefix("\ufeff"), name
        except (ValueError, LookupError):
            continue
    return None

"""Turn bytes into characters: in the encoding that was named, or else in chardet's guess."""

import codecs
import re
from typing import NamedTuple

from wikitool.formats.extracted import Unreadable

BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)

# Files that carry these labels are routinely written in the larger set.
_SUPERSETS = {
    "ascii": "utf-8",
    "utf-8-sig": "utf-8",
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
}
# A stray byte costs one character. With more than this share of them, the encoding is wrong.
_MOST_UNREADABLE = 0.02


class Decoded(NamedTuple):
    text: str
    encoding: str
    is_guess: bool


def decode(data: bytes, encoding: str | None = None, declared: str | None = None) -> Decoded:
    """`encoding` is binding. A `declared` one is followed unless the bytes are UTF-8."""
    if data.startswith(BYTE_ORDER_MARKS):
        # The mark names the encoding itself, also for one file of a batch that was given another.
        encoding = declared = None
    label = encoding or detected_encoding(data, declared) or "utf-8"
    try:
        name = codecs.lookup(label).name
        codec = _SUPERSETS.get(name, name)
        text = data.decode(codec, "replace").removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise _does_not_fit(label) from None
    unreadable = text.count("\ufffd") - data.count("\ufffd".encode())
    if unreadable > max(1, _MOST_UNREADABLE * len(text)):
        raise _does_not_fit(label)
    is_guess = not encoding and not declared and not codec.startswith("utf")
    return Decoded(text, "utf-8" if codec == "utf-8" else name, is_guess)


def detected_encoding(data: bytes, declared: str | None = None) -> str | None:
    """None for bytes that are not text."""
    import chardet
    from chardet.registry import lookup_encoding

    # Exports leave a NUL here and there, which chardet would take for a sign of UTF-16.
    if data.count(0) * 10 < len(data) and not data.startswith(BYTE_ORDER_MARKS):
        data = data.replace(b"\0", b"")
    claimed = lookup_encoding(declared or "")
    claimed = lookup_encoding(_SUPERSETS.get(claimed, claimed)) if claimed else None
    return chardet.detect(
        data,
        max_bytes=len(data) or 1,
        compat_names=False,
        include_encodings=["utf-8", claimed] if claimed else None,
        no_match_encoding=claimed or "cp1252",
    )["encoding"]


def declared_encoding(markup: bytes) -> str | None:
    """What the start of an HTML or XML file says of itself."""
    pattern = rb"""(?i)<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*["']?([\w-]+)"""
    match = re.search(pattern, markup[:4096])
    # A claim that could be read as ASCII cannot be true of UTF-16.
    return match and re.sub(r"(?i)^utf.*", "utf-8", match[1].decode("ascii"))


def _does_not_fit(label: str) -> Unreadable:
    hint = "name the right one with --encoding, such as gbk, cp1252 or shift_jis"
    return Unreadable("unknown-encoding", f"the text is not in the encoding {label!r}", hint)

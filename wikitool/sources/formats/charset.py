"""Turn bytes into characters: in the encoding that was named, or else in chardet's choice."""

import codecs
from typing import NamedTuple

from wikitool.sources.formats.extracted import Unreadable

# Files that carry these names are routinely written in the larger set. Source pages record the
# names, so a change to this table changes the text of stored sources.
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
# How browsers read the labels of pages, servers and messages (WHATWG Encoding).
_AS_IN_BROWSERS = _SUPERSETS | {
    "ascii": "cp1252",
    "iso8859-9": "cp1254",
    "iso8859-11": "cp874",
    "tis-620": "cp874",
    "shift_jis_2004": "cp932",
}
# chardet gives these names only to a file with a byte order mark.
_MARKED = ["utf-8-sig", "utf-16", "utf-32"]
# A stray byte costs one character. With more than this share of them, the encoding is wrong.
_MOST_UNREADABLE = 0.02


class Decoded(NamedTuple):
    text: str
    encoding: str
    is_guess: bool


def decode(
    data: bytes, encoding: str | None = None, declared: str | None = None, may_guess: bool = True
) -> Decoded:
    """`encoding` yields only to a byte order mark, and a `declared` one also to valid UTF-8.

    Without `may_guess`, `encoding` is what a source page records, and none means UTF-8.
    """
    encoding = encoding or (None if may_guess else "utf-8")
    # chardet is slow to start, so a record is not put to it unless NUL bytes call it into doubt.
    is_settled = not may_guess and b"\0" not in data
    label = (None if is_settled else detect(data, encoding, declared)) or encoding or "utf-8"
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


def detect(data: bytes, encoding: str | None = None, declared: str | None = None) -> str | None:
    """chardet's choice among the encodings that a name or a label leaves open, if it has one."""
    import chardet
    from chardet.registry import lookup_encoding

    label = None if encoding else lookup_encoding(declared or "")
    claimed = _AS_IN_BROWSERS.get(label, label) if label else None
    return chardet.detect(
        data,
        max_bytes=len(data) or 1,
        compat_names=False,
        prefer_superset=False,
        include_encodings=_MARKED
        if encoding
        else [*_MARKED, "utf-8", claimed]
        if claimed
        else None,
        # These two are written in plain ASCII, and source code can pass for them.
        exclude_encodings={"hz", "utf-7"} - {claimed},
        no_match_encoding=claimed,
        empty_input_encoding=None,
    )["encoding"]


def declared_encoding(markup: bytes) -> str | None:
    """What an HTML or XML file says of itself. Left alone, chardet drops that over a stray byte."""
    from chardet.pipeline.markup import iter_declarations

    return next((each.encoding for each in iter_declarations(markup) if each.encoding), None)


def _does_not_fit(label: str) -> Unreadable:
    hint = "name the right one with --encoding, such as gbk, cp1252 or shift_jis"
    return Unreadable("unknown-encoding", f"the text is not in the encoding {label!r}", hint)

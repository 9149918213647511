"""Turn bytes into characters: in the encoding that was named, or else in chardet's choice."""

import codecs
from typing import NamedTuple

from wikitool.sources.formats.extracted import Unreadable

# Part of the stored format: a source page that records one of these names means the larger set,
# in which such files are routinely written. A change here changes the text of stored sources.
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
# chardet gives these names only to a file with a byte order mark.
_WITH_BOM = ["utf-8-sig", "utf-16", "utf-32"]
# A stray byte costs one character. With more than this share of them, the encoding is wrong.
_MOST_UNREADABLE = 0.02


class Decoded(NamedTuple):
    text: str
    encoding: str
    is_guess: bool


def decode(
    data: bytes, encoding: str | None = None, declared: str | None = None, may_guess: bool = True
) -> Decoded:
    """Decode text. A byte order mark beats `encoding`, and valid UTF-8 also beats `declared`.

    Without `may_guess`, `encoding` is what a source page records, and none means UTF-8.
    """
    encoding = encoding or (None if may_guess else "utf-8")
    # chardet is slow to start, so a recorded encoding is trusted unless the data has NUL bytes.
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
    """chardet's choice, if any, among the encodings that `encoding` or `declared` leaves open."""
    import chardet

    claimed = _resolve_label(declared) if declared and not encoding else None
    allowed = _WITH_BOM if encoding else [*_WITH_BOM, "utf-8", claimed] if claimed else None
    try:
        return chardet.detect(
            data,
            max_bytes=len(data) or 1,
            compat_names=False,
            prefer_superset=False,
            include_encodings=allowed,
            # These two are written in plain ASCII, and source code can pass for them.
            exclude_encodings=None if allowed else ["hz", "utf-7"],
            no_match_encoding=claimed,
            empty_input_encoding=None,
        )["encoding"]
    except ValueError:
        if not claimed:
            raise
        return detect(data)  # chardet refuses a label that names no encoding.


def declared_encoding(markup: bytes) -> str | None:
    """The encoding that HTML or XML declares. chardet alone would ignore it after a stray byte."""
    from w3lib.encoding import html_body_declared_encoding

    return html_body_declared_encoding(markup)


def _resolve_label(label: str) -> str:
    """The encoding that browsers use for a label, or else the label: mail uses others too."""
    from w3lib.encoding import resolve_encoding

    in_browsers = resolve_encoding(label)
    return in_browsers if in_browsers and in_browsers != "replacement" else label


def _does_not_fit(label: str) -> Unreadable:
    hint = "name the right one with --encoding, such as gbk, cp1252 or shift_jis"
    return Unreadable("unknown-encoding", f"the text is not in the encoding {label!r}", hint)

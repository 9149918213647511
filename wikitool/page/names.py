"""Compare names, and turn a title into a file name."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from wikitool.lazy import regex

MOST_NAME_BYTES = 180
# `\w` lacks the vowel signs of Hindi, Tamil, Thai and their relatives. For use in a character
# class, these are those scripts' blocks without their punctuation.
VOWEL_SIGNS = (
    "\u0900-\u0963\u0981-\u0df3\u0e31-\u0e3a\u0e47-\u0e4e\u0eb1-\u0ece\u0f71-\u0fbc"
    "\u102b-\u103e\u17b6-\u17d3"
)
RESERVED_NAMES = frozenset(("index", "log", "provenance"))
# Agent clients load a file with one of these names as instructions.
INSTRUCTION_NAMES = frozenset(("agents", "agents.override", "claude", "claude.local", "gemini"))

_UNUSABLE = regex(r'\s*(?:[\\/:|]|%%)\s*|[*?"<>#^\[\]`]')
_UNSAFE_IN_PATH = regex(r"""[\x00-\x20"#%()<>?\[\\\]`:|]""")
_NOT_ALPHANUMERIC = regex(rf"[^\w{VOWEL_SIGNS}]+|_+")
_DATE_FIRST = regex(r"\A\d{4}-\d\d-\d\d[-_ ]++(?=.)")
_DEVICE = regex(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)", re.IGNORECASE)


class _PunctuationTable(dict[int, int | None]):
    def __missing__(self, code: int) -> int | None:
        self[code] = None if unicodedata.category(chr(code))[0] in "PZC" else code
        return self[code]


_WITHOUT_PUNCTUATION = _PunctuationTable()
_ASCII_PUNCTUATION = bytes(code for code in range(1, 128) if _WITHOUT_PUNCTUATION[code] is None)
_SIGN_BEYOND_ASCII = regex(r"[^\0-\x7f\w]")


def fold(name: str) -> str:
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


def fold_all(names: Collection[str]) -> list[str]:
    """`fold` for each name, several times faster than one by one."""
    return fold("\0".join(names)).split("\0") if names else []


def squash_all(names: Collection[str]) -> list[str]:
    """`squash` for each name, several times faster than one by one. No name may hold a NUL."""
    joined = fold("\0".join(names))
    for character in set(_SIGN_BEYOND_ASCII.findall(joined)):
        if _WITHOUT_PUNCTUATION[ord(character)] is None:
            joined = joined.replace(character, "")
    plain = joined.encode(errors="surrogatepass").translate(None, _ASCII_PUNCTUATION)
    return plain.decode(errors="surrogatepass").split("\0") if names else []


def squash(name: str) -> str:
    """Fold, and drop spaces and punctuation. Symbols stay, so that `C++` is not `C`."""
    return fold(name).translate(_WITHOUT_PUNCTUATION)


def mentioned_names(link_names: Iterable[str]) -> set[str]:
    """The keys by which links are indexed: each one's whole name and its last part, squashed."""
    return {squashed for name in link_names if name for squashed in _whole_and_last(name)}


@lru_cache(2**14)  # Many pages link to the same few.
def _whole_and_last(link_name: str) -> tuple[str, str]:
    whole = link_name.replace("\\", "/").rstrip("/")
    return squash(whole), squash(whole.rpartition("/")[2])


def anchor_key(heading: str) -> str:
    """A key that is equal for a heading, its Obsidian anchor and its GitHub slug."""
    return _NOT_ALPHANUMERIC.sub("", fold(heading))


def composed(name: str) -> str:
    """The name in NFC, since a disk or git may store accents composed or decomposed."""
    return unicodedata.normalize("NFC", name)


def undated(name: str) -> str:
    """`otters` for `2026-03-01-otters`. A name that is only a date stays."""
    return _DATE_FIRST.sub("", name)


def stem(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")


def stems(pages: Iterable[str]) -> list[str]:
    return [path[path.rfind("/") + 1 :].removesuffix(".md") for path in pages]


def quote_path(path: str) -> str:
    """Percent-encode a path for a Markdown link. Generated files use this: do not change it."""
    return _UNSAFE_IN_PATH.sub(lambda match: f"%{ord(match[0]):02X}", path)


def file_name(title: str) -> str:
    """A title without what Windows or a link cannot hold, or a hash if nothing is left."""
    name = "".join(
        " " if unicodedata.category(character) in ("Cc", "Cs") else character
        for character in unicodedata.normalize("NFC", title)
    )
    name = _UNUSABLE.sub(lambda match: _stand_in(match[0]), name)
    name = " ".join(name.split()).encode()[:MOST_NAME_BYTES].decode(errors="ignore").strip(". -")
    if not name:
        return hashlib.sha256(title.encode(errors="replace")).hexdigest()[:12]
    return _DEVICE.sub(r"\1_\2", name, count=1) if _DEVICE.match(name) else name


def allocate(name: str, is_taken: Callable[[str], bool]) -> str:
    candidate, number = name, 1
    while is_taken(candidate):
        number += 1
        candidate = f"{name} {number}"
    return candidate


def _stand_in(unusable: str) -> str:
    if unusable.strip() in ("\\", "/", ":", "|", "%%"):
        return "-" if unusable == unusable.strip() else " - "
    return {"#": "＃", "[": "(", "]": ")"}.get(unusable, "")

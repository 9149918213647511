"""Pick the files and addresses out of a few words that name sources."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.spellings import WORDS, Role

ENDINGS = "|".join(sorted(WORDS[Role.FILE_ENDING]))
ADDRESS = regex(r"https?://(?:[^\s<>()\[\]\"”`，；。）|]|\([^\s()]{0,200}\))++")
_LINES = r"(?:(?::|#L)(?P<first>\d{1,9})(?:[-–]L?(?P<last>\d{1,9}))?)?"
_FILE = rf"\.(?i:{ENDINGS})(?![\w/-]|\.\w)"
_WORD = r"[^\s`'\"“”<>()\[\]{},;:|*，；：、（）]"
_IN_WORDS = regex(
    rf"`(?P<code>[^`\n]{{1,300}}?{_FILE})(?=[:#`])|(?<!{_WORD})(?P<word>{_WORD}{{1,300}}?{_FILE})"
)
_LINES_AFTER = regex(_LINES)
_ALONE = regex(rf"(?P<name>[^\n\[\]`:,;]{{1,300}}?{_FILE}){_LINES}")
_SLUG = regex(r"[^\W_][\w./-]{0,200}(?<!\.)")
_SEPARATOR = regex(r"[,;，；、]")


class Name(NamedTuple):
    text: str
    anchor: str = ""
    is_a_file: bool = False  # Otherwise it is an address, or words that may be a page's name.


def address_in(written: str) -> str:
    """Without what a sentence or a browser adds to an address."""
    return written.partition("#")[0].rstrip(".,;:!?*_'").rstrip("/")


def is_an_address(name: str) -> bool:
    return name.startswith(("http://", "https://"))


def names_in(words: str) -> list[Name]:
    """`words` hold no links. A part between commas may be a name with spaces in it."""
    found = [Name(address_in(address)) for address in ADDRESS.findall(words)]
    for part in _SEPARATOR.split(ADDRESS.sub(",", words)):
        bare = part.strip(" \t\r\n*_`\"'。").removesuffix(".")
        files = list(_files_in(part))
        if (alone := _ALONE.fullmatch(bare)) and len(files) < 2:
            is_led_up_to = " " in alone["name"].partition("/")[0] and "/" in alone["name"]
            if not is_led_up_to:  # As in: see raw/otters.md
                files = [Name(alone["name"], _anchor(alone), True)]
        found += files or ([Name(bare)] if _SLUG.fullmatch(bare) else [])
    return found


def without_names(words: str) -> str:
    return _IN_WORDS.sub(" ", ADDRESS.sub(" ", words))


def _files_in(words: str) -> Iterator[Name]:
    for match in _IN_WORDS.finditer(words):
        lines = _LINES_AFTER.match(words, match.end())
        yield Name(match["code"] or match["word"], _anchor(lines) if lines else "", True)


def _anchor(lines: re.Match[str]) -> str:
    if lines["last"]:
        return f"lines {lines['first']}-{lines['last']}"
    return f"line {lines['first']}" if lines["first"] else ""

"""Pick the files and addresses out of a few words that name sources."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.outline import Cited, Form
from wikitool.page.spellings import WORDS, Role
from wikitool.page.targets import LinkKind, Target

ENDINGS = "|".join(sorted(WORDS[Role.FILE_ENDING]))
ADDRESS = regex(r"(?i:https?)://(?:[^\s<>()\[\]\"”`，；。）|]|\([^\s()]{0,200}\))++")
_RAW_ROOT = r"(?i:(?:[\w.-]*+/){0,8}?(?:\d{1,3}[ ._-]*+|[._])?raw(?:[_-][a-z]++)?/)"
IN_A_RAW_FOLDER = regex(_RAW_ROOT)
PATH_END = regex(rf"\.(?:(?:{ENDINGS})(?![\w/-]|\.\w)|[a-z]{{1,4}}(?=:\d))")
_RANGE = r"L?\d{1,9}+(?:[-–]L?\d{1,9}+)?+"
_LINES = rf"(?:(?::|#(?=L))(?P<lines>{_RANGE}(?:, ?{_RANGE}(?![\w/-]|\.\w)){{0,20}}))?"
_FILE = rf"\.(?i:{ENDINGS})(?![\w/-]|\.\w)"
_WORD = r"[^\s`'\"“”<>()\[\]{},;:|*，；：、（）]"
_IN_WORDS = regex(
    rf"`(?P<code>[^`\n]{{1,300}}?{_FILE})(?=[:#`])|(?<!{_WORD})(?P<word>{_WORD}{{1,300}}?{_FILE})"
)
_LINES_ANCHOR = regex(rf"lines? {_RANGE}(?:, ?{_RANGE})*+")
_LINES_AFTER = regex(_LINES)
_ALONE = regex(rf"(?P<name>[^\n\[\]`:,;]{{1,300}}?{_FILE}){_LINES}")
_RAW_FOLDER = regex(rf"(?<!{_WORD}){_RAW_ROOT}{_WORD}+/(?!{_WORD})")
_ENDING = regex(_FILE)
_CODE = regex(r"`[^`\n]{1,300}`")
_SLUG = regex(r"[^\W_][\w./-]{0,200}(?<!\.)")
_SEPARATOR = regex(rf"[;，；、]|(?<!\d),|,(?! ?{_RANGE}\s*(?:[,;]|\Z))")  # Not in `a.md:3,7-9`.


class Name(NamedTuple):
    text: str
    anchor: str = ""
    # True of a folder of raw files too. Else it is an address, or words that may be a page's name.
    is_a_file: bool = False

    @property
    def is_file_or_address(self) -> bool:
        return self.is_a_file or is_an_address(self.text)

    def cited(self, line: int, form: Form, required: bool, at: int = 0) -> Cited:
        target = Target(LinkKind.BARE_NAME, self.text)
        return Cited(target, line, form, self.anchor, required, note=at)


def address_in(written: str) -> str:
    """An address without its fragment, trailing punctuation and final slash."""
    return written.partition("#")[0].rstrip(".,;:!?*_'").rstrip("/")


def is_an_address(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def names_in(words: str) -> list[Name]:
    """The names in text that has no links. A part between commas may be a name with spaces."""
    found = [Name(address_in(address)) for address in ADDRESS.findall(words)]
    for part in _split_at_separators(ADDRESS.sub(",", words)):
        bare = part.strip(" \t\r\n*_`\"'。").removesuffix(".")
        if not bare:
            continue
        files = list(_files_in(part))
        if (alone := _ALONE.fullmatch(bare)) and len(files) < 2:
            follows_other_words = " " in alone["name"].partition("/")[0] and "/" in alone["name"]
            if not follows_other_words:  # As in: see raw/otters.md
                files = [Name(alone["name"], _anchor(alone), True)]
        if not files and "/" in bare and (folder := _RAW_FOLDER.search(bare)):
            files = [Name(folder[0], is_a_file=True)]
        found += files or ([Name(bare)] if _SLUG.fullmatch(bare) else [])
    return found


def _split_at_separators(words: str) -> Iterator[str]:
    """Split at commas and semicolons, except within a file name in code or a lone raw path."""
    path = words.strip()
    if IN_A_RAW_FOLDER.match(path) and (ending := _ENDING.search(path)):
        words = f"`{path}`" if ending.end() == len(path) else words
    one_file = (code for code in _CODE.finditer(words) if len(_ENDING.findall(code[0])) == 1)
    kept, start = {at for code in one_file for at in range(*code.span())}, 0
    for separator in _SEPARATOR.finditer(words):
        if separator.start() not in kept:
            yield words[start : separator.start()]
            start = separator.end()
    yield words[start:]


def without_names(words: str) -> str:
    return _IN_WORDS.sub(" ", ADDRESS.sub(" ", words))


def _files_in(words: str) -> Iterator[Name]:
    for match in _IN_WORDS.finditer(words):
        lines = _LINES_AFTER.match(words, match.end())
        yield Name(match["code"] or match["word"], _anchor(lines) if lines else "", True)


def _anchor(lines: re.Match[str]) -> str:
    return anchor_of(line_ranges(f"lines {lines['lines']}")) if lines["lines"] else ""


def line_ranges(anchor: str) -> list[tuple[int, int]]:
    """The first and last line of each range in `lines 3, 7-9`. Any other anchor has none."""
    if not _LINES_ANCHOR.fullmatch(anchor):
        return []
    ranges = (sorted(map(int, re.findall(r"\d+", each))) for each in re.findall(_RANGE, anchor))
    return [(ends[0], ends[-1]) for ends in ranges]


def anchor_of(ranges: list[tuple[int, int]]) -> str:
    written = ", ".join(f"{first}-{last}" if first < last else str(first) for first, last in ranges)
    return f"line {written}" if written.isdecimal() else f"lines {written}"

"""Headings, and the text under each."""

import html
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.names import anchor_key, fold

_ATX = regex(r"\n {0,3}(#{1,6})[ \t]+([^\n]*)")
_UNDERLINE = regex(r"\n {0,3}(=+|-{2,})[ \t\r]*(?=\n|\Z)")
_NOT_A_TITLE = regex(r"\s*($|[-*+>#|\x1a]|\d+[.)]\s|\[\^)")
_ITEM_OR_QUOTATION = regex(r" {0,3}(?:>|(?:[-*+]|1[.)]) +\w)")
_BLOCK_ID = regex(r"\^(?:(?<!\S\^)|(?<=\]\]\^)|(?<=\|\^))([A-Za-z0-9-]+)[ \t\r]*(?=\n|\Z)")
_NESTED_HEADING = regex(r"(?m)^ *(?:>[ \t]*|(?:[-*+]|\d+[.)]) +)++#{1,6}[ \t]+([^\n]*)")
_INNER_HASH = regex(r"#(?<=[ >\t]#)")
_EXPLICIT_ID = regex(r"""\{#([\w-]+)\}|<\w+\s[^<>]{0,200}?\b(?:id|name)=["']([^"'<>]+)""")
_LINK_MARKUP = regex(r"\[\[[^\[\]|]*\||\]\([^()]*\)")
_UNSHOWN = regex(rf"{_LINK_MARKUP.pattern}|\[\^[^\[\]\s]+\]|\{{#[\w-]+\}}|[\[\]]")
_TAG_OR_ENTITY = regex(r"</?[a-zA-Z][^<>]*>|&(?:amp|lt|gt|quot|nbsp);")
_STYLING = regex(r"[*`\\]|~~|==|(?<!\w)_+|_+(?!\w)|</?[a-zA-Z][^<>]*>| \^[A-Za-z0-9-]+$")
_AS_TYPED = str.maketrans("‘’“”–—‑", "''\"\"---")


class Section(NamedTuple):
    level: int
    title: str
    start: int
    text_start: int
    end: int  # Where the next heading of this level or above starts.


def sections(body: str, prose: str, offset: int = 0) -> list[Section]:
    """The sections of `body`. `prose` is the masked `body`; `offset` is added to each position."""
    found = []
    ends = [len(body)] * 7  # For each level, where the next heading of that level or above starts.
    for start, level, title, text_start in reversed(_headings(body, prose)):
        found.append(
            Section(level, title, offset + start, offset + text_start, offset + ends[level])
        )
        ends[level:] = [start] * (7 - level)
    return found[::-1]


def find_sections(
    all_sections: list[Section], title: str, *, loosely: bool = False
) -> list[Section]:
    """The sections with this title, or else those whose title is this without its markup.

    `loosely` also compares by `anchor_key`, in which `C#` and `C++` are equal.
    """
    for key in (plain_title, _without_styling, *([anchor_key] if loosely else [])):
        wanted = key(title)
        if found := [each for each in all_sections if wanted and key(each.title) == wanted]:
            return found
    return []


def _without_styling(heading: str) -> str:
    words = html.unescape(_STYLING.sub("", shown_title(heading))).translate(_AS_TYPED)
    return plain_title(" ".join(words.split()))


def plain_title(heading: str) -> str:
    """A heading for comparison: folded, and without `#`, emphasis or a colon at its ends."""
    return fold(heading).lstrip("#").strip(" *_`:")


def shown_title(heading: str) -> str:
    """A heading without its links' addresses, its footnote marks and its id."""
    return _UNSHOWN.sub("", heading).strip() if "[" in heading or "{" in heading else heading


def explicit_ids(prose: str, offset: int = 0) -> dict[str, int]:
    """The key of each block id and HTML id, and where it first stands."""
    found: dict[str, int] = {}
    for block in _BLOCK_ID.finditer(prose) if "^" in prose else ():
        found.setdefault(f"^{block[1].lower()}", offset + block.start())
    for tag in _EXPLICIT_ID.finditer(prose) if "{" in prose or "<" in prose else ():
        found.setdefault(anchor_key(tag[1] or tag[2]), offset + tag.start())
    return found


def nested_headings(body: str, prose: str, offset: int = 0) -> dict[str, int]:
    """The key and place of each heading in a callout, a quotation or a list item.

    A link can name such a heading, but it starts no section.
    """
    found: dict[str, int] = {}
    for match in _NESTED_HEADING.finditer(prose) if _INNER_HASH.search(prose) else ():
        title = shown_title(body[match.start(1) : match.end(1)])
        found.setdefault(anchor_key(title), offset + match.start())
    return found


def anchors(all_sections: list[Section], body: str, prose: str) -> list[str]:
    """Every key that a link's anchor may name: headings, GitHub's repeats, ids and blocks."""
    keys: list[str] = []
    seen: dict[str, int] = {}
    for _, title, *_ in all_sections:
        key = anchor_key(title)
        seen[key] = seen.get(key, -1) + 1
        keys.append(f"{key}{seen[key]}" if seen[key] else key)
        if "[" in title or "{#" in title:
            keys.append(anchor_key(_EXPLICIT_ID.sub("", _LINK_MARKUP.sub("", title))))
        if "[^" in title or "<" in title or "&" in title:
            keys.append(anchor_key(_TAG_OR_ENTITY.sub("", shown_title(title))))
    return [*keys, *explicit_ids(prose), *nested_headings(body, prose)]


def _runs_on(prose: str, start: int) -> bool:
    """Whether this line continues a list item or a quotation, so that `---` below it is a rule."""
    while start:
        end, start = start - 1, prose.rfind("\n", 0, start - 1) + 1
        line = prose[start:end]
        if not line.strip() or line.lstrip().startswith(("#", "--", "=", "\x1a")):
            return False
        if _ITEM_OR_QUOTATION.match(line):
            return True
    return False


def _headings(body: str, prose: str) -> list[tuple[int, int, str, int]]:
    # A leading newline lets the patterns start with a literal, which is several times faster.
    shifted = "\n" + prose
    found = []
    for match in _ATX.finditer(shifted):
        title = body[match.start(2) - 1 : match.end(2) - 1].strip()
        if title.rstrip("#").endswith(" "):
            title = title.rstrip("#").strip()
        found.append((match.start(), len(match[1]), title, min(match.end(), len(body))))
    for match in _UNDERLINE.finditer(prose):
        start = prose.rfind("\n", 0, match.start()) + 1
        if not _NOT_A_TITLE.match(prose[start : match.start()]) and not _runs_on(prose, start):
            level, title = 1 if "=" in match[1] else 2, body[start : match.start()].strip()
            found.append((start, level, title, min(match.end() + 1, len(body))))
    return sorted(found)

"""A page's tags, in the frontmatter and in its prose, as people write them."""

from collections.abc import Mapping
from typing import Any

from wikitool.lazy import regex
from wikitool.page.fields import texts_of
from wikitool.page.names import VOWEL_SIGNS, fold

# As in Obsidian, a tag follows white space and is not all digits. `#` comes first for speed.
_INLINE = regex(rf"#(?<!\S#)(?![\d/-]*(?![\w/-]))([\w{VOWEL_SIGNS}/-]+)")
_NOT_PROSE = regex(r"\[\[[^\[\]\n]*\]\]|<[^<>\n]*>")
_BETWEEN_TAGS = regex(r"[,，、]|\s(?=#)")


def tags(fields: Mapping[str, Any], prose: str) -> list[str]:
    """Each tag once, in the form that `tag_key` gives."""
    written = texts_of(fields, "tags") + texts_of(fields, "tag")
    found = written + [tag for text in written for tag in split_tags(text)]
    if _INLINE.search(prose):
        found += _INLINE.findall(_NOT_PROSE.sub("x", prose))
    return [tag for tag in dict.fromkeys(map(tag_key, found)) if tag]


def split_tags(text: str) -> list[str]:
    """`a, b` and `#a #b` are two tags each."""
    return [tag for part in _BETWEEN_TAGS.split(text) if (tag := part.strip())]


def tag_key(tag: str) -> str:
    return fold(tag.strip()).lstrip("#").rstrip("/")

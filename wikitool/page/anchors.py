"""Resolve a link's anchor to a place in a page, and write the anchor for a place."""

import html
import unicodedata
from collections.abc import Iterator
from typing import TypeAlias

from wikitool.lazy import regex
from wikitool.page.links import Link
from wikitool.page.model import Page
from wikitool.page.names import anchor_key
from wikitool.page.sections import explicit_ids, nested_headings, plain_title, shown_title
from wikitool.page.targets import LinkKind

# A heading's number among the page's sections, or an id such as `^block` that stands in its text.
Spot: TypeAlias = int | str

_UNLINKABLE = regex(r"[\[\]|#^\\]|%%")
_EMPHASIS = regex(r"(?<!\w)(_+)(?=\S)([^`]*?\S)\1(?!\w)")
_CODE_OR_TAG = regex(r"(`[^`]*`)|</?[a-zA-Z][^<>]*>")


class Anchors:
    """The places in one page that a link can name."""

    def __init__(self, page: Page) -> None:
        self._sections = page.sections
        self._ids = explicit_ids(page.prose, page.body_start)
        self._slugs = _slugs([section.title for section in page.sections])
        self._exact: dict[str, int] = {}
        self._loose: dict[str, int] = {}
        for number, section in enumerate(page.sections):
            self._exact.setdefault(plain_title(section.title), number)
            for title in (section.title, shown_title(section.title)):
                self._loose.setdefault(anchor_key(title), number)
        for number, slug in enumerate(self._slugs):
            self._exact.setdefault(slug, number)
            self._loose.setdefault(anchor_key(slug), number)
        self._loose.pop("", None)
        for key, offset in nested_headings(page.body, page.prose, page.body_start).items():
            if key and key not in self._loose:
                self._ids.setdefault(key, offset)

    @property
    def keys(self) -> set[str]:
        """Every anchor's key. A new version of the page that has them all breaks no link."""
        return {*self._ids, *self._exact}

    def spot_of(self, anchor: str) -> Spot | None:
        if anchor.startswith("^"):
            return anchor.lower() if anchor.lower() in self._ids else None
        if anchor_key(anchor) in self._ids:
            return anchor_key(anchor)
        return self.heading_of(anchor)

    def heading_of(self, anchor: str) -> int | None:
        """The first heading that matches by its words, GitHub's slug or `Parent#Child`."""
        if plain_title(anchor) in self._exact:
            return self._exact[plain_title(anchor)]
        nested = self._heading_at_path(anchor.split("#")) if "#" in anchor else None
        return self._loose.get(anchor_key(anchor)) if nested is None else nested

    def offset_of(self, spot: Spot) -> int:
        return self._sections[spot].start if isinstance(spot, int) else self._ids[spot]

    def slug_of(self, heading: int) -> str:
        return self._slugs[heading]

    def spell(self, heading: int, like: Link) -> str | None:
        """An anchor for this heading, in the style of the link `like`; None if there is none."""
        is_slug = like.anchor == like.anchor.lower() and " " not in like.anchor
        spellings = [*self._heading_paths(heading), self._slugs[heading]]
        if like.kind == LinkKind.MARKDOWN and is_slug:
            spellings.insert(0, self._slugs[heading])
        return next((each for each in spellings if each and self.spot_of(each) == heading), None)

    def _heading_paths(self, heading: int) -> Iterator[str]:
        """Obsidian's anchors for a heading: `Child`, then `Parent#Child`, and so on."""
        own, path = self._sections[heading], []
        for section in reversed(self._sections[: heading + 1]):
            if section.end > own.start:
                path.append(" ".join(_UNLINKABLE.sub(" ", shown_title(section.title)).split()))
                yield "#".join(reversed(path))

    def _heading_at_path(self, titles: list[str]) -> int | None:
        found, start, end = None, -1, self._sections[-1].end if self._sections else 0
        for key in filter(None, map(anchor_key, titles)):
            inside = (
                number
                for number, section in enumerate(self._sections)
                if start < section.start < end and anchor_key(shown_title(section.title)) == key
            )
            if (found := next(inside, None)) is None:
                return None
            start, end = self._sections[found].start, self._sections[found].end
        return found


def _slugs(titles: list[str]) -> list[str]:
    """GitHub's slug for each heading: a repeat gets `-1`, then `-2`."""
    slugs: list[str] = []
    repeats: dict[str, int] = {}
    for title in titles:
        words = _CODE_OR_TAG.sub(lambda match: match[1] or "", shown_title(title))
        words = html.unescape(_EMPHASIS.sub(r"\2", words)).strip().lower()
        kept = (c for c in words if c in " -_" or unicodedata.category(c)[0] in "LMN")
        slug = first = "".join(kept).replace(" ", "-")
        while slug in repeats:
            repeats[first] += 1
            slug = f"{first}-{repeats[first]}"
        repeats[slug] = 0
        slugs.append(slug)
    return slugs

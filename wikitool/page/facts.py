"""What the catalog remembers of a page: a function of its bytes, whatever its path.

Fields are flat text, so that SQLite hands back a whole wiki at once. Details that only a finding
needs are JSON, decoded on demand.
"""

import json
from functools import lru_cache
from typing import NamedTuple

from wikitool.page.limits import Limits

SUMMARY_FIELDS = ("description", "summary", "abstract", "tldr")
DATE_FIELDS = ("updated", "last_updated", "last-updated", "modified", "date_modified", "lastmod")


class ParseOptions(NamedTuple):
    limits: Limits
    summary_field: str
    date_field: str


class Occurrence(NamedTuple):
    key: str  # The link's kind and target.
    line: int
    anchor: str = ""


class Cited(NamedTuple):
    key: str
    line: int
    quotations: list[str]
    required: bool  # Whether a missing target is a broken citation, and not just a broken link.
    in_frontmatter: bool


class Defect(NamedTuple):
    rule: str
    line: int
    message: str
    subject: str


class Source(NamedTuple):
    raw: str
    sha256: str
    resource: str
    supersedes: str
    encoding: str


class Facts(NamedTuple):
    size: int
    title: str = ""
    type: str = ""
    description: str = ""
    updated: str = ""
    stale_after: str = ""
    aliases: str = ""  # This and the next four hold one item a line.
    tags: str = ""
    filled_fields: str = ""
    links: str = ""
    anchors: str = ""
    link_lines: str = ""  # For each of `links`, the lines that it stands on.
    anchored_json: str = ""
    cited_json: str = ""
    defects_json: str = ""
    source_json: str = ""
    cites_the_web: bool = False
    sketch: bytes = b""
    # Hashes of what other pages' links can depend on, and of all but the text and line numbers.
    names_digest: int = 0
    outline_digest: int = 0

    @property
    def occurrences(self) -> list[Occurrence]:
        pairs = zip(lines(self.links), lines(self.link_lines), strict=True)
        found = [Occurrence(key, int(line)) for key, places in pairs for line in places.split()]
        return sorted(found, key=lambda occurrence: occurrence.line)

    @property
    def anchored(self) -> list[Occurrence]:
        return [Occurrence(*row) for row in json.loads(self.anchored_json or "[]")]

    @property
    def cited(self) -> list[Cited]:
        return _cited(self.cited_json)

    @property
    def defects(self) -> list[Defect]:
        return [Defect(*row) for row in json.loads(self.defects_json or "[]")]

    @property
    def source(self) -> Source | None:
        return Source(*json.loads(self.source_json)) if self.source_json else None

    @property
    def is_readable(self) -> bool:
        return '["unreadable-page"' not in self.defects_json

    @property
    def is_sound(self) -> bool:
        """Whether its fields are known, so that their absence means something."""
        return self.is_readable and '["invalid-frontmatter"' not in self.defects_json


def lines(joined: str) -> list[str]:
    return joined.split("\n") if joined else []


def too_large(size: int, limits: Limits) -> Facts:
    return unreadable(size, f"is larger than {limits.page_bytes} bytes ([limits] page_bytes)")


def unreadable(size: int, reason: str) -> Facts:
    return Facts(size, defects_json=json.dumps([Defect("unreadable-page", 1, reason, "")]))


@lru_cache(4096)
def _cited(encoded: str) -> list[Cited]:
    """Many pages cite one source on one line, so the same text recurs."""
    return [Cited(*row) for row in json.loads(encoded or "[]")]

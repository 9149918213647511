"""What the catalog remembers of a page: a function of its bytes, whatever its path.

Fields are flat text, so that SQLite hands back a whole wiki at once. Details that only a finding
needs are JSON, decoded on demand.
"""

import json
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
    occurrences_json: str = ""
    anchored_json: str = ""
    cited_json: str = ""
    defects_json: str = ""
    source_json: str = ""
    cites_the_web: bool = False
    sketch: bytes = b""

    @property
    def occurrences(self) -> list[Occurrence]:
        return [Occurrence(*row) for row in json.loads(self.occurrences_json or "[]")]

    @property
    def anchored(self) -> list[Occurrence]:
        return [Occurrence(*row) for row in json.loads(self.anchored_json or "[]")]

    @property
    def cited(self) -> list[Cited]:
        return [Cited(*row) for row in json.loads(self.cited_json or "[]")]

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
    message = f"is larger than {limits.page_bytes} bytes ([limits] page_bytes)"
    return Facts(size, defects_json=json.dumps([Defect("unreadable-page", 1, message, "")]))

"""A page without its text: what other pages, the indexes and most rules need to know of it.

An outline depends on the page's bytes alone, not on its path or on the rest of the wiki.
"""

from typing import Any, NamedTuple

from wikitool.page.targets import Target


class Problem(NamedTuple):
    line: int
    message: str


class Occurrence(NamedTuple):
    """A link, and where it stands."""

    target: Target
    line: int
    anchor: str


class Cited(NamedTuple):
    """A link in a footnote or in the `sources` field, with the words quoted after it."""

    target: Target
    line: int
    quotations: list[str]
    required: bool  # Whether a missing target is a broken citation, and not just a broken link.
    in_frontmatter: bool


class FootnoteMark(NamedTuple):
    label: str
    line: int


class Source(NamedTuple):
    """What a source page records of its raw file."""

    raw: str
    sha256: str
    resource: str
    supersedes: Target | None
    encoding: str
    ocr: str  # The file that holds the text read from a scan; empty for other sources.
    ocr_sha256: str

    @property
    def files(self) -> dict[str, str]:
        """The recorded hash of each file that belongs to this source."""
        if self.ocr:
            return {self.raw: self.sha256, self.ocr: self.ocr_sha256}
        return {self.raw: self.sha256}


class Face(NamedTuple):
    """All of a page that other pages' links and citations can depend on."""

    title: str
    aliases: list[str]
    type: str
    anchors: frozenset[str]
    source: Source | None
    is_readable: bool

    @property
    def titles(self) -> list[str]:
        return [title for title in (self.title, *self.aliases) if title]


class Outline(NamedTuple):
    face: Face
    size: int
    fields: dict[str, Any]
    tags: list[str]
    links: list[Occurrence]
    citations: list[Cited]
    undefined_marks: list[FootnoteMark]
    cites_the_web: bool
    unreadable: Problem | None  # Why the page must not be rewritten.
    problem: Problem | None  # What is wrong with its frontmatter.

    @property
    def is_sound(self) -> bool:
        """Whether its fields are known, so that their absence means something."""
        return not self.unreadable and not self.problem

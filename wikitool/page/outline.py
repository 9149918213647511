"""A page without its text: what other pages, the indexes and most rules need to know of it.

An outline depends on the page's bytes alone, not on its path or on the rest of the wiki.
"""

from enum import StrEnum
from typing import Any, NamedTuple

from msgspec import Struct

from wikitool.page.secrets import Secret
from wikitool.page.targets import Target


class Problem(NamedTuple):
    line: int
    message: str


# A large wiki has a million of these. A `Struct` is built far faster than a named tuple, and the
# garbage collector need not track it.
class Occurrence(Struct, frozen=True, array_like=True, gc=False):
    """A link, and where it stands."""

    target: Target
    line: int
    anchor: str
    is_checked: bool = True  # If not, `mv` still rewrites the link, but lint ignores it.


class Form(StrEnum):
    """How a citation is written."""

    FIELD = "field"  # sources: [Census]
    FILE_FIELD = "file field"  # source_file: raw/census.txt, and any address in a field
    LISTED = "listed"  # **Sources**: raw/census.txt, or an entry below such a heading
    ASIDE = "aside"  # They float. (source: census.txt)
    MARKER = "marker"  # They float. ^[census.txt:12-20]
    PATH = "path"  # The count is in `raw/census.txt`.
    CELL = "cell"  # | Otters | 120 | census.txt |, in a column that is headed "Source"
    CALLOUT = "callout"  # > [!quote] census.txt
    FOOTNOTE = "footnote"  # [^1]: [[Census]]
    UNLINKED = "unlinked"  # [^1]: Census, "12 otters"
    INLINE_FOOTNOTE = "inline footnote"  # ^[[[Census]]]
    LINK = "link"  # As the [[Census]] shows


class Cited(NamedTuple):
    """A link or name, which is a citation if it leads to a source, and the words it quotes."""

    target: Target
    line: int
    form: Form
    anchor: str = ""
    required: bool = False  # Whether a missing target is a broken citation, not just a broken link.
    quotations: list[str] = []  # noqa: RUF012
    titles: list[str] = []  # noqa: RUF012  Quoted words that were taken for the title of a work.
    note: int = 0  # The offset of its footnote, or its own if it `is_in_prose`.
    remarks: frozenset[str] = frozenset()  # The words in brackets that end its footnote.
    is_dangling: bool = False  # No mark refers to its footnote.

    @property
    def in_frontmatter(self) -> bool:
        return self.form in (Form.FIELD, Form.FILE_FIELD)

    @property
    def covers_the_page(self) -> bool:
        return self.in_frontmatter or self.form == Form.LISTED

    @property
    def is_in_prose(self) -> bool:
        """Whether it is in running text. It then covers the claim or paragraph before `note`."""
        return self.form in (Form.ASIDE, Form.MARKER, Form.PATH, Form.CELL, Form.CALLOUT)


DERIVED = "derived"  # The claim's figures were worked out from the source.
HISTORICAL = "historical"  # An old version is cited on purpose.


class FootnoteMark(NamedTuple):
    label: str
    line: int


class Echo(NamedTuple):
    """A line of wikitool's own text."""

    line: int
    is_placeholder: bool
    is_waiting: bool  # Nothing has been written for this placeholder yet.


class Source(NamedTuple):
    """What a source page records of its raw file."""

    raw: str
    sha256: str
    resource: str
    supersedes: Target | None
    encoding: str
    ocr: str  # The file that holds the text read from a scan; empty for other sources.
    ocr_sha256: str
    speakers: tuple[str, ...] = ()  # For a chat that has only their ids, each as "ID NAME".
    published: str = ""  # The document's own date.
    # Where its file was read from, and the folder that it came with. Both are untrusted input.
    origin: str = ""
    origin_folder: str = ""
    retracted: str = ""  # Why it was withdrawn; empty if it was not.
    skipped: tuple[str, ...] = ()  # The sections that need no page.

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
    is_summary: bool = False  # By its type. A page in a folder of summaries is one too.
    # What it names as its sources. If it is a summary, a citation of it leads on to those.
    summarised: list[Target] = []  # noqa: RUF012
    retraction: str = ""  # Why its source was withdrawn, if it stands for one.

    @property
    def titles(self) -> list[str]:
        return [title for title in (self.title, *self.aliases) if title]


class Outline(NamedTuple):
    face: Face
    size: int
    fields: dict[str, Any]
    tags: list[str]
    links: list[Occurrence]
    body_line: int
    citations: list[Cited]  # All but the plain links in its prose.
    claim_count: int
    dispute_count: int
    undefined_marks: list[FootnoteMark]
    cites_the_web: bool
    unreadable: Problem | None  # Why the page must not be rewritten.
    problem: Problem | None  # What is wrong with its frontmatter.
    secrets: list[Secret]
    conflict_line: int  # Where a merge left its first marker; 0 if it left none.
    echoes: list[Echo]
    sketch: bytes  # A MinHash, for finding near copies.

    @property
    def is_sound(self) -> bool:
        """Whether the frontmatter could be read, so that an absent field is truly missing."""
        return not self.unreadable and not self.problem

"""The files that hold links and are not pages: a README, a log, a note, a canvas."""

from functools import lru_cache
from typing import TYPE_CHECKING

from wikitool.layout import is_correction_record
from wikitool.page.decoding import decode
from wikitool.page.limits import Limits
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.links import Link
    from wikitool.page.model import Page

MARKDOWN_SUFFIXES = (".md", ".mdx", ".markdown", ".qmd")
CANVAS_SUFFIX = ".canvas"


def other_documents(snapshot: Snapshot) -> list[str]:
    """Without generated files; and without sources and the owner's records, which never change."""
    suffixes = (*MARKDOWN_SUFFIXES, CANVAS_SUFFIX)
    linking = [path for path in snapshot.roles.others if path.lower().endswith(suffixes)]
    others = [p for p in linking if p not in snapshot.symlinks and not snapshot.is_raw(p)]
    others = [path for path in others if not is_correction_record(path)]
    return sorted(others + snapshot.roles.histories)


def links_in_file(snapshot: Snapshot, path: str) -> "list[Link]":
    """Of any size, since a link that is overlooked would break in silence."""
    return _links_in(path, snapshot.read(path), snapshot.settings.limits)


def as_document(path: str, page: "Page") -> "Page":
    """A canvas in place of the page, if that is what the file is."""
    if not path.lower().endswith(CANVAS_SUFFIX):
        return page
    from wikitool.page.canvas import Canvas

    return Canvas(page.text, page.limits)


@lru_cache(256)  # Each edit of a batch looks through the same few notes and logs.
def _links_in(path: str, data: bytes, limits: Limits) -> "list[Link]":
    from wikitool.page.model import parse

    return as_document(path, parse(decode(data)[0], limits)).all_links

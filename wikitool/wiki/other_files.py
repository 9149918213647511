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
    """These files, except generated ones, and sources and corrections, which never change."""
    suffixes = (*MARKDOWN_SUFFIXES, CANVAS_SUFFIX)
    linking = [path for path in snapshot.roles.others if path.lower().endswith(suffixes)]
    others = [p for p in linking if p not in snapshot.symlinks and not snapshot.is_raw(p)]
    others = [path for path in others if not is_correction_record(path)]
    return sorted(others + snapshot.roles.histories)


def links_in_file(snapshot: Snapshot, path: str) -> "list[Link]":
    """A file's links. No size limit applies, since an overlooked link would break silently."""
    return _links_in(path, snapshot.read(path), snapshot.settings.limits)


def as_document(path: str, page: "Page") -> "Page":
    """The page, or a `Canvas` of its text if the file is a canvas."""
    if not path.lower().endswith(CANVAS_SUFFIX):
        return page
    from wikitool.page.canvas import Canvas

    return Canvas(page.text, page.limits)


@lru_cache(256)  # Each edit of a batch looks through the same few notes and logs.
def _links_in(path: str, data: bytes, limits: Limits) -> "list[Link]":
    from wikitool.page.model import parse

    return as_document(path, parse(decode(data)[0], limits)).all_links

"""What each file of a wiki is: a page, a generated file, a history, or something else."""

from collections.abc import Callable, Collection
from itertools import filterfalse
from typing import NamedTuple

from wikitool import layout
from wikitool.wiki.settings import Settings

PURPOSE_FILE = "purpose.md"
# When the whole folder is the page root, these are still not pages.
_AGENT_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
INSTRUCTIONS = ("instructions/gates.md", "instructions/pages.md", "skills/wiki-")
# What Jekyll, Docsify and their like keep beside the pages.
_SITE_FILES = (
    *("_site/", "_layouts/", "_includes/", "_book/"),
    *("404.md", "_sidebar.md", "_navbar.md", "_coverpage.md"),
)
_LISTING_ENDINGS = (layout.FOLDER_INDEX, *layout.ROOT_LISTINGS, layout.KEPT_SUFFIX)


class Roles(NamedTuple):
    """Every file is in one of these lists, and each is sorted."""

    pages: list[str]
    generated: list[str]  # In the first page root, with the marker.
    histories: list[str]  # A hand-written log, and what `--adopt` kept: their links may be dead.
    others: list[str]  # Sources, attachments, notes, symlinks.


def is_hidden(folder_name: str) -> bool:
    return folder_name.startswith(".") or folder_name in ("node_modules", "__pycache__")


def visible_paths(paths: Collection[str], settings: Settings) -> list[str]:
    """The paths that are not hidden, and not in a hidden folder other than a source root."""
    visible = [path for path in paths if _is_visible(path)]
    for root in (root for root in settings.raw_prefixes if not _is_visible(root)):
        visible += [p for p in paths if p.startswith(root) and _is_visible(p[len(root) :])]
    return visible


def _is_visible(path: str) -> bool:
    rooted = f"/{path}"
    return "/." not in rooted and "/node_modules/" not in rooted and "/__pycache__/" not in rooted


def page_paths(paths: Collection[str], settings: Settings) -> list[str]:
    """The `paths` at which a page can lie."""
    roots = tuple(map(layout.prefix_of, settings.pages))
    excluded = (*settings.raw_prefixes, layout.WORK_PREFIX)
    if "" in roots:
        excluded += (*_AGENT_FILES, *INSTRUCTIONS, PURPOSE_FILE, "PURPOSE.md", "Purpose.md")
    excluded += tuple(root + name for root in roots for name in _SITE_FILES)
    # Other tools keep their rules for the agent among the pages, with links as examples.
    if settings.allow_other_tools:
        excluded += tuple(root + name for root in roots for name in (*_AGENT_FILES, "SCHEMA.md"))
    return [
        path
        for path in paths
        if path.endswith(".md") and path.startswith(roots) and not path.startswith(excluded)
    ]


def assign_roles(
    files: Collection[str],
    symlinks: Collection[str],
    settings: Settings,
    is_marked: Callable[[str], bool],
) -> Roles:
    markdown = sorted(page_paths(files, settings))
    if symlinks:
        markdown = [path for path in markdown if path not in symlinks]
    logs = [layout.prefix_of(root) + "log.md" for root in settings.pages]
    home, first_root = settings.home, settings.pages[0]
    generated, histories = [], []
    for path in [path for path in markdown if path.endswith(_LISTING_ENDINGS)]:
        if path.startswith(home) and layout.is_generated(path, first_root) and is_marked(path):
            generated.append(path)
        elif path in logs or path.endswith(layout.KEPT_SUFFIX):
            histories.append(path)
    listings = {*generated, *histories}
    pages = list(filterfalse(listings.__contains__, markdown))
    others = filterfalse(set(markdown).__contains__, files)
    return Roles(pages, generated, histories, sorted(others))

"""Point out new pages that a hand-written index lacks, and say where they belong."""

import posixpath
from bisect import bisect_right

from wikitool.edit.house.habits import is_only_a_record
from wikitool.edit.house.names import spelled_like
from wikitool.lint.generated.summaries import index_files
from wikitool.page.links import Link
from wikitool.page.names import quote_path
from wikitool.page.targets import LinkKind
from wikitool.result import some
from wikitool.wiki.other_files import links_in_file
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot


def missing_from_indexes(plan: Plan, new_pages: list[str]) -> list[str]:
    """A note for each index that is the nearest above a page which none of those above it lists."""
    kept = plan.before.roles.histories
    indexes = [path for path in index_files(plan.before) if path not in kept]
    if not indexes:
        return []
    snapshot = plan.after
    listed = {
        index: {
            snapshot.resolver.resolve(link.target, index).path: link
            for link in links_in_file(snapshot, index)
        }
        for index in indexes
        if index in snapshot.files
    }
    lacking: dict[str, list[str]] = {}
    for path in filter(snapshot.is_page, new_pages):
        above = [i for i in listed if path.startswith(i.removesuffix(posixpath.basename(i)))]
        if above and not (is_only_a_record(path) or any(path in listed[i] for i in above)):
            lacking.setdefault(max(above, key=len), []).append(path)
    return [
        f"{index} is written by hand, and does not list {some(paths, 10)}; add a line to it"
        + _place(snapshot, index, listed[index], paths[0])
        for index, paths in lacking.items()
    ]


def _place(snapshot: Snapshot, index: str, listed: dict[str, Link], path: str) -> str:
    """After the last entry of the section that lists most of the page's folder."""
    folder, page = posixpath.dirname(path), snapshot.page(index)
    by_section: dict[str, list[tuple[Link, str]]] = {}
    for other, link in listed.items():
        is_alike = (other in snapshot.summaries) == (path in snapshot.sources)
        if other and not link.holder and posixpath.dirname(other) == folder and is_alike:
            above = bisect_right(page.sections, link.start, key=lambda section: section.start)
            title = page.sections[above - 1].title if above else ""
            by_section.setdefault(title, []).append((link, other))
    if not by_section:
        return ""
    title, entries = max(by_section.items(), key=lambda pair: len(pair[1]))
    link, other = max(entries, key=lambda entry: entry[0].start)
    name = spelled_like(link.target, other, path, index)
    written = f"[[{name}]]" if link.kind == LinkKind.WIKILINK else f"[TITLE]({quote_path(name)})"
    section = f', in the section "{title}"' if title else ""
    return f", with {written}; most of its folder's are above line {link.line + 1}{section}"

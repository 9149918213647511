"""Point out new pages that a hand-written index lacks, since nothing will add them to it."""

import posixpath

from wikitool.lint.generated.summaries import index_files
from wikitool.result import some
from wikitool.wiki.other_files import links_in_file
from wikitool.wiki.plan import Plan


def missing_from_indexes(plan: Plan, new_pages: list[str]) -> list[str]:
    """A note for each index that is the nearest above a page which none of those above it lists."""
    kept = plan.before.roles.histories
    indexes = [path for path in index_files(plan.before) if path not in kept]
    if not indexes:
        return []
    snapshot = plan.after
    listed = {
        index: {
            snapshot.resolver.resolve(link.target, index).path
            for link in links_in_file(snapshot, index)
        }
        for index in indexes
        if index in snapshot.files
    }
    lacking: dict[str, list[str]] = {}
    for path in filter(snapshot.is_page, new_pages):
        above = [i for i in listed if path.startswith(i.removesuffix(posixpath.basename(i)))]
        if above and not any(path in listed[index] for index in above):
            lacking.setdefault(max(above, key=len), []).append(path)
    return [
        f"{index} is written by hand, and does not list {some(paths, 10)}; add a line to it"
        for index, paths in lacking.items()
    ]

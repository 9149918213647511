"""Which changes carry a decision, and so count at the gate."""

from collections.abc import Collection

from wikitool.git.trees import Change, is_regular_file
from wikitool.git_publish.gate.changes import GATE_EXEMPT_PREFIXES
from wikitool.layout import has_marker, is_correction_record, is_generated
from wikitool.lint.generated.expected import is_as_expected
from wikitool.wiki.roles import is_hidden
from wikitool.wiki.source_records import is_source_record, record_path
from wikitool.wiki.tree import Tree


def is_work(authority: Tree, path: str) -> bool:
    """Whether a path is exempt under `work/`. Approvers, corrections and source records are not."""
    is_guarded = path == authority.settings.approvers or is_correction_record(path)
    return path.startswith(GATE_EXEMPT_PREFIXES) and not (is_guarded or is_source_record(path))


def paths_to_count(changes: list[Change], renames: Collection[str]) -> list[str]:
    """The counted paths. A rename counts once, as does a new raw file with its new record."""
    added = {change.path for change in changes if change.old is None}
    spared = added.intersection(map(record_path, added)).union(renames)
    return [change.path for change in changes if change.path not in spared]


def is_marked(tree: Tree, path: str, entry: str | None) -> bool:
    """Whether the path is a generated file's, and this version is absent or has the marker."""
    settings = tree.settings
    is_ours = path.startswith(settings.home) and not path.startswith(settings.raw_prefixes)
    is_visible = not any(map(is_hidden, path.split("/")))
    if not (is_ours and is_visible and is_generated(path, settings.pages[0])):
        return False
    return entry is None or (is_regular_file(entry) and has_marker(tree.read_entry(entry)))


def is_generated_throughout(tree: Tree, path: str, *entries: str | None) -> bool:
    """Whether each of these versions of a file is generated or absent, and none hand-written."""
    return all(is_marked(tree, path, entry) for entry in entries)


def counted_changes(
    authority: Tree, tree: Tree, changes: list[Change], expected: dict[str, bytes] | None = None
) -> list[Change]:
    """The changes that count. Without `expected`, a file with the marker is taken as generated."""
    counted = []
    for change in changes:
        path, old, new = change
        is_fresh = is_marked(tree, path, new)
        if is_fresh and expected is not None:
            wanted = expected.get(path)
            is_fresh = is_as_expected(tree.read_entry(new), wanted) if new else wanted is None
        if is_work(authority, path) or (is_fresh and is_marked(tree, path, old)):
            continue
        # A hand-written file that a generated one replaces counts as deleted. The new content must
        # stay out of the token, since the log holds the current time.
        counted.append(change._replace(new=None) if is_fresh else change)
    return counted


def counted_since(authority: Tree, tree: Tree, start: str | None) -> list[Change]:
    """The changes that count between the commit `start` and `tree`."""
    return counted_changes(authority, tree, tree.changes_since(start))

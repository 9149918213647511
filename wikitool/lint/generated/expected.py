"""What the generated files should hold, and how a wiki differs from that."""

from collections.abc import Mapping

from wikitool import layout
from wikitool.lint.generated.indexes import Indexes
from wikitool.lint.generated.log import LogEntry, render_log
from wikitool.lint.generated.provenance import render_provenance, without_verdicts
from wikitool.lint.generated.summaries import index_files
from wikitool.wiki.snapshot import Snapshot


def hand_written(snapshot: Snapshot) -> dict[str, str]:
    """The hand-written files that occupy a generated file's path, by case-folded path."""
    home = snapshot.settings.home
    at_top = {path.casefold() for path in layout.root_listings(snapshot.settings.pages[0])}
    found = {}
    listings = (path for name in layout.ROOT_LISTINGS for path in snapshot.files_named(name))
    for path in sorted(listings):
        folded = path.casefold()
        is_in_the_way = folded in at_top or folded.endswith("/index.md")
        is_ours = path.startswith(home) and snapshot.is_page_path(path[:-3] + ".md")
        if is_in_the_way and is_ours and path not in snapshot.roles.generated:
            found[folded] = path
    return found


def expected_files(snapshot: Snapshot, log: set[LogEntry] | None) -> dict[str, bytes]:
    """The generated files, derived only from what git would commit. No `log` means no log."""
    return {} if _opts_out(snapshot) else possible_files(snapshot, log)


def possible_files(snapshot: Snapshot, log: set[LogEntry] | None) -> dict[str, bytes]:
    """The files that the wiki gets unless it opts out."""
    texts = dict(snapshot.view(_listings))
    if log is not None:
        texts[f"{snapshot.settings.home}log.md"] = render_log(snapshot, log)
    taken = snapshot.view(hand_written)
    free = ((path, text) for path, text in texts.items() if path.casefold() not in taken)
    return {path: text.encode(errors="replace") for path, text in free}


def outdated(snapshot: Snapshot, log: set[LogEntry] | None) -> dict[str, bytes | None]:
    """The writes, and removals of obsolete indexes, that would bring a wiki up to date."""
    expected = expected_files(snapshot, log)
    present = set(snapshot.roles.generated)
    changes: dict[str, bytes | None] = {
        path: data
        for path, data in expected.items()
        if path not in present or _with_lf(snapshot.read(path)) != data
    }
    for path in present - expected.keys():
        if log is not None or path != f"{snapshot.settings.home}log.md":
            changes[path] = None
    return dict(sorted(changes.items()))


def writable(snapshot: Snapshot, changes: Mapping[str, bytes | None]) -> dict[str, bytes | None]:
    """The changes that overwrite no hand-written file, not even one that git ignores."""
    taken = snapshot.view(hand_written)
    return {path: data for path, data in changes.items() if path.casefold() not in taken}


def is_as_expected(data: bytes, expected: bytes | None) -> bool:
    return expected is not None and without_verdicts(data) == without_verdicts(expected)


def has_its_own_index(snapshot: Snapshot) -> bool:
    """Whether somebody keeps an index at the top of the wiki, or of its first page root."""
    tops = {"index.md", f"{snapshot.settings.home}index.md".lower()}
    return not tops.isdisjoint(path.lower() for path in index_files(snapshot))


def _opts_out(snapshot: Snapshot) -> bool:
    """Whether a wiki wants no generated files. An index kept by `--adopt` shows that it does."""
    settings = snapshot.settings
    if layout.kept_path(f"{settings.home}index.md") in snapshot.files:
        return False
    if snapshot.is_set_up:
        return settings.house is not None and not settings.house.generated_files
    if settings.configured:  # They wait for `init`: with them it would count as set up already.
        return True
    return not snapshot.roles.generated and has_its_own_index(snapshot)


def _listings(snapshot: Snapshot) -> dict[str, str]:
    indexes = Indexes(snapshot, snapshot.view(hand_written)).render()
    return {**indexes, f"{snapshot.settings.home}provenance.md": render_provenance(snapshot)}


def _with_lf(data: bytes) -> bytes:
    # Without the attributes that `init` writes, git on Windows checks these files out with CRLF.
    return data.replace(b"\r\n", b"\n")

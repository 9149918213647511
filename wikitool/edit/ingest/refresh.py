"""`sources refresh`: read each origin again, and store what has changed."""

import hashlib
import os
import shlex
import stat
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from wikitool.claims.citations import find_source, successors
from wikitool.edit.ingest.origins import Note, Origins, is_within
from wikitool.errors import ChecksFailed, WikiError
from wikitool.page.names import stem
from wikitool.page.source_names import is_an_address
from wikitool.result import IF_ANY, Result, plural
from wikitool.sources.inputs import Content, Input, Progress, files_in, from_file, from_url
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.edit.ingest.new_versions import Outdated
    from wikitool.search.bearing import Bearing

_MOST_NAMED = 12


@dataclass
class Checked:
    """What became of one source, or of a new file."""

    id: str | None
    status: str  # "unchanged", "changed", "new", "gone" or "failed"
    origin: str
    outdated: "list[Outdated]" = field(default_factory=list)
    bears_on: "list[Bearing]" = field(default_factory=list, metadata=IF_ANY)
    error: WikiError | None = field(default=None, metadata=IF_ANY)
    # The one in which its new version waits, or was turned down.
    proposal: str | None = field(default=None, metadata=IF_ANY)


@dataclass
class Refreshed(Result):
    sources: list[Checked]
    not_followed: list[str]  # The ids of those without an origin that this clone may read.
    still_outdated: int  # How many claims were outdated already.
    dry_run: bool
    next: str = ""


def refresh_sources(
    wiki: WikiHandle,
    names: Sequence[str] = (),
    *,
    progress: Progress = lambda done, total, label: None,
    dry_run: bool = False,
) -> Refreshed:
    """Refresh these sources. Without names, refresh all, and add their folders' new files."""
    snapshot = wiki.snapshot()
    scan = _Scan(wiki, snapshot)
    newest = snapshot.view(successors)
    named = [newest.get(page, page) for page in (find_source(snapshot, name) for name in names)]
    pages = list(dict.fromkeys(named)) or sorted(scan.origins.current)
    result = Refreshed([], [], _outdated_claims(snapshot), dry_run)
    for page in pages:
        scan.look_at(page)
    scan.look_for_new_files(only_renamed=bool(names))
    scan.download(progress)
    for page in (page for page in pages if page not in scan.checked):
        if len(names) == 1:
            raise _not_followed(snapshot, page)
        if page not in snapshot.sources or not snapshot.sources[page].retracted:
            result.not_followed.append(stem(page))
    if scan.waiting:
        _store(wiki, snapshot, scan, result, progress)
    result.sources = list(scan.checked.values())
    _conclude(result)
    return result


class _Scan:
    """Finds what differs from the stored bytes, without reading any text."""

    def __init__(self, wiki: WikiHandle, snapshot: Snapshot) -> None:
        self._wiki, self._snapshot = wiki, snapshot
        self.origins = Origins(wiki, snapshot)
        self.checked: dict[str, Checked] = {}  # By source page; by place for a new file.
        self.waiting: list[tuple[str, Input]] = []  # Each with its key in `checked`.
        self._addresses: dict[str, str] = {}

    def look_at(self, page: str) -> None:
        """Check one source. One that this clone does not follow stays out of `checked`."""
        source, place = self._snapshot.sources.get(page), self.origins.places.get(page)
        if not source or not place or source.retracted:
            return
        if is_an_address(place):
            from wikitool.edit.ingest.matching import is_a_clipping

            if not is_a_clipping(self._snapshot, page):
                self._addresses[page] = place
                self.checked[page] = Checked(stem(page), "unchanged", place)
            return
        path = self.origins.path_of(place)
        if os.path.lexists(path) and not self.origins.may_read(place):
            return
        self.checked[page] = Checked(stem(page), "unchanged", source.origin)
        sha256, note = self._hash_of(path), self.origins.notes.places.get(place, Note())
        if not sha256 and not os.path.lexists(path):
            self.checked[page].status = "gone"
        elif sha256 != source.sha256 and (sha256, source.sha256) != (note.seen, note.seen_as):
            self._wait(page, place, self._folder_of(place))

    def look_for_new_files(self, only_renamed: bool) -> None:
        origins, seen = self.origins, set(self.origins.pages)
        gone = {page for page, each in self.checked.items() if each.status == "gone"}
        for folder in origins.folders if gone or not only_renamed else ():
            top = Path(origins.path_of(folder))
            for name, is_named in files_in(self._wiki.root, self._snapshot, top):
                place = os.path.normpath(os.path.join(folder, name))
                if place not in seen:
                    place = origins.place_of(top / name)
                if place in seen or self._snapshot.is_raw(place):
                    continue
                seen.add(place)
                if not origins.may_read(place, folder):
                    continue
                sha256 = self._hash_of(origins.path_of(place))
                note, stored = origins.notes.places.get(place), origins.by_hash.get(sha256, ())
                is_declined = note and (note.seen, note.seen_as) == (sha256, "")
                is_new = not (stored or is_declined or only_renamed or sha256 in origins.removed)
                if is_new or gone.intersection(stored):
                    self._wait(place, place, folder, is_named)

    def download(self, progress: Progress) -> None:
        if not self._addresses:
            return
        from wikitool.sources.downloads import download_all
        from wikitool.sources.fetch import Gone

        jobs = {page: (url, partial(self._fetch, page)) for page, url in self._addresses.items()}
        for page, outcome in download_all(jobs, progress):
            if isinstance(outcome, Content):
                get_content = partial(outcome._replace, is_named_by_user=False)
                self.waiting.append((page, Input(outcome.resource, get_content)))
            elif outcome.code == "private-address" and not self._is_named(page):
                del self.checked[page]
            elif outcome.code != "not-modified":
                self.checked[page].status = "gone" if isinstance(outcome, Gone) else "failed"
                self.checked[page].error = outcome

    def _fetch(self, page: str) -> Content:
        url = self._addresses[page]
        note = self.origins.notes.places.get(url)
        is_current = note and note.seen_as == self._snapshot.sources[page].sha256
        conditions = note.conditions if note and is_current else {}
        return from_url(url, self._snapshot, conditions, only_public=not self._is_named(page))

    def _is_named(self, page: str) -> bool:
        return self.origins.notes.places.get(self._addresses[page], Note()).is_named

    def _wait(self, key: str, place: str, folder: str, is_named: bool = True) -> None:
        file = Path(self.origins.path_of(place))
        top = Path(self.origins.path_of(folder)) if folder else None

        def read() -> Content:
            content = from_file(self._wiki.root, self._snapshot, file, is_named, top)
            return content._replace(is_named_by_user=False)

        self.waiting.append((key, Input(self.origins.fields_for(file, top)["origin"], read)))

    def _folder_of(self, place: str) -> str:
        return next((each for each in self.origins.folders if is_within(place, each)), "")

    def _hash_of(self, path: str) -> str:
        """A file's SHA-256; empty if it cannot be read. Ingesting it then gives the reason."""
        with suppress(OSError):
            status = os.stat(path)
            limit = self._snapshot.settings.limits.source_bytes
            if stat.S_ISREG(status.st_mode) and status.st_size <= limit:
                return hashlib.sha256(Path(path).read_bytes()).hexdigest()
        return ""


def _store(
    wiki: WikiHandle, snapshot: Snapshot, scan: _Scan, result: Refreshed, progress: Progress
) -> None:
    from wikitool.edit.ingest.batch import store_all
    from wikitool.sources.reader import Options

    waiting = [each for _, each in scan.waiting]
    batch = store_all(wiki, snapshot, waiting, Options(), progress, result.dry_run)
    result.warnings = batch.warnings
    for (key, _), entry in zip(scan.waiting, batch.sources, strict=True):
        status = "unchanged" if entry.status in ("duplicate", "joined") else entry.status
        known = scan.checked.get(key)
        checked = Checked(known.id if known else entry.id, status, entry.input, entry.outdated)
        checked.error, checked.proposal = entry.error, entry.proposal
        checked.bears_on = entry.bears_on
        # A file that was renamed takes the place of the source that seemed gone.
        is_renamed = not known and entry.former in scan.checked
        scan.checked[entry.former if is_renamed else key] = checked


def _outdated_claims(snapshot: Snapshot) -> int:
    if not snapshot.view(successors):
        return 0
    from wikitool.claims.checks.superseded_source import NAME
    from wikitool.claims.verdicts import CLAIM_FINDINGS

    return snapshot.table(CLAIM_FINDINGS).counts()[NAME]


def _not_followed(snapshot: Snapshot, page: str) -> WikiError:
    source = snapshot.sources.get(page)
    if source and source.retracted:
        message = f"[[{stem(page)}]] was retracted: {source.retracted}"
        return WikiError("retracted", message, "a corrected version goes in with --supersedes")
    message = f"[[{stem(page)}]] has no origin that this clone may read"
    return WikiError("no-origin", message, "ingest its folder or address here; it is then followed")


def _conclude(result: Refreshed) -> None:
    if failed := sum(each.status == "failed" for each in result.sources):
        message = f"{failed} of {plural(len(result.sources), 'source')} could not be refreshed"
        result.error = ChecksFailed("refresh-failed", message, "what was stored of them is kept")
    news = [each for each in result.sources if each.status in ("changed", "new")]
    ids = [str(each.id) for each in news]
    if ids and not result.dry_run:
        named = ids if len(ids) <= _MOST_NAMED else []
        result.next = shlex.join(["wikitool", "sources", "diff", *named])

"""What waits to be ingested: files in a source root or an inbox, and the entries of a queue."""

import hashlib
import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from wikitool.claims.citations import citing_pages, unregistered
from wikitool.layout import WORK_PREFIX, prefix_of
from wikitool.lazy import lazy
from wikitool.page.names import stem
from wikitool.page.secrets import public_url
from wikitool.page.spellings import Role, means
from wikitool.status.todo.kind import Item, Kind, command
from wikitool.status.todo.unfinished import PAGES_FOR_A_SOURCE
from wikitool.status.waiting import Parked
from wikitool.wiki import raw_names
from wikitool.wiki.resolver import PICTURES
from wikitool.wiki.tables import inbound_counts

if TYPE_CHECKING:
    from wikitool.page.queue_entries import QueueEntry

_INBOXES = (".inbox", "inbox", "_inbox", "Inbox")
_QUEUES = (
    *("queue.md", "queue.txt", "ingest-queue.md", "ingest_queue.md", "source-queue.md"),
    *("sources.txt", "urls.txt", "candidates.md", "source-candidates.md", "reading-list.md"),
)
_ATTACHMENT_FOLDERS = frozenset(("assets", "attachments", "images", "img", "media"))
_MEMO = "inbox hashes"


class _Waiting(NamedTuple):
    source: str  # What `ingest` takes. Empty if someone must look at the entry first.
    text: str = ""
    sha256: str = ""


class Intake(Kind):
    name = "ingest"

    def items(self) -> Iterator[Item]:
        seen = set()
        for item in (*self._in_source_roots(), *self._in_inboxes(), *self._in_queues()):
            if (name := item.data.sha256 or item.subject) not in seen:
                seen.add(name)
                yield item

    def text(self, item: Item) -> str:
        return str(item.data.text or "not ingested yet")

    def facts(self, item: Item) -> object:
        return item.data.sha256

    def is_parked(self, item: Item, parked: Parked) -> bool:
        is_ticked = bool(item.line) and item.path in parked.changed
        return is_ticked or item.data.sha256 in parked.sources

    def command(self, items: list[Item]) -> str:
        if items[0].data.source:
            return command("ingest", [item.data.source for item in items])
        return super().command(items)

    def _in_source_roots(self) -> Iterator[Item]:
        """Raw files with no page, summary or citation. Other tools may only cite a source."""
        snapshot = self.snapshot
        bare = unregistered(snapshot)
        cited = snapshot.view(citing_pages)
        waiting = [path for path in bare if path not in cited and self._may_be_a_source(path)]
        if not waiting:
            return
        hashes, linked = snapshot.raw_hashes, snapshot.view(inbound_counts)
        worked_in = {hashes[path] for path in hashes.keys() - waiting}
        for path in waiting:
            is_shown = path.lower().endswith(PICTURES) and linked[path]
            if hashes[path] not in worked_in and not is_shown:
                yield _item(path, 0, _Waiting(path, sha256=hashes[path]))

    def _may_be_a_source(self, path: str) -> bool:
        *folders, name = path.lower().split("/")
        is_attached = name.endswith(PICTURES) and not _ATTACHMENT_FOLDERS.isdisjoint(folders)
        is_about_the_folder = stem(name) in ("readme", "_index") and len(folders) == 1
        is_ours = is_about_the_folder or path in self._queues
        return self.snapshot.has_bytes(path) and not is_attached and not is_ours

    def _in_inboxes(self) -> Iterator[Item]:
        for inbox in (home + name for home in self._base_folders for name in _INBOXES):
            top = self.wiki.root / inbox
            if self.snapshot.is_raw(f"{inbox}/") or os.path.realpath(top) != str(top):
                continue
            for folder, names, files in os.walk(top):
                names[:] = sorted(name for name in names if not name.startswith("."))
                inner = os.path.relpath(folder, self.wiki.root).replace(os.sep, "/")
                for path in (f"{inner}/{name}" for name in sorted(files) if name[0] != "."):
                    is_about_the_folder = path.lower() == f"{inbox.lower()}/readme.md"
                    if not is_about_the_folder and (sha256 := self._hash_if_new(path)):
                        yield _item(path, 0, _Waiting(path, sha256=sha256))

    def _hash_if_new(self, path: str) -> str:
        """A file's SHA-256; empty for a page, a special file, and bytes that are stored already."""
        file, catalog = self.wiki.root / path, self.snapshot.catalog
        with suppress(OSError):
            if file.is_file() and not file.is_symlink() and not self.snapshot.is_page(path):
                status = file.stat()
                stamp = ascii([path, status.st_size, status.st_mtime_ns, status.st_ctime_ns])
                if not (sha256 := catalog.memo(_MEMO, stamp)):
                    with file.open("rb") as opened:
                        sha256 = hashlib.file_digest(opened, "sha256").hexdigest()
                    catalog.save_memos(_MEMO, {stamp: sha256})
                return "" if sha256 in self._stored_hashes else sha256
        return ""

    def _in_queues(self) -> Iterator[Item]:
        for queue in self._queues:
            from wikitool.page.queue_entries import queue_entries

            for entry in queue_entries(self.snapshot.page(queue)):
                if waiting := self._waiting_in(queue, entry):
                    yield _item(queue, entry.line, waiting)

    def _waiting_in(self, queue: str, entry: "QueueEntry") -> _Waiting | None:
        """What a queue entry asks to ingest, or None if that is stored or it asks for nothing.

        An agent may have written the queue from a source's words, and runs the commands that it is
        given. So only a public address or a document inside the wiki is put into one.
        """
        from wikitool.sources.addresses import looks_public

        if url := entry.url:
            if _url_key(url) in self._stored_addresses or raw_names.at_address(self.snapshot, url):
                return None
            is_safe = looks_public(url) and public_url(url) == url
            return _Waiting(url if is_safe else "", entry.text.replace(url, public_url(url)))
        folders = ("", posixpath.dirname(queue))
        paths = (posixpath.normpath(posixpath.join(f, n)) for n in entry.names for f in folders)
        for path in filter(self.snapshot.has_bytes, paths):
            if means(path.rpartition(".")[2], Role.FILE_ENDING) and not self.snapshot.is_page(path):
                sha256 = self._hash_if_new(path)
                return _Waiting(path, entry.text, sha256) if sha256 else None
        return _Waiting("", entry.text) if entry.is_a_task else None

    @lazy
    def _base_folders(self) -> list[str]:
        return list(dict.fromkeys(["", *map(prefix_of, self.snapshot.settings.pages)]))

    @lazy
    def _queues(self) -> list[str]:
        """The queue files. A stored source is somebody else's text, so never counts as one."""
        snapshot = self.snapshot
        homes = {*self._base_folders, *snapshot.settings.raw_prefixes, WORK_PREFIX}
        homes |= {f"{home}meta/" for home in self._base_folders}
        named = (path for name in _QUEUES for path in snapshot.files_named(name))
        found = [path for path in named if path[: path.rfind("/") + 1] in homes]
        stored = {source.raw for source in snapshot.sources.values()} if found else ()
        return sorted(path for path in found if path not in stored and snapshot.has_bytes(path))

    @lazy
    def _stored_hashes(self) -> set[str]:
        return set(self.snapshot.raw_hashes.values())

    @lazy
    def _stored_addresses(self) -> set[str]:
        return {_url_key(source.resource) for source in self.snapshot.sources.values()}


def _item(path: str, line: int, waiting: _Waiting) -> Item:
    # The raw file and its source page, and the pages that it adds to.
    further = 2 + PAGES_FOR_A_SOURCE
    group = "" if waiting.source else "to look at"
    return Item(path, line, waiting.source or waiting.text, (), further, group, waiting)


def _url_key(url: str) -> str:
    return public_url(url).partition("#")[0].partition("://")[2].removeprefix("www.").rstrip("/")

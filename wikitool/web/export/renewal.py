"""Incremental export: render again only the files that would now come out differently.

A job makes a few files, such as a page and its evidence. Its record, in the wiki's cache, holds the
`Trail` of what it asked about the wiki, and a digest of the answers. The next export asks the same
questions. If the digest is the same and nobody has touched the files, the job is skipped.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

import msgspec

from wikitool.claims.citations import source_at
from wikitool.claims.verdicts import verdict_rows
from wikitool.claims.versions import withdrawal_of
from wikitool.sources.texts import text_key
from wikitool.web.export.folder import SiteFolder
from wikitool.web.export.secret_check import SecretCheck
from wikitool.web.site import Site, Trail
from wikitool.web.view import TEMPLATES
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.parallel import map_unordered
from wikitool.wiki.snapshot import Snapshot

# A job's files by address, and a note of what else the export needs of it.
Made = tuple[dict[str, bytes], str]


class Job(NamedTuple):
    make: Callable[[], Made]
    basis: object  # Its inputs other than those it asks the `Site` for. Their `repr` is hashed.


class Record(msgspec.Struct, array_like=True):
    trail: Trail
    note: str
    stamps: dict[str, str]  # Of its files, by address.
    digest: str


class Renewal:
    def __init__(self, site: Site, out: SiteFolder, secrets: SecretCheck) -> None:
        self.linked_files: set[str] = set()
        self._site = site
        self._out = out
        self._secrets = secrets
        self._kind = f"export to {_digest(out.folder)}"
        templates = [file.read_bytes() for file in sorted(TEMPLATES.iterdir())]
        self._common = _digest(templates, site.snapshot.settings, site.name, site.with_sources)
        self._rows: dict[str, list[object]] = defaultdict(list)
        for row in (*verdict_rows(site.snapshot), *site.snapshot.rows(_LINK_DIGESTS)):
            self._rows[row[0]].append(row)
        outlines = site.snapshot.outlines(site.cards)
        self._anchors = {path: sorted(outline.face.anchors) for path, outline in outlines}
        self._face_of = cache(self._face_digest)
        self._content_of = cache(self._content_digest)

    def run(self, jobs: Mapping[str, Job]) -> Iterator[tuple[str, str]]:
        """Bring the jobs' files up to date, and yield each job's name and note."""
        catalog, due = self._site.snapshot.catalog, dict(jobs)
        for name, stored in catalog.memos(self._kind, jobs).items():
            record = msgspec.json.decode(stored, type=Record)
            is_same = record.digest == self._inputs_digest(jobs[name], record.trail)
            if is_same and self._out.keep(record.stamps):
                del due[name]
                self.linked_files |= record.trail.linked_files
                yield name, record.note
        fresh = {}
        for name, (files, note), trail in map_unordered(partial(self._run_job, due), list(due)):
            # The check before the export guessed the linked files. These are the real ones.
            self._secrets.refuse_secrets_in(trail.linked_files)
            self.linked_files |= trail.linked_files
            stamps = {at: self._out.write(at, data) for at, data in files.items()}
            digest = self._inputs_digest(jobs[name], trail) if trail.is_repeatable else ""
            fresh[name] = msgspec.json.encode(Record(trail, note, stamps, digest)).decode()
            yield name, note
        if not self._out.dry_run:
            catalog.save_memos(self._kind, fresh)

    def _run_job(self, jobs: Mapping[str, Job], name: str) -> tuple[str, Made, Trail]:
        """Run a job and return its trail too, since this may be a forked worker."""
        site, snapshot = self._site, self._site.snapshot
        trail = site.trail = Trail()
        made = jobs[name].make()
        site.trail = Trail()
        # A page's ordinary links are left out, since `_LINK_DIGESTS` covers them all.
        for path, outline in snapshot.outlines(filter(snapshot.is_page, trail.read)):
            trail.links -= {(link.target, path) for link in outline.links}
        return name, made, trail

    def _inputs_digest(self, job: Job, trail: Trail) -> str:
        return _digest(
            self._common,
            job.basis,
            [self._site.resolve(*link) for link in sorted(trail.links)],
            list(map(self._face_of, sorted(trail.named | trail.read))),
            list(map(self._content_of, sorted(trail.read))),
        )

    def _face_digest(self, path: str) -> str:
        """A digest of what a view can know of a file without reading it."""
        site, snapshot = self._site, self._site.snapshot
        anchors = self._anchors.get(path)
        shown = site.shows_file(path), path in snapshot.roles.generated
        source = source_at(snapshot, path), withdrawal_of(snapshot, path)
        return _digest(path, site.cards.get(path), anchors, shown, source)

    def _content_digest(self, path: str) -> str:
        site, snapshot = self._site, self._site.snapshot
        if snapshot.is_page(path):
            private = sorted(site.private_links.get(path, ()))
            return _digest(snapshot.revisions[path], self._rows[path], private)
        if path in snapshot.raw_hashes:
            return text_key(snapshot, path, snapshot.raw_hashes[path])
        return snapshot.sha256s([path])[path] if path in snapshot.files else ""


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:32]


class _LinkDigest(NamedTuple):
    """A digest that changes when one of a page's links resolves differently."""

    path: str
    digest: str


def _link_digests(snapshot: Snapshot, paths: list[str]) -> Iterator[_LinkDigest]:
    for path, outline in snapshot.outlines(paths):
        resolved = snapshot.resolver.resolve_all(outline, path)
        yield _LinkDigest(path, _digest(sorted(resolved.items())))


_LINK_DIGESTS = Derivation(_link_digests).table("link_digests", _LinkDigest)

"""Make again only those files of a site that would now come out differently.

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
    basis: object  # All that it depends on and does not ask the `Site` for. Its `repr` counts.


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
        self._outside_of = cache(self._outside)
        self._content_of = cache(self._content)

    def run(self, jobs: Mapping[str, Job]) -> Iterator[tuple[str, str]]:
        """Bring their files up to date, and yield each job's name and note."""
        catalog, due = self._site.snapshot.catalog, dict(jobs)
        for name, stored in catalog.memos(self._kind, jobs).items():
            record = msgspec.json.decode(stored, type=Record)
            is_same = record.digest == self._answers(jobs[name], record.trail)
            if is_same and self._out.keep(record.stamps):
                del due[name]
                self.linked_files |= record.trail.linked_files
                yield name, record.note
        fresh = {}
        for name, (files, note), trail in map_unordered(partial(self._do, due), list(due)):
            # What was checked beforehand is a forecast. These are the files that it really shows.
            self._secrets.refuse_secrets_in(trail.linked_files)
            self.linked_files |= trail.linked_files
            stamps = {at: self._out.write(at, data) for at, data in files.items()}
            digest = self._answers(jobs[name], trail) if trail.is_repeatable else ""
            fresh[name] = msgspec.json.encode(Record(trail, note, stamps, digest)).decode()
            yield name, note
        if not self._out.dry_run:
            catalog.save_memos(self._kind, fresh)

    def _do(self, jobs: Mapping[str, Job], name: str) -> tuple[str, Made, Trail]:
        """This may run in a forked worker, so it returns all that it learns."""
        site, snapshot = self._site, self._site.snapshot
        trail = site.trail = Trail()
        made = jobs[name].make()
        site.trail = Trail()
        # A page's ordinary links are left out, since `_LINK_DIGESTS` answers for them at once.
        for path, outline in snapshot.outlines(filter(snapshot.is_page, trail.read)):
            trail.links -= {(link.target, path) for link in outline.links}
        return name, made, trail

    def _answers(self, job: Job, trail: Trail) -> str:
        return _digest(
            self._common,
            job.basis,
            [self._site.resolve(*link) for link in sorted(trail.links)],
            list(map(self._outside_of, sorted(trail.named | trail.read))),
            list(map(self._content_of, sorted(trail.read))),
        )

    def _outside(self, path: str) -> str:
        """What a view can know of a file that it does not read."""
        site, snapshot = self._site, self._site.snapshot
        anchors = self._anchors.get(path)
        shown = site.shows_file(path), path in snapshot.roles.generated
        source = source_at(snapshot, path), withdrawal_of(snapshot, path)
        return _digest(path, site.cards.get(path), anchors, shown, source)

    def _content(self, path: str) -> str:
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
    """Changes when one of a page's links leads elsewhere."""

    path: str
    digest: str


def _link_digests(snapshot: Snapshot, paths: list[str]) -> Iterator[_LinkDigest]:
    for path, outline in snapshot.outlines(paths):
        yield _LinkDigest(
            path, _digest(sorted(snapshot.resolver.resolve_all(outline, path).items()))
        )


_LINK_DIGESTS = Derivation(_link_digests).table("link_digests", _LinkDigest)

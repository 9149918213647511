"""`sources restore`: put a source's original bytes back, and save the edit under `work/`."""

import hashlib
import posixpath
from collections.abc import Iterator

from wikitool.claims.citations import find_source
from wikitool.claims.versions import Lineage, raw_of
from wikitool.edit.ingest.copies import kept_copy
from wikitool.edit.outcome import Done, Edited, run_edit
from wikitool.edit.source_record import record_in, set_record
from wikitool.errors import WikiError
from wikitool.git.history import versions_of
from wikitool.git.position import locate
from wikitool.layout import WORK_PREFIX
from wikitool.page.names import allocate
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.journal import read_exactly
from wikitool.wiki.plan import Plan


def restore_source(wiki: WikiHandle, name: str, dry_run: bool = False) -> Edited:
    return run_edit(wiki, "sources restore", dry_run, lambda plan: [_restore(wiki, plan, name)])


def _restore(wiki: WikiHandle, plan: Plan, name: str) -> Done:
    now = plan.before
    published = wiki.at(locate(wiki.git).published)
    page = name if now.is_raw(name) and name in published.files else find_source(now, name)
    page = next((path for path, source in now.sources.items() if page in source.files), page)
    raw = raw_of(now, page)
    # A hash in the work tree may have been edited along with its file; the published one was not.
    records = [s for p, s in published.sources.items() if s.raw == raw or p == page]
    # After a refresh, what was published under this id is an earlier version's record.
    records = [each for each in records if not now.view(Lineage).has_kept(each, raw)]
    records += [now.sources[page]] if page in now.sources else []
    hashes = {"sha256": (raw, next((each.sha256 for each in records if each.sha256), None))}
    if scanned := next((record for record in records if record.ocr), None):
        hashes["ocr_sha256"] = (records[-1].ocr or scanned.ocr, scanned.ocr_sha256)
    notes = []
    for field, (file, wanted) in hashes.items():
        if not now.is_raw(file):
            hint = f"mend its path in {page}"
            raise WikiError("not-a-source", f"{file} is not in a source root", hint)
        notes += _put_back(wiki, plan, file, wanted, published.tree.read(file))
        hashed = hashlib.sha256(plan.read(file) or b"").hexdigest()
        if page in now.sources and now.sources[page].files.get(file) != hashed:
            set_record(plan, record_in(now, page), {field: hashed})
    return Done(f"restored {raw}" if plan.changes else f"{raw} is unchanged", raw, tuple(notes))


def _put_back(
    wiki: WikiHandle, plan: Plan, file: str, wanted: str | None, published: bytes | None
) -> list[str]:
    """Give `file` the content whose hash is `wanted`, and say where an edit of it went."""
    current = plan.read(file)
    versions = _versions(wiki, file, published, current, wanted)
    original = next((v for v in versions if wanted in (None, hashlib.sha256(v).hexdigest())), None)
    if original is None:
        hint = "move the edited file out of the source root, then ingest the original again"
        raise WikiError("no-original", f"no copy of the original {file} is left", hint)
    plan.write(file, original)
    if current in (None, original):
        return []
    stem, suffix = posixpath.splitext(f"{WORK_PREFIX}edited-{posixpath.basename(file)}")
    saved = allocate(stem, lambda each: plan.read(each + suffix) not in (None, current)) + suffix
    plan.write(saved, current)
    return [f"the edit is saved as {saved}; ingest it with --supersedes if it is a new version"]


def _versions(
    wiki: WikiHandle, raw: str, published: bytes | None, current: bytes | None, wanted: str | None
) -> Iterator[bytes]:
    """The candidates for a file's original bytes. If no hash is known, the first is taken."""
    yield from () if published is None else [published]
    yield from versions_of(wiki.git, raw)
    yield from () if current is None else [current]
    if wanted and (kept := read_exactly(kept_copy(wiki, wanted))) is not None:
        yield kept

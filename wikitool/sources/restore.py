"""`sources restore`: put a source's original bytes back, and save the edit under `work/`."""

import hashlib
import posixpath
from collections.abc import Iterator

from wikitool.edit.documents import open_page, save_page, splicing
from wikitool.edit.outcome import Done, Edited, run_edit
from wikitool.errors import WikiError
from wikitool.git.history import versions_of
from wikitool.git.position import locate
from wikitool.layout import WORK_PREFIX
from wikitool.page.names import allocate
from wikitool.page.splice import set_field
from wikitool.page.yaml_text import Text
from wikitool.sources.copies import kept_copy
from wikitool.sources.records import find_source
from wikitool.store.journal import read_exactly
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan


def restore_source(wiki: WikiHandle, name: str, dry_run: bool = False) -> Edited:
    return run_edit(wiki, "sources restore", dry_run, lambda plan: [_restore(wiki, plan, name)])


def _restore(wiki: WikiHandle, plan: Plan, name: str) -> Done:
    now = plan.before
    published = wiki.at(locate(wiki.git).published)
    page = name if now.is_raw(name) and name in published.files else find_source(now, name)
    page = next((path for path, source in now.sources.items() if source.raw == page), page)
    raw = now.sources[page].raw if page in now.sources else page
    if not now.is_raw(raw):
        raise WikiError("not-a-source", f"{raw} is not in a source root", f"mend `raw` in {page}")
    # The hash in the work tree may have been edited along with the file; the published one was not.
    records = [
        *(s for p, s in published.sources.items() if s.raw == raw or p == page),
        now.sources.get(page),
    ]
    wanted = next((record.sha256 for record in records if record), None)
    current = plan.read(raw)
    versions = _versions(wiki, raw, [published.tree.read(raw), current if wanted else None], wanted)
    original = next((v for v in versions if wanted in (None, hashlib.sha256(v).hexdigest())), None)
    if original is None:
        hint = "ingest the original file again, after deleting the edited one"
        raise WikiError("no-original", f"no copy of the original {raw} is left", hint)
    notes = []
    if current is not None and current != original:
        stem, suffix = posixpath.splitext(f"{WORK_PREFIX}edited-{posixpath.basename(raw)}")
        saved = (
            allocate(stem, lambda each: plan.read(each + suffix) not in (None, current)) + suffix
        )
        plan.write(saved, current)
        notes.append(
            f"the edit is saved as {saved}; ingest it with --supersedes if it is a new version"
        )
    plan.write(raw, original)
    if page in now.sources and wanted:
        with splicing(page):
            document = set_field(open_page(plan, page), "sha256", Text(wanted))
        save_page(plan, page, document.text)
    return Done(f"restored {raw}" if plan.changes else f"{raw} is unchanged", raw, tuple(notes))


def _versions(
    wiki: WikiHandle, raw: str, at_hand: list[bytes | None], wanted: str | None
) -> Iterator[bytes]:
    yield from (data for data in at_hand if data is not None)
    yield from versions_of(wiki.git, raw)
    if wanted and (kept := read_exactly(kept_copy(wiki, wanted))) is not None:
        yield kept

"""`sources remove`: delete a source's files and record, and name the pages that cited it."""

from wikitool.claims.citations import (
    citing_pages,
    find_source,
    successors,
)
from wikitool.claims.versions import raw_of, versions_before
from wikitool.edit.cite import shortest_name
from wikitool.edit.indexes import unlist
from wikitool.edit.ingest.origins import Origins
from wikitool.edit.outcome import Done, Edited, listed, run_edit
from wikitool.edit.source_record import record_in, set_record
from wikitool.wiki.attributes import forget_bytes
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan


def remove_source(wiki: WikiHandle, name: str, dry_run: bool = False) -> Edited:
    return run_edit(wiki, "sources remove", dry_run, lambda plan: [_remove(wiki, plan, name)])


def _remove(wiki: WikiHandle, plan: Plan, name: str) -> Done:
    snapshot = plan.before
    source = find_source(snapshot, name)
    raw = raw_of(snapshot, source)
    is_shared = any(page != source and each.raw == raw for page, each in snapshot.sources.items())
    plan.write(source, None)
    if source in snapshot.sources:
        files = [] if is_shared else filter(snapshot.is_raw, snapshot.sources[source].files)
        for file in (record_in(snapshot, source), *files):
            plan.write(file, None)
            forget_bytes(plan, file)
    for page in (page for page in snapshot.sources if page != source):
        # What the removed version superseded must not become current again.
        if (line := versions_before(snapshot, page))[:1] == [source]:
            older, file = "".join(line[1:2]), record_in(snapshot, page)
            supersedes = raw_of(snapshot, older)
            if older and file == page:
                supersedes = f"[[{shortest_name(snapshot, older, page)}]]"
            set_record(plan, file, {"supersedes": supersedes})
    if not plan.dry_run:
        origins = Origins(wiki, snapshot)
        if place := origins.places.get(source):  # Or the next refresh would bring it back.
            note = origins.note(place)
            note.seen, note.seen_as = note.seen or snapshot.sources[source].sha256, ""
            origins.save()
    citing_others = dict(snapshot.view(citing_pages))
    citing, supported = citing_others.pop(source, []), set().union(*citing_others.values())
    bare = [p for p in citing if p not in supported and not snapshot.outline(p).cites_the_web]
    notes = listed("left without support", bare) + listed("mend the citations in", citing)
    notes += tuple(unlist(plan, source))
    if source not in snapshot.view(successors):
        notes += listed("its earlier versions stay", versions_before(snapshot, source))
    removed = source if source == raw else f"{source} and {raw}"
    return Done(f"removed {removed}", source, notes, restructured=True)

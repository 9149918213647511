"""Add the source's own words to the doubts that are shown. Finding those words takes time."""

import hashlib
import json
from collections.abc import Collection

from wikitool.claims.checks import CHECKS
from wikitool.claims.citations import all_citations, source_at, summarised_sources
from wikitool.claims.library import Library
from wikitool.claims.verdict import Doubt, Judged
from wikitool.claims.verdicts import judged_claims
from wikitool.wiki.snapshot import Snapshot

_MOST_EXPLAINED = 10  # Of one claim's doubts.


def explained(snapshot: Snapshot, judged: Judged) -> list[Doubt]:
    first, rest = judged.doubts[:_MOST_EXPLAINED], judged.doubts[_MOST_EXPLAINED:]
    return [_explained(snapshot, judged, doubt) for doubt in first] + rest


def fuller_messages(
    snapshot: Snapshot, kind: str, path: str, places: Collection[tuple[int, str]]
) -> dict[tuple[int, str], str]:
    """The messages of a page's doubts of one kind, for each line and subject in `places`.

    They are cached, so that a lint need not read any source to list old findings again.
    """
    cited = {each.raw for each in all_citations(snapshot, path, snapshot.outline(path))}
    # The claims of a source page or a summary rest on its own raw files, which it need not cite.
    if path in snapshot.summaries:
        cited.update(raw for _, raw in summarised_sources(snapshot, path))
    raws = sorted({*cited, source_at(snapshot, path)[1]} - {""})
    keys = [source.key for source in snapshot.view(Library).group(raws).sources]
    described = repr((snapshot.revisions[path], kind, sorted(places), raws, keys))
    key = hashlib.sha256(f"{described}{snapshot.settings.language}".encode()).hexdigest()
    if (known := snapshot.catalog.memo("messages", key)) is not None:
        return {(line, subject): message for line, subject, message in json.loads(known)}
    messages = {
        (doubt.line, doubt.subject): CHECKS[kind].message(_explained(snapshot, judged, doubt))
        for judged in judged_claims(snapshot, [path])
        for doubt in judged.doubts
        if doubt.kind == kind and (doubt.line, doubt.subject) in places
    }
    listed = json.dumps([(*place, message) for place, message in messages.items()])
    snapshot.catalog.save_memos("messages", {key: listed})
    return messages


def _explained(snapshot: Snapshot, judged: Judged, doubt: Doubt) -> Doubt:
    if (explain := CHECKS[doubt.kind].explained) is None:
        return doubt
    sources = snapshot.view(Library).group(each.raw for each in judged.backing)
    return explain(doubt, judged.claim, sources.sources)

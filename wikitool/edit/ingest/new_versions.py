"""Store a source's new version under its id, and keep the old one under another.

Citations of the id then mean the new version, so a page whose claims hold needs no edit. Only a
claim that lost its passage is pointed at the old version, where the judge finds it outdated.
"""

import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from wikitool.claims.checks.superseded_source import NAME as OUTDATED
from wikitool.claims.citations import Citation, citations_of, citing_pages
from wikitool.claims.quotations import check_all
from wikitool.claims.verdict import Doubt, Judged
from wikitool.claims.verdicts import Verdicts, judged_claims, quotations_in, quotations_of
from wikitool.claims.versions import versions_before
from wikitool.edit.cite import shortest_name
from wikitool.edit.documents import open_page, save_page, splicing
from wikitool.edit.ingest.store import Store, Stored, with_fields
from wikitool.page.fields import SUMMARY_FIELDS
from wikitool.page.model import Page
from wikitool.page.names import stem
from wikitool.page.secrets import redact
from wikitool.page.splice import add_item, remove_field, set_field
from wikitool.page.yaml_text import Text
from wikitool.sources.reader import Read
from wikitool.wiki.plan import Plan
from wikitool.wiki.planned import with_changes
from wikitool.wiki.snapshot import Snapshot

# These go with the id, and not with a version.
_OWN_FIELDS = ("aliases", "alias", "origin", "origin_folder", "sources", "skipped", "tags", "id")


class Outdated(NamedTuple):
    """A claim that lost its passage."""

    id: str
    path: str
    line: int
    text: str
    passage: str  # The nearest in the new version.


class _Renewal(NamedTuple):
    old_page: str
    old_raw: str
    new_raw: str


class NewVersions:
    def __init__(self, plan: Plan, store: Store) -> None:
        self._plan, self._store = plan, store
        self._renewed: dict[str, _Renewal] = {}  # By source page.

    def add(self, page: str, read: Read) -> Stored:
        plan, source = self._plan, self._plan.before.sources[page]
        if held := self._store.held(read):
            return held
        document = open_page(plan, page)
        number = len(versions_before(plan.before, page)) + 1
        old_page = self._store.free_page_beside(page, number)
        with splicing(page):
            record = _record_of(document, stem(old_page), stem(page))
        document = with_fields(page, document, {"supersedes": f"[[{stem(old_page)}]]"})
        if read.content.speakers:
            with splicing(page):
                document = set_field(document, "speakers", list(map(Text, read.content.speakers)))
        stored, fields = self._store.add_version(page, old_page, read, number + 1)
        save_page(plan, old_page, record.text)
        save_page(plan, page, with_fields(page, document, fields).text)
        self._renewed[page] = _Renewal(old_page, source.raw, stored.raw)
        return stored

    def would_outdate(self, page: str, read: Read) -> bool:
        before = self._plan.before
        old = before.sources[page].raw
        trial = posixpath.join(posixpath.dirname(old), read.sha256 + posixpath.splitext(old)[1])
        state = with_changes(before, {trial: read.content.data})
        paths = [page, *before.view(citing_pages).get(page, ())]
        return any(_lost(before, state, path, {old: trial}) for path in paths)

    def conclude(self) -> dict[str, list[Outdated]]:
        """Point the lost claims at the old versions. Returns what each source has now outdated."""
        if not self._renewed:
            return {}
        plan, before, after = self._plan, self._plan.before, self._plan.after
        newer = {each.old_raw: each.new_raw for each in self._renewed.values()}
        citing = before.view(citing_pages)
        quoting = {each.path for each in quotations_of(before, self._renewed)}
        paths = sorted(quoting.union(self._renewed, *(citing.get(p, ()) for p in self._renewed)))
        texts = {
            path: self._pinned(after, path, _lost(before, after, path, newer)) for path in paths
        }
        for path, text in texts.items():
            if text is not None:
                save_page(plan, path, text)
        # A claim on a still earlier version may have held until now.
        earlier = (old for page in self._renewed for old in versions_before(before, page))
        paths = sorted({*paths, *(path for old in earlier for path in citing.get(old, ()))})
        known = {
            (j.path, j.claim.ordinal, newer.get(d.source)) for j, d in _outdated(before, paths)
        }
        pages = {each.new_raw: page for page, each in self._renewed.items()}
        found: dict[str, list[Outdated]] = {page: [] for page in self._renewed}
        for judged, doubt in _outdated(plan.after, paths):
            claim = judged.claim
            if (judged.path, claim.ordinal, doubt.source) not in known and doubt.source in pages:
                said = redact(claim.text), redact(doubt.passage)
                found[pages[doubt.source]].append(
                    Outdated(claim.id, judged.path, claim.line, *said)
                )
        return found

    def _pinned(self, after: Snapshot, path: str, lost: Mapping[int, set[str]]) -> str | None:
        """The page's text, with the old versions cited for what it lost. None if it lost none."""
        from wikitool.claims.reciting import covering, links_of, recited

        page = after.page(path)
        citations = self._unquotable(after, path)
        for covered, all_of_them in covering(after, path, page) if lost else ():
            for raw in lost.get(covered.claim.ordinal, ()):
                near = self._citing(covered.nearby, raw)
                citations += near or self._citing(all_of_them, raw)
        if not citations:
            return None
        old_pages = [(each, self._renewed[each.source].old_page) for each in citations]
        moves = {(link, old) for c, old in old_pages if not c.summary for link in links_of(page, c)}
        lines = recited(after, path, page, moves).split("\n")
        listed: dict[str, None] = {}
        for each, old in old_pages:
            name, row = each.cited.target.name, each.cited.line - 1
            if links_of(page, each) and not each.summary:
                continue
            if name and name in lines[row] and each.resolution.path == each.source:
                if stem(old) not in lines[row]:
                    lines[row] = lines[row].replace(name, stem(old), 1)
            else:  # As for a source page's own summary, which has no citation to rewrite.
                listed[f"[[{shortest_name(after, old, path)}]]"] = None
        page = page.with_text("\n".join(lines))
        for link in listed:
            with splicing(path):
                page = add_item(page, "sources", Text(link))
        return page.text

    def _citing(self, citations: list[Citation], old_raw: str) -> list[Citation]:
        renewed = self._renewed
        return [
            c for c in citations if c.source in renewed and renewed[c.source].old_raw == old_raw
        ]

    def _unquotable(self, after: Snapshot, path: str) -> list[Citation]:
        """A footnote that no claim uses is checked too, and must not turn into an error."""
        held = [q for q in quotations_in(self._plan.before, [path]) if q.status == "verified"]
        pairs = [
            (self._renewed[q.source].new_raw, q.text) for q in held if q.source in self._renewed
        ]
        gone = {pair for pair, now in check_all(after, pairs).items() if now.status == "not-found"}
        cited = citations_of(after, path, after.outline(path)) if gone else ()
        return [c for c in cited if any((c.raw, text) in gone for text in c.cited.quotations)]


def _record_of(document: Page, name: str, source_id: str) -> Page:
    """The old version's page: the record of its file, without what was written about it."""
    record = document.with_text(document.text[: document.body_start])
    for key in _OWN_FIELDS:
        record = remove_field(record, key)
    summary = next((key for key in SUMMARY_FIELDS if key in record.fields), SUMMARY_FIELDS[0])
    record = set_field(record, summary, Text(f"An earlier version of {source_id}."))
    return set_field(record, "title", Text(name)) if "title" in record.fields else record


def _lost(
    before: Snapshot, after: Snapshot, path: str, newer: Mapping[str, str]
) -> dict[int, set[str]]:
    """For each claim of a page that loses a passage, by its ordinal, the raw files that had it."""
    from wikitool.claims.footing import Footing

    verdicts, found = Verdicts(before, [path]), {}
    for judged in judged_claims(before, [path]):
        if any(each.raw in newer for each in judged.backing):
            own = verdicts.own_backing(path, judged.claim)
            page_wide = [each.raw for each in judged.backing]
            footing = Footing(after, judged.claim, own, page_wide, judged.reading)
            if losses := footing.losses(newer):
                found[judged.claim.ordinal] = {loss.raw for loss in losses}
    return found


def _outdated(snapshot: Snapshot, paths: list[str]) -> Iterator[tuple[Judged, Doubt]]:
    for judged in judged_claims(snapshot, paths):
        yield from ((judged, doubt) for doubt in judged.doubts if doubt.kind == OUTDATED)

"""Store a source's new version under its id, and keep the old one under another.

Citations of the id then mean the new version, so a page whose claims hold needs no edit. Only a
claim that lost its passage is pointed at the old version, where the judge finds it outdated.
A version whose record is kept apart has no page of its own, and goes by its raw file.
"""

import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from wikitool.claims.checks.superseded_source import NAME as OUTDATED
from wikitool.claims.citations import Citation, citations_of, citing_pages
from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.footing import Footing
from wikitool.claims.quotations import check_all
from wikitool.claims.retarget import covering, links_of, recited
from wikitool.claims.verdict import Doubt, Judged
from wikitool.claims.verdicts import judged_claims, quotations_in, quotations_of
from wikitool.claims.versions import versions_before
from wikitool.edit.cite import shortest_name
from wikitool.edit.documents import open_page, save_page, splicing
from wikitool.edit.ingest.store import Store, Stored
from wikitool.edit.page_sources import naming_anew
from wikitool.edit.source_record import record_in, with_fields
from wikitool.errors import WikiError
from wikitool.git.work_tree import ignoring_rules
from wikitool.page.fields import SUMMARY_FIELDS
from wikitool.page.links import Link
from wikitool.page.model import Page
from wikitool.page.names import stem
from wikitool.page.secrets import redact
from wikitool.page.splice import add_item, apply_edits
from wikitool.page.yaml_text import Text
from wikitool.sources.reader import Read
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
from wikitool.wiki.planned import with_changes
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.source_records import record_path

# These go with the id, and not with a version.
_OWN_FIELDS = "page aliases alias origin origin_folder sources skipped tags id".split()  # noqa: SIM905


class Outdated(NamedTuple):
    """A claim that lost its passage."""

    id: str
    path: str
    line: int
    text: str
    passage: str  # The nearest in the new version.


class _Renewal(NamedTuple):
    old_page: str  # Either page is the raw file again, where that version has none.
    old_raw: str
    new_page: str
    new_raw: str


class NewVersions:
    def __init__(self, wiki: WikiHandle, plan: Plan, store: Store) -> None:
        self._wiki, self._plan, self._store = wiki, plan, store
        self._renewed: dict[str, _Renewal] = {}  # By the source as it was called before.

    def add(self, page: str, read: Read) -> Stored:
        if held := self._store.held(read):
            return held
        plan, names, old_raw = self._plan, self._store.names, self._plan.before.sources[page].raw
        number = len(versions_before(plan.before, page)) + 1
        read, raw, fields = self._store.next_version(page, read, number + 1)
        record = open_page(plan, file := record_in(plan.before, page))
        old = record.with_text(record.text[: record.body_start])  # Without what was written on it.
        old = with_fields(file, old, dict.fromkeys(_OWN_FIELDS, ""))
        if file == page:
            old_page = old_file = names.version_page(page, number)
            old, link = _as_an_earlier_page(old, old_page, page), f"[[{stem(old_page)}]]"
        else:
            old_page, old_file, link, file = old_raw, file, old_raw, record_path(raw)
        record = with_fields(file, record, {"supersedes": link, **fields})
        self._refuse_leak({old_raw: raw} | ({page: old_page} if page == file else {}))
        new_page = raw if page == old_raw else page
        self._store.write_files(new_page, raw, read, fields)
        save_page(plan, old_file, old.text)
        save_page(plan, file, record.text)
        names.take(old_page)
        if page == new_page:
            document = open_page(plan, page, allow_invalid=True)
            save_page(plan, page, naming_anew(plan.before, page, document, {old_raw: raw}))
        self._renewed[page] = _Renewal(old_page, old_raw, new_page, raw)
        return Stored(new_page, raw, "changed", read.sha256, read.warnings, former=page)

    def _refuse_leak(self, heirs: dict[str, str]) -> None:
        """A rule that keeps a source private may name its file, and miss the next version's."""
        ignored = {each.path for each in ignoring_rules(self._wiki.git, [*heirs, *heirs.values()])}
        for old, new in heirs.items():
            if old in ignored and new not in ignored:
                message = f"git ignores {old}, but would publish {new}"
                raise WikiError("would-publish", message, "ignore that too, then run it again")

    def would_outdate(self, page: str, read: Read) -> bool:
        before = self._plan.before
        old = before.sources[page].raw
        trial = posixpath.join(posixpath.dirname(old), read.sha256 + posixpath.splitext(old)[1])
        state = with_changes(before, {trial: read.content.data})
        paths = filter(before.is_page, [page, *before.view(citing_pages).get(page, ())])
        return any(_lost(before, state, path, {old: trial}) for path in paths)

    def conclude(self) -> dict[str, list[Outdated]]:
        """Point the lost claims at the old versions. Returns what each source has now outdated."""
        plan, before, after = self._plan, self._plan.before, self._plan.after
        newer = {each.old_raw: each.new_raw for each in self._renewed.values()}
        citing = before.view(citing_pages)
        quoting = {each.path for each in quotations_of(before, self._renewed)}
        quoting.update(self._renewed, *(citing.get(page, ()) for page in self._renewed))
        paths = sorted(filter(before.is_page, quoting))
        pinned = ((p, self._pinned(after, p, _lost(before, after, p, newer))) for p in paths)
        texts = {path: text for path, text in pinned if text is not None}
        for path, text in texts.items():
            save_page(plan, path, text)
        if before.audit_records:
            from wikitool.claims.audit.moves import carry_over_links

            carry_over_links(plan, before, zip(texts, texts, strict=True))
        # A claim on a still earlier version may have held until now.
        earlier = (old for page in self._renewed for old in versions_before(before, page))
        paths = sorted({*paths, *(path for old in earlier for path in citing.get(old, ()))})
        known = {
            (j.path, j.claim.ordinal, newer.get(d.source)) for j, d in _outdated(before, paths)
        }
        pages = {each.new_raw: each.new_page for each in self._renewed.values()}
        found: dict[str, list[Outdated]] = {page: [] for page in pages.values()}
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
        page, renewals = after.page(path), {each.new_raw: each for each in self._renewed.values()}
        newer = {each.old_raw: each.new_raw for each in renewals.values()}
        pins: list[tuple[Citation, Claim | None]] = [
            (each, None) for each in self._with_lost_quotations(after, path)
        ]
        for covered, all_of_them in covering(after, path, page) if lost else ():
            for new in (newer[old] for old in lost.get(covered.claim.ordinal, ())):
                near = [each for each in covered.nearby if each.raw == new]
                citations = near or [each for each in all_of_them if each.raw == new]
                pins += [(each, covered.claim) for each in citations]
        if not pins:
            return None
        moves, named = set[tuple[Link, str]](), list[tuple[int, str, str]]()
        listed, asides = dict[str, None](), dict[tuple[int, str], None]()
        for each, claim in pins:
            old = renewals[each.raw].old_page
            name, row = each.cited.target.name, each.cited.line - 1
            is_its_own = each.source == path and each.cited.covers_the_page  # That name stays.
            if not (each.summary or is_its_own) and (links := links_of(page, each)):
                moves.update((link, old) for link in links)
            elif after.is_raw(old):  # The page gets no field that its neighbours lack.
                asides |= {(claim.ordinal, old): None} if claim else {}
            elif (
                name and name in page.text.split("\n")[row] and each.resolution.path == each.source
            ):
                named.append((row, name, stem(old)))
            else:  # As for a source page's own summary, which has no citation to rewrite.
                listed[f"[[{shortest_name(after, old, path)}]]"] = None
        lines = recited(after, path, page, moves).split("\n")
        for row, name, old_id in named:
            if old_id not in lines[row]:
                lines[row] = lines[row].replace(name, old_id, 1)
        page = page.with_text("\n".join(lines))
        ends = [(claims_in(page)[ordinal].end, old) for ordinal, old in asides]
        page = page.with_text(
            apply_edits(page.text, [(n, n, f" (source: {old})") for n, old in ends])
        )
        for link in listed:
            with splicing(path):
                page = add_item(page, "sources", Text(link))
        return page.text

    def _with_lost_quotations(self, after: Snapshot, path: str) -> list[Citation]:
        """The citations whose quotation is gone. Lint checks even those that no claim uses."""
        held = [q for q in quotations_in(self._plan.before, [path]) if q.status == "verified"]
        pairs = [
            (self._renewed[q.source].new_raw, q.text) for q in held if q.source in self._renewed
        ]
        gone = {pair for pair, now in check_all(after, pairs).items() if now.status == "not-found"}
        cited = citations_of(after, path, after.outline(path)) if gone else ()
        return [c for c in cited if any((c.raw, text) in gone for text in c.cited.quotations)]


def _as_an_earlier_page(record: Page, path: str, newest: str) -> Page:
    summary = next((key for key in SUMMARY_FIELDS if key in record.fields), SUMMARY_FIELDS[0])
    title = {"title": stem(path)} if "title" in record.fields else {}
    return with_fields(path, record, {summary: f"An earlier version of {stem(newest)}.", **title})


def _lost(
    before: Snapshot, after: Snapshot, path: str, newer: Mapping[str, str]
) -> dict[int, set[str]]:
    """For each claim of a page that loses a passage, by its ordinal, the raw files that had it."""
    found = {}
    for judged in judged_claims(before, [path]):
        if any(each.raw in newer for each in judged.backing):
            page_wide = [each.raw for each in judged.backing]
            footing = Footing(after, judged.claim, judged.own, page_wide, judged.reading)
            if losses := footing.losses(newer):
                found[judged.claim.ordinal] = {loss.raw for loss in losses}
    return found


def _outdated(snapshot: Snapshot, paths: list[str]) -> Iterator[tuple[Judged, Doubt]]:
    for judged in judged_claims(snapshot, paths):
        yield from ((judged, doubt) for doubt in judged.doubts if doubt.kind == OUTDATED)

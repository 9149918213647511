"""Store a batch of inputs, and name the pages and claims that each new source bears on."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from wikitool.claims.source_sections import SourceSection, progress_of
from wikitool.edit.documents import open_page
from wikitool.edit.house.citing import cites_by_quoting, how_to_cite
from wikitool.edit.house.habits import has_a_style
from wikitool.edit.house.source_lists import SourceNames
from wikitool.edit.indexes import list_in_indexes
from wikitool.edit.ingest.copies import drop_old_copies
from wikitool.edit.ingest.following import Following
from wikitool.edit.ingest.matching import place_read
from wikitool.edit.ingest.naming import headline
from wikitool.edit.ingest.origins import Origins
from wikitool.edit.ingest.related import Neighbours
from wikitool.edit.ingest.store import Stored, address_to_cite
from wikitool.errors import WikiError
from wikitool.git.work_tree import ignoring_rules
from wikitool.layout import SOURCE_RECORDS_PREFIX
from wikitool.page.names import stem
from wikitool.result import IF_ANY, Result, first_few
from wikitool.search.bearing import Bearing
from wikitool.sources.inputs import Content, Input, Progress
from wikitool.sources.reader import Options, Read, Reader
from wikitool.sources.sections import Sectioning
from wikitool.wiki.attributes import ignore_in_this_clone
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.source_records import record_path

if TYPE_CHECKING:
    from wikitool.edit.ingest.new_versions import Outdated

# A batch is written in parts of about this size, since a plan is held in memory.
_BYTES_A_WRITE = 128 * 2**20
_MOST_WITH_NEIGHBOURS = 100
_MOST_SECTIONS = 40


@dataclass
class Ingested:
    input: str
    # "new", "duplicate", "changed", "gone" from its folder, "failed", or "joined" to a summary
    status: str
    id: str | None = None
    raw: str | None = None
    page: str | None = None
    related: list[str] = field(default_factory=list)
    related_names: list[str] = field(default_factory=list, repr=False)
    wanted: list[str] = field(default_factory=list)
    bears_on: list[Bearing] = field(default_factory=list)
    outdated: "list[Outdated]" = field(default_factory=list)  # If it has changed.
    to_show: list[str] = field(default_factory=list, repr=False)  # The pages to read beside it.
    # For a source that is too long for one `show`: how many sections it has, and the first ones.
    section_count: int = 0
    sections: list[SourceSection] = field(default_factory=list)
    is_long: bool = field(default=False, repr=False)  # Of a new source: too long for one `show`.
    error: WikiError | None = field(default=None, metadata=IF_ANY)
    # For a duplicate that is not in the wiki, but in this proposal.
    proposal: str | None = field(default=None, metadata=IF_ANY)
    former: str = field(default="", repr=False)  # The source that it continues, as it was called.

    @property
    def source(self) -> str:
        """Its page, or its raw file if the wiki keeps no page on it."""
        return self.page or self.raw or ""


@dataclass
class Batch(Result):
    sources: list[Ingested]
    dry_run: bool
    cite: str = ""
    next: str = ""
    notes: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        data = super().as_json()
        for source in data["sources"]:
            if source["status"] != "changed":
                del source["outdated"]
        return data


@dataclass
class _Part:
    """The inputs that one plan stores."""

    reads: list[tuple[Ingested, Read]] = field(default_factory=list)
    refused: list[Content] = field(default_factory=list)
    size: int = 0


def store_all(
    wiki: WikiHandle,
    before: Snapshot,
    waiting: list[Input],
    options: Options,
    progress: Progress,
    dry_run: bool,
) -> Batch:
    """Read and store the inputs. The batch has an entry for each, in their order."""
    batch, origins = Batch([], dry_run), Origins(wiki, before)
    reader = Reader(before, options, lambda page, pages: progress(page - 1, pages, "pages, by OCR"))
    part = _Part()
    # Reading comes before the lock, so that a slow server or file holds up no other writer.
    for label, get_content in waiting:
        progress(len(batch.sources), len(waiting), label)
        batch.sources.append(entry := Ingested(label, "failed"))
        content = None
        try:
            read = _read(before, origins, reader, content := get_content())
            part.reads.append((entry, read))
            part.size += len(read.content.data) + len(read.extracted.text)
        except WikiError as error:
            entry.error = error
            part.refused += [content] if content and content.folder else []
            part.size += len(content.data) if content else 0
        if part.size > _BYTES_A_WRITE or len(batch.sources) == len(waiting):
            _store_part(wiki, batch, part, options, len(waiting))
            part = _Part()
    progress(len(waiting), len(waiting), "")
    drop_old_copies(wiki)
    return batch


def _read(snapshot: Snapshot, origins: Origins, reader: Reader, content: Content) -> Read:
    """Extract the text, in the encoding and OCR language that its earlier version was read in."""
    place = place_read(origins, content)
    page = origins.page_at(place)
    if page is None or reader.options.title:
        language = origins.ocr_language_in(content.folder) if content.folder else ""
        return reader.read(content, ocr_language=language)
    source = snapshot.sources[page]
    content = content._replace(
        declared_encoding=content.declared_encoding or source.encoding or None
    )
    # A file may go back to an earlier version, whose bytes are stored already.
    anew = hashlib.sha256(content.data).hexdigest() != source.sha256
    return reader.read(content, anew, origins.ocr_languages.get(place, ""))


def _store_part(wiki: WikiHandle, batch: Batch, part: _Part, options: Options, total: int) -> None:
    """`total` is the number of inputs in the whole batch."""
    if not part.reads and not part.refused:
        return  # Storing would first hash all that is new in raw/, a refused file too.
    entries = [entry for entry, _ in part.reads]
    with wiki.writing(batch.dry_run) as plan:
        following = Following(wiki, plan, options, [read for _, read in part.reads])
        neighbours = Neighbours(wiki, plan.before) if total <= _MOST_WITH_NEIGHBOURS else None
        for entry, read in part.reads:
            try:
                stored = following.add(read)
            except WikiError as error:
                entry.error = error
                part.refused.append(read.content)
                continue
            entry.status, entry.raw, entry.proposal = stored.status, stored.raw, stored.proposal
            entry.page = None if stored.page == stored.raw else stored.page
            entry.id = stem(entry.page) if entry.page else stored.raw
            entry.former = stored.former or stored.page
            entry.is_long = entry.status == "new" and Sectioning(read.extracted).is_long
            batch.warnings += [f"{entry.input}: {warning}" for warning in stored.warnings]
            if entry.status == "new" and not batch.cite:
                _advise(batch, plan, entry, stored, read)
            if entry.status == "new" and neighbours:
                _relate(entry, read, neighbours)
        if changed := [entry for entry in entries if entry.status == "changed"]:
            outdated = following.versions.conclude()
            for entry in changed:
                entry.outdated = outdated.pop(entry.source, [])
        _add_outlines(plan, part.reads, _MOST_SECTIONS if total == 1 else 1)
        made = [entry.page for entry in entries if entry.status == "new" and entry.page]
        batch.notes += list_in_indexes(wiki, plan, dict.fromkeys(made, ""))
        for each in part.refused:
            following.decline(each)
        if not batch.dry_run:
            following.origins.save()
        plan.commit("ingest")
    _heed_ignore_rules(wiki, batch, entries, plan)


def _relate(entry: Ingested, read: Read, neighbours: Neighbours) -> None:
    """Fill in the pages and claims that a new source bears on, and the pages to read beside it."""
    if not (text := read.extracted.text[: read.extracted.article_end]):
        return
    entry.related, entry.wanted = neighbours.related_and_wanted(text)
    entry.related_names = list(map(neighbours.link_name, entry.related))
    entry.bears_on = neighbours.claims_of(text, stem(entry.source))
    entry.to_show = neighbours.names_to_show(entry.bears_on, entry.related, entry.is_long)
    if entry.page and not entry.is_long:
        entry.to_show = neighbours.with_a_model(entry.page, entry.to_show)


def _heed_ignore_rules(wiki: WikiHandle, batch: Batch, entries: list[Ingested], plan: Plan) -> None:
    """Warn of sources that git ignores, and ignore their records, which would reveal them."""
    record_of = {path: record_path(e.raw) for e in entries if e.raw for path in (e.raw, e.source)}
    records = plan.changes.keys() & record_of.values()
    ignored = ignoring_rules(wiki.git, [*record_of, *sorted(records)])
    batch.warnings += first_few([each.advice for each in ignored if each.path in record_of])
    private = records & {record_of.get(each.path) for each in ignored}
    if any(each.path in records - private for each in ignored):
        batch.warnings.append(
            f"git ignores {SOURCE_RECORDS_PREFIX}, so other clones will not know where a source "
            "came from, or that it was superseded or retracted; take that rule out"
        )
    if private and not batch.dry_run:
        with suppress(OSError):  # Then `publish` refuses the record, whose source it lacks.
            ignore_in_this_clone(wiki.git, sorted(private))


def _advise(batch: Batch, plan: Plan, entry: Ingested, stored: Stored, read: Read) -> None:
    """Say how to go on from the first new source, in the wiki's own style."""
    batch.cite = f'a claim.[^1] and below it: [^1]: [[{entry.id}]] "exact words"'
    if has_a_style(plan.before):
        from wikitool.edit.house.advice import ingest_notes

        title = headline(read) or stem(stored.page)
        source = SourceNames(stored.raw, entry.page or "", address_to_cite(read), title)
        page = open_page(plan, entry.page) if entry.page else None
        batch.cite = how_to_cite(plan.before, source) or batch.cite
        batch.notes += ingest_notes(plan.before, stored.raw, page, stored.notes)
        if entry.is_long and not cites_by_quoting(plan.before):
            batch.notes.append(
                "this wiki cites without quotations, so a section stays open even when used; "
                f"close each that is done with `touch: {entry.id}`, `add:`, `skipped: [TITLE]`"
            )


def _add_outlines(plan: Plan, reads: list[tuple[Ingested, Read]], most: int) -> None:
    for entry, read in reads:
        if entry.is_long:
            progress = progress_of(plan.after, entry.source, read.extracted)
            entry.section_count = len(progress.sections)
            is_whole = entry.section_count <= most
            entry.sections = progress.sections if is_whole else progress.open[:most]

"""`ingest`: store sources, make their pages, and name the pages that they bear on."""

import hashlib
import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wikitool.claims.citations import find_source
from wikitool.claims.source_sections import SourceSection, progress_of
from wikitool.edit.documents import open_page
from wikitool.edit.house.citing import how_to_cite
from wikitool.edit.house.habits import has_a_style
from wikitool.edit.house.source_lists import Named
from wikitool.edit.indexes import list_in_indexes
from wikitool.edit.ingest.copies import drop_old_copies
from wikitool.edit.ingest.following import Following, place_read
from wikitool.edit.ingest.origins import Origins, is_within
from wikitool.edit.ingest.related import Neighbours
from wikitool.edit.ingest.store import Stored, address_to_cite
from wikitool.errors import ChecksFailed, WikiError
from wikitool.git.work_tree import ignoring_rules
from wikitool.layout import SOURCE_RECORDS_PREFIX
from wikitool.page.names import stem
from wikitool.result import Result, first_few, plural
from wikitool.search.bearing import Bearing
from wikitool.sources.dates import given_date
from wikitool.sources.inputs import Content, Input, Progress, inputs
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
    error: WikiError | None = None
    proposal: str | None = None  # For a duplicate that is not in the wiki, but in this proposal.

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
            for optional in ("error", "proposal"):
                if source[optional] is None:
                    del source[optional]
            if source["status"] != "changed":
                del source["outdated"]
        return data


def ingest(
    wiki: WikiHandle,
    given: Sequence[str],
    options: Options = Options(),  # noqa: B008
    *,
    stdin: Callable[[int], bytes] = lambda most: b"",
    progress: Progress = lambda done, total, label: None,
    dry_run: bool = False,
) -> Batch:
    """One bad input does not lose the others. `stdin` reads up to so many bytes for `-`."""
    if "" in given:  # As from an unset variable. It would stand for the whole current folder.
        message = "one of the paths is empty; nothing was written"
        raise WikiError("bad-usage", message, "name a file or folder; the current one is `.`")
    before, warnings = wiki.snapshot(), list[str]()
    waiting = list(inputs(wiki.root, before, given, stdin, warnings.append))
    if len(waiting) > 1 and (options.title or options.supersedes):
        message = f"--title and --supersedes describe one source, and {len(waiting)} were given"
        raise WikiError("bad-usage", message, "ingest them one at a time")
    if options.supersedes:
        options = options._replace(supersedes=find_source(before, options.supersedes))
    if options.published:
        options = options._replace(published=given_date(options.published))
    batch = store_all(wiki, before, waiting, options, progress, dry_run)
    batch.warnings[:0] = warnings
    _conclude(batch)
    if folders := [Path(each) for each in given if os.path.isdir(each)]:
        batch.sources += _gone_from(folders, wiki, before, batch)
    return batch


def store_all(
    wiki: WikiHandle,
    before: Snapshot,
    waiting: list[Input],
    options: Options,
    progress: Progress,
    dry_run: bool,
) -> Batch:
    """The batch has an entry for each input, in their order."""
    batch, origins = Batch([], dry_run), Origins(wiki, before)
    reader = Reader(before, options, lambda page, pages: progress(page - 1, pages, "pages, by OCR"))
    while len(batch.sources) < len(waiting):
        _ingest_part(
            wiki, batch, waiting, reader, partial(_read, before, origins, reader), progress
        )
    progress(len(waiting), len(waiting), "")
    drop_old_copies(wiki)
    return batch


def _read(snapshot: Snapshot, origins: Origins, reader: Reader, content: Content) -> Read:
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


def _gone_from(
    folders: list[Path], wiki: WikiHandle, before: Snapshot, batch: Batch
) -> Iterator[Ingested]:
    origins, met = Origins(wiki, before), {each.source for each in batch.sources}
    tops = [origins.place_of(folder) for folder in folders]
    for page, place in origins.places.items():
        source = before.sources[page]
        is_missed = page not in met and any(is_within(place, top) for top in tops)
        if is_missed and not (source.retracted or os.path.lexists(origins.path_of(place))):
            yield Ingested(
                source.origin,
                "gone",
                stem(page),
                source.raw,
                page if before.is_page(page) else None,
            )


def ingest_with_text(
    wiki: WikiHandle, paths: Sequence[str], text: str, options: Options, dry_run: bool
) -> Batch:
    """For callers that have no standard input: any `text` takes its place."""
    if not paths and not text:
        raise WikiError("bad-usage", "there is nothing to ingest", "give `paths` or `text`")
    if text and options.encoding:
        message = "`encoding` is for files, and would garble `text`; nothing was written"
        raise WikiError("bad-usage", message, "ingest `text` in a call without `encoding`")
    data = text.encode(errors="replace")
    given = [*paths, "-"] if text else paths
    return ingest(wiki, given, options, stdin=lambda most: data[:most], dry_run=dry_run)


def _ingest_part(
    wiki: WikiHandle,
    batch: Batch,
    waiting: list[Input],
    reader: Reader,
    read_content: Callable[[Content], Read],
    progress: Progress,
) -> None:
    # Reading comes before the lock, so that a slow server or file holds up no other writer.
    contents, size = [], 0
    refused: list[Content] = []
    for label, get_content in waiting[len(batch.sources) :]:
        entry = Ingested(label, "failed")
        progress(len(batch.sources), len(waiting), label)
        content = None
        try:
            read = read_content(content := get_content())
            contents.append((entry, read))
            size += len(read.content.data) + len(read.extracted.text)
        except WikiError as error:
            entry.error = error
            refused += [content] if content and content.folder else []
            size += len(content.data) if content else 0
        batch.sources.append(entry)
        if size > _BYTES_A_WRITE:
            break
    if not contents and not refused:
        return  # Storing would first hash all that is new in raw/, a refused file too.
    with wiki.writing(batch.dry_run) as plan:
        following = Following(wiki, plan, reader.options, [read for _, read in contents])
        is_few = len(waiting) <= _MOST_WITH_NEIGHBOURS
        neighbours = Neighbours(wiki, plan.before) if is_few else None
        for entry, read in contents:
            try:
                stored = following.add(read)
            except WikiError as error:
                entry.error = error
                refused.append(read.content)
                continue
            entry.status, entry.raw, entry.proposal = stored.status, stored.raw, stored.proposal
            entry.page = None if stored.page == stored.raw else stored.page
            entry.id = stem(entry.page) if entry.page else stored.raw
            entry.former = stored.former or stored.page
            batch.warnings += [f"{entry.input}: {warning}" for warning in stored.warnings]
            if entry.status == "new" and not batch.cite:
                _advise(batch, plan, entry, stored, read)
            text = read.extracted.text[: read.extracted.article_end]
            if entry.status == "new" and neighbours and text:
                entry.related, entry.wanted = neighbours.of(text)
                entry.related_names = list(map(neighbours.link_name, entry.related))
                entry.bears_on = neighbours.claims_of(text, stem(stored.page))
                is_long = Sectioning(read.extracted).is_long
                entry.to_show = neighbours.names_to_show(entry.bears_on, entry.related, is_long)
                if entry.page and not is_long:
                    entry.to_show += neighbours.model_for(entry.page, entry.to_show)
        if changed := [entry for entry, _ in contents if entry.status == "changed"]:
            outdated = following.versions.conclude()
            for entry in changed:
                entry.outdated = outdated.pop(entry.source, [])
        _add_outlines(plan, contents, _MOST_SECTIONS if len(waiting) == 1 else 1)
        made = [entry.page for entry, _ in contents if entry.status == "new" and entry.page]
        batch.notes += list_in_indexes(wiki, plan, dict.fromkeys(made, ""))
        for each in refused:
            following.decline(each)
        if not batch.dry_run:
            following.origins.save()
        plan.commit("ingest")
    _heed_ignore_rules(wiki, batch, [entry for entry, _ in contents], plan)


def _heed_ignore_rules(wiki: WikiHandle, batch: Batch, entries: list[Ingested], plan: Plan) -> None:
    """Say what git ignores. The record of such a source tells of it, and so stays here too."""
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

        title = read.extracted.title or stem(stored.page)
        source = Named(stored.raw, entry.page or "", address_to_cite(read), title)
        page = open_page(plan, entry.page) if entry.page else None
        batch.cite = how_to_cite(plan.before, source) or batch.cite
        batch.notes += ingest_notes(plan.before, stored.raw, page, stored.notes)


def _add_outlines(plan: Plan, contents: list[tuple[Ingested, Read]], most: int) -> None:
    for entry, read in contents:
        if entry.status == "new" and Sectioning(read.extracted).is_long:
            progress = progress_of(plan.after, entry.source, read.extracted)
            entry.section_count = len(progress.sections)
            is_whole = entry.section_count <= most
            entry.sections = progress.sections if is_whole else progress.open[:most]


def _conclude(batch: Batch) -> None:
    failed = [source for source in batch.sources if source.error]
    if failed and (error := failed[0].error):
        if len(batch.sources) == 1:
            batch.error = WikiError(error.code, f"{failed[0].input}: {error.message}", error.hint)
        else:
            kind = WikiError if len(failed) == len(batch.sources) else ChecksFailed
            message = f"{len(failed)} of {plural(len(batch.sources), 'source')} failed"
            batch.error = kind(
                "ingest-failed", message, "mend those and run it again; the rest is kept"
            )
    if new := next((source for source in batch.sources if source.status == "new"), None):
        start = next((each.address for each in new.sections if each.state == "open"), str(new.id))
        batch.next = shlex.join(["wikitool", "show", start, *new.to_show])
    if any(source.status == "changed" for source in batch.sources):
        batch.next = "wikitool sources diff"

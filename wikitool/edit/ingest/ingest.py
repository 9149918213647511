"""`ingest`: store sources, make their pages, and name the pages that they bear on."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from wikitool.claims.citations import find_source
from wikitool.claims.source_sections import SourceSection, progress_of
from wikitool.edit.documents import open_page
from wikitool.edit.house.citing import how_to_cite
from wikitool.edit.house.habits import has_a_style
from wikitool.edit.indexes import missing_from_indexes
from wikitool.edit.ingest.copies import drop_old_copies
from wikitool.edit.ingest.related import Neighbours
from wikitool.edit.ingest.store import Store, Stored
from wikitool.errors import ChecksFailed, WikiError
from wikitool.git.work_tree import ignoring_rules
from wikitool.page.names import stem
from wikitool.result import Result, first_few, plural
from wikitool.search.bearing import Bearing
from wikitool.sources.inputs import Input, inputs
from wikitool.sources.reader import Options, Read, Reader
from wikitool.sources.sections import Sectioning
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot

# A batch is written in parts of about this size, since a plan is held in memory.
_BYTES_A_WRITE = 128 * 2**20
_MOST_WITH_NEIGHBOURS = 100
_MOST_SECTIONS = 40

Progress = Callable[[int, int, str], None]


@dataclass
class Ingested:
    input: str
    status: str  # "new", "duplicate", "failed", or "joined" to a summary that the wiki has
    id: str | None = None
    raw: str | None = None
    page: str | None = None
    related: list[str] = field(default_factory=list)
    wanted: list[str] = field(default_factory=list)
    bears_on: list[Bearing] = field(default_factory=list)
    to_show: list[str] = field(default_factory=list, repr=False)  # The pages to read beside it.
    # For a source that is too long for one `show`: how many sections it has, and the first ones.
    section_count: int = 0
    sections: list[SourceSection] = field(default_factory=list)
    error: WikiError | None = None
    proposal: str | None = None  # For a duplicate that is not in the wiki, but in this proposal.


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
    batch = Batch([], dry_run)
    before = wiki.snapshot()
    waiting = list(inputs(wiki.root, before, given, stdin, batch.warnings.append))
    if len(waiting) > 1 and (options.title or options.supersedes):
        message = f"--title and --supersedes describe one source, and {len(waiting)} were given"
        raise WikiError("bad-usage", message, "ingest them one at a time")
    if options.supersedes:
        options = options._replace(supersedes=find_source(before, options.supersedes))
    reader = Reader(before, options, lambda page, pages: progress(page - 1, pages, "pages, by OCR"))
    while len(batch.sources) < len(waiting):
        _ingest_part(wiki, batch, waiting, reader, progress)
    progress(len(waiting), len(waiting), "")
    drop_old_copies(wiki)
    _conclude(batch)
    return batch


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
    progress: Progress,
) -> None:
    # Reading comes before the lock, so that a slow server or file holds up no other writer.
    contents, size = [], 0
    for label, get_content in waiting[len(batch.sources) :]:
        entry = Ingested(label, "failed")
        progress(len(batch.sources), len(waiting), label)
        try:
            read = reader.read(get_content())
            contents.append((entry, read))
            size += len(read.content.data) + len(read.extracted.text)
        except WikiError as error:
            entry.error = error
        batch.sources.append(entry)
        if size > _BYTES_A_WRITE:
            break
    if not contents:  # Storing would first hash all that is new in raw/, a refused file too.
        return
    with wiki.writing(batch.dry_run) as plan:
        store = Store(wiki, plan, reader.options)
        is_few = len(waiting) <= _MOST_WITH_NEIGHBOURS
        neighbours = Neighbours(wiki, plan.before) if is_few else None
        for entry, read in contents:
            try:
                stored = store.add(read)
            except WikiError as error:
                entry.error = error
                continue
            entry.status = "new" if stored.is_new else "duplicate"
            entry.status = "joined" if stored.is_joined else entry.status
            if stored.is_new and not batch.cite:
                _advise(batch, plan, stored, read)
            entry.id, entry.raw, entry.page = stem(stored.page), stored.raw, stored.page
            entry.proposal = stored.proposal
            batch.warnings += [f"{entry.input}: {warning}" for warning in stored.warnings]
            if neighbours and stored.text:
                entry.related, entry.wanted = neighbours.of(stored.text)
                entry.bears_on = neighbours.claims_of(stored.text, entry.id)
                is_long = Sectioning(read.extracted).is_long
                entry.to_show = neighbours.names_to_show(entry.bears_on, entry.related, is_long)
        _add_outlines(plan.after, contents, _MOST_SECTIONS if len(waiting) == 1 else 1)
        made = [entry.page for entry, _ in contents if entry.status == "new" and entry.page]
        batch.notes += missing_from_indexes(plan, made) if made else []
        plan.commit("ingest")
    stored_paths = [path for entry, _ in contents for path in (entry.raw, entry.page) if path]
    ignored = ignoring_rules(wiki.git, stored_paths)
    batch.warnings += first_few([each.advice for each in ignored])


def _advise(batch: Batch, plan: Plan, stored: Stored, read: Read) -> None:
    """Say how to go on from the first new source, in the wiki's own style."""
    batch.cite = f'a claim.[^1] and below it: [^1]: [[{stem(stored.page)}]] "exact words"'
    if has_a_style(plan.before):
        address = read.content.resource or ""
        batch.cite = how_to_cite(plan.before, stored.page, stored.raw, address) or batch.cite
        headings = [each.title for each in open_page(plan, stored.page).sections if each.level == 2]
        batch.notes += [f"write its summary in the section: {title}" for title in headings[:1]]
        batch.notes += stored.notes


def _add_outlines(snapshot: Snapshot, contents: list[tuple[Ingested, Read]], most: int) -> None:
    for entry, read in contents:
        if entry.status == "new" and entry.page and Sectioning(read.extracted).is_long:
            progress = progress_of(snapshot, entry.page, read.extracted)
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

"""`ingest`: store files, folders, URLs or text as sources, and say what to do next."""

import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from wikitool.claims.citations import find_source
from wikitool.edit.ingest.batch import Batch, Ingested, store_all
from wikitool.edit.ingest.origins import Origins, is_within
from wikitool.errors import ChecksFailed, WikiError
from wikitool.page.names import stem
from wikitool.result import plural
from wikitool.sources.dates import given_date
from wikitool.sources.inputs import Progress, inputs
from wikitool.sources.reader import Options
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot


def ingest(
    wiki: WikiHandle,
    given: Sequence[str],
    options: Options = Options(),  # noqa: B008
    *,
    stdin: Callable[[int], bytes] = lambda most: b"",
    progress: Progress = lambda done, total, label: None,
    dry_run: bool = False,
) -> Batch:
    """A bad input does not stop the others. For `-`, `stdin(n)` reads up to n bytes."""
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


def _gone_from(
    folders: list[Path], wiki: WikiHandle, before: Snapshot, batch: Batch
) -> Iterator[Ingested]:
    origins, met = Origins(wiki, before), {each.source for each in batch.sources}
    tops = [origins.place_of(folder) for folder in folders]
    for page, place in origins.places.items():
        source = before.sources[page]
        is_missed = page not in met and any(is_within(place, top) for top in tops)
        if is_missed and not (source.retracted or os.path.lexists(origins.path_of(place))):
            own_page = page if before.is_page(page) else None
            yield Ingested(source.origin, "gone", stem(page), source.raw, own_page)


def ingest_with_text(
    wiki: WikiHandle, paths: Sequence[str], text: str, options: Options, dry_run: bool
) -> Batch:
    """Like `ingest`, for callers that have no standard input: any `text` takes its place."""
    if not paths and not text:
        raise WikiError("bad-usage", "there is nothing to ingest", "give `paths` or `text`")
    if text and options.encoding:
        message = "`encoding` is for files, and would garble `text`; nothing was written"
        raise WikiError("bad-usage", message, "ingest `text` in a call without `encoding`")
    data = text.encode(errors="replace")
    given = [*paths, "-"] if text else paths
    return ingest(wiki, given, options, stdin=lambda most: data[:most], dry_run=dry_run)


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

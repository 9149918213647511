"""`Wiki`, for programs: the everyday operations as methods, and the types that they return."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from wikitool import defaults
from wikitool.claims.audit.batches import AuditBatch, audit
from wikitool.claims.audit.report import AuditReport, report
from wikitool.claims.listing import Claims, ListedClaim, list_claims
from wikitool.edit.batch import Applied, apply
from wikitool.edit.batch_file import as_batch, as_value
from wikitool.edit.ingest.batch import Batch, Ingested
from wikitool.edit.ingest.diff import Differences, diff_sources
from wikitool.edit.ingest.ingest import ingest_with_text
from wikitool.edit.ingest.refresh import Refreshed, refresh_sources
from wikitool.edit.ingest.retract import Retracted, retract_source
from wikitool.errors import WikiError
from wikitool.lint.findings import Finding
from wikitool.lint.report import Report, lint
from wikitool.search.query.filters import Filter
from wikitool.search.query.list_pages import ListedPage, Listing, list_pages
from wikitool.search.rivals import Rivals, list_rivals
from wikitool.search.search import Answer, Found, Hit, search
from wikitool.search.show import Pages, Shown, show
from wikitool.search.suggestions import suggestions
from wikitool.sources.reader import Options
from wikitool.status.status import Status, status
from wikitool.status.todo.agenda import Task
from wikitool.status.todo.listing import Todo, decline, todo
from wikitool.wiki.handle import WikiHandle

__all__ = [
    "Answer",
    "Applied",
    "AuditBatch",
    "AuditReport",
    "Batch",
    "Claims",
    "Differences",
    "Finding",
    "Found",
    "Hit",
    "Ingested",
    "ListedClaim",
    "ListedPage",
    "Listing",
    "Pages",
    "Refreshed",
    "Report",
    "Retracted",
    "Shown",
    "Status",
    "Task",
    "Todo",
    "Wiki",
]


class Wiki(WikiHandle):
    """A wiki on disk. It reads its settings once, so open a new one after changing them.

    Threads may share it: their calls take turns. Each method does what the command of its name
    does, but spends no budget. Bad input raises a `WikiError`, and then nothing was written. A
    result whose `error` is set has something to show all the same, such as lint findings.
    """

    def ingest(
        self,
        *sources: str | os.PathLike[str],
        text: str = "",
        title: str = "",
        supersedes: str = "",
        encoding: str = "",
        keep_unreadable: bool = False,
        ocr_language: str = "",
        published: str = "",
        dry_run: bool = False,
    ) -> Batch:
        """Store files, folders, URLs or `text`. One that fails has its own `error`."""
        paths = [os.fspath(source) for source in sources]
        options = Options(title, supersedes, encoding, keep_unreadable, ocr_language, published)
        with self._calling():
            return ingest_with_text(self, paths, text, options, dry_run)

    def refresh(self, *sources: str, dry_run: bool = False) -> Refreshed:
        """Read the origins of these sources, or of all, again, and name the outdated claims."""
        with self._calling():
            return refresh_sources(self, sources, dry_run=dry_run)

    def diff(
        self, *sources: str, tokens: int = defaults.SHOW_TOKENS, offset: int = 0
    ) -> Differences:
        """What the newest versions added and dropped: of these sources, or the unpublished."""
        with self._calling(offset=offset):
            return diff_sources(self, sources, tokens, offset)

    def retract(self, source: str, *, reason: str, dry_run: bool = False) -> Retracted:
        """Withdraw a source that proved false, and name what rests on it."""
        with self._calling():
            return retract_source(self, source, reason, dry_run)

    def search(
        self,
        *queries: str,
        limit: int = defaults.SEARCH_HITS,
        type: str = "",
        tags: Sequence[str] = (),
        where: Sequence[str] = (),
        links_to: Sequence[str] = (),
        raw: bool = False,
        lexical: bool = False,
        outdated: bool = False,
    ) -> Found:
        """Rank pages for each query; with `raw`, the sources' text too. A limit of 0 means all."""
        only = Filter(type, *map(_as_list, (tags, where, links_to)))
        with self._calling(limit=limit):
            return search(
                self, queries, limit=limit, only=only, raw=raw, lexical=lexical, outdated=outdated
            )

    def list(
        self,
        *,
        type: str = "",
        tags: Sequence[str] = (),
        where: Sequence[str] = (),
        links_to: Sequence[str] = (),
        sort: str = "",
        fields: Sequence[str] = (),
        limit: int = defaults.LISTED_PAGES,
    ) -> Listing:
        """The pages that pass every filter, with some of their fields. A limit of 0 means all."""
        only = Filter(type, *map(_as_list, (tags, where, links_to)))
        with self._calling(limit=limit):
            return list_pages(self, only, sort=sort, fields=_as_list(fields), limit=limit)

    def show(self, *pages: str, tokens: int = defaults.SHOW_TOKENS, offset: int = 0) -> Pages:
        """Read pages or `PAGE#HEADING`s, with their revisions and backlinks."""
        if not pages:
            raise WikiError("bad-usage", "there is nothing to show", "name a page")
        with self._calling(offset=offset):
            return show(self, pages, tokens, offset)

    def claims(
        self,
        *pages: str,
        support: Sequence[str] = (),
        source: str = "",
        matching: str = "",
        suggest: bool = False,
        limit: int = defaults.LISTED_CLAIMS,
    ) -> Claims:
        """The claims of these pages or folders, or all, with their support. 0 lists every one."""
        with self._calling(limit=limit):
            return list_claims(
                self,
                pages,
                supports=_as_list(support),
                source=source,
                matching=matching,
                suggest=suggestions if suggest else None,
                limit=limit,
            )

    def audit(
        self,
        *pages: str,
        only_new: bool = False,
        sample: int = 0,
        limit: int = 0,
        answers: str | Sequence[Mapping[str, object]] | None = None,
        reader: str = "",
    ) -> AuditBatch:
        """A batch of claims for a second reader, after taking the `answers` to the last one."""
        with self._calling(sample=sample, limit=limit):
            return audit(
                self,
                pages,
                only_new=only_new,
                sample=sample,
                limit=limit,
                answers=answers,
                reader=reader,
            )

    def audit_report(self) -> AuditReport:
        """What the audit knows, with its estimate of how much is wrong."""
        with self._calling():
            return report(self)

    def rivals(self, *pages: str, limit: int = defaults.LISTED_CLAIMS) -> Rivals:
        """The pairs of claims that seem to contradict, for these pages or folders, or all."""
        with self._calling(limit=limit):
            return list_rivals(self, pages, limit=limit)

    def apply(self, edits: Sequence[Mapping[str, object]], *, dry_run: bool = False) -> Applied:
        """Make these edits, all or none, and lint what they touched."""
        batch = as_batch(as_value(edits))
        with self._calling():
            return apply(self, batch, dry_run)

    def lint(
        self,
        *pages: str,
        rules: Sequence[str] = (),
        only_new: bool = False,
        strict: bool = False,
        limit: int = defaults.LISTED_FINDINGS,
    ) -> Report:
        """Check these pages or folders, or all. A limit of 0 lists every finding."""
        with self._calling(limit=limit):
            return lint(
                self, pages, rules=_as_list(rules), only_new=only_new, strict=strict, limit=limit
            )

    def status(self) -> Status:
        """Where work stands."""
        with self._calling():
            return status(self)

    def todo(
        self,
        *,
        kinds: Sequence[str] = (),
        limit: int = defaults.LISTED_TASKS,
        declined: bool = False,
    ) -> Todo:
        """What to do next, ranked. A limit of 0 lists every task, each with all its items."""
        with self._calling(limit=limit):
            return todo(self, kinds=_as_list(kinds), limit=limit, declined=declined)

    def decline(self, *ids: str, reason: str, dry_run: bool = False) -> Todo:
        """Put tasks or their items aside until their facts change, and list what is left."""
        with self._calling():
            return decline(self, ids, reason, dry_run=dry_run)

    @contextmanager
    def _calling(self, **counts: int) -> Iterator[None]:
        """Reject the arguments that the command line would, then take the wiki's thread lock."""
        if not self.root.is_dir():
            hint = "check the path, or run `wikitool init` to make a wiki there"
            raise WikiError("no-wiki", f"{self.root} is not a folder", hint)
        for name, count in counts.items():
            if count < 0:
                raise WikiError("bad-usage", f"`{name}` cannot be {count}", "give 0 or more")
        with self.turn:
            yield


def _as_list(texts: Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts

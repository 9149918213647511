"""Which sources are versions of one another, and which were retracted."""

from itertools import starmap

from wikitool.claims.citations import (
    source_at,
    source_pages,
    successors,
    summaries_of,
    summarised,
    summary_pages,
)
from wikitool.page.names import stem
from wikitool.page.outline import Source
from wikitool.page.secrets import redact
from wikitool.page.source_names import is_an_address
from wikitool.wiki.snapshot import Snapshot


class Lineage:
    """Which versions supersede which, and which are retracted. Use `snapshot.view(Lineage)`.

    Once made, it needs no catalog. A version is named by its raw file, since an old one need not
    have a page.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        sources = snapshot.sources
        self._files = {each.raw: each.files for each in sources.values()}
        self.newest: dict[str, str] = {}  # For each superseded version.
        self.earlier: dict[str, list[str]] = {}  # For each newest version that has any.
        # Why each was retracted. What goes for the newest version goes for those before it.
        self.retracted = {each.raw: each.retracted for each in sources.values() if each.retracted}
        for summary, reason in snapshot.retracted_summaries.items():
            # A summary of several sources does not say which of them was retracted.
            if len(stored := summarised(snapshot, summary).sources) == 1:
                self.retracted.setdefault(stored[0][1], reason)
        for old, new in snapshot.view(successors).items():
            raw, newest = sources[old].raw if old in sources else old, sources[new]
            if snapshot.is_raw(raw) and raw != newest.raw:
                self.newest[raw] = newest.raw
                self.earlier.setdefault(newest.raw, []).append(raw)
                if newest.retracted:
                    self.retracted.setdefault(raw, newest.retracted)

    def has_kept(self, old: Source, raw: str) -> bool:
        """Whether the source record `old` is still unchanged, as an earlier version of `raw`."""
        newest = self.newest.get(raw, raw)
        return (
            self.newest.get(old.raw) == newest
            and old.raw != raw
            and (self._files.get(old.raw) == old.files)
        )


def withdrawn_files(snapshot: Snapshot) -> set[str]:
    """The pages, summaries and raw files of all superseded and retracted sources."""
    lineage = snapshot.view(Lineage)
    raws = {*lineage.newest, *lineage.retracted}
    pages = {page: each for page, each in snapshot.sources.items() if each.raw in raws}
    summaries = [each for each in summaries_of(snapshot, raws) if _is_withdrawn(snapshot, each)]
    return raws.union(pages, summaries, *(each.files for each in pages.values()))


def _is_withdrawn(snapshot: Snapshot, summary: str) -> bool:
    """Whether each source of a summary is retracted, or has a new version with another page."""
    lead, newest = summarised(snapshot, summary), snapshot.view(successors)

    def is_gone(source: str, raw: str) -> bool:
        newer = newest.get(source, "")
        is_replaced = snapshot.is_page(newer) or newer in snapshot.view(summary_pages)
        return is_replaced or raw in snapshot.view(Lineage).retracted

    has_other_files = not all(map(is_an_address, lead.unstored))
    return bool(lead.sources) and all(starmap(is_gone, lead.sources)) and not has_other_files


def withdrawal_of(snapshot: Snapshot, path: str) -> str:
    """The notice for a retracted or superseded source, its page or its summary; or empty."""
    lineage = snapshot.view(Lineage)
    if not (lineage.newest or lineage.retracted):
        return ""
    if path not in snapshot.summaries:
        return _fate(snapshot, *source_at(snapshot, path))
    sources = summarised(snapshot, path).sources
    fates = {raw: _fate(snapshot, source, raw) for source, raw in sources}
    if _is_withdrawn(snapshot, path):
        return "; ".join(dict.fromkeys(fates.values()))
    return "; ".join(
        f"its source {raw} is {fate}"
        for raw, fate in fates.items()
        # A summary that names the new version too is up to date.
        if fate and (raw in lineage.retracted or lineage.newest.get(raw) not in fates)
    )


def _fate(snapshot: Snapshot, source: str, raw: str) -> str:
    if reason := snapshot.view(Lineage).retracted.get(raw):
        return f"retracted: {redact(reason)}"
    newer = snapshot.view(successors).get(source)
    return f"superseded by [[{id_of(snapshot, newer)}]]" if newer else ""


def id_of(snapshot: Snapshot, source: str) -> str:
    """A source's id: its page's name, or its raw file's path if it has no page."""
    return source if snapshot.is_raw(source) else stem(source)


def versions_before(snapshot: Snapshot, page: str) -> list[str]:
    """The source pages, or raw files without one, that led up to a source; the latest first."""
    found = [page]
    while (source := snapshot.sources.get(found[-1])) and source.supersedes:
        older = snapshot.resolver.resolve(source.supersedes, found[-1]).path
        older = snapshot.view(source_pages).get(older, older)
        if older in found or not (older in snapshot.sources or snapshot.is_raw(older)):
            break
        found.append(older)
    return found[1:]


def raw_of(snapshot: Snapshot, source: str) -> str:
    return snapshot.sources[source].raw if source in snapshot.sources else source

"""How far a source has been worked through: which of its sections are cited, skipped or open.

This follows from committed files alone, so every clone agrees.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from wikitool.claims.citations import successors
from wikitool.claims.verdicts import quotations_of
from wikitool.page.fields import texts_of
from wikitool.page.names import anchor_key, stem
from wikitool.sources.texts import read_source
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.sources.formats import Extracted


class SourceSection(NamedTuple):
    title: str
    address: str  # What `show` takes.
    tokens: int
    state: Literal["cited", "skipped", "open"]


class Progress(NamedTuple):
    """One source's sections."""

    sections: list[SourceSection]
    is_long: bool
    unknown_skips: list[str]  # Entries of `skipped:` that name no section.

    @property
    def open(self) -> list[SourceSection]:
        return [section for section in self.sections if section.state == "open"]


class SectionRow(NamedTuple):
    """A section, before quotations are counted; or, without a span, an unknown `skipped:` entry."""

    path: str
    title: str
    address: str
    tokens: int
    first: int
    last: int  # Just past its end.
    is_skipped: bool


def progress_of(snapshot: Snapshot, source: str, text: "Extracted") -> Progress:
    """The state of each section. `source` is a source page, or a raw file that has none."""
    rows, is_long = section_rows(snapshot, source, text)
    return _progress(rows, is_long, _quoted_offsets(snapshot, [source]).get(source, []))


def unfinished_sources(snapshot: Snapshot) -> dict[str, Progress]:
    """The long sources that have open sections, and are neither superseded nor retracted."""
    rows: dict[str, list[SectionRow]] = {}
    for row in snapshot.rows(_LONG_SOURCES):
        if row.path not in snapshot.view(successors) and not snapshot.sources[row.path].retracted:
            rows.setdefault(row.path, []).append(row)
    quoted = _quoted_offsets(snapshot, rows)
    every = {path: _progress(own, True, quoted.get(path, [])) for path, own in rows.items()}
    return {path: progress for path, progress in every.items() if progress.open}


def section_rows(
    snapshot: Snapshot, source: str, text: "Extracted"
) -> tuple[list[SectionRow], bool]:
    """A source's sections with their spans in its text, and whether it is long."""
    from wikitool.sources.sections import Sectioning, name_key

    sectioning = Sectioning(text)
    outline = snapshot.outline(source) if snapshot.is_page(source) else None
    skips = texts_of(outline.fields, "skipped") if outline else []
    if record := snapshot.recorded_apart.get(source):
        skips += record.skipped
    # An entry may be a whole address, as the outline prints it.
    raw = snapshot.sources[source].raw if outline else source
    names = {skip: skip.removeprefix(f"{stem(source)}#").removeprefix(f"{raw}#") for skip in skips}
    ranges = {skip: sectioning.span_of_range(name) for skip, name in names.items()}
    by_key = {name_key(name): skip for skip, name in names.items()}
    rows, used = [], set()
    for section in sectioning.sections():
        keys = map(name_key, (section.title, *section.under))
        skipping = {by_key[key] for key in keys if key in by_key}
        skipping |= {
            skip
            for skip, span in ranges.items()
            if span and span[0] <= section.start and section.end <= span[1]
        }
        used |= skipping
        # `ID#Summary` would mean the source page's own heading, so the raw file's path is used.
        is_shadowed = not outline or anchor_key(section.title) in outline.face.anchors
        name = raw if is_shadowed else stem(source)
        is_skipped = section.is_apparatus or bool(skipping)
        span = (section.tokens, section.start, section.end)
        rows.append(SectionRow(source, section.title, f"{name}#{section.title}", *span, is_skipped))
    rows += [SectionRow(source, skip, "", 0, 0, 0, True) for skip in names if skip not in used]
    return rows, sectioning.is_long


def _quoted_offsets(snapshot: Snapshot, sources: Collection[str]) -> dict[str, list[int]]:
    offsets: dict[str, list[int]] = {}
    for quotation in quotations_of(snapshot, sources) if sources else ():
        if quotation.status == "verified":
            offsets.setdefault(quotation.source, []).append(quotation.position)
    return offsets


def _progress(rows: list[SectionRow], is_long: bool, quoted: list[int]) -> Progress:
    quoted, sections = sorted(quoted), []
    for row in [row for row in rows if row.address]:
        state: Literal["cited", "skipped", "open"] = "skipped" if row.is_skipped else "open"
        if bisect_left(quoted, row.first) < bisect_left(quoted, row.last):
            state = "cited"
        sections.append(SourceSection(row.title, row.address, row.tokens, state))
    return Progress(sections, is_long, [row.title for row in rows if not row.address])


def _long_source_rows(snapshot: Snapshot, paths: list[str]) -> Iterator[SectionRow]:
    for path in [path for path in paths if path in snapshot.sources]:
        from wikitool.sources.sections import Sectioning

        text = read_source(snapshot, snapshot.sources[path].raw).extracted
        if text and Sectioning(text).is_long:
            yield from section_rows(snapshot, path, text)[0]


_LONG_SOURCES = Derivation(_long_source_rows).table("long_sources", SectionRow)

"""`sources outline`: a source's sections, and which of them are still open."""

from dataclasses import dataclass

from wikitool.claims.citations import find_source
from wikitool.claims.source_sections import SourceSection, progress_of
from wikitool.claims.versions import raw_of
from wikitool.defaults import LISTED_SECTIONS
from wikitool.errors import WikiError
from wikitool.page.names import stem
from wikitool.result import Result, some
from wikitool.sources.texts import read_source
from wikitool.wiki.handle import WikiHandle


@dataclass
class Outlined(Result):
    id: str
    raw: str
    long: bool  # Whether it is too long for one `show`. Only then are open sections reported.
    counts: dict[str, int]  # Sections by state, always complete.
    sections: list[SourceSection]


def outline_source(wiki: WikiHandle, name: str, limit: int = LISTED_SECTIONS) -> Outlined:
    """With more sections than `limit`, the list starts at the first open one. 0 lists all."""
    snapshot = wiki.snapshot()
    source = find_source(snapshot, name)
    raw = raw_of(snapshot, source)
    text, problem = read_source(snapshot, raw)
    if text is None:
        hint = "ingest a readable version of it with --supersedes"
        raise WikiError("unreadable-source", f"{raw} has no text to outline: {problem}", hint)
    progress = progress_of(snapshot, source, text)
    states = [section.state for section in progress.sections]
    counts: dict[str, int] = {state: states.count(state) for state in ("open", "cited", "skipped")}
    sections = progress.sections
    if 0 < limit < len(sections):
        start = min(states.index("open") if counts["open"] else 0, len(sections) - limit)
        sections = sections[start : start + limit]
    result = Outlined(
        raw if source == raw else stem(source), raw, progress.is_long, counts, sections
    )
    if progress.unknown_skips:
        result.warnings.append(
            f"`skipped` names no whole section in: {some(progress.unknown_skips)}; "
            "use the titles of this outline"
        )
    return result

"""A page has no citation: no link to a source, no footnote with a URL, and no `sources` entry."""

from collections.abc import Iterator

from wikitool.claims.citations import Citation, citations_of, inline_citations
from wikitool.lint.links import is_entry_page
from wikitool.lint.rule import Flaw, Rule
from wikitool.page.outline import Outline
from wikitool.wiki.snapshot import Snapshot

_FOOTNOTE = 'add a footnote: [^1]: [[Source - TITLE]] "exact words"'
_LIKE_THE_OTHERS = "name its source as the other pages do, or link to it"


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    if outline.cites_the_web or not outline.is_sound:
        return
    if path in snapshot.sources or path in snapshot.summaries:
        return
    citations = citations_of(snapshot, path, outline)
    if any(map(_counts_as_citation, citations)) or is_entry_page(snapshot, path):
        return
    if not inline_citations(snapshot, path, outline):
        yield Flaw(1, "cites no source", _LIKE_THE_OTHERS if snapshot.may_be_foreign else _FOOTNOTE)


def _counts_as_citation(citation: Citation) -> bool:
    """A footnote that links an ordinary page is no citation. A dead one has its own rule."""
    return not citation.cited.is_dangling and bool(
        citation.raw
        or citation.summary
        or citation.unstored
        or citation.cited.in_frontmatter
        or not citation.resolution.path
    )


RULE = Rule(
    "uncited-page",
    "warning",
    reason=__doc__,
    example={"kb/Otter.md": "Otters use tools.\n"},
    check_page=check,
    may_be_a_habit=True,
)

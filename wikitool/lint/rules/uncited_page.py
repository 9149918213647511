"""A page has no citation: no footnote that links a source or a URL, and no `sources` entry."""

from collections.abc import Iterator

from wikitool.evidence.citations import Citation, citations_of
from wikitool.lint.links import is_entry_page
from wikitool.lint.rule import Flaw, Rule
from wikitool.page.outline import Outline
from wikitool.wiki.snapshot import Snapshot


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    if outline.cites_the_web or outline.face.type == "source" or not outline.is_sound:
        return
    citations = citations_of(snapshot, path, outline)
    if not any(_counts(snapshot, each) for each in citations) and not is_entry_page(path):
        yield Flaw(1, "cites no source", 'add a footnote: [^1]: [[Source - TITLE]] "exact words"')


def _counts(snapshot: Snapshot, citation: Citation) -> bool:
    """A footnote that links an ordinary page is no citation. A dead one has its own rule."""
    target = citation.resolution.path
    if citation.source or citation.cited.in_frontmatter or not target:
        return True
    return snapshot.is_page(target) and snapshot.outline(target).face.type == "source"


RULE = Rule(
    "uncited-page",
    "warning",
    reason=__doc__,
    example={"kb/Otter.md": "Otters use tools.\n"},
    check_page=check,
)

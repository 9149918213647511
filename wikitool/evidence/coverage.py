"""Which citations cover each claim of a page. No source is read for that."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from wikitool.evidence.citations import Citation, citations_of, inline_citations, resolved
from wikitool.page.outline import Cited, Form
from wikitool.page.targets import LinkKind, wikilink
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.claims import Claim
    from wikitool.page.model import Page


class Covered(NamedTuple):
    """A claim, and the citations that cover it."""

    path: str
    claim: "Claim"
    own: list[Citation]
    inherited: list[Citation]  # From a later claim of its paragraph, and from the page.


def covered_claims(snapshot: Snapshot, path: str) -> list[Covered]:
    """All of a page's claims, also those that nothing covers."""
    page = snapshot.page(path)
    return _covered(snapshot, path, page, page.claims)


def citing_lines(snapshot: Snapshot, path: str) -> set[int] | None:
    """The lines on which a page links to a source. Only their paragraphs can be covered.

    None if it cites in a way that can cover any claim. The page's text is not read.
    """
    outline = snapshot.outline(path)
    if outline.face.source or any(each.holder for each in citations_of(snapshot, path, outline)):
        return None
    links = [citation.cited for citation in inline_citations(snapshot, path, outline)]
    # A Markdown link may be a definition, which claims on other lines refer to.
    if any(link.target.kind != LinkKind.WIKILINK for link in links):
        return None
    return {link.line for link in links}


def cites_a_source(snapshot: Snapshot, path: str) -> bool:
    """If not, all of a page's claims are uncited."""
    return citing_lines(snapshot, path) != set()


def claims_near_citations(
    snapshot: Snapshot, path: str, *, only_with_digits: bool = False
) -> list[Covered]:
    """Every claim that is covered, without most of those that are not."""
    lines = citing_lines(snapshot, path)
    if lines is not None and not lines:
        return []
    from wikitool.page.claim_finding import claims_of_some_paragraphs

    page = snapshot.page(path)
    claims = claims_of_some_paragraphs(page, lines, only_with_digits)
    return _covered(snapshot, path, page, claims) if claims else []


def covered_figures(snapshot: Snapshot, path: str) -> list[Covered]:
    """The claims that state a figure, and that a citation covers."""
    if not snapshot.outline(path).may_state_figures:
        return []
    near = claims_near_citations(snapshot, path, only_with_digits=True)
    return [each for each in near if (each.own or each.inherited) and each.claim.figures]


def _covered(snapshot: Snapshot, path: str, page: "Page", claims: "list[Claim]") -> list[Covered]:
    def to_sources(cited: Iterable[Cited]) -> list[Citation]:
        return [each for each in resolved(snapshot, path, cited) if each.holder]

    whole_page = to_sources(cited for cited in page.citations if cited.in_frontmatter)
    if source := snapshot.sources.get(path):
        itself = Cited(wikilink(""), 1, Form.FIELD)
        whole_page.insert(0, Citation(itself, Resolution("found", path), path, source.raw))
    covered = []
    later: list[Citation] = []
    paragraph = -1
    for claim in reversed(claims):
        own = to_sources(claim.citations)
        if own or claim.paragraph != paragraph:
            later, paragraph = own, claim.paragraph
        covered.append(Covered(path, claim, own, whole_page if own else later + whole_page))
    return covered[::-1]

"""Which citations cover each claim of a page. No source is read for that."""

from collections.abc import Iterable
from typing import NamedTuple

from wikitool.claims.citations import Citation, Leads, resolved
from wikitool.claims.claim import Claim, claims_in
from wikitool.page.model import Page
from wikitool.page.outline import Cited, Form
from wikitool.page.targets import wikilink


class Covered(NamedTuple):
    """A claim, and the citations of its paragraph that cover it."""

    claim: Claim
    own: list[Citation]
    nearby: list[
        Citation
    ]  # Its own, or else those of the next claim in the paragraph that has any.


class Coverage(NamedTuple):
    claims: list[Covered]  # All of a page's, also those that nothing covers.
    whole_page: list[Citation]  # These cover every claim.


def coverage_of(page: Page, leads: Leads) -> Coverage:
    def to_sources(cited: Iterable[Cited]) -> list[Citation]:
        return [each for each in resolved(leads, cited) if each.raw or each.summary]

    itself = [Cited(wikilink(""), 1, Form.FIELD)] if page.source else []
    whole_page = to_sources([*itself, *(each for each in page.citations if each.in_frontmatter)])
    covered = []
    nearby: list[Citation] = []
    paragraph = -1
    for claim in reversed(claims_in(page)):
        own = to_sources(claim.citations)
        if own or claim.paragraph != paragraph:
            nearby, paragraph = own, claim.paragraph
        covered.append(Covered(claim, own, nearby))
    return Coverage(covered[::-1], whole_page)

"""The marks of a page's claims, for the page itself and for one that embeds it."""

from wikitool.claims.claim import claims_in
from wikitool.claims.verdict import Judged, Support
from wikitool.claims.verdicts import Verdicts
from wikitool.page.model import Page
from wikitool.web.render.marks import Marks, Point, Stretch
from wikitool.web.render.sanitiser import element, opening
from wikitool.web.site import Site


def judged_claims(site: Site, path: str, page: Page) -> list[Judged]:
    verdicts = Verdicts(site.snapshot, [path])
    return [verdicts.on(path, claim) for claim in claims_in(page)]


def has_evidence(site: Site, claims: list[Judged]) -> bool:
    """Whether their page has an Evidence view."""
    return site.is_served or any(each.support is not Support.UNCITED for each in claims)


def claim_marks(claims: list[Judged]) -> Marks:
    stretches, points = [], []
    for number, each in enumerate(claims):
        claim, support = each.claim, each.support.value
        start = opening("span", "doubted" if each.doubts else "", data_claim=number)
        stretches.append(Stretch(claim.start, claim.end, start, "</span>"))
        # Keys lead from claim to claim; hundreds of tab stops would bury the page's links.
        mark = element(
            "button", f"mark {support}", "", data_claim=number, aria_label=support, tabindex=-1
        )
        points.append(Point(claim.end, element("span", "tied", mark)))
    return Marks(stretches, points)

"""What a view adds to rendered text, by offsets into that text, and the marks of claims."""

from collections.abc import Sequence
from typing import NamedTuple

from wikitool.claims.claim import claims_in
from wikitool.claims.verdict import Judged, Support
from wikitool.claims.verdicts import Verdicts
from wikitool.page.model import Page
from wikitool.web.render.sanitiser import element, opening
from wikitool.web.site import Site


class Stretch(NamedTuple):
    """A range of text, each run of whose words is wrapped in the two tags."""

    start: int
    end: int
    opening: str
    closing: str


class Point(NamedTuple):
    offset: int
    html: str


class Marks(NamedTuple):
    stretches: Sequence[Stretch] = ()  # In order, and none overlaps another.
    points: Sequence[Point] = ()

    def within(self, start: int, end: int) -> "Marks":
        return self._replace(points=[each for each in self.points if start < each.offset <= end])


def judged_claims(site: Site, path: str, page: Page) -> list[Judged]:
    verdicts = Verdicts(site.snapshot, [path])
    return [verdicts.on(path, claim) for claim in claims_in(page)]


def has_evidence(site: Site, claims: list[Judged]) -> bool:
    """Whether the page with these claims has an Evidence view."""
    return site.is_served or any(each.support is not Support.UNCITED for each in claims)


def claim_marks(claims: list[Judged]) -> Marks:
    stretches, points = [], []
    for number, each in enumerate(claims):
        claim, support = each.claim, each.support.value
        start = opening("span", "doubted" if each.doubts else "", data_claim=number)
        stretches.append(Stretch(claim.start, claim.end, start, "</span>"))
        # No tab stop, since hundreds would bury the page's links. Shortcut keys reach the marks.
        mark = element(
            "button", f"mark {support}", "", data_claim=number, aria_label=support, tabindex=-1
        )
        points.append(Point(claim.end, element("span", "tied", mark)))
    return Marks(stretches, points)

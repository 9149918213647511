"""The footnote `(uncited)`, which keeps the sources of a whole page from covering a claim."""

from wikitool.claims.claim import Claim
from wikitool.page.footnotes import REFERENCE
from wikitool.page.model import Page

DISCLAIMER = "(uncited)"


def disclaimed(page: Page, claims: list[Claim]) -> set[int]:
    """Their ordinals. Like any footnote, it reaches back to the start of its paragraph."""
    labels = {
        note.label.casefold()
        for note in page.notes
        if page.text[note.text_start : note.end].rstrip().endswith(DISCLAIMER)
    }
    found = set()
    marked_paragraph = None
    for claim in reversed(claims) if labels else ():
        span = claim.start - page.body_start, claim.end - page.body_start
        if any(label.casefold() in labels for label in REFERENCE.findall(page.prose, *span)):
            marked_paragraph = claim.paragraph
        if claim.paragraph == marked_paragraph:
            found.add(claim.ordinal)
    return found

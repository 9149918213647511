"""A heading is no claim, but its figures must not contradict the quotations right below it."""

from collections.abc import Iterator

from wikitool.claims.check import Case
from wikitool.claims.checks import figure_mismatch, figure_not_found
from wikitool.claims.claim import claims_in
from wikitool.claims.verdict import Doubt
from wikitool.claims.vocabulary import content_of
from wikitool.page.model import parse


def doubts_of_heading(title: str, below: list[Case]) -> Iterator[Doubt]:
    """`below` are the claims up to the next heading. A figure that a source has is let pass."""
    quotations = [backing for case in below for backing, _ in case.with_status("verified")]
    if not quotations or any(case.is_derived for case in below):
        return
    library = below[0].library
    sources = [library.group(s.path for c in below for group in c.sources for s in group.sources)]
    quoted = content_of(" ".join(each.quotation for each in quotations), library.language)
    for claim in claims_in(parse(title)):
        case = Case(claim, quotations, sources, False, library)
        # "Top 20 tips" and "Update of 5 March" need not come from a source.
        is_on_their_matter = not quoted.isdisjoint(content_of(claim.words, library.language))
        for figure in claim.figures:
            is_a_measure = not (figure.is_bare or figure.is_date)
            if (is_a_measure or is_on_their_matter) and not sources[0].give(
                figure, in_a_table=False
            ):
                for doubt in (*figure_mismatch.find(case), *figure_not_found.find(case)):
                    if figure.text in doubt.subject and figure.is_date:
                        yield Doubt(figure_not_found.NAME, figure.text, doubt.source)
                    elif figure.text in doubt.subject:
                        yield doubt

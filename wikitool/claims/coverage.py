"""Which citations cover each claim of a page. No source is read for that."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from wikitool.claims.citations import Citation, Leads, leads_of, resolved
from wikitool.claims.claim import Claim, claims_in
from wikitool.lazy import regex
from wikitool.page.disputes import callout_at, callouts
from wikitool.page.footnotes import REFERENCE
from wikitool.page.model import Page
from wikitool.page.names import stem
from wikitool.page.outline import Cited, Form
from wikitool.page.source_names import anchor_of, line_ranges
from wikitool.page.targets import Target, wikilink
from wikitool.wiki.snapshot import Snapshot

DISCLAIMER = "(uncited)"  # This footnote keeps the sources of the whole page from covering a claim.
_HEADING = regex(r"\n#{1,6} ")
_MOST_RANGES = 12  # With more, a paragraph is taken to cite the whole file.


class Covered(NamedTuple):
    """A claim, and the citations of its paragraph that cover it."""

    claim: Claim
    own: Sequence[Citation] = ()
    nearby: Sequence[Citation] = ()  # Its own, or else those of the next claim that has any.
    has_a_source: bool = False  # Whether these, or the whole page's, reach a stored source.
    # The unstored sources that it may rest on. With any, the stored ones cannot settle it.
    unstored: Sequence[str] = ()


class Coverage(NamedTuple):
    claims: list[Covered]  # All of a page's, also those that nothing covers.
    whole_page: list[Citation]  # These cover every claim.


def coverage_on(snapshot: Snapshot, path: str, page: Page) -> Coverage:
    """The coverage of a page that an edit has in hand, and that the snapshot may not hold yet."""
    return coverage_of(page, leads_of(snapshot, path, page))


def coverage_of(page: Page, leads: Leads) -> Coverage:
    def to_sources(cited: Iterable[Cited]) -> list[Citation]:
        return [c for c in resolved(leads, cited) if c.raw or c.summary or c.unstored]

    # A source page and a summary page both rest on the source that they stand for.
    itself = Cited(wikilink(""), 1, Form.FIELD)
    whole_page = to_sources([itself, *(each for each in page.citations if each.covers_the_page)])
    claims = claims_in(page)
    in_prose = _cited_in_prose(page, claims)
    exempt = disclaimed(page, claims)
    is_page_sourced = any(each.raw for each in whole_page)
    # The address that such a page gives is only where its source came from.
    own_source = [each for each in whole_page if each.cited == itself and each.raw]
    missing_for_the_page = _names_not_stored(own_source or whole_page)
    covered = []
    nearby: list[Citation] = []
    paragraph = -1
    for claim in reversed(claims):
        own = to_sources(claim.citations)
        if own or claim.paragraph != paragraph:
            nearby, paragraph = own, claim.paragraph
        named = to_sources(in_prose[claim.ordinal]) if claim.ordinal in in_prose else []
        has_a_source = is_page_sourced and claim.ordinal not in exempt
        has_a_source = has_a_source or any(each.raw for each in nearby + named)
        unstored = _names_not_stored(nearby + named)
        if unstored or not (nearby or named):  # Else it says itself which source is its own.
            unstored = list(dict.fromkeys(unstored + missing_for_the_page))
        covered.append(Covered(claim, own + named, nearby + named, has_a_source, unstored))
    return Coverage(covered[::-1], whole_page)


def disclaimed(page: Page, claims: list[Claim]) -> set[int]:
    """The ordinals of the claims under a `DISCLAIMER`, which reaches back through its paragraph."""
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


def _names_not_stored(citations: Iterable[Citation]) -> list[str]:
    """The names of the cited sources that are not stored. A bare summary's goes by its name."""
    names = ([stem(c.summary)] if c.summary and not c.raw else c.unstored for c in citations)
    return list(dict.fromkeys(chain.from_iterable(names)))


def _cited_in_prose(page: Page, claims: list[Claim]) -> dict[int, list[Cited]]:
    """The citations that stand in the prose, by the ordinal of each claim that they cover."""
    found: dict[int, dict[Target, Cited]] = {}
    done: set[tuple[int, Target]] = set()  # Many markers of one paragraph may name one file.
    block = unmarked = 0  # Where the list that was last marked starts and ends.
    for last, cited in _with_pooled_lines(claims, list(_placed(page, claims))):
        ordinals = range(last, last + 1)
        if cited.form == Form.MARKER and (claims[last].paragraph, cited.target) not in done:
            done.add((claims[last].paragraph, cited.target))
            ordinals = _paragraph_of(claims, last)
            if page.text[cited.note - 1] == "\n":  # On a line of its own, below a list or a table.
                if ordinals.start >= unmarked:
                    block = _block_start(page, claims, ordinals.start, unmarked)
                ordinals = range(block, unmarked := ordinals.stop)
        for ordinal in ordinals:
            found.setdefault(ordinal, {})[cited.target] = cited
    return {ordinal: list(cited.values()) for ordinal, cited in found.items()}


def _placed(page: Page, claims: list[Claim]) -> Iterator[tuple[int, Cited]]:
    """Each citation in the prose, with the ordinal of the claim that it follows."""
    all_callouts = callouts(None, page.body, page.prose, page.body_start)
    for cited in (each for each in page.citations if each.is_in_prose):
        last = bisect_right(claims, cited.note, key=lambda claim: claim.start) - 1
        if cited.form == Form.CALLOUT:  # It stands above its claims.
            callout = callout_at(all_callouts, cited.note)
            end = bisect_left(claims, callout.end if callout else 0, key=lambda claim: claim.start)
            yield from ((ordinal, cited) for ordinal in range(last + 1, end))
            continue
        if last < 0 or (cited.form in (Form.PATH, Form.CELL) and cited.note > claims[last].end):
            continue
        # An aside or a marker does not reach back over a heading.
        if not _HEADING.search(page.text, claims[last].end, cited.note):
            yield last, cited


def _with_pooled_lines(
    claims: list[Claim], placed: list[tuple[int, Cited]]
) -> Iterator[tuple[int, Cited]]:
    """Widen each citation of a file to all the lines of it that its paragraph cites."""
    named: dict[tuple[int, Target], set[str]] = {}
    for last, cited in placed:
        named.setdefault((claims[last].paragraph, cited.target), set()).add(cited.anchor)
    for last, cited in placed:
        anchors = named[claims[last].paragraph, cited.target]
        if "" in anchors or len(anchors) > _MOST_RANGES:
            yield last, cited._replace(anchor="")
        else:
            ranges = {each for anchor in anchors for each in line_ranges(anchor)}
            yield last, cited._replace(anchor=anchor_of(sorted(ranges)))


def _paragraph_of(claims: list[Claim], ordinal: int) -> range:
    paragraph, key = claims[ordinal].paragraph, attrgetter("paragraph")
    return range(bisect_left(claims, paragraph, key=key), bisect_right(claims, paragraph, key=key))


def _block_start(page: Page, claims: list[Claim], start: int, lowest: int) -> int:
    """The first claim of the block that holds claim `start`. An empty line ends a block."""
    while start > lowest and page.text.count("\n", claims[start - 1].end, claims[start].start) < 2:
        start -= 1
    return start

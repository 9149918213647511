"""A check of claims, and the case that it is given. Each check is a file in `checks/`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from wikitool.claims.verdict import Backing, Doubt, OwnersWord, Reading
from wikitool.lazy import lazy
from wikitool.page.mask import BLANK
from wikitool.page.outline import DERIVED
from wikitool.result import some

if TYPE_CHECKING:
    from wikitool.claims.citations import Citation
    from wikitool.claims.claim import Claim
    from wikitool.claims.coverage import Covered
    from wikitool.claims.figure_check import FigureCheck
    from wikitool.claims.library import OpenSource, SourceGroup
    from wikitool.claims.quotations import QuoteResult


class Case:
    """One claim that a stored source covers, as the checks see it."""

    reading: Reading | None = None  # What a second reader said of it.
    corrected_by: OwnersWord | None = None  # The correction whose mistake it repeats.

    def __init__(
        self,
        covered: Covered,
        quotations: list[Backing],
        sources: SourceGroup,
        page_wide: Sequence[Citation] = (),
        frame: str = "",
    ) -> None:
        self.claim, self.own, self.nearby = covered.claim, covered.own, covered.nearby
        self.page_wide, self.unstored = page_wide, covered.unstored
        self.quotations = quotations  # From its footnotes and its own text, already checked.
        self.sources = sources  # Those cited in its paragraph, then those of the whole page.
        self.library = sources.library
        self.frame = frame  # Its table's header, or the words that lead in to its list.
        # Its author says that the figures were worked out.
        self.is_derived = any(DERIVED in each.cited.remarks for each in self.nearby)

    def with_status(self, status: str) -> list[tuple[Backing, QuoteResult]]:
        return [(b, b.check) for b in self.quotations if b.check and b.check.status == status]

    def doubt(self, kind: str, source: str, passage: str = "", **more: str) -> Doubt:
        """A doubt of the whole claim. Its subject omits links' names, so it survives a rename."""
        subject = " ".join(self.claim.words.replace(BLANK, "…").replace("*", "").split())
        return Doubt(kind, subject, source, passage, line=self.claim.line, **more)

    def doubted_figures(self, kind: str) -> list[Doubt]:
        doubts = self._figures.doubts if self._figures and not self.is_derived else ()
        return [each for each in doubts if each.kind == kind]

    @property
    def is_quoted(self) -> bool:
        """Whether a quotation bears on the claim, and all its figures were compared and agree."""
        return bool(self.quotations and self._figures and self._figures.bears_it_out)

    @lazy
    def _figures(self) -> FigureCheck | None:
        """None if there is nothing to compare, as for most claims. That saves slow imports."""
        verified = self.with_status("verified")
        if not self.sources.sources or not (verified or self.claim.figures):
            return None
        from wikitool.claims.figure_check import FigureCheck

        cited = [each.cited.target for each in self.own]
        words = self.claim.shown_without(cited) if verified else ""
        return FigureCheck(self.claim, words, self.frame, verified, self.sources)


class Check(NamedTuple):
    """One check. Its lint rule, and its wording in every command, are derived from this."""

    name: str
    severity: Literal["error", "warning"]
    reason: str | None  # For the rule reference: the docstring of the check's file.
    example: Mapping[str, str]  # Files that fail it. The reference shows them; a test runs them.
    find: Callable[[Case], Iterable[Doubt]]
    message: Callable[[Doubt], str]
    action: Callable[[Doubt], str]
    # False if it only finds fault with how a claim is cited. Then only lint reports it.
    makes_doubtful: bool = True
    # Adds the source's own words to a doubt. That is slow, so it runs only on those shown.
    explained: Callable[[Doubt, Claim, list[OpenSource]], Doubt] | None = None
    needs_a_source: bool = True
    # Where this holds, the claim keeps its doubt, but lint does not report it.
    is_excused: Callable[[Case], bool] = lambda case: False
    # Whether a doubt says only that the stored sources lack something. Another source may have it.
    is_of_absence: Callable[[Doubt], bool] | None = None

    def may_be_settled_by(self, doubt: Doubt, unstored: Sequence[str]) -> bool:
        return bool(unstored and self.is_of_absence and self.is_of_absence(doubt))

    def advice(self, doubt: Doubt, unstored: Sequence[str]) -> str:
        if self.may_be_settled_by(doubt, unstored):
            missing = some(list(unstored), 2)
            return f"it may be in a source that is not stored; to check, ingest {missing}"
        return self.action(doubt)


def with_closest(message: str, doubt: Doubt) -> str:
    return f'{message}; closest, at {doubt.place}: "{doubt.passage}"' if doubt.passage else message

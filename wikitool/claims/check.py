"""What a check of claims is, and what it is given. Each lies in a file of its own in `checks/`."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from wikitool.claims.verdict import Backing, Doubt, OwnersWord, Reading
from wikitool.lazy import lazy
from wikitool.page.targets import Target

if TYPE_CHECKING:
    from wikitool.claims.citations import Citation
    from wikitool.claims.claim import Claim
    from wikitool.claims.excerpt import Excerpt
    from wikitool.claims.figure_check import Comparison
    from wikitool.claims.figures.qualifiers import Numbers
    from wikitool.claims.library import Library, OpenSource, SourceGroup
    from wikitool.claims.quotations import QuoteResult


class Case:
    """One claim that a stored source covers, as the checks see it."""

    def __init__(
        self,
        claim: "Claim",
        quotations: list[Backing],
        sources: "list[SourceGroup]",
        is_derived: bool,
        library: "Library",
    ) -> None:
        self.claim = claim
        self.quotations = quotations  # Its footnotes' and its own, each already looked up.
        self.sources = sources  # Those cited in its paragraph, then those of the whole page.
        self.is_derived = is_derived  # Its author says that the figures were worked out.
        self.library = library
        self.frame = ""  # Its table's header, or the words that lead in to its list.
        self.cited: Collection[Target] = ()  # The links in it that are citations.
        self.nearby: Sequence[Citation] = ()  # The citations of its paragraph that cover it.
        self.page_wide: Sequence[Citation] = ()
        self.fields: Mapping[str, object] = {}  # Its page's.
        self.reading: Reading | None = None  # What a second reader said of it.
        self.corrected_by: OwnersWord | None = None  # The correction whose mistake it repeats.

    def with_status(self, status: str) -> "list[tuple[Backing, QuoteResult]]":
        checked = ((each, each.check) for each in self.quotations if each.check)
        return [(backing, check) for backing, check in checked if check.status == status]

    @lazy
    def figures(self) -> "list[Comparison]":
        """How each of its figures compares with its quotations and its sources."""
        if not self._excerpts and not self.claim.figures:
            return []
        from wikitool.claims.figure_check import FigureCheck

        return FigureCheck(self.claim, self._numbers, self._excerpts, self.sources).comparisons()

    @property
    def is_quoted(self) -> bool:
        """Whether a quotation bears on it, and all its figures were compared and agree."""
        if not self._excerpts or any(each.outcome != "agrees" for each in self.figures):
            return False
        from wikitool.claims.relevance import bears_on

        return any(bears_on(each, self._numbers) for each in self._excerpts)

    @lazy
    def _excerpts(self) -> "list[Excerpt]":
        if not (verified := self.with_status("verified")):
            return []
        from wikitool.claims.excerpt import Excerpt

        source, language = self.library.source, self.library.language
        return [Excerpt(source(b.raw), b.quotation, found, language) for b, found in verified]

    @lazy
    def _numbers(self) -> "Numbers":
        from wikitool.claims.figures.qualifiers import Numbers

        words = self.claim.shown_without(self.cited) if self._excerpts else ""
        return Numbers(words, self.library.language, self.frame, is_claim=True)


class Check(NamedTuple):
    """The lint rule of the same name follows from it, and so does each reader's wording."""

    name: str
    severity: Literal["error", "warning"]
    reason: str | None  # For the rule reference: the docstring of the check's file.
    example: Mapping[str, str]  # Files that fail it. The reference shows them; a test runs them.
    find: Callable[[Case], Iterable[Doubt]]
    message: Callable[[Doubt], str]
    action: Callable[[Doubt], str]
    # Otherwise it only finds fault with how a claim is cited, and lint alone reports it.
    makes_doubtful: bool = True
    # Adds the source's own words to a doubt that is shown, where that is too slow to do for all.
    explained: "Callable[[Doubt, Claim, list[OpenSource]], Doubt] | None" = None
    needs_a_source: bool = True


def with_closest(message: str, doubt: Doubt) -> str:
    return f'{message}; closest, at {doubt.place}: "{doubt.passage}"' if doubt.passage else message

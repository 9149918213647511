"""A claim as a review compares it: apart from its page, its wrapping and the names of files."""

from collections.abc import Iterable, Mapping

from wikitool.claims.citations import Citation, leads_of
from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.coverage import Covered, coverage_of
from wikitool.lazy import lazy, regex
from wikitool.page.names import fold
from wikitool.wiki.catalog.records import Measure
from wikitool.wiki.snapshot import Snapshot

# Each character of an unspaced script is a word.
_WORD = regex(r"[\u2e80-\u9fff]|[^\W_\u2e80-\u9fff]+")

# A source, and what is quoted from it.
Cite = tuple[str, tuple[str, ...]]


class Statement:
    """One claim on one side of a change. `renames` gives the paths that files have afterwards."""

    def __init__(
        self,
        snapshot: Snapshot,
        path: str,
        covered: Covered,
        whole_page: list[Citation],
        renames: Mapping[str, str],
    ) -> None:
        self.covered = covered
        self.closest = covered.nearby or whole_page
        self.claim = covered.claim
        self.page = renames.get(path, path)
        self.key = _key(self.claim)
        # The last claim before it that both sides have in this page. It says where this one stands.
        self.after = 0
        self._snapshot = snapshot
        self._renames = renames

    @lazy
    def own(self) -> frozenset[Cite]:
        return self._cites(self.covered.own)

    @lazy
    def nearby(self) -> frozenset[Cite]:
        """Its own citations, or else those that follow in its paragraph."""
        return self._cites(self.covered.nearby)

    @lazy
    def citation(self) -> frozenset[Cite]:
        """The closest citations that cover it, which may be the whole page's."""
        return self._cites(self.closest)

    @property
    def sources(self) -> set[str]:
        return {source for source, _ in self.citation}

    @property
    def quotations(self) -> set[tuple[str, str]]:
        return {(source, text) for source, texts in self.own for text in texts}

    @property
    def remarks(self) -> set[str]:
        return {remark for citation in self.covered.own for remark in citation.cited.remarks}

    @lazy
    def figures(self) -> dict[str, str]:
        """As they are written, by their values and units."""
        return {figure.key_with_unit: figure.text for figure in self.claim.figures}

    @lazy
    def words(self) -> list[str]:
        """Without its figures."""
        text, pieces, position = self.claim.words, [], 0
        for figure in self.claim.figures:
            pieces.append(text[position : figure.start])
            position = figure.end
        return _WORD.findall(fold(" ".join([*pieces, text[position:]])))

    def _cites(self, citations: Iterable[Citation]) -> frozenset[Cite]:
        """A source is known by its hash, which outlives any rename."""
        found = set()
        for citation in citations:
            record = self._snapshot.sources.get(citation.source)
            file = citation.raw or citation.summary
            source = (record and record.sha256) or self._renames.get(file, file)
            found.add((source, tuple(" ".join(text.split()) for text in citation.cited.quotations)))
        return frozenset(found)


def statements_in(
    snapshot: Snapshot, paths: Iterable[str], renames: Mapping[str, str]
) -> list[Statement]:
    found = []
    for path, outline in snapshot.outlines(filter(snapshot.is_page, paths)):
        claims, whole_page = coverage_of(snapshot.page(path), leads_of(snapshot, path, outline))
        found += [Statement(snapshot, path, each, whole_page, renames) for each in claims]
    return found


def _key(claim: Claim) -> str:
    """Links are left out: a rename or a merge rewrites them, and an inline citation is one."""
    return claim.identity(lambda target: "")


CLAIM_KEYS = Measure(
    "claims but for links", lambda page: " ".join(map(_key, claims_in(page))).encode()
)

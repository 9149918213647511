"""A claim as a review compares it: apart from its page, its wrapping and the names of files."""

from collections.abc import Iterable, Mapping

from wikitool.claims.citations import Citation, leads_of
from wikitool.claims.claim import Claim, claims_in, text_between
from wikitool.claims.coverage import Covered, coverage_of
from wikitool.lazy import lazy, regex
from wikitool.page.model import Page
from wikitool.page.names import fold, stem
from wikitool.page.outline import Form, Outline
from wikitool.page.targets import Target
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
        key: str,
        whole_page: list[Citation],
        renames: Mapping[str, str],
    ) -> None:
        self.covered = covered
        self.closest = covered.nearby or whole_page
        self.claim = covered.claim
        self.page = renames.get(path, path)
        self.key = key
        # Its position: the number of the last claim before it that this page has on both sides.
        self.place = 0
        self._snapshot = snapshot
        self._renames = renames

    @lazy
    def own(self) -> frozenset[Cite]:
        return self._cites(self.covered.own)

    @lazy
    def nearby(self) -> frozenset[Cite]:
        """The claim's own citations, or else the next ones in its paragraph."""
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

    @property
    def evidence(self) -> tuple[str, str]:
        """The name of its closest source, and what is quoted from that; empty if it has none."""
        closest = max(self.closest, key=lambda each: bool(each.cited.quotations), default=None)
        if closest is None:
            return "", ""
        return stem(closest.summary or closest.source), " … ".join(closest.cited.quotations)

    @property
    def links(self) -> list[Target]:
        """Its links to whole pages, except sources. A split rewrites links to sections."""
        cited = {each.cited.target for each in self.covered.own}
        links = (each for each in self.claim.citations if each.form == Form.LINK)
        return [each.target for each in links if not each.anchor and each.target not in cited]

    @lazy
    def figures(self) -> dict[str, str]:
        """The text of each figure, keyed by its value and unit."""
        return {figure.key_with_unit: figure.text for figure in self.claim.figures}

    @lazy
    def words(self) -> list[str]:
        """Its case-folded words, without its figures."""
        return words_in(" ".join(text_between(self.claim.figures, self.claim.words)))

    def _cites(self, citations: Iterable[Citation]) -> frozenset[Cite]:
        """Identify each cited source by its hash, which survives a rename."""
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
        found += statements_on(snapshot, path, snapshot.page(path), outline, renames)
    return found


def statements_on(
    snapshot: Snapshot, path: str, page: Page, outline: Outline, renames: Mapping[str, str]
) -> list[Statement]:
    claims, whole_page = coverage_of(page, leads_of(snapshot, path, outline))
    keys, found = snapshot.view(_keys_by_text), []
    for each in claims:
        text = page.text[each.claim.start : each.claim.end]
        key = keys[text] = keys.get(text) or key_of(each.claim)
        found.append(Statement(snapshot, path, each, key, whole_page, renames))
    return found


def _keys_by_text(snapshot: Snapshot) -> dict[str, str]:
    """A per-snapshot cache of keys, which are slow to compute. Most claims recur unchanged."""
    return {}


def words_in(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def key_of(claim: Claim) -> str:
    """A claim's identity without its links, which a rename, a merge or a new citation changes."""
    return claim.identity(lambda target: "")


CLAIM_KEYS = Measure(
    "claims but for links", lambda page: " ".join(map(key_of, claims_in(page))).encode()
)

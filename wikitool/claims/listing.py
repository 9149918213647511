"""`claims`: which claims have what support, and where each comes from."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from wikitool.claims.citations import find_source, leads_of, summarised_sources
from wikitool.claims.claim import Claim, text_between
from wikitool.claims.claim_index import pages_stating, states
from wikitool.claims.coverage import coverage_of
from wikitool.claims.explanations import explained
from wikitool.claims.figures.scanner import stated_figures
from wikitool.claims.verdict import Backing, Doubt, Judged, OwnersWord, Reading, Support
from wikitool.claims.verdicts import counted, judged_claims, page_supports, summed, supports_from
from wikitool.claims.versions import id_of, withdrawal_of
from wikitool.defaults import LISTED_CLAIMS
from wikitool.errors import WikiError
from wikitool.page.names import fold
from wikitool.page.secrets import redact
from wikitool.result import Result
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import chosen_paths, find_file
from wikitool.wiki.snapshot import Snapshot


class Passage(NamedTuple):
    source: str  # Its id; for a raw file without a source page, its path.
    quotation: str | None
    place: str | None
    published: str | None = None  # The source's own date.

    @classmethod
    def of(cls, snapshot: Snapshot, source: str, quotation: str, place: str) -> "Passage":
        name = id_of(snapshot, source)
        published = snapshot.sources[source].published if source in snapshot.sources else ""
        return cls(name, redact(quotation) or None, place or None, published or None)


Suggest = Callable[[WikiHandle, Snapshot, list[Judged]], list[list[Passage]]]


class ListedClaim(NamedTuple):
    id: str
    path: str
    line: int
    text: str
    support: Support
    citations: list[Passage]
    doubts: list[Doubt]
    derived: bool
    disputed: bool
    not_stored: list[str]  # The sources that it cites and that are missing.
    reading: Reading | None  # What a second reader said of it.
    correction: OwnersWord | None  # The one that makes it `stated`.
    suggestions: list[Passage] | None = None


@dataclass
class Claims(Result):
    counts: dict[str, int]  # Of all that pass the filters, whatever their support.
    total: int  # How many there are to list.
    claims: list[ListedClaim]
    # For each listed page that stands for a retracted or superseded source, what became of that.
    notices: dict[str, str] = field(default_factory=dict)
    was_asked_to_suggest: bool = field(default=False, repr=False)

    def as_json(self) -> dict[str, Any]:
        data = super().as_json()
        if not self.notices:
            del data["notices"]
        for claim in data["claims"]:
            for key in ("doubts", "derived", "disputed", "not_stored", "reading", "correction"):
                if not claim[key]:
                    del claim[key]
            for passage in (*claim["citations"], *(claim["suggestions"] or ())):
                if not passage["published"]:
                    del passage["published"]
            if claim["suggestions"] is None:
                del claim["suggestions"]
        return data


def list_claims(
    wiki: WikiHandle,
    pages: Sequence[str] = (),
    *,
    supports: Sequence[str] = (),
    source: str = "",
    matching: str = "",
    suggest: Suggest | None = None,
    limit: int = LISTED_CLAIMS,
) -> Claims:
    """List the claims that pass the filters. `pages` may name folders; a limit of 0 means all."""
    wanted = _supports(supports)
    snapshot = wiki.snapshot()
    chosen = set(filter(snapshot.is_page, chosen_paths(snapshot, pages))) if pages else None
    source = _source(snapshot, source) if source else ""
    if matching.strip():
        matcher = _Matcher(matching)
        paths = sorted(matcher.pages(snapshot) if chosen is None else chosen)
        covered = (each for each in judged_claims(snapshot, paths) if _is_covered(each, source))
        passing = [each for each in covered if matcher.fits(each.claim)]
        counts, candidates = counted(each.support for each in passing), iter(passing)
    else:
        counts, candidates = _from_the_catalog(snapshot, chosen, source, wanted)
    listed = list(islice((each for each in candidates if each.support in wanted), limit or None))
    not_stored = cache(lambda path: _not_stored(snapshot, path))
    claims = [_listed(snapshot, each, not_stored(each.path)) for each in listed]
    result = Claims(counts, sum(counts[support] for support in wanted), claims)
    paths = list(dict.fromkeys(each.path for each in listed))
    result.notices = {path: said for path in paths if (said := withdrawal_of(snapshot, path))}
    if suggest:
        offers = zip(result.claims, suggest(wiki, snapshot, listed), strict=True)
        result.claims = [claim._replace(suggestions=own) for claim, own in offers]
        result.was_asked_to_suggest = True
    return result


def _supports(names: Sequence[str]) -> set[Support]:
    asked = {name.strip().lower() for each in names for name in each.split(",")} - {""}
    if unknown := asked - set(Support):
        hint = f"use {', '.join(Support)}"
        raise WikiError("bad-usage", f"{min(unknown)!r} is not a kind of support", hint)
    return set(map(Support, asked)) or set(Support)


def _source(snapshot: Snapshot, name: str) -> str:
    """The source that a name means. A summary page means its first stored source."""
    try:
        return find_source(snapshot, name)
    except WikiError:
        path = find_file(snapshot, name)
        if path not in snapshot.summaries:
            raise
    if stored := summarised_sources(snapshot, path):
        return stored[0][0]
    hint = f"for the pages that link to it, run `wikitool list --links-to {shlex.quote(path)}`"
    raise WikiError("not-a-source", f"{path} sums up a source that is not stored", hint)


def _is_covered(judged: Judged, source: str) -> bool:
    return not source or any(backing.source == source for backing in judged.backing)


def _from_the_catalog(
    snapshot: Snapshot, chosen: set[str] | None, source: str, wanted: set[Support]
) -> tuple[dict[str, int], Iterator[Judged]]:
    """The counts, from rows alone; and the claims, lazily, so that only listed pages are read."""
    by_page = supports_from(snapshot, source) if source else page_supports(snapshot, chosen)
    by_page = {path: own for path, own in by_page.items() if chosen is None or path in chosen}
    paths = (path for path, own in by_page.items() if any(own[support] for support in wanted))
    judged = (each for path in paths for each in judged_claims(snapshot, [path]))
    return summed(by_page.values()), (each for each in judged if _is_covered(each, source))


def _not_stored(snapshot: Snapshot, path: str) -> dict[int, list[str]]:
    """For each claim of a page, the sources that it cites and that are not stored."""
    outline = snapshot.outline(path)
    if not (snapshot.summaries or outline.citations):
        return {}
    claims, _ = coverage_of(snapshot.page(path), leads_of(snapshot, path, outline))
    return {each.claim.ordinal: list(each.unstored) for each in claims}


class _Matcher:
    """A claim fits if it has the text's figures, by value, and the words between them."""

    def __init__(self, text: str) -> None:
        text = " ".join(text.split())
        self._figures = stated_figures(text)
        between = text_between(self._figures, text)
        self._phrases = [fold(words.strip()) for words in between if re.search(r"\w", words)]
        if not self._figures:
            self._phrases = [fold(text)]

    def pages(self, snapshot: Snapshot) -> list[str]:
        if self._figures:
            return pages_stating(snapshot, self._figures[:1])
        word = max(re.findall(r"[\u3040-\u9fff]|[^\W_]+", self._phrases[0]) or [""], key=len)
        return [path for path in snapshot.roles.pages if word in fold(snapshot.page(path).text)]

    def fits(self, claim: Claim) -> bool:
        texts = (fold(claim.text), fold(claim.words.replace("*", "")))
        has_the_words = all(any(phrase in text for text in texts) for phrase in self._phrases)
        return has_the_words and all(
            any(states(figure, wanted) for figure in claim.figures) for wanted in self._figures
        )


def _listed(snapshot: Snapshot, judged: Judged, not_stored: dict[int, list[str]]) -> ListedClaim:
    claim = judged.claim
    doubts = [each._replace(passage=redact(each.passage)) for each in explained(snapshot, judged)]
    citations = [_citation(snapshot, backing) for backing in judged.backing]
    text = redact(claim.text)
    return ListedClaim(
        claim.id,
        judged.path,
        claim.line,
        text,
        judged.support,
        citations,
        doubts,
        judged.is_derived,
        claim.dispute is not None,
        not_stored.get(claim.ordinal, []),
        judged.reading,
        judged.correction,
    )


def _citation(snapshot: Snapshot, backing: Backing) -> Passage:
    check = backing.check
    place = check.place if check and check.status == "verified" else backing.anchor
    return Passage.of(snapshot, backing.source, backing.quotation, place)

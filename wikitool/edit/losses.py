"""Say what an edit dropped, so that nobody loses cited text without knowing."""

from collections.abc import Sequence

from wikitool.claims.citations import Citation, successors
from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.coverage import coverage_on
from wikitool.page.footnotes import REFERENCE
from wikitool.page.model import Page
from wikitool.page.names import fold, stem
from wikitool.page.outline import Form
from wikitool.page.secrets import redact
from wikitool.page.sections import Section
from wikitool.result import clipped, plural, some
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot

_LONGEST_QUOTE = 100
# The similarity, out of 100, from which a new claim counts as an old one reworded.
_REWORDED = 75
_MOST_COMPARED = 500


def dropped_sections(path: str, old: Page, section: Section | None, new: Page) -> tuple[str, ...]:
    """A note on the headings within `section`, or anywhere, that the new page lacks."""
    kept = {fold(each.title) for each in new.sections}
    inside = [s for s in old.sections if not section or section.start < s.start < section.end]
    gone = [each.title for each in inside if fold(each.title) not in kept]
    return (f"these sections of {path} went with it: {some(gone, 12)}",) if gone else ()


def dropped_text(plan: Plan, path: str, old: Page, new: Page) -> tuple[str, ...]:
    """Notes on the cited claims that are gone, and on those that lost a citation."""
    snapshot = plan.after
    before = [(claim, cited) for claim, cited in _with_sources(snapshot, path, old) if cited]
    if not before:
        return ()
    known = {claim.id for claim in claims_in(old)}
    after = _with_sources(snapshot, path, new)
    staying: dict[str, set[str]] = {}
    for claim, cited in after:
        staying.setdefault(claim.id, set()).update(cited)
    written = {claim.text: cited for claim, cited in after if claim.id not in known}
    requoted = set().union(*(_quotations(claim) for claim, _ in after if claim.id not in known))
    gone, bare = [], []
    for claim, cited in before:
        # However much its words have changed, a claim whose footnotes a new one has was reworded.
        if claim.id not in staying and (own := _quotations(claim)) and own <= requoted:
            continue
        now = staying[claim.id] if claim.id in staying else _sources_if_reworded(claim, written)
        if now is None:
            gone.append(_quoted(claim, cited))
        elif lost := _without_versions_of(snapshot, now, cited - now):
            bare.append(_quoted(claim, lost))
    notes = []
    if gone:
        notes.append(f"dropped {plural(len(gone), 'cited claim')} from {path}: {some(gone)}")
    if bare:
        notes.append(f"{plural(len(bare), 'claim')} in {path} lost a citation: {some(bare)}")
    return tuple(notes)


def _without_versions_of(snapshot: Snapshot, kept: set[str], lost: set[str]) -> set[str]:
    """Citing another version of a source loses no citation."""
    newest = {stem(a): stem(b) for a, b in snapshot.view(successors).items()} if lost else {}
    lines = {newest.get(name, name) for name in kept}
    return {name for name in lost if newest.get(name, name) not in lines}


def _quotations(claim: Claim) -> set[tuple[str, str]]:
    """A claim's quotations, each with its source's name; none unless every citation has one."""
    if not all(cited.quotations for cited in claim.citations):
        return set()
    return {(cited.target.name, words) for cited in claim.citations for words in cited.quotations}


def _with_sources(snapshot: Snapshot, path: str, page: Page) -> list[tuple[Claim, set[str]]]:
    """Each claim, with the names of what covers it: its citations, the next ones, or the page's."""
    claims, whole_page = coverage_on(snapshot, path, page)
    found: list[tuple[Claim, set[str]]] = []
    following: set[str] = set()
    for claim, own, *_ in reversed(claims):
        if not found or found[-1][0].paragraph != claim.paragraph:
            following = set()
        # A footnote that names no stored source, such as a book, is a citation to its author.
        named = {stem(each.target.name) for each in claim.citations if each.form != Form.LINK}
        is_noted = REFERENCE.search(page.text, claim.start, claim.end)
        following = _names(own) or named or ({"a footnote"} if is_noted else following)
        found.append((claim, following | _names(whole_page)))
    return found[::-1]


def _names(citations: Sequence[Citation]) -> set[str]:
    return {stem(each.source or each.summary) or each.unstored[0] for each in citations}


def _sources_if_reworded(claim: Claim, written: dict[str, set[str]]) -> set[str] | None:
    from rapidfuzz import fuzz, process

    candidates = list(written)[:_MOST_COMPARED]
    match = process.extractOne(claim.text, candidates, scorer=fuzz.ratio, score_cutoff=_REWORDED)
    return written[match[0]] if match else None


def _quoted(claim: Claim, sources: set[str]) -> str:
    return f'"{clipped(redact(claim.text), _LONGEST_QUOTE)}" ({some(sorted(sources), 2)})'

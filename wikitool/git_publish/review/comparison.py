"""Compare the claims on both sides of a change, and say what a person would be sorry to miss."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from wikitool.claims.citations import citing_pages
from wikitool.claims.verdict import Judged, Support
from wikitool.claims.verdicts import Verdicts
from wikitool.git.trees import Change
from wikitool.git_publish.review.pairs import Pairing, paired_claims
from wikitool.git_publish.review.statements import CLAIM_KEYS, Statement, statements_in
from wikitool.page.names import stem
from wikitool.page.secrets import redact
from wikitool.result import plural, some
from wikitool.wiki.snapshot import Snapshot

_LONGEST_EXCERPT = 160


class Concern(NamedTuple):
    kind: str
    path: str
    detail: str


class Comparison(NamedTuple):
    concerns: list[Concern]  # Within a kind, the gravest first.
    fresh: dict[str, list[Judged]]  # By page: new or changed claims, and none that only moved.
    moved_to: dict[str, set[str]]  # For a page, the other pages that took some of its claims.
    moved_from: dict[str, set[str]]
    emptied: set[str]  # Pages all of whose claims stand elsewhere now.
    edited: set[str]  # Pages in which the words of an old claim have changed.


def compare(
    before: Snapshot, after: Snapshot, changes: list[Change], renames: Mapping[str, str]
) -> Comparison:
    old = statements_in(before, (change.path for change in changes if change.old), renames)
    new = statements_in(after, (change.path for change in changes if change.new), {})
    pairing = paired_claims(old, new)
    settled = {now for was, now in pairing.same if (was.own, was.remarks) == (now.own, now.remarks)}
    settled -= {now for was, now in pairing.same if was.sources != now.sources and now.figures}
    fresh: dict[str, list[Judged]] = defaultdict(list)
    unsettled = [each for each in new if each not in settled]
    verdicts = Verdicts(after, {each.page for each in unsettled})
    for each in unsettled:
        fresh[each.page].append(verdicts.on(each.page, each.claim))
    doubtful = {j.claim for page in fresh.values() for j in page if j.support == Support.DOUBTFUL}
    figures = sorted(pairing.edited, key=lambda pair: pair[1].claim not in doubtful)
    concerns = [each for pair in figures for each in _figure_changed(*pair, doubtful)]
    concerns += _doubtful(fresh, {each.path for each in concerns})
    concerns += _removed(after, pairing, {change.path for change in changes})
    concerns += _dropped([*pairing.same, *pairing.edited])
    moved_to, moved_from = defaultdict(set), defaultdict(set)
    for was, now in pairing.same:
        if was.page != now.page:
            moved_to[was.page].add(now.page)
            moved_from[now.page].add(was.page)
    emptied = moved_to.keys() - {each.page for each in pairing.removed}
    edited = {now.page for _, now in pairing.edited}
    return Comparison(concerns, dict(fresh), dict(moved_to), dict(moved_from), emptied, edited)


def _figure_changed(
    was: Statement, now: Statement, doubtful: Collection[object]
) -> Iterator[Concern]:
    lost = [text for value, text in was.figures.items() if value not in now.figures]
    gained = [text for value, text in now.figures.items() if value not in was.figures]
    if not lost or not gained:  # Its figures may have changed places, or one become another.
        lost, gained = _differing_in_turn(was, now)
    # A page that lists a further source has not thereby changed the citation of a false figure.
    is_unchanged = was.citation == now.citation or (
        was.citation < now.citation and now.claim in doubtful
    )
    if lost and gained and (is_unchanged or not now.citation):
        kind = "figure changed" if was.citation else "uncited figure changed"
        change = f"{some(lost, 3)} -> {some(gained, 3)}"
        yield Concern(
            kind, now.page, f"line {now.claim.line}, {change}: {_excerpt(now.claim.text)}"
        )


def _differing_in_turn(was: Statement, now: Statement) -> tuple[list[str], list[str]]:
    """If all else is the same, the figures that differ, as they were and as they are."""
    old, new = was.claim.figures, now.claim.figures
    if was.words != now.words or len(old) != len(new):
        return [], []
    pairs = [(a, b) for a, b in zip(old, new, strict=True) if a.key_with_unit != b.key_with_unit]
    return [a.text for a, _ in pairs], [b.text for _, b in pairs]


def _doubtful(fresh: Mapping[str, list[Judged]], told_of: set[str]) -> Iterator[Concern]:
    """One for each page. A page that an earlier entry names already comes last."""
    pages = {
        path: [j for j in page if j.support == Support.DOUBTFUL] for path, page in fresh.items()
    }
    for path in sorted(pages, key=lambda path: (path in told_of, -len(pages[path]))):
        if claims := pages[path]:
            lines = some(list(dict.fromkeys(str(each.claim.line) for each in claims)))
            doubt = claims[0].doubts[0]
            reason = f"{doubt.kind} {_excerpt(doubt.subject, _LONGEST_EXCERPT // 4)}"
            detail = f"line {lines}, {reason}: {_excerpt(claims[0].claim.text)}"
            yield Concern("doubtful claim", path, detail)


def _removed(after: Snapshot, pairing: Pairing, changed: set[str]) -> Iterator[Concern]:
    """One for each page."""
    cited = [each for each in pairing.removed if each.citation]
    elsewhere = _keys_in_unchanged_pages(after, cited, changed)
    pages = defaultdict(list)
    for each in cited:
        if each.key not in elsewhere:
            pages[each.page].append(each)
    for path, claims in sorted(pages.items(), key=lambda item: -sum(bool(c.own) for c in item[1])):
        first = max(claims, key=lambda each: (bool(each.own), bool(each.figures)))
        yield Concern("claim removed", path, _excerpt(first.claim.text) + _others(len(claims) - 1))


def _keys_in_unchanged_pages(after: Snapshot, gone: list[Statement], changed: set[str]) -> set[str]:
    """Only pages that cite the same sources are read: a copy elsewhere lacks the evidence."""
    if not gone:
        return set()
    wanted = {source for each in gone for source in each.sources}
    hashes = {page: source.sha256 for page, source in after.sources.items()}
    citing = after.view(citing_pages).items()
    pages = {
        path for source, paths in citing if hashes.get(source, source) in wanted for path in paths
    }
    keys = after.measures(CLAIM_KEYS, sorted(pages - changed))
    return {key for listed in keys.values() for key in listed.decode().split()}


def _dropped(pairs: list[tuple[Statement, Statement]]) -> Iterator[Concern]:
    """One for each page. The claim that had the mark stands for those that the mark covered."""
    pages = defaultdict(list)
    for was, now in pairs:
        if _has_lost_its_citation(was, now):
            pages[now.page].append((was, now))
    for path, losses in pages.items():
        was, now = max(losses, key=lambda pair: bool(pair[0].own))
        source = stem(was.closest[0].summary or was.closest[0].source)
        detail = f"line {now.claim.line}, was [[{source}]]: {_excerpt(now.claim.text)}"
        yield Concern("citation dropped", path, detail + _others(len(losses) - 1))


def _has_lost_its_citation(was: Statement, now: Statement) -> bool:
    if was.own and not now.own:
        # When a sentence is split, its mark stays with the second half and covers both.
        return not was.own <= now.nearby
    return bool(was.citation) and not now.citation


def _others(number: int) -> str:
    return f", and {plural(number, 'other claim')}" if number else ""


def _excerpt(text: str, longest: int = _LONGEST_EXCERPT) -> str:
    text = redact(text)
    return f'"{text}"' if len(text) <= longest else f'"{text[:longest]}…"'

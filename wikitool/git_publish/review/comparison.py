"""Compare the claims before and after a change, and list what a reviewer must not miss."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from wikitool.claims.citations import citing_pages
from wikitool.claims.verdict import Judged
from wikitool.claims.verdicts import Verdicts
from wikitool.git.trees import Change
from wikitool.git_publish.review.concern import Concern, Sentence, and_others, as_pieces, excerpt
from wikitool.git_publish.review.doubts import doubt_concerns, newly_doubted
from wikitool.git_publish.review.pairs import Pairing, paired_claims
from wikitool.git_publish.review.rewordings import rewordings
from wikitool.git_publish.review.statements import CLAIM_KEYS, Statement, statements_in
from wikitool.git_publish.review.trails import Trails
from wikitool.page.secrets import redact
from wikitool.wiki.snapshot import Snapshot


class Comparison(NamedTuple):
    concerns: list[Concern]  # Within a kind, the gravest first.
    edits: list[Concern]  # The rewordings that raise no concern.
    fresh: dict[str, list[Judged]]  # By page: new or changed claims, and none that only moved.
    moved_to: dict[str, set[str]]  # For a page, the other pages that took some of its claims.
    moved_from: dict[str, set[str]]
    emptied: set[str]  # Pages all of whose claims stand elsewhere now.
    edited: set[str]  # Pages in which the words of an old claim have changed.


def compare(
    before: Snapshot,
    after: Snapshot,
    changes: list[Change],
    renames: Mapping[str, str],
    trails: Trails,
    in_full: bool,
) -> Comparison:
    """Compare both sides. `in_full` adds the source's own figure to a doubt, which is slow."""
    old = statements_in(before, (change.path for change in changes if change.old), renames)
    new = statements_in(after, (change.path for change in changes if change.new), {})
    pairing = paired_claims(old, new)
    fresh = _new_or_changed(after, pairing, new)
    doubted = newly_doubted(before, after, [judged for page in fresh.values() for judged in page])
    reworded = rewordings(after, pairing, new, trails, {each.claim for each in doubted})
    concerns = [
        *reworded.concerns,
        *doubt_concerns(after, doubted, {each.path for each in reworded.concerns}, in_full),
        *_removed_claims(after, pairing, new, trails, {change.path for change in changes}),
        *_dropped_citations(pairing, new, trails),
        *_new_disputes(pairing, new),
    ]
    moved_to, moved_from = defaultdict(set), defaultdict(set)
    for was, now in pairing.same:
        if was.page != now.page:
            moved_to[was.page].add(now.page)
            moved_from[now.page].add(was.page)
    emptied = moved_to.keys() - {each.page for each in pairing.removed}
    return Comparison(
        concerns, reworded.others, fresh, dict(moved_to), dict(moved_from), emptied, reworded.pages
    )


def _new_or_changed(
    after: Snapshot, pairing: Pairing, new: list[Statement]
) -> dict[str, list[Judged]]:
    settled = {now for was, now in pairing.same if (was.own, was.remarks) == (now.own, now.remarks)}
    settled -= {now for was, now in pairing.same if was.sources != now.sources and now.figures}
    fresh: dict[str, list[Judged]] = defaultdict(list)
    unsettled = [each for each in new if each not in settled]
    verdicts = Verdicts(after, {each.page for each in unsettled})
    for each in unsettled:
        fresh[each.page].append(verdicts.on(each.page, each.claim))
    return dict(fresh)


def _removed_claims(
    after: Snapshot, pairing: Pairing, new: list[Statement], trails: Trails, changed: set[str]
) -> Iterator[Concern]:
    """One concern for each page that loses cited claims."""
    cited = [each for each in _removed_for_good(pairing, new, trails) if each.citation]
    elsewhere = _keys_in_unchanged_pages(after, cited, changed)
    pages = defaultdict(list)
    for each in cited:
        if each.key not in elsewhere:
            pages[each.page].append(each)
    for path, claims in sorted(pages.items(), key=lambda item: -sum(bool(c.own) for c in item[1])):
        first = max(claims, key=lambda each: (bool(each.own), bool(each.figures)))
        detail = excerpt(first.claim.text) + and_others(len(claims) - 1)
        sentences = [
            Sentence(0, as_pieces(c.claim, "removed"), source=c.evidence[0]) for c in claims
        ]
        yield Concern("claim removed", path, detail, sentences)


def _dropped_citations(pairing: Pairing, new: list[Statement], trails: Trails) -> Iterator[Concern]:
    """One concern for each page, led by a claim that had a footnote of its own, if one did."""
    earlier = [(was, now) for now in new for was, _ in trails.edits_of(now)]
    pages: dict[str, dict[Statement, Statement]] = defaultdict(dict)
    for was, now in pairing.all + earlier:
        if _has_lost_its_citation(was, now):
            pages[now.page].setdefault(now, was)
    for path, losses in pages.items():
        now = max(losses, key=lambda each: bool(losses[each].own))
        source = losses[now].evidence[0]
        detail = f"line {now.claim.line}, was [[{source}]]: {excerpt(now.claim.text)}"
        sentences = [
            Sentence(
                each.claim.line, as_pieces(each.claim), f"It no longer cites {was.evidence[0]}."
            )
            for each, was in losses.items()
        ]
        yield Concern("citation dropped", path, detail + and_others(len(losses) - 1), sentences)


def _removed_for_good(
    pairing: Pairing, new: list[Statement], trails: Trails
) -> Iterable[Statement]:
    """Each removed claim once: as worded before the change, or as last worded if it came later."""
    living = {key for each in new for key in trails.keys_of(each)}
    known = living | {each.key for each in pairing.removed} | {was.key for was, _ in pairing.all}
    between = {
        (each.page, each.key): each
        for each in trails.removed
        if known.isdisjoint(trails.keys_of(each))
    }
    return [*(each for each in pairing.removed if each.key not in living), *between.values()]


def _keys_in_unchanged_pages(after: Snapshot, gone: list[Statement], changed: set[str]) -> set[str]:
    """The claim keys of unchanged pages that cite the same sources; other copies lack evidence."""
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


def _has_lost_its_citation(was: Statement, now: Statement) -> bool:
    if was.own and not now.own:
        # When a sentence is split, its footnote stays with the second half and covers both.
        return not was.own <= now.nearby
    return bool(was.citation) and not now.citation


def _new_disputes(pairing: Pairing, new: list[Statement]) -> Iterator[Concern]:
    """The disputes that a change opens, or gives a further side."""
    known = {now for was, now in pairing.all if was.claim.dispute}
    for (path, callout), group in groupby(new, lambda each: (each.page, each.claim.dispute)):
        sides = list(group)
        if callout and not known.issuperset(sides):
            first = sides[0].claim
            detail = f"line {first.line}: {excerpt(first.text)}{and_others(len(sides) - 1)}"
            sentences = [
                Sentence(s.claim.line, as_pieces(s.claim), "", s.evidence[0], redact(s.evidence[1]))
                for s in sides
            ]
            yield Concern("dispute", path, detail, sentences)

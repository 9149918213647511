"""Compare the claims on both sides of a change, and say what a person would be sorry to miss."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from wikitool.claims.verdict import Judged
from wikitool.claims.verdicts import Verdicts
from wikitool.git.trees import Change
from wikitool.git_publish.review.concern import Concern
from wikitool.git_publish.review.disputes import new_disputes
from wikitool.git_publish.review.doubts import doubt_concerns, newly_doubted
from wikitool.git_publish.review.losses import dropped_citations, removed_claims
from wikitool.git_publish.review.pairs import Pairing, paired_claims
from wikitool.git_publish.review.rewordings import rewordings
from wikitool.git_publish.review.statements import Statement, statements_in
from wikitool.git_publish.review.trails import Trails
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
    """Only `in_full` finds what a source says in place of a doubtful figure, which is slow."""
    old = statements_in(before, (change.path for change in changes if change.old), renames)
    new = statements_in(after, (change.path for change in changes if change.new), {})
    pairing = paired_claims(old, new)
    fresh = _fresh(after, pairing, new)
    doubted = newly_doubted(before, after, [judged for page in fresh.values() for judged in page])
    reworded = rewordings(after, pairing, new, trails, {each.claim for each in doubted})
    concerns = [
        *reworded.concerns,
        *doubt_concerns(after, doubted, {each.path for each in reworded.concerns}, in_full),
        *removed_claims(after, pairing, new, trails, {change.path for change in changes}),
        *dropped_citations(pairing, new, trails),
        *new_disputes(pairing, new),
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


def _fresh(after: Snapshot, pairing: Pairing, new: list[Statement]) -> dict[str, list[Judged]]:
    settled = {now for was, now in pairing.same if (was.own, was.remarks) == (now.own, now.remarks)}
    settled -= {now for was, now in pairing.same if was.sources != now.sources and now.figures}
    fresh: dict[str, list[Judged]] = defaultdict(list)
    unsettled = [each for each in new if each not in settled]
    verdicts = Verdicts(after, {each.page for each in unsettled})
    for each in unsettled:
        fresh[each.page].append(verdicts.on(each.page, each.claim))
    return dict(fresh)

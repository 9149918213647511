"""What a batch did to the claims, and which other claims must now be settled."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.likeness import Weigh, differences, figures_not_in, sameness
from wikitool.edit.outcome import Done
from wikitool.page.model import Page, parse
from wikitool.search.index import Index
from wikitool.search.near_claims import ClaimFinder, PlacedClaim, Sought, has_own_claims
from wikitool.search.rivals import Pair, Rivalry, as_pair, in_order, rivalry
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan

_MOST_FOLLOWED = 500  # Of the new claims, and of the changed ones.
_MOST_EDITED_READ = 30
_SAMENESS_OF_A_COPY = 0.5

_OnPage = tuple[str, Page, Claim]


class EditedPages(NamedTuple):
    """The pages whose text a batch was asked to change, each with its path."""

    before: list[tuple[str, Page]]
    after: list[tuple[str, Page]]


def edited_pages(plan: Plan, done: list[Done]) -> EditedPages:
    limits, found = plan.before.settings.limits, EditedPages([], [])
    # Skip the pages that only moved or had links mended: they may be many, and say the same.
    edited = {step.path for step in done if not step.gone or step.path in step.gone}
    changes = plan.changes
    moved = {plan.origin_of(path) for path, data in changes.items() if data is not None}
    for path, data in changes.items():
        origin = plan.origin_of(path)
        is_edited = edited & {path, origin} and (data is not None or origin not in moved)
        if plan.before.is_page_path(path) and (is_edited or _gave_or_took_claims(plan, path)):
            old, new = (parse(side or b"", limits) for side in (plan.original(origin), data))
            if old.body != new.body:
                found.before.append((origin, old))
                found.after.append((path, new))
    return found


def _gave_or_took_claims(plan: Plan, path: str) -> bool:
    """Whether its count of claims changed. A section's move names only one of its two pages."""
    states = plan.before, plan.after
    return len({each.outline(path).claim_count for each in states if each.is_page(path)}) == 2


def rivals_and_copies(
    wiki: WikiHandle, plan: Plan, pages: EditedPages
) -> tuple[list[Pair], list[Pair]]:
    """The old claims that a new one seems to contradict, and the copies of those that changed."""
    after = plan.after
    # The index stays at the state on disk, which a dry run or a failure leaves as it is.
    finder = ClaimFinder(Index(wiki, plan.before, with_sources=False))
    gone, written = differing(pages)
    written = [each for each in written if not after.is_an_index(each[0])]
    if not gone and not written:
        return [], []
    new, changed = (finder.placed(side[:_MOST_FOLLOWED]) for side in (written, gone))
    sought = Sought(finder, [each.statement for each in (*new, *changed)])
    own = {(path, claim.ordinal) for path, _, claim in written}
    edited = [path for path, _ in pages.after if has_own_claims(after, path)]
    others = sought.claims(after, edited[:_MOST_EDITED_READ], own)
    rivals, copies = [], []
    for other in others:
        numbers = sought.by_term.likeliest(other.statement)
        of_new = [rivalry(other, new[n], finder.weigh) for n in numbers if n < len(new)]
        olds = [changed[n - len(new)] for n in numbers if n >= len(new)]
        rivals += in_order(of_new)[:1]
        copies += in_order([_as_a_copy(other, old, finder.weigh) for old in olds])[:1]
    return list(map(as_pair, in_order(rivals))), list(map(as_pair, in_order(copies)))


def differing(pages: EditedPages) -> tuple[list[_OnPage], list[_OnPage]]:
    """The claims that are gone and those that are new. A newly disputed one counts as both."""
    was, now = ([(p, page, c) for p, page in side for c in claims_in(page)] for side in pages)
    # Most claims are unchanged, which the cheap first key shows. An id also survives a move.
    keys: list[Callable[[str, Page, Claim], object]] = [
        lambda path, page, claim: (path, page.text[claim.start : claim.end]),
        lambda path, page, claim: (path, claim.id),
        lambda path, page, claim: claim.id,
    ]
    for key in keys:
        if was and now:
            was, now = _only_in(was, now, key), _only_in(now, was, key)
    return was, now


def _only_in(
    claims: list[_OnPage], others: list[_OnPage], key: Callable[[str, Page, Claim], object]
) -> list[_OnPage]:
    unpaired = Counter((key(*each), bool(each[2].dispute)) for each in others)
    left = []
    for each in claims:
        own = key(*each), bool(each[2].dispute)
        unpaired[own] -= 1
        if unpaired[own] < 0:
            left.append(each)
    return left


def _as_a_copy(claim: PlacedClaim, changed: PlacedClaim, weigh: Weigh) -> Rivalry | None:
    one, old = claim.statement, changed.statement
    how_same = sameness(one, old, weigh)
    if how_same < _SAMENESS_OF_A_COPY or claim.claim.dispute or differences(one, old):
        return None
    has_none_of_its_figures = changed.claim.figures and figures_not_in(old, one) == old.figures
    return None if has_none_of_its_figures else Rivalry(claim, changed, how_same, [])

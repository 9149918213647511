"""The cited claims that a change removes, and those that it leaves without their citation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from wikitool.claims.citations import citing_pages
from wikitool.git_publish.review.concern import Concern, Sentence, and_others, excerpt, whole
from wikitool.git_publish.review.pairs import Pair, Pairing
from wikitool.git_publish.review.statements import CLAIM_KEYS, Statement
from wikitool.git_publish.review.trails import Trails
from wikitool.wiki.snapshot import Snapshot


def removed_claims(
    after: Snapshot, pairing: Pairing, new: list[Statement], trails: Trails, changed: set[str]
) -> Iterator[Concern]:
    """One for each page."""
    cited = [each for each in _gone(pairing, new, trails) if each.citation]
    elsewhere = _keys_in_unchanged_pages(after, cited, changed)
    pages = defaultdict(list)
    for each in cited:
        if each.key not in elsewhere:
            pages[each.page].append(each)
    for path, claims in sorted(pages.items(), key=lambda item: -sum(bool(c.own) for c in item[1])):
        first = max(claims, key=lambda each: (bool(each.own), bool(each.figures)))
        detail = excerpt(first.claim.text) + and_others(len(claims) - 1)
        sentences = [Sentence(0, whole(c.claim, "removed"), source=c.evidence[0]) for c in claims]
        yield Concern("claim removed", path, detail, sentences)


def dropped_citations(pairing: Pairing, new: list[Statement], trails: Trails) -> Iterator[Concern]:
    """One for each page. The claim that had the mark stands for those that the mark covered."""
    earlier = [(was, now) for now in new for was, _ in trails.of(now)]
    pages: dict[str, dict[Statement, Statement]] = defaultdict(dict)
    for was, now in [*pairing.same, *pairing.edited, *earlier]:
        if _has_lost_its_citation(was, now):
            pages[now.page].setdefault(now, was)
    for path, losses in pages.items():
        now = max(losses, key=lambda each: bool(losses[each].own))
        source = losses[now].evidence[0]
        detail = f"line {now.claim.line}, was [[{source}]]: {excerpt(now.claim.text)}"
        sentences = [
            Sentence(each.claim.line, whole(each.claim), f"It no longer cites {was.evidence[0]}.")
            for each, was in losses.items()
        ]
        yield Concern("citation dropped", path, detail + and_others(len(losses) - 1), sentences)


def _gone(pairing: Pairing, new: list[Statement], trails: Trails) -> Iterable[Statement]:
    """Each claim once: in its wording from before the change, or else in its last one."""
    living = {key for each in new for key in trails.keys_of(each)}
    pairs: list[Pair] = [*pairing.same, *pairing.edited]
    known = living | {each.key for each in (*pairing.removed, *(was for was, _ in pairs))}
    between = {
        (each.page, each.key): each
        for each in trails.removed
        if known.isdisjoint(trails.keys_of(each))
    }
    return [*(each for each in pairing.removed if each.key not in living), *between.values()]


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


def _has_lost_its_citation(was: Statement, now: Statement) -> bool:
    if was.own and not now.own:
        # When a sentence is split, its mark stays with the second half and covers both.
        return not was.own <= now.nearby
    return bool(was.citation) and not now.citation

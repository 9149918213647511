"""Extends the check `superseded-source` to citations of old versions with no outdated claim."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wikitool.claims.checks.superseded_source import CHECK, is_historical
from wikitool.claims.citations import Citation, all_citations, citing_pages, successors
from wikitool.claims.verdicts import judged_claims
from wikitool.claims.versions import Lineage
from wikitool.lint.rule import Flaw, Rule, Scope, page_fix
from wikitool.page.names import stem
from wikitool.page.outline import HISTORICAL
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.links import Link
    from wikitool.page.model import Page

    _Old = tuple[Citation, str, list[Link]]


def check(scope: Scope) -> Iterator[Flaw]:
    snapshot = scope.snapshot
    newest = snapshot.view(successors)
    pages = {page for old in newest for page in snapshot.view(citing_pages).get(old, ())}
    for path in sorted(pages if scope.paths is None else pages.intersection(scope.paths)):
        for citation, fate, links in _old_citations(snapshot, path, snapshot.page(path)):
            old = citation.source
            message = f"[[{stem(old)}]] is superseded by [[{stem(newest[old])}]]"
            if citation.cited.quotations:
                message += f"; the quotation {fate or 'still holds'}"
            by_fix = "; `wikitool lint --fix` does" if links else ""
            action = "quote the new version, or end the note (historical)"
            action = action if fate else f"cite the new version{by_fix}"
            yield Flaw(citation.cited.line, message, action, stem(old), path=path)


def _old_citations(snapshot: Snapshot, path: str, page: "Page") -> Iterator["_Old"]:
    """Each such citation, its quotation's fate ("" if it holds), and the links that can move."""
    from wikitool.claims.footing import Footing
    from wikitool.claims.retarget import covering, links_of

    if is_historical(page.fields):
        return
    lineage, newest = snapshot.view(Lineage), snapshot.view(successors)
    pairs = zip(covering(snapshot, path, page), judged_claims(snapshot, [path]), strict=True)
    in_doubt, words = set(), {}
    for (_, citations), judged in pairs:
        doubted = {doubt.source for doubt in judged.doubts if doubt.kind == CHECK.name}
        for each in citations:
            words[each.cited.note, each.raw] = judged.claim.searched_words
            if lineage.newest.get(each.raw) in doubted:
                lines = [each.cited.line, *(link.line for link in links_of(page, each))]
                in_doubt |= {(line, each.raw) for line in lines}
    for each in all_citations(snapshot, path, snapshot.outline(path)):
        cited, new = each.cited, lineage.newest.get(each.raw)
        is_superseded = each.source in newest and each.raw not in lineage.retracted
        if not new or not is_superseded or each.source == path:
            continue
        is_meant = HISTORICAL in cited.remarks or path == newest[each.source]
        if not is_meant and (cited.line, each.raw) not in in_doubt:
            footing = Footing(snapshot, None, [], words=words.get((cited.note, each.raw), ""))
            fates = (footing.fate_of(text, each.raw, new) for text in cited.quotations)
            fate = next(filter(None, fates), "")
            yield each, fate, [] if fate or each.summary else links_of(page, each)


def mended(snapshot: Snapshot, path: str, page: "Page") -> str:
    from wikitool.claims.retarget import recited

    newest = snapshot.view(successors)
    old = _old_citations(snapshot, path, page)
    moves = [(link, newest[each.source]) for each, _, links in old for link in links]
    return recited(snapshot, path, page, moves)


RULE = Rule.for_check(CHECK)._replace(
    check_wiki=check, fix=page_fix(mended)._replace(keeps_verdicts=True)
)

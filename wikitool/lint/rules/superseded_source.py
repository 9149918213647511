"""A page cites a source that has a newer version. The finding says if its quotation holds.

To cite an old version on purpose, end the footnote with `(historical)`, or give the whole page the
field `historical: true`.
"""

from collections.abc import Iterator

from wikitool.claims.citations import all_citations, citing_pages, successors
from wikitool.claims.quotations import QuoteResult, check_all
from wikitool.claims.surroundings import stands_among_the_same_words
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.page.fields import text_of
from wikitool.page.names import stem
from wikitool.page.outline import HISTORICAL
from wikitool.wiki.snapshot import Snapshot

_HOLDS = "still holds"


def check(scope: Scope) -> Iterator[Flaw]:
    snapshot = scope.snapshot
    newest = snapshot.view(successors)
    pages = {page for old in newest for page in snapshot.view(citing_pages).get(old, ())}
    dated = [
        (path, citation, snapshot.sources[newest[citation.source]].raw)
        for path, outline in snapshot.outlines(sorted(pages))
        if text_of(outline.fields, HISTORICAL).lower() not in ("true", "yes")
        for citation in all_citations(snapshot, path, outline)
        if citation.source in newest
        and path not in (citation.source, newest[citation.source])
        and HISTORICAL not in citation.cited.remarks
    ]
    quoted = [
        (raw, text)
        for _, citation, new_raw in dated
        for text in citation.cited.quotations
        for raw in (citation.raw, new_raw)
    ]
    checks = check_all(snapshot, quoted)
    for path, (cited, _, old, old_raw, *_), new_raw in dated:
        message = f"[[{stem(old)}]] is superseded by [[{stem(newest[old])}]]"
        action = (
            "check the claim against the new version and cite that, or end the note (historical)"
        )
        if cited.quotations:
            verdict = _verdict(snapshot, cited.quotations, old_raw, new_raw, checks)
            message += f"; the quotation {verdict}"
            action = "cite the new version" if verdict == _HOLDS else action
        yield Flaw(cited.line, message, action, stem(old), path=path)


def _verdict(
    snapshot: Snapshot,
    texts: list[str],
    old: str,
    new: str,
    checks: dict[tuple[str, str], QuoteResult],
) -> str:
    statuses = {checks[new, text].status for text in texts}
    if statuses != {"verified"}:
        return "no longer holds" if "not-found" in statuses else "cannot be checked there"
    for text in texts:
        sides = (old, checks[old, text].passage), (new, checks[new, text].passage)
        if checks[old, text].status == "verified" and not stands_among_the_same_words(
            snapshot, *sides
        ):
            return "stands among other words there"
    return _HOLDS


RULE = Rule(
    "superseded-source",
    "warning",
    reason=__doc__,
    example={
        "raw/2024.txt": "We counted 12 otters.\n",
        "kb/Census.md": "---\ntype: source\nraw: raw/2025.txt\nsupersedes: raw/2024.txt\n---\n",
        "kb/Otter.md": "They are few.[^1]\n\n[^1]: [[2024.txt]]\n",
    },
    check_wiki=check,
)

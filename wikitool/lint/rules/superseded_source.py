"""A page cites a source that has a newer version. The finding says if its quotation holds."""

from collections.abc import Iterator

from wikitool.evidence.citations import citations_of, citing_pages, successors
from wikitool.evidence.quotations import check_all
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.page.names import stem


def check(scope: Scope) -> Iterator[Flaw]:
    snapshot = scope.snapshot
    newest = snapshot.view(successors)
    pages = {page for old in newest for page in snapshot.view(citing_pages).get(old, ())}
    dated = [
        (path, citation.cited, citation.source)
        for path, outline in snapshot.outlines(sorted(pages))
        for citation in citations_of(snapshot, path, outline)
        if citation.source in newest and citation.source != path
    ]
    new_raw = {old: snapshot.sources[page].raw for old, page in newest.items()}
    quoted = ((new_raw[old], text) for _, cited, old in dated for text in cited.quotations)
    checks = check_all(snapshot, quoted)
    for path, cited, old in dated:
        message = f"[[{stem(old)}]] is superseded by [[{stem(newest[old])}]]"
        action = "check the claim against the new version, then cite that"
        statuses = {checks[new_raw[old], text].status for text in cited.quotations}
        if statuses == {"verified"}:
            message, action = f"{message}; the quotation still holds", "cite the new version"
        elif statuses:
            verdict = "no longer holds" if "not-found" in statuses else "cannot be checked there"
            message += f"; the quotation {verdict}"
        yield Flaw(cited.line, message, action, stem(old), path=path)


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

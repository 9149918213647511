"""Extends the check `quote-unchecked` to quotations that cite no stored source."""

from collections.abc import Iterator

from wikitool.claims.checks.quote_unchecked import CHECK
from wikitool.claims.citations import Citation, citations_of
from wikitool.claims.quotations import brief, check_all
from wikitool.lint.rule import Flaw, Rule
from wikitool.page.names import squash
from wikitool.page.outline import Outline
from wikitool.wiki.snapshot import Snapshot


def check_other_targets(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    if not any(cited.quotations or cited.titles for cited in outline.citations):
        return
    for citation in citations_of(snapshot, path, outline):
        cited, target = citation.cited, citation.resolution.path
        if citation.source:
            yield from _unverified_titles(snapshot, citation)
        elif target or not cited.required:  # Otherwise it is a broken citation.
            unknown = f"{cited.target.shown} is no ingested source"
            reason = f"{target} has no raw file" if target else unknown
            for text in cited.quotations:
                message = f"{brief(text)} cannot be checked: {reason}"
                yield Flaw(cited.line, message, "cite the ingested source instead", text)


def _unverified_titles(snapshot: Snapshot, citation: Citation) -> Iterator[Flaw]:
    """Quoted words in title case were taken for a title. They should be the source's, or in it."""
    cited, source, raw = citation.cited, citation.source, citation.raw
    if not cited.titles:
        return
    names = [source, *(snapshot.outline(source).face.titles if snapshot.is_page(source) else ())]
    others = [text for text in cited.titles if not any(squash(text) in squash(n) for n in names)]
    checks = check_all(snapshot, ((raw, text) for text in others))
    for text in others:
        if checks[raw, text].status != "verified":
            message = f"{brief(text)} was taken for a title, and is not in {raw}"
            yield Flaw(cited.line, message, "put a quotation after the link", text)


RULE = Rule.for_check(CHECK)._replace(check_page=check_other_targets)

"""`provenance.md`: each source, its hash, and the pages that cite it."""

import re
from functools import cache

from wikitool.claims.citations import citing_pages, successors
from wikitool.claims.verdict import Support
from wikitool.claims.verdicts import Tally, source_supports, tallies
from wikitool.layout import MARKER
from wikitool.lazy import regex
from wikitool.lint.generated.markup import escape, link, page_link
from wikitool.result import plural
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import PAGES
from wikitool.wording.lines import support_counts

_VERIFIED = regex(rb"^\* Quotations: (\d{1,9}) of (\d{1,9}) verified$", re.MULTILINE)
_SUPPORTS = regex(
    rb"^\* Support of \d{1,9} claims?:(?: \d{1,9} (?:%b),?){1,6}\n" % "|".join(Support).encode(),
    re.MULTILINE,
)


def render_provenance(snapshot: Snapshot) -> str:
    home = snapshot.settings.home
    citing, newest = snapshot.view(citing_pages), snapshot.view(successors)
    listed = {*snapshot.sources, *(page for pages in citing.values() for page in pages)}
    titles = {page.path: page.title for page in snapshot.table(PAGES).at(listed)}

    supports = source_supports(snapshot) if snapshot.audit_records else {}

    @cache
    def linked(page: str) -> str:
        return page_link(page, titles.get(page, ""), home)

    parts = [f"---\ntype: provenance\n---\n{MARKER}\n\n# Provenance\n"]
    for path in sorted({*snapshot.sources, *citing}):
        source = snapshot.sources.get(path)
        raw = source.raw if source else path
        heading = linked(path) if path in titles else escape(path)
        parts.append(f"\n## {heading}\n\n* File: {link(raw, raw, home)}\n")
        if source:
            parts.append(f"* SHA-256: {escape(source.sha256)}\n")
        if source and source.resource:
            parts.append(f"* Origin: {escape(source.resource)}\n")
        if path in newest:
            parts.append(f"* Superseded by: {linked(newest[path])}\n")
        verified, total = snapshot.view(tallies).get(path, Tally())
        parts.append(f"* Quotations: {verified} of {total} verified\n")
        if path in supports:
            parts.append(f"* Support of {support_counts(supports[path])}\n")
        parts.append(f"* Cited by {plural(len(citing.get(path, ())), 'page')}\n")
        parts += [f"  * {linked(page)}\n" for page in citing.get(path, ())]
    return "".join(parts)


def without_verdicts(data: bytes) -> bytes:
    """Drop the counts that can vary with the version of a PDF or HTML library, for comparing."""
    return _VERIFIED.sub(
        lambda m: m[0] if int(m[1]) > int(m[2]) else b"* Quotations: " + m[2],
        _SUPPORTS.sub(b"", data),
    )

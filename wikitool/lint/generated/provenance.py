"""`provenance.md`: each source, its hash, and the pages that cite it."""

import re
from functools import cache

from wikitool.claims.citations import citing_pages, successors
from wikitool.claims.verdicts import Tally, tallies
from wikitool.layout import MARKER
from wikitool.lazy import regex
from wikitool.lint.generated.markup import escape, link, page_link
from wikitool.result import plural
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import PAGES

_VERIFIED = regex(rb"^\* Quotations: (\d{1,9}) of (\d{1,9}) verified$", re.MULTILINE)


def render_provenance(snapshot: Snapshot) -> str:
    home = snapshot.settings.home
    citing, newest = snapshot.view(citing_pages), snapshot.view(successors)
    listed = {*snapshot.sources, *(page for pages in citing.values() for page in pages)}
    titles = {page.path: page.title for page in snapshot.table(PAGES).at(listed)}

    @cache
    def linked(page: str) -> str:
        return page_link(page, titles[page], home)

    parts = [f"---\ntype: provenance\n---\n{MARKER}\n\n# Provenance\n"]
    for path in sorted({*snapshot.sources, *citing}):
        source = snapshot.sources.get(path)
        raw = source.raw if source else path
        heading = linked(path) if source else escape(path)
        parts.append(f"\n## {heading}\n\n* File: {link(raw, raw, home)}\n")
        if source:
            parts.append(f"* SHA-256: {escape(source.sha256)}\n")
        if source and source.resource:
            parts.append(f"* Origin: {escape(source.resource)}\n")
        if path in newest:
            parts.append(f"* Superseded by: {linked(newest[path])}\n")
        verified, total = snapshot.view(tallies).get(path, Tally())
        parts.append(f"* Quotations: {verified} of {total} verified\n")
        parts.append(f"* Cited by {plural(len(citing.get(path, ())), 'page')}\n")
        parts += [f"  * {linked(page)}\n" for page in citing.get(path, ())]
    return "".join(parts)


def without_verdicts(data: bytes) -> bytes:
    """Another version of a PDF or HTML library may verify one quotation more or less."""
    return _VERIFIED.sub(
        lambda m: m[0] if int(m[1]) > int(m[2]) else b"* Quotations: " + m[2], data
    )

"""Rules on sources, citations and quotations."""

from collections.abc import Iterator

from wikitool.evidence.citations import citations, citing_pages, successors
from wikitool.evidence.quotations import check_all, quotations
from wikitool.layout import root_listings
from wikitool.lint.registry import Baseline, Hit, Scope, defects, rule
from wikitool.lint.rules.links import is_entry_page, shown, subject_of
from wikitool.page.names import stem
from wikitool.wiki.snapshot import Snapshot

_CITE = 'add a footnote: [^1]: [[Source - TITLE]] "exact words"'


def _brief(quotation: str) -> str:
    return f'"{quotation}"' if len(quotation) <= 80 else f'"{quotation[:79]}…"'


@rule("broken-citation", "error")
def broken_citation(scope: Scope) -> Iterator[Hit]:
    """A footnote or a `sources` entry names nothing, or names an index or log.

    A numbered footnote mark without its text is one too.
    """
    wiki = scope.wiki
    listings = {
        *wiki.roles.generated,
        *wiki.roles.histories,
        *root_listings(wiki.settings.pages[0]),
    }
    action = "cite a source from `wikitool sources list`, or ingest it first"
    for page, cited, resolution, _, _ in wiki.view(citations):
        if cited.required and (resolution.answer == "missing" or resolution.path in listings):
            message = f"{shown(cited.key)} is not a source"
            yield Hit(page, cited.line, message, action, subject_of(cited.key))
    yield from defects(scope, "broken-citation", "write the footnote, or remove its mark")


@rule("quote-not-found", "error")
def quote_not_found(scope: Scope) -> Iterator[Hit]:
    """A citation's quotation is not in its source. The finding shows the closest real passage.

    Typography and case are forgiven, and `…` may join ordered parts of one paragraph. A changed
    word or number is not forgiven. Quoted text outside citations is not checked.
    """
    for citation, text, check in scope.wiki.view(quotations):
        if check.status == "not-found":
            message = f"{_brief(text)} is not in {citation.raw}"
            if check.passage:
                message += f'; closest, at {check.place}: "{check.passage}"'
            action = "copy the source's own words, or drop the quotation"
            if text in check.passage:
                action = "it starts or ends inside a word or number; quote a little more"
            yield Hit(citation.page, citation.cited.line, message, action, text)


@rule("raw-modified", "error", reach="text")
def raw_modified(scope: Scope) -> Iterator[Hit]:
    """A source is missing, or differs from its recorded hash or from what was published.

    Editing the recorded hash to match does not help.
    """
    wiki = scope.wiki
    present = [s.raw for s in wiki.sources.values() if s.raw in wiki.files and wiki.is_raw(s.raw)]
    hashes = wiki.sha256s(present)
    reported = set()
    for page, source in wiki.sources.items():
        action = f'run `wikitool sources restore "{stem(page)}"`'
        if source.raw not in hashes:
            problem = "is missing" if wiki.is_raw(source.raw) else "is not in a source root"
            yield Hit(page, 1, f"its source {source.raw} {problem}", action, source.sha256)
        elif hashes[source.raw] != source.sha256:
            reported.add(source.raw)
            message = f"differs from the hash recorded in {page}"
            yield Hit(source.raw, 1, message, action, hashes[source.raw])
    if wiki.raw_files and (baseline := scope.baseline()):
        for raw, sha256 in _edited_since_published(wiki, baseline).items():
            if raw not in reported:
                action = (
                    f'run `wikitool sources restore "{raw}"`; '
                    "ingest a new version with --supersedes"
                )
                yield Hit(raw, 1, "differs from the published source", action, f"edited {sha256}")


def _edited_since_published(wiki: Snapshot, baseline: Baseline) -> dict[str, str]:
    published = baseline.published
    raws = [
        p for p in baseline.modified if wiki.is_raw(p) and p in wiki.files and p in published.files
    ]
    # A source keeps its id wherever its page moves.
    by_id = {stem(page): source for page, source in wiki.sources.items()}
    pages = [path for path in baseline.modified if stem(path) in by_id]
    if not raws and not pages:
        return {}
    recorded = {source.raw: source.sha256 for source in published.sources.values()}
    before = published.sha256s(raws)
    # Going back to the recorded bytes is the one change that a source may undergo.
    edited = {r: h for r, h in wiki.sha256s(raws).items() if h not in (before[r], recorded.get(r))}
    for page in pages:
        old, new = published.sources.get(page), wiki.sources.get(page) or by_id[stem(page)]
        if not old or old.sha256 == new.sha256 or old.raw not in published.files:
            continue
        if published.sha256s([old.raw])[old.raw] != new.sha256:
            edited[new.raw] = new.sha256
    return edited


@rule("quote-unchecked", "warning")
def quote_unchecked(scope: Scope) -> Iterator[Hit]:
    """A quotation could not be verified: its source has no readable text, or a gap is too short.

    A gap of under four words could hide a "not", so the finding shows what was left out.
    """
    wiki = scope.wiki
    for citation, text, check in wiki.view(quotations):
        if check.status != "unchecked":
            continue
        if check.problem:
            message = f"{_brief(text)} cannot be checked: {check.problem}"
            action = "ingest a readable version of the source with --supersedes"
        else:
            message = (
                f'{_brief(text)} leaves out "{check.left_out}" ({citation.raw}, {check.place})'
            )
            action = "quote the passage without the gap"
        yield Hit(citation.page, citation.cited.line, message, action, text)
    for page, cited, resolution, source, _ in wiki.view(citations):
        for text in cited.quotations if resolution.path and not source else ():
            message = f"{_brief(text)} cannot be checked: {resolution.path} has no raw file"
            yield Hit(page, cited.line, message, "cite the ingested source instead", text)


@rule("superseded-source", "warning")
def superseded_source(scope: Scope) -> Iterator[Hit]:
    """A page cites a source that has a newer version. The finding says if its quotation holds."""
    wiki = scope.wiki
    newest = wiki.view(successors)
    dated = [c for c in wiki.view(citations) if c.source in newest and c.page != c.source]
    new_raw = {source: wiki.sources[page].raw for source, page in newest.items()}
    checks = check_all(wiki, ((new_raw[c.source], t) for c in dated for t in c.cited.quotations))
    for page, cited, _, source, _ in dated:
        message = f"[[{stem(source)}]] is superseded by [[{stem(newest[source])}]]"
        action = "check the claim against the new version, then cite that"
        statuses = {checks[new_raw[source], text].status for text in cited.quotations}
        if statuses == {"verified"}:
            message, action = f"{message}; the quotation still holds", "cite the new version"
        elif statuses:
            verdict = "no longer holds" if "not-found" in statuses else "cannot be checked there"
            message += f"; the quotation {verdict}"
        yield Hit(page, cited.line, message, action, stem(source))


@rule("uncited-page", "warning")
def uncited_page(scope: Scope) -> Iterator[Hit]:
    """A page has no citation: no footnote that links a source or a URL, and no `sources` entry."""
    wiki = scope.wiki
    source_pages = {path for path, facts in wiki.pages.items() if facts.type == "source"}
    citing = {
        c.page
        for c in wiki.view(citations)
        if c.source
        or c.cited.in_frontmatter
        or not c.resolution.path
        or c.resolution.path in source_pages
    }
    for path, facts in wiki.checked.items():
        is_cited = path in citing or facts.cites_the_web or path in source_pages
        if not is_cited and facts.is_sound and not is_entry_page(path):
            yield Hit(path, 1, "cites no source", _CITE)


@rule("unused-source", "warning", reach="outline")
def unused_source(scope: Scope) -> Iterator[Hit]:
    """No page cites an ingested source, so its ingest is unfinished. Superseded ones are exempt."""
    for page in unused_sources(scope.wiki):
        yield Hit(page, 1, "no page cites this source", "cite it, or run `wikitool sources remove`")


def unused_sources(wiki: Snapshot) -> list[str]:
    if not wiki.sources:
        return []
    used = {*wiki.view(citing_pages), *wiki.view(successors)}
    return [page for page in wiki.sources if page not in used]

"""Lint again only what an edit can have changed.

A full run is remembered with each page's blob id. While the wiki's names stay the same, the hits of
a `page` rule stand for every page that has not changed since; while its outline stays the same too,
so do those of an `outline` rule. Anything else gives a full run.
"""

import hashlib
from datetime import date
from operator import attrgetter

from wikitool.generated.summaries import index_files
from wikitool.lint.findings import Hits, active_rules, run_rules
from wikitool.lint.registry import RULES, Hit, Scope
from wikitool.wiki.snapshot import Snapshot

# Past this many changed pages, remembering a new full run pays off.
_MOST_CHANGED = 300


def run_incrementally(scope: Scope) -> Hits:
    """The same hits as `run_rules`, though not in the same order within a rule."""
    wiki = scope.wiki
    names_key = _names_key(wiki)
    changed = None
    if last := wiki.catalog.recall("lint", names_key):
        pairs = zip(wiki.revisions.items(), last["blobs"], strict=True)
        changed = {path for (path, blob), old in pairs if blob != old or ":" in blob}
    if changed is None or len(changed) > _MOST_CHANGED:
        hits = run_rules(scope)
        blobs = list(wiki.revisions.values())
        wiki.catalog.remember("lint", names_key, {"blobs": blobs, "hits": _encoded(hits, "page")})
        wiki.catalog.remember("outline", _outline_key(scope, names_key), _encoded(hits, "outline"))
        return hits
    outline_key = _outline_key(scope, names_key)
    outline = wiki.catalog.recall("outline", outline_key)
    focused = scope._replace(wiki=wiki.focused(changed))
    hits = {}
    for rule in active_rules(wiki.settings):
        if rule.reach == "page":
            kept = [hit for hit in _decoded(last["hits"].get(rule.name)) if hit.path not in changed]
            hits[rule.name] = [*kept, *rule.check(focused)] if changed else kept
        elif rule.reach == "outline" and outline is not None:
            hits[rule.name] = _decoded(outline.get(rule.name))
        else:
            hits[rule.name] = list(rule.check(scope))
    if outline is None:
        wiki.catalog.remember("outline", outline_key, _encoded(hits, "outline"))
    return {name: found for name, found in hits.items() if found}


def _names_key(wiki: Snapshot) -> str:
    """Everything beyond a page itself that a `page` rule may read."""
    names = hash(tuple(map(attrgetter("names_digest"), wiki.pages.values())))
    # Sources without a page are hashed only if a quotation may rest on them.
    quoted = {source.raw for source in wiki.sources.values()}
    if len(quoted) < len(wiki.raw_files):
        quoted.update(_quoted_files(wiki))
    sources = wiki.sha256s([raw for raw in wiki.raw_files if raw in quoted])
    indexes = wiki.blob_ids(index_files(wiki))
    facts = (
        date.today(),
        wiki.settings,
        names,
        sources,
        indexes,
        wiki.roles.generated,
        sorted(wiki.symlinks),
    )
    return _digest(repr(facts), "\0".join(sorted(wiki.files)))


def _quoted_files(wiki: Snapshot) -> set[str]:
    quoting = ((path, facts) for path, facts in wiki.pages.items() if ',["' in facts.cited_json)
    return {
        wiki.resolver.resolve(c.key, path).path
        for path, facts in quoting
        for c in facts.cited
        if c.quotations
    }


def _outline_key(scope: Scope, names_key: str) -> str:
    wiki = scope.wiki
    outline = hash(tuple(map(attrgetter("outline_digest"), wiki.pages.values())))
    is_indexed = wiki.settings.configured or wiki.roles.generated
    listings = (wiki.blob_ids(wiki.roles.generated), scope.ignored()) if is_indexed else ()
    return _digest(names_key, repr((outline, listings)))


def _digest(*parts: str) -> str:
    return hashlib.sha1(
        "\0".join(parts).encode(errors="replace"), usedforsecurity=False
    ).hexdigest()


def _encoded(hits: Hits, reach: str) -> dict[str, list[tuple[object, ...]]]:
    """By column, which JSON reads several times faster."""
    return {
        name: list(zip(*found, strict=True))
        for name, found in hits.items()
        if RULES[name].reach == reach
    }


def _decoded(columns: list[list[object]] | None) -> list[Hit]:
    return [tuple.__new__(Hit, row) for row in zip(*columns or (), strict=True)]

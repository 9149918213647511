"""Rules on links."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from wikitool.generated.summaries import is_index
from wikitool.lint.registry import Hit, Scope, rule
from wikitool.page.facts import Occurrence, lines
from wikitool.page.links import BARE_NAME, MARKDOWN
from wikitool.page.names import anchor_key, fold, stem
from wikitool.result import some
from wikitool.wiki.resolver import Resolution
from wikitool.wiki.snapshot import Snapshot

_LEADS_NOWHERE = " leads nowhere"
_BUILT_IN_ANCHOR = re.compile(r"top|L\d+(-L\d+)?|(user-content-)?fn(ref)?[-:].*")


@lru_cache(4096)
def shown(key: str) -> str:
    return {MARKDOWN: "({})", BARE_NAME: "`{}`"}.get(key[0], "[[{}]]").format(key[1:])


@lru_cache(4096)
def subject_of(key: str) -> str:
    """A link's name without its folders, which change when its page moves."""
    return fold(stem(key[1:].rstrip("/")))


def is_entry_page(path: str) -> bool:
    return is_index(path) or f"/{path[-10:]}".lower().endswith("/readme.md")


def _doubtful(wiki: Snapshot, answer: str) -> Iterator[tuple[str, Occurrence, Resolution]]:
    for path, resolutions in wiki.graph.doubtful.items():
        keys = {key for key, resolution in resolutions.items() if resolution.answer == answer}
        facts = wiki.pages[path]
        if answer == "missing":  # These are broken citations.
            keys = {key for key in keys if key[0] != BARE_NAME}
        if not keys:
            continue
        cited = {c[:2] for c in facts.cited if c.required} if answer == "missing" else set()
        for link in facts.occurrences:
            if link.key in keys and link[:2] not in cited:
                yield path, link, resolutions[link.key]


@rule("broken-link", "error")
def broken_link(scope: Scope) -> Iterator[Hit]:
    """A link names no file. Targets are ranked by how many pages want them.

    A near name is offered as a hint; no fix follows it, strips the link or makes a stub.
    """
    for path, link, _ in _doubtful(scope.wiki, "missing"):
        message = shown(link.key) + _LEADS_NOWHERE
        yield Hit(
            path, link.line, message, "create the page or mend the link", subject_of(link.key)
        )


def wanted_pages(broken_links: Iterable[Hit]) -> list[tuple[str, list[Hit]]]:
    """Group the hits of `broken-link` by their missing target, the most wanted first."""
    groups: dict[str, list[Hit]] = {}
    for hit in sorted(broken_links):
        groups.setdefault(hit.subject, []).append(hit)
    ranked = sorted(
        groups.values(), key=lambda hits: (-len({hit.path for hit in hits}), hits[0].subject)
    )
    return [(_target_in(hits[0].message), hits) for hits in ranked]


def _target_in(message: str) -> str:
    link = message.removesuffix(_LEADS_NOWHERE)
    return link[2:-2] if link.startswith("[[") else link[1:-1]


@rule("ambiguous-link", "error")
def ambiguous_link(scope: Scope) -> Iterator[Hit]:
    """Several files fit a link equally well, even after preferring the page's own folder."""
    for path, link, resolution in _doubtful(scope.wiki, "ambiguous"):
        message = f"{shown(link.key)} fits {some(list(resolution.candidates), 3)}"
        yield Hit(path, link.line, message, "put the folder in the link", subject_of(link.key))


@rule("loose-link", "warning", fix="unsafe")
def loose_link(scope: Scope) -> Iterator[Hit]:
    """A link fits a page only by title or alias, or without punctuation; Obsidian won't follow it.

    `--fix --unsafe` writes the file's name, and keeps the old wording as the link's text.
    """
    for path, link, resolution in _doubtful(scope.wiki, "loose"):
        if link.key[0] != BARE_NAME:
            message = f"{shown(link.key)} only loosely names {resolution.path}"
            action = "use the file's name, or run `wikitool lint --fix --unsafe`"
            yield Hit(path, link.line, message, action, subject_of(link.key))


@rule("broken-anchor", "warning")
def broken_anchor(scope: Scope) -> Iterator[Hit]:
    """The page exists, but has no such heading or block. GitHub's slugs are understood too."""
    pages, resolve = scope.wiki.pages, scope.wiki.resolver.resolve
    verdicts: dict[tuple[str, str], bool] = {}
    for path, facts in scope.wiki.checked.items():
        for link in facts.anchored if facts.anchored_json else ():
            target = resolve(link.key, path).path
            if target not in pages or not pages[target].is_readable:
                continue
            if (target, link.anchor) not in verdicts:
                verdicts[target, link.anchor] = _has_anchor(
                    lines(pages[target].anchors), link.anchor
                )
            if not verdicts[target, link.anchor]:
                message = f"{target} has no heading or block `{link.anchor}`"
                yield Hit(path, link.line, message, "mend or drop the anchor", link.anchor)


def _has_anchor(anchors: list[str], anchor: str) -> bool:
    if anchor.startswith("^"):
        return anchor.lower() in anchors
    if anchor_key(anchor) in anchors or _BUILT_IN_ANCHOR.fullmatch(anchor):
        return True
    return all(key in anchors for key in map(anchor_key, anchor.split("#")) if key)


@rule("orphan", "warning", reach="outline")
def orphan(scope: Scope) -> Iterator[Hit]:
    """No other page links here. Links from generated files and logs do not count.

    An index, a README and a source page are never orphans; see `unused-source`.
    """
    inbound = scope.wiki.graph.inbound
    for path, facts in scope.wiki.pages.items():
        if path not in inbound and not facts.source_json and not is_entry_page(path):
            yield Hit(path, 1, "no page links here", "link it from a related page")

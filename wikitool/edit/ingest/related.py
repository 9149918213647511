"""The claims and the pages, written or only wanted, that a new source bears on."""

import math
import posixpath
from collections import Counter

from wikitool.edit.house.citing import wikilink_name
from wikitool.edit.house.habits import has_a_style
from wikitool.edit.house.samples import root_of, stands_for_a_source
from wikitool.lint.links import is_entry_page
from wikitool.lint.rule import Scope
from wikitool.lint.rules import broken_link
from wikitool.lint.runner import run_rules
from wikitool.page.names import fold, stem
from wikitool.page.targets import wikilink
from wikitool.search.bearing import Bearing, bears_on
from wikitool.search.near_claims import ClaimFinder
from wikitool.search.retriever import Retriever
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot

_MOST = 5
_FEW_PAGES = 3
_SHORT_MODEL, _LONGEST_MODEL = 6000, 12_000  # In bytes.
_READ_CHARACTERS = 200_000
_TELLING_TERMS = 25
_PAGES_LOOKED_AT = 40
_SHARE_OF_BEST = 0.5


class Neighbours:
    def __init__(self, wiki: WikiHandle, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._has_only_sources = all(page in snapshot.sources for page in snapshot.roles.pages)
        # Without the model, whose start would cost more than the rest of an ingest.
        self._retriever = Retriever(wiki, snapshot, lexical=True)
        dead = run_rules(Scope(snapshot), [broken_link.RULE]).get(broken_link.RULE.name, [])
        self._wanted = broken_link.wanted_pages(dead)

    def claims_of(self, text: str, title: str = "") -> list[Bearing]:
        if self._has_only_sources:
            return []
        return bears_on(ClaimFinder(self._retriever.index), self._snapshot, text, title)

    def names_to_show(self, claims: list[Bearing], related: list[str], is_long: bool) -> list[str]:
        """The pages to read beside a source. A long source's section leaves room for only one."""
        holders = dict.fromkeys(claim.path for claim in claims if claim.id)
        most = 1 if is_long else max(len(holders), _FEW_PAGES)
        paths = list(holders | dict.fromkeys(related))[:most]
        return list(map(self._name_of, paths))

    def with_a_model(self, summary: str, shown: list[str]) -> list[str]:
        """In a wiki with its own style, add a summary for the writer of this one to copy."""
        snapshot = self._snapshot
        if not has_a_style(snapshot):
            return shown
        from wikitool.edit.house.page_style import style_in

        model = style_in(snapshot, posixpath.dirname(summary), True).model
        if not model or self._name_of(model) in shown:
            return shown
        # A long model takes the place of the last page, so that one `show` still holds them.
        size = snapshot.outline(model).size
        kept = shown if size <= _SHORT_MODEL else shown[:-1] or shown
        return [*kept, self._name_of(model)] if size <= _LONGEST_MODEL else shown

    def link_name(self, path: str) -> str:
        """As the wiki's own links would name the page, if that tells it from all others."""
        snapshot = self._snapshot
        if not has_a_style(snapshot):
            return self._name_of(path)
        usual = wikilink_name(snapshot, path, snapshot.outline(path).face.title)
        in_its_root = path.removeprefix(root_of(snapshot, path)).removesuffix(".md")
        for name in (usual, in_its_root):
            if snapshot.resolver.resolve(wikilink(name), "").path == path:
                return name
        return path

    def _name_of(self, path: str) -> str:
        """The page's name, or its path if another file has that name."""
        is_unique = len(self._snapshot.files_named(fold(f"{stem(path)}.md"))) == 1
        return stem(path) if is_unique else path

    def related_and_wanted(self, text: str) -> tuple[list[str], list[str]]:
        """The pages that a text names or shares rare words with, and the missing ones it names."""
        snapshot, index = self._snapshot, self._retriever.index
        analyse = index.analyser.joined
        if self._has_only_sources:
            return [], []
        terms = analyse(text[:_READ_CHARACTERS])
        padded = f" {terms} "

        def is_named(name: str) -> bool:
            wanted = analyse(name)
            return len(wanted) > 1 and f" {wanted} " in padded

        counts = dict(Counter(filter(_may_tell, terms.split())).most_common(2000))
        rarity = index.rarity(term for term, n in index.frequencies(counts).items() if n)
        telling = sorted(rarity, key=lambda term: -rarity[term] * (1 + math.log(counts[term])))
        found = self._retriever.holding(telling[:_TELLING_TERMS], _PAGES_LOOKED_AT)
        ranked = [
            (path, score)
            for path, score, _ in found
            if not (stands_for_a_source(snapshot, path) or is_entry_page(snapshot, path))
        ]
        names = {p: (stem(p), *snapshot.outline(p).face.titles) for p, _ in ranked}
        named = [path for path, _ in ranked if any(map(is_named, names[path]))]
        alike = [
            p for p, score in ranked if score >= _SHARE_OF_BEST * ranked[0][1] and p not in named
        ]
        missing = (stem(wanted.name) for wanted in self._wanted)
        return (named + alike)[:_MOST], list(filter(is_named, missing))[:_MOST]


def _may_tell(term: str) -> bool:
    """In a small wiki even "the" is rare, so short words are left out: CJK needs two characters."""
    return len(term) > (1 if term[0] >= "\u3000" else 4)

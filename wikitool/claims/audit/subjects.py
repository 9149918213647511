"""The claims that can be handed to a reader, each with what it needs to be understood."""

from collections.abc import Iterator
from typing import NamedTuple

from wikitool.claims.citations import leads_of
from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.contexts import Context, contexts_of, refers_back
from wikitool.claims.coverage import coverage_of
from wikitool.claims.disclaimers import disclaimed
from wikitool.claims.verdict import Backing, Judged
from wikitool.claims.verdicts import Verdicts
from wikitool.page.names import stem
from wikitool.wiki.snapshot import Snapshot

_LONGEST_CONTEXT = 300


class Subject(NamedTuple):
    judged: Judged
    own: list[Backing]  # Its backing without the sources of the whole page.
    context: Context
    title: str
    before: str  # A table's header, a list's lead-in, or the sentence that it refers back to.

    @property
    def identity(self) -> str:
        return identity(self.context.key, self.judged.path)


def identity(key: str, path: str) -> str:
    return f"{key} {path}"


class Subjects(dict[str, list[Subject]]):
    """Each page's claims that have a source. A page is read when it is first asked for."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __missing__(self, path: str) -> list[Subject]:
        self[path] = list(self._of(path)) if self._snapshot.is_page(path) else []
        return self[path]

    def _of(self, path: str) -> Iterator[Subject]:
        snapshot = self._snapshot
        page, verdicts = snapshot.page(path), Verdicts(snapshot, [path])
        title = snapshot.outline(path).face.title or stem(path)
        claims = claims_in(page)
        contexts = contexts_of(page, claims)
        for claim, context in zip(claims, contexts, strict=True):
            if (judged := verdicts.on(path, claim)).backing and not judged.correction:
                before = context.frame or _referred_to(contexts, claim.ordinal)
                own = verdicts.own_backing(path, claim)
                yield Subject(judged, own, context, title, before[:_LONGEST_CONTEXT])


def _referred_to(contexts: list[Context], ordinal: int) -> str:
    """The sentences before, back to one that names what it speaks of."""
    first = ordinal
    while (
        max(ordinal - 3, 0) < first
        and refers_back(contexts[first].text)
        and contexts[first - 1].heading == contexts[ordinal].heading
    ):
        first -= 1
    return " ".join(each.text for each in contexts[first:ordinal])


def new_subjects(now: Snapshot, published: Snapshot) -> Iterator[Subject]:
    """Those that the published state lacks, or has without a source."""
    old, new = published.revisions, now.revisions
    # A rename rewrites the links in other pages, which makes no claim a new one.
    has_moves = bool(old.keys() - new.keys())

    def words(claim: Claim, context: Context) -> str:
        return " ".join(claim.words.split()) if has_moves else context.key

    known = set()
    for path in [path for path, blob in old.items() if new.get(path) != blob]:
        page = published.page(path)
        coverage = coverage_of(page, leads_of(published, path, published.outline(path)))
        contexts = contexts_of(page, [each.claim for each in coverage.claims])
        exempt = disclaimed(page, [each.claim for each in coverage.claims])
        for covered, context in zip(coverage.claims, contexts, strict=True):
            page_wide = [] if covered.claim.ordinal in exempt else coverage.whole_page
            if any(each.raw for each in (*covered.nearby, *page_wide)):
                known.add(words(covered.claim, context))
    subjects = now.view(Subjects)
    for path in [path for path, blob in new.items() if old.get(path) != blob]:
        if not now.settings.is_template(path):
            yield from (s for s in subjects[path] if words(s.judged.claim, s.context) not in known)

"""The claims that can be handed to a reader, each with what it needs to be understood."""

from collections.abc import Iterator
from typing import NamedTuple

from wikitool.claims.citations import leads_of
from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.contexts import Context, contexts_of
from wikitool.claims.coverage import coverage_of
from wikitool.claims.verdict import Judged
from wikitool.claims.verdicts import Verdicts
from wikitool.page.names import stem
from wikitool.wiki.snapshot import Snapshot

_LONGEST_CONTEXT = 300


class Subject(NamedTuple):
    judged: Judged
    context: Context
    title: str

    @property
    def before(self) -> str:
        """A table's header, a list's lead-in, or the sentences that the claim refers back to."""
        return (self.context.frame or self.context.antecedent or "")[:_LONGEST_CONTEXT]

    @property
    def identity(self) -> str:
        return identity(self.context.key, self.judged.path)

    @property
    def is_unread(self) -> bool:
        return self.judged.reading is None


def identity(key: str, path: str) -> str:
    return f"{key} {path}"


class Subjects(dict[str, list[Subject]]):
    """Each page's claims that have a source. A page is read when it is first asked for."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __missing__(self, path: str) -> list[Subject]:
        self[path] = list(self._on_page(path)) if self._snapshot.is_page(path) else []
        return self[path]

    def _on_page(self, path: str) -> Iterator[Subject]:
        snapshot = self._snapshot
        page, verdicts = snapshot.page(path), Verdicts(snapshot, [path])
        title = snapshot.outline(path).face.title or stem(path)
        claims = claims_in(page)
        for claim, context in zip(claims, contexts_of(page, claims), strict=True):
            judged = verdicts.on(path, claim)
            if judged.backing and not judged.correction:
                yield Subject(judged, context, title)


def new_subjects(now: Snapshot, published: Snapshot) -> Iterator[Subject]:
    """The claims that the published state lacks, or has without a source."""
    old, new = published.revisions, now.revisions
    # A rename rewrites the links in other pages, which makes no claim a new one.
    has_moves = bool(old.keys() - new.keys())

    def forms(claim: Claim, context: Context) -> set[str]:
        return {context.key, " ".join(claim.words.split())} if has_moves else {context.key}

    known: set[str] = set()
    for path in [path for path, blob in old.items() if new.get(path) != blob]:
        page = published.page(path)
        claims, _ = coverage_of(page, leads_of(published, path, published.outline(path)))
        contexts = contexts_of(page, [each.claim for each in claims])
        known.update(*(forms(c.claim, contexts[c.claim.ordinal]) for c in claims if c.has_a_source))
    subjects = now.view(Subjects)
    for path in [path for path, blob in new.items() if old.get(path) != blob]:
        if not now.settings.is_template(path):
            yield from (s for s in subjects[path] if not known & forms(s.judged.claim, s.context))

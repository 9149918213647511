"""Which claims a reader gets next, and the random samples that go first."""

import random
from collections.abc import Collection, Iterable, Iterator
from itertools import count, islice
from typing import cast

from wikitool.claims.audit.estimate import waiting_in_the_sample
from wikitool.claims.audit.passages import readable_sources
from wikitool.claims.audit.state import State, Wanted
from wikitool.claims.audit.store import keep, now
from wikitool.claims.audit.subjects import Subject, Subjects, new_subjects
from wikitool.claims.records import JUDGEMENTS, WRONG, Drawn, Verdict
from wikitool.claims.verdict import Judged
from wikitool.claims.verdicts import CLAIMS
from wikitool.wiki.catalog.sql import ANY
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.lookup import chosen_paths
from wikitool.wiki.snapshot import Snapshot

_SOURCED = "SELECT path, ordinal FROM claims WHERE turn >= 0 ORDER BY path, number"
_ROWS_AT_ONCE = 500
_FINDINGS_FOLLOWED = 50
_ALIKE, _LONGEST_COMPARED = 50, 500  # Out of 100, and in characters.


class Queue:
    def __init__(self, wiki: WikiHandle, snapshot: Snapshot, wanted: Wanted, state: State) -> None:
        self._snapshot = snapshot
        self._subjects = snapshot.view(Subjects)
        self._state = state
        self._sample = waiting_in_the_sample(snapshot)
        self._chosen = _chosen(wiki, snapshot, wanted)
        if wanted.only_sample:
            self._chosen = {each.identity: each for each in self._unread_at(self._sample)}
        self.unreadable: set[str] = set()  # Those met so far whose sources have no text.

    @property
    def length(self) -> int:
        if self._chosen is not None:
            return len(self._chosen) - len(self.unreadable)
        query = "SELECT count(*) FROM claims WHERE turn > 0"
        waiting: int = self._snapshot.table(CLAIMS).select(query)[0][0]
        return waiting - len(self.unreadable)

    def first(self, size: int, without: Collection[str] = ()) -> list[Subject]:
        looks = [tuple(each.split(" ", 1)) for each in self._state.second_looks]
        sample, second_looks = self._unread_at(self._sample), self._unread_at(looks)
        taken: dict[tuple[str, str], Subject] = {}
        for rank in (sample, second_looks, self._reworded(), self._riskiest()):
            # Claims that were tried before go last: two equal batches would reveal their controls.
            tried = []
            for each in rank if len(taken) < size else ():
                if each.identity in without or not self._is_waiting(each):
                    continue
                if each.identity in self._state.tries:
                    tried.append(each)
                    continue
                taken[each.identity, each.context.heading] = each
                if len(taken) == size:
                    break
            for each in sorted(tried, key=lambda each: self._state.tries[each.identity]):
                if len(taken) < size:
                    taken[each.identity, each.context.heading] = each
        return list(taken.values())

    def _is_waiting(self, subject: Subject) -> bool:
        if not subject.is_unread or not (self._chosen is None or subject.identity in self._chosen):
            return False
        if not readable_sources(self._snapshot, subject):
            self.unreadable.add(subject.identity)
        return subject.identity not in self.unreadable

    def _unread_at(self, claims: Iterable[tuple[str, ...]]) -> Iterator[Subject]:
        for key, path in claims:
            yield from (s for s in self._subjects[path] if s.context.key == key and s.is_unread)

    def _riskiest(self) -> Iterator[Subject]:
        table, among, paths = self._snapshot.table(CLAIMS), "", []
        if self._chosen is not None:
            among, paths = f"AND path IN {ANY}", [{s.judged.path for s in self._chosen.values()}]
        query = f"SELECT key, path FROM claims WHERE turn > 0 {among} ORDER BY turn, path, number"
        for offset in count(0, _ROWS_AT_ONCE):
            rows = table.select(f"{query} LIMIT {_ROWS_AT_ONCE} OFFSET {offset}", *paths)
            if not rows:
                return
            yield from self._unread_at(rows)

    def _reworded(self) -> Iterator[Subject]:
        """The claims that resemble an earlier one on their page that a reader found wrong."""
        snapshot = self._snapshot
        if not snapshot.audit_records:
            return
        found = snapshot.table(JUDGEMENTS).where(f"verdict IN {ANY}", WRONG, order="date DESC")
        query = f"SELECT key FROM claims WHERE key IN {ANY} AND +turn = 0"
        rows = snapshot.table(CLAIMS).select(query, [row.claim for row in found])
        standing = {key for (key,) in rows}
        for row in [row for row in found if row.claim not in standing][:_FINDINGS_FOLLOWED]:
            from rapidfuzz.fuzz import ratio

            old, on_its_page = row.judgement.text[:_LONGEST_COMPARED], self._subjects[row.page]
            yield from (
                s for s in on_its_page if ratio(old, s.context.text[:_LONGEST_COMPARED]) >= _ALIKE
            )


def _chosen(wiki: WikiHandle, snapshot: Snapshot, wanted: Wanted) -> dict[str, Subject] | None:
    """The unread claims that were asked for, by identity. None stands for the whole wiki."""
    paths = chosen_paths(snapshot, wanted.pages) if wanted.pages else None
    subjects: Iterable[Subject]
    if wanted.only_new and (published := wiki.published()):
        subjects = new_subjects(snapshot, published)
    elif paths is not None:
        subjects = (each for path in sorted(paths) for each in snapshot.view(Subjects)[path])
    else:
        return None
    chosen = (each for each in subjects if paths is None or each.judged.path in paths)
    return {each.identity: each for each in chosen if each.is_unread}


def unread_new_claims(after: Snapshot, published: Snapshot) -> Iterator[Judged]:
    """The new claims that `[audit] required` waits for. One without source text is exempt."""
    for each in new_subjects(after, published):
        if each.is_unread and readable_sources(after, each):
            yield each.judged


def draw(wiki: WikiHandle, size: int, chance: random.Random) -> None:
    """Draw a sample, or resume an unfinished one of this size, so a bad one cannot be redrawn."""
    with wiki.writing() as plan:
        snapshot, subjects = plan.before, plan.before.view(Subjects)
        claims = snapshot.table(CLAIMS).select(_SOURCED)
        if waiting_in_the_sample(snapshot, of_size=min(size, len(claims))):
            return
        chance.shuffle(claims)
        found = (s for path, n in claims for s in subjects[path] if s.judged.claim.ordinal == n)
        drawn = islice((each for each in found if readable_sources(snapshot, each)), size)
        date, lines = now(), []
        for number, (judged, context, _) in enumerate(drawn):
            verdict = cast(Verdict, judged.reading.verdict) if judged.reading else None
            line = Drawn(context.key, judged.path, date, number, verdict, judged.lacks_sources)
            lines.append((line, [judged.path]))
        keep(wiki, plan, lines)
        plan.commit("audit", undoable=False)

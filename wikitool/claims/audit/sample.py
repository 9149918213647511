"""Draw claims at random, for an estimate that nobody's choice has bent."""

import random
from itertools import islice
from typing import cast

from wikitool.claims.audit.estimate import waiting_in_the_sample
from wikitool.claims.audit.keeping import keep, now
from wikitool.claims.audit.passages import readable_sources
from wikitool.claims.audit.subjects import Subject, Subjects
from wikitool.claims.records import Drawn, Verdict
from wikitool.claims.verdicts import CLAIMS
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot

_SOURCED = "SELECT path, ordinal FROM claims WHERE turn >= 0 ORDER BY path, number"


def draw(wiki: WikiHandle, size: int, chance: random.Random) -> None:
    """An unfinished sample of this size is resumed, so that a bad start cannot be drawn away."""
    with wiki.writing() as plan:
        snapshot = plan.before
        claims = snapshot.table(CLAIMS).select(_SOURCED)
        if waiting_in_the_sample(snapshot, of_size=min(size, len(claims))):
            return
        chance.shuffle(claims)
        candidates = (_subject(snapshot, path, ordinal) for path, ordinal in claims)
        drawn = islice((s for s in candidates if s and readable_sources(snapshot, s)), size)
        date = now()
        keep(wiki, plan, [(_line(s, date, n), [s.judged.path]) for n, s in enumerate(drawn)])
        plan.commit("audit", undoable=False)


def _subject(snapshot: Snapshot, path: str, ordinal: int) -> Subject | None:
    of_the_page = snapshot.view(Subjects)[path]
    return next((each for each in of_the_page if each.judged.claim.ordinal == ordinal), None)


def _line(subject: Subject, date: str, number: int) -> Drawn:
    reading = subject.judged.reading
    verdict = cast(Verdict, reading.verdict) if reading else None
    return Drawn(subject.context.key, subject.judged.path, date, number, verdict)

"""`[audit] required`: the new claims that a second reader has yet to see."""

from collections.abc import Iterator

from wikitool.claims.audit.passages import readable_sources
from wikitool.claims.audit.subjects import new_subjects
from wikitool.claims.verdict import Judged
from wikitool.wiki.snapshot import Snapshot


def unread_new_claims(now: Snapshot, published: Snapshot) -> Iterator[Judged]:
    """A claim whose sources have no text can get no verdict, and so needs none."""
    for each in new_subjects(now, published):
        if each.is_unread and readable_sources(now, each):
            yield each.judged

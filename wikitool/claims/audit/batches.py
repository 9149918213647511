"""`audit` and `audit --answers`: hand out a batch, and take its answers."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from wikitool.claims.audit.answers import RawAnswers, read_answers
from wikitool.claims.audit.brief import item_json, rules_for
from wikitool.claims.audit.controls import controls_for
from wikitool.claims.audit.estimate import Estimate, latest_estimate
from wikitool.claims.audit.grade import Graded, batch_of, grade
from wikitool.claims.audit.items import Item, item_of, new_key, ticket_of, with_corrections
from wikitool.claims.audit.passages import FIRST_LOOK, SECOND_LOOK, selection_for
from wikitool.claims.audit.queue import Queue, draw
from wikitool.claims.audit.state import OpenBatch, State, Wanted, opened_state
from wikitool.claims.audit.subjects import Subject
from wikitool.defaults import AUDIT_BATCH
from wikitool.errors import WikiError
from wikitool.result import IF_ANY, Result
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot

LARGEST_BATCH, LARGEST_SAMPLE = 200, 5000
# The OS's randomness, since a reader that could predict the choices could find the controls.
CHANCE: random.Random = random.SystemRandom()


@dataclass
class AuditBatch(Result):
    items: list[Item]
    left: int  # The claims that wait besides these.
    unreadable: int = field(metadata=IF_ANY)  # Those whose sources have no text.
    graded: Graded | None = None  # What came of the answers to the batch before.
    estimate: Estimate | None = field(default=None, metadata=IF_ANY)  # Once nothing is left.
    dry_run: bool = field(default=False, metadata=IF_ANY)

    def as_json(self) -> dict[str, Any]:
        data = super().as_json()
        data["items"] = [item_json(item) for item in self.items]
        graded = data.pop("graded") or {}
        rules = {"brief": rules_for(self.items)} if self.items else {}
        return graded | rules | data


def audit(
    wiki: WikiHandle,
    pages: Sequence[str] = (),
    *,
    only_new: bool = False,
    sample: int = 0,
    limit: int = 0,
    answers: RawAnswers | None = None,
    reader: str = "",
    dry_run: bool = False,
) -> AuditBatch:
    """Grade any `answers`, and hand out a batch: of the same kind, unless another is asked for."""
    if dry_run:
        return _only_counted(wiki, Wanted(tuple(pages), only_new), sample, answers)
    given = None if answers is None else read_answers(answers)
    asked = begin(wiki, pages, only_new, sample, limit)
    if given is None:
        return hand_out(wiki, asked)[0]
    with opened_state(wiki) as state:
        batch = batch_of(state, given)
        graded = grade(wiki, state, batch, given, reader)
    try:
        result, _ = hand_out(wiki, batch.wanted if asked == Wanted() else asked)
    except WikiError as error:  # As when a page that was asked for has gone. The verdicts are kept.
        result = AuditBatch([], 0, 0, error=error)
    result.graded = graded
    return result


def _only_counted(
    wiki: WikiHandle, wanted: Wanted, sample: int, answers: RawAnswers | None
) -> AuditBatch:
    """The dry run. It checks only the answers' form, as grading would reveal the controls."""
    with opened_state(wiki) as state:
        if answers is not None:
            batch_of(state, read_answers(answers))
        waiting = Queue(wiki, wiki.snapshot(), wanted, state).length
    return AuditBatch([], min(sample or waiting, waiting), 0, dry_run=True)


def begin(
    wiki: WikiHandle, pages: Sequence[str], only_new: bool, sample: int, limit: int
) -> Wanted:
    """Check the options and bundle them. If a sample is asked for, draw it."""
    if sample and (pages or only_new):
        message = "a sample is drawn from the whole wiki, or it would say nothing of it"
        raise WikiError("bad-usage", message, "leave out the pages and --new")
    if sample > LARGEST_SAMPLE:
        message = f"a sample holds at most {LARGEST_SAMPLE} claims"
        raise WikiError("too-large", message, "400 give the share to within 5 points")
    if sample:
        draw(wiki, sample, CHANCE)
    return Wanted(tuple(pages), only_new, bool(sample), min(limit or AUDIT_BATCH, LARGEST_BATCH))


def hand_out(
    wiki: WikiHandle, wanted: Wanted, without: Collection[str] = ()
) -> tuple[AuditBatch, list[str]]:
    """A batch, and the identities of its real claims. `without` holds those to leave out."""
    with opened_state(wiki) as state:
        snapshot = wiki.snapshot()
        queue = Queue(wiki, snapshot, wanted, state)
        subjects = queue.first(wanted.size, without)
        items = _batch(snapshot, state, wanted, subjects).items if subjects else []
    left = max(queue.length - len(subjects), 0) if subjects or without else 0
    estimate = None if subjects else latest_estimate(snapshot)
    batch = AuditBatch(items, left, len(queue.unreadable), estimate=estimate)
    return batch, [each.identity for each in subjects]


def _batch(snapshot: Snapshot, state: State, wanted: Wanted, subjects: list[Subject]) -> OpenBatch:
    rooms = [SECOND_LOOK if s.identity in state.second_looks else FIRST_LOOK for s in subjects]
    items, tickets = [], {}
    for subject, room in zip(subjects, rooms, strict=True):
        selection = selection_for(snapshot, subject, room)
        items.append(item_of(snapshot, subject, selection))
        tickets[items[-1].key] = ticket_of(snapshot, subject, selection)
    # A repeated request gets the same batch: comparing two would reveal their controls.
    for batch in state.batches:
        if list(batch.tickets.values()) == list(tickets.values()):
            batch.items = with_corrections(snapshot, batch.items)
            batch.wanted = wanted
            return batch
    truths = {}
    for item, is_true in controls_for(snapshot, subjects, rooms, set(state.spent), CHANCE):
        items.append(item._replace(key=new_key()))
        truths[items[-1].key] = is_true
    CHANCE.shuffle(items)
    state.batches.append(OpenBatch(wanted, with_corrections(snapshot, items), tickets, truths))
    return state.batches[-1]

"""Take a batch's answers: test the reader on the controls, then keep what can be checked."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from wikitool.claims.audit.answers import Answer
from wikitool.claims.audit.controls import fingerprint, passes
from wikitool.claims.audit.estimate import unread_places
from wikitool.claims.audit.items import Ticket
from wikitool.claims.audit.state import OpenBatch, State
from wikitool.claims.audit.store import keep, now
from wikitool.claims.quotations import check_all
from wikitool.claims.readings import source_hash
from wikitool.claims.records import WRONG, Judgement, twins_on
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.secrets import redact
from wikitool.result import some
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot

MOST_TRIES = 3
_LONGEST_REASON, _LONGEST_QUOTATION, _LONGEST_NAME = 400, 800, 60
_NO_QUOTATION = "The reader called it supported, but gave no quotation that is in the source."
# Two words or a figure. "the" is in every source.
_SAYS_SOMETHING = regex(r"\d|\w\W+\w|[^\x00-\u0dff\W]{3}")


class AuditFinding(NamedTuple):
    path: str
    line: int
    text: str
    verdict: str
    reason: str


@dataclass
class Graded:
    recorded: int = 0
    set_aside: bool = False
    findings: list[AuditFinding] = field(default_factory=list)
    second_looks: int = 0
    # The claims that were called supported, without a quotation that holds.
    unquoted: list[str] = field(default_factory=list)


def batch_of(state: State, answers: Mapping[str, Answer]) -> OpenBatch:
    """Find the batch that was answered. An error leaves it open, so must not reveal a control."""
    for batch in state.batches:
        keys = [item.key for item in batch.items]
        missing = [key for key in keys if key not in answers]
        if len(missing) * 10 <= len(keys):
            return batch
        if len(missing) < len(keys):
            message = f"{len(missing)} of {len(keys)} items have no verdict: {some(missing)}"
            hint = "answer all of the batch at once"
            raise WikiError("bad-answers", f"{message}; nothing was recorded", hint)
    message = "these keys belong to no open batch: it was answered already, or in another clone"
    raise WikiError("no-batch", message, "run `wikitool audit` for the next one")


def grade(
    wiki: WikiHandle, state: State, batch: OpenBatch, answers: Mapping[str, Answer], reader: str
) -> Graded:
    state.batches.remove(batch)
    if not passes(batch.truths, {key: answer.verdict for key, answer in answers.items()}):
        state.spent += [fingerprint(item) for item in batch.items if item.key in batch.truths]
        for ticket in batch.tickets.values():
            _count_a_try(state, ticket)
        return Graded(set_aside=True)
    graded, kept = Graded(), []
    reader = redact(" ".join(reader.split()))[:_LONGEST_NAME] or "unnamed"
    with wiki.writing() as plan:
        for key, ticket in batch.tickets.items():
            if key not in answers:
                _count_a_try(state, ticket)
                continue
            checked, source = _checked(plan.before, ticket, answers[key])
            if answer := _to_keep(state, ticket, checked, graded):
                kept.append((ticket, _judgement(ticket, answer, source, reader)))
        twins = _unread_twins(plan.before, [line for _, line in kept])
        lines = [(replace(j, twins=twins[j.claim]), [t.page, *t.hashes]) for t, j in kept]
        keep(wiki, plan, lines)
        plan.commit("audit", undoable=False)
    graded.recorded = len(kept)
    graded.findings = [
        AuditFinding(t.page, t.line, t.text, j.verdict, j.reason)
        for t, j in kept
        if j.verdict in WRONG
    ]
    return graded


def _unread_twins(snapshot: Snapshot, lines: list[Judgement]) -> dict[str, tuple[str, ...]]:
    """For each claim's key, the pages on which the same words will still be unread."""
    unread = Counter(unread_places(snapshot, [line.claim for line in lines]))
    unread -= Counter((line.claim, line.page) for line in lines)
    return {j.claim: twins_on([path for key, path in unread if key == j.claim]) for j in lines}


def _checked(snapshot: Snapshot, ticket: Ticket, answer: Answer) -> tuple[Answer, str]:
    """The answer, less its quotation if no source has that; and the raw file that has it."""
    raws = [raw for raw, known in ticket.hashes.items() if source_hash(snapshot, raw) == known]
    for words in dict.fromkeys((answer.quotation, answer.quotation.strip("\"'“”„«»"))):
        if _SAYS_SOMETHING.search(words):
            results = check_all(snapshot, [(raw, words) for raw in raws])
            if raw := next((r for r in raws if results[r, words].status == "verified"), None):
                return answer._replace(quotation=words), raw
    return answer._replace(quotation=""), ""


def _to_keep(state: State, ticket: Ticket, answer: Answer, graded: Graded) -> Answer | None:
    """The answer to record, or None if the claim is to be handed out again."""
    name = ticket.identity
    if answer.verdict == "unsupported" and not ticket.is_final:
        state.second_looks.append(name)
        graded.second_looks += 1
        return None
    if answer.verdict == "supported" and not answer.quotation:
        if _count_a_try(state, ticket) < MOST_TRIES:
            graded.unquoted.append(ticket.text)
            return None
        answer = Answer("partly", "", _NO_QUOTATION)  # Or it would be handed out for ever.
    state.tries.pop(name, None)
    state.second_looks = [each for each in state.second_looks if each != name]
    return answer


def _count_a_try(state: State, ticket: Ticket) -> int:
    state.tries[ticket.identity] = tries = state.tries.get(ticket.identity, 0) + 1
    return tries


def _judgement(ticket: Ticket, answer: Answer, source: str, reader: str) -> Judgement:
    return Judgement(
        claim=ticket.claim,
        page=ticket.page,
        heading=ticket.heading,
        text=ticket.text,
        verdict=answer.verdict,
        sources=[ticket.hashes[raw] for raw in sorted(ticket.hashes, key=lambda r: r != source)],
        citations=ticket.citations[answer.verdict],
        reader=reader,
        date=now(),
        reason=redact(answer.reason)[:_LONGEST_REASON],
        quotation=redact(answer.quotation)[:_LONGEST_QUOTATION],
        antecedent=ticket.antecedent,
    )

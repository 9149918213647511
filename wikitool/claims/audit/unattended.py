"""`audit --judge`: the whole loop, with a command as the reader."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from wikitool.claims.audit.answers import Answer
from wikitool.claims.audit.batches import begin, hand_out
from wikitool.claims.audit.brief import prompt_for
from wikitool.claims.audit.estimate import Estimate, latest_estimate
from wikitool.claims.audit.grade import MOST_TRIES, AuditFinding, Graded, batch_of, grade
from wikitool.claims.audit.judge_command import NoSuchJudge, ask
from wikitool.claims.audit.queue import Queue
from wikitool.claims.audit.readers import program_name
from wikitool.claims.audit.state import opened_state
from wikitool.defaults import AUDIT_BATCH, JUDGE_SECONDS
from wikitool.errors import WikiError
from wikitool.result import Result
from wikitool.wiki.handle import WikiHandle

_MOST_LOST_IN_A_ROW = 3
_STRONGER_MODEL = "try a stronger model, or give it a longer context"


@dataclass
class AuditRun(Result):
    recorded: int = 0
    batches: int = 0
    lost: int = 0  # Batches of which nothing was recorded.
    set_aside: bool = False  # Whether the reader failed the controls of any.
    left: int = 0
    findings: list[AuditFinding] = field(default_factory=list)
    estimate: Estimate | None = None


def run_judge(
    wiki: WikiHandle,
    command: str,
    pages: Sequence[str] = (),
    *,
    only_new: bool = False,
    sample: int = 0,
    limit: int = 0,
    reader: str = "",
    seconds: int = JUDGE_SECONDS,
    progress: Callable[[int, int, str], None] = lambda done, total, label: None,
) -> AuditRun:
    """Audit with `command` as the reader. Each batch is recorded at once, so a run can resume."""
    if not command.strip():
        raise WikiError("bad-usage", "--judge needs a command", "give one that answers a prompt")
    wanted = begin(wiki, pages, only_new, sample, AUDIT_BATCH)
    reader = reader or program_name(command)
    run, in_a_row, total = AuditRun(), 0, 0
    handed_out: Counter[str] = Counter()
    # A lost batch waits until the rest is read, since one of its claims may be the cause.
    postponed: set[str] = set()
    while size := min(AUDIT_BATCH, limit - run.recorded) if limit else AUDIT_BATCH:
        # One more than the tries, for a second look.
        given_up = {name for name, times in handed_out.items() if times > MOST_TRIES}
        batch, names = hand_out(wiki, replace(wanted, size=size), given_up | postponed)
        if not batch.items:
            if not postponed:
                break
            postponed.clear()
            continue
        handed_out.update(set(names))
        total = min(run.recorded + len(names) + batch.left, limit or sys.maxsize)
        progress(run.recorded, total, f"claims; {run.lost} lost" if run.lost else "claims")
        run.batches += 1
        try:
            graded = _graded(wiki, ask(command, prompt_for(batch.items), seconds), reader)
            run.set_aside |= graded.set_aside
            if graded.set_aside:
                raise WikiError("judge-failed", "the judge failed the controls", _STRONGER_MODEL)
        except WikiError as error:
            run.lost, in_a_row = run.lost + 1, in_a_row + 1
            run.warnings.append(f"batch {run.batches} was not recorded: {error.message}")
            postponed.update(names)
            with opened_state(wiki) as state:  # So that the next run starts with other claims.
                state.tries |= {name: state.tries.get(name, 1) for name in names}
            if isinstance(error, NoSuchJudge) or in_a_row == _MOST_LOST_IN_A_ROW:
                message = f"the run was stopped, and its verdicts so far are kept: {error.message}"
                run.error = WikiError("judge-failed", message, error.hint)
                break
            continue
        in_a_row = 0
        run.recorded += graded.recorded
        run.findings += graded.findings
    progress(total, total, "")
    with opened_state(wiki) as state:
        snapshot = wiki.snapshot()
        queue = Queue(wiki, snapshot, wanted, state)
        run.left = queue.length if queue.first(1) else 0
    run.estimate = latest_estimate(snapshot)
    return run


def _graded(wiki: WikiHandle, answers: dict[str, Answer], reader: str) -> Graded:
    """Grade the answers. The lock is taken only here, and is not held while the judge runs."""
    with opened_state(wiki) as state:
        try:
            batch = batch_of(state, answers)
        except WikiError as error:  # Its hint is for a reader that can be asked again.
            raise WikiError("judge-failed", error.message, _STRONGER_MODEL) from None
        return grade(wiki, state, batch, answers, reader)

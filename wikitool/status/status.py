"""`status`: where work stands."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from wikitool.claims.citations import citing_pages, summary_pages, unregistered, unused_sources
from wikitool.claims.source_sections import unfinished_sources
from wikitool.claims.verdicts import tallies, total_supports
from wikitool.claims.versions import id_of
from wikitool.git.position import Position, locate
from wikitool.git_publish.gate.summary import GateSummary
from wikitool.git_publish.gate.unpublished import Unpublished, unpublished
from wikitool.git_publish.push.checkout import finish_interrupted
from wikitool.layout import AUDIT_PREFIX, CORRECTIONS_PREFIX, SOURCE_RECORDS_PREFIX, WORK_PREFIX
from wikitool.lint.rule import Scope
from wikitool.page.names import stem
from wikitool.result import Result
from wikitool.run_budget import BudgetStatus
from wikitool.status.purpose import purpose_of
from wikitool.status.todo.agenda import Agenda, Task
from wikitool.status.todo.declined import DECLINED_PREFIX
from wikitool.status.todo.feedback import OwnersNotes
from wikitool.status.waiting import (
    Feedback,
    OpenProposal,
    Parked,
    feedback_in,
    parked_in,
    proposals_in,
)
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.parallel import meanwhile
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.claims.audit.estimate import Estimate
    from wikitool.status.first_report import FirstReport

_MOST_LISTED = 20


class UnfinishedSource(NamedTuple):
    """A long source that has not been worked through yet."""

    id: str
    open: int
    sections: int
    next: str  # The address of its first open section.


@dataclass
class Status(Result):
    pages: int
    sources: int
    pages_per_source: dict[str, int]  # For the most cited sources.
    quotations: int
    verified: int
    unfinished: list[str]
    open_sources: list[UnfinishedSource]  # The first few.
    open_source_count: int
    unregistered: list[str]
    unregistered_count: int
    notes: list[str]
    session: BudgetStatus | None = field(repr=False)
    branch: str | None = None
    destination: str | None = None
    gate: GateSummary | None = None
    unpushed: int = 0
    claims: dict[str, int] | None = None  # How many have each support.
    feedback: list[Feedback] = field(default_factory=list)  # People's notes, newest first.
    proposals: list[OpenProposal] = field(default_factory=list)
    estimate: "Estimate | None" = None  # From the audit's random sample.
    first_report: "FirstReport | None" = None  # In a wiki with no set-up.
    purpose: str = ""  # The opening of `purpose.md`.
    task: Task | None = None  # The first of `todo`.


def status(
    wiki: WikiHandle,
    session: BudgetStatus | None = None,
    *,
    with_claims: bool = True,
    counts_generated: bool = True,
) -> Status:
    """It is quicker without either option.

    The first count of claims reads every page. The count of generated files renders the indexes,
    and only JSON shows it.
    """
    if wiki.move_note.exists() and wiki.git.repository:
        finish_interrupted(wiki)
    snapshot = wiki.snapshot()
    with meanwhile(lambda: _ask_git(wiki, counts_generated)) as git_answers:
        result = _status_of_files(wiki, snapshot, session, with_claims)
        if with_claims and snapshot.audit_records:
            from wikitool.claims.audit.estimate import latest_estimate

            result.estimate = latest_estimate(snapshot)
        if with_claims and not snapshot.is_set_up:
            from wikitool.status.first_report import first_report

            result.first_report = first_report(snapshot)
        result.task = _first_task(wiki, snapshot, with_claims)
        if answers := git_answers():
            position, work, result.proposals = answers
            if result.task and result.proposals:
                result.task = _first_task(wiki, snapshot, with_claims, parked_in(wiki, position))
            result.branch = position.branch
            result.destination = position.remote_branch
            result.gate = work.gate(wiki, position, snapshot)
            result.unpushed = work.commits if position.remote else 0
            if work.is_estimate:
                result.warnings.append(
                    "no temporary folder can be made here, so the count of files is an estimate"
                )
    return result


def _first_task(
    wiki: WikiHandle, snapshot: Snapshot, with_claims: bool, parked: Parked | None = None
) -> Task | None:
    """The first task of `todo`. Its rules skip git: `status` shows unpublished changes anyway."""
    return Agenda(wiki, Scope(snapshot), parked).first(() if with_claims else [OwnersNotes.name])


def _ask_git(
    wiki: WikiHandle, counts_generated: bool
) -> tuple[Position, Unpublished, list[OpenProposal]] | None:
    if not wiki.git.repository:
        return None
    position = locate(wiki.git)
    return position, unpublished(wiki, position, counts_generated), proposals_in(wiki, position)


def _source_count(snapshot: Snapshot) -> int:
    """The number of sources. In another tool's wiki, a raw file without a page counts too."""
    without_a_page = len(unregistered(snapshot)) if snapshot.may_be_foreign else 0
    return len({*snapshot.sources, *snapshot.view(summary_pages)}) + without_a_page


def _status_of_files(
    wiki: WikiHandle, snapshot: Snapshot, session: BudgetStatus | None, with_claims: bool
) -> Status:
    sources, dropped = snapshot.sources, unregistered(snapshot)
    citing = snapshot.view(citing_pages)
    cited = sorted(filter(citing.get, sources), key=lambda source: -len(citing[source]))
    notes = [path for path in snapshot.files if path.startswith(WORK_PREFIX)]
    records = (AUDIT_PREFIX, CORRECTIONS_PREFIX, DECLINED_PREFIX, SOURCE_RECORDS_PREFIX)
    notes = [path for path in notes if not path.startswith(records)]
    notes.sort(key=lambda path: (-(wiki.root / path).lstat().st_mtime, path))
    unfinished = snapshot.view(unfinished_sources)
    return Status(
        pages=len(snapshot.roles.pages),
        sources=_source_count(snapshot),
        pages_per_source={id_of(snapshot, s): len(citing[s]) for s in cited[:_MOST_LISTED]},
        quotations=sum(tally.quotations for tally in snapshot.view(tallies).values()),
        verified=sum(tally.verified for tally in snapshot.view(tallies).values()),
        unfinished=[stem(page) for page in unused_sources(snapshot)],
        open_sources=[
            UnfinishedSource(stem(page), len(each.open), len(each.sections), each.open[0].address)
            for page, each in list(unfinished.items())[:_MOST_LISTED]
        ],
        open_source_count=len(unfinished),
        unregistered=dropped[:_MOST_LISTED],
        unregistered_count=len(dropped),
        notes=notes[:_MOST_LISTED],
        session=session,
        purpose=purpose_of(snapshot),
        claims=total_supports(snapshot) if with_claims else None,
        feedback=feedback_in(wiki, notes, _MOST_LISTED),
    )

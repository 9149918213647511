"""`status`: where work stands."""

from dataclasses import dataclass, field

from wikitool.evidence.citations import unused_sources
from wikitool.evidence.quotations import tallies
from wikitool.git.position import locate
from wikitool.git_publish.advance import finish_interrupted
from wikitool.git_publish.summary import GateSummary
from wikitool.git_publish.unpublished import unpublished
from wikitool.layout import WORK_PREFIX
from wikitool.page.names import stem
from wikitool.result import Result
from wikitool.run_budget import BudgetStatus
from wikitool.sources.records import records, unregistered
from wikitool.wiki.handle import WikiHandle

_MOST_LISTED = 20


@dataclass
class Status(Result):
    pages: int
    sources: int
    pages_per_source: dict[str, int]  # For the most cited sources.
    quotations: int
    verified: int
    unfinished: list[str]
    unregistered: list[str]
    unregistered_count: int
    notes: list[str]
    session: BudgetStatus | None = field(repr=False)
    branch: str | None = None
    destination: str | None = None
    gate: GateSummary | None = None
    unpushed: int = 0


def status(wiki: WikiHandle, session: BudgetStatus | None = None) -> Status:
    if wiki.git.repository:
        finish_interrupted(wiki)
    snapshot = wiki.snapshot()
    sources, dropped = records(snapshot), unregistered(snapshot)
    cited = sorted(
        (each for each in sources if each.cited_by), key=lambda each: -len(each.cited_by)
    )
    notes = [path for path in snapshot.files if path.startswith(WORK_PREFIX)]
    notes.sort(key=lambda path: (-(wiki.root / path).lstat().st_mtime, path))
    result = Status(
        pages=len(snapshot.roles.pages),
        sources=len(sources),
        pages_per_source={each.id: len(each.cited_by) for each in cited[:_MOST_LISTED]},
        quotations=sum(tally.quotations for tally in snapshot.view(tallies).values()),
        verified=sum(tally.verified for tally in snapshot.view(tallies).values()),
        unfinished=[stem(page) for page in unused_sources(snapshot)],
        unregistered=dropped[:_MOST_LISTED],
        unregistered_count=len(dropped),
        notes=notes[:_MOST_LISTED],
        session=session,
    )
    if wiki.git.repository:
        position = locate(wiki.git)
        result.branch = position.branch
        result.destination = position.remote_branch
        result.gate, commits, is_estimate = unpublished(wiki, position)
        result.unpushed = commits if position.remote else 0
        if is_estimate:
            result.warnings.append(
                "no temporary folder can be made here, so the count of files is an estimate"
            )
    return result

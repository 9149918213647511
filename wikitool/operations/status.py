"""`status`: where work stands."""

from dataclasses import dataclass, field

from wikitool.evidence.quotations import tallies
from wikitool.git_publish.advance import finish_interrupted
from wikitool.git_publish.gate import assess
from wikitool.git_publish.proposal import drafted
from wikitool.git_publish.summary import GateSummary, summarise
from wikitool.layout import WORK_PREFIX
from wikitool.lint.rules.sources import unused_sources
from wikitool.page.names import stem
from wikitool.result import Result, plural, some
from wikitool.run_budget import BudgetStatus
from wikitool.sources.records import records, unregistered
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.history import locate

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

    def as_text(self) -> str:
        lines = [
            f"{plural(self.pages, 'page')}, {plural(self.sources, 'source')}; "
            f"{self.verified} of {self.quotations} quotations verified"
        ]
        if self.pages_per_source:
            lines.append(
                "pages per source: "
                + some([f"{n} {each}" for each, n in self.pages_per_source.items()])
            )
        lines.append(self._changes())
        if self.unpushed:
            lines.append(f"{plural(self.unpushed, 'commit')} not pushed to {self.destination}")
        if self.unfinished:
            lines.append(f"unfinished ingests, cited by no page: {some(self.unfinished)}")
        if self.unregistered:
            rest = self.unregistered_count - len(self.unregistered[:5])
            lines.append(
                f"without a source page: {', '.join(self.unregistered[:5])}"
                + f" and {rest} more" * bool(rest)
            )
        if self.notes:
            lines.append(f"notes, newest first: {some(self.notes)}")
        if self.session:
            lines.append(self.session.as_text())
        return "\n".join([*lines, f"next: {self._next_step()}"])

    def _changes(self) -> str:
        if self.gate is None:
            return "not in a git repository"
        counted, threshold = self.gate.counted, self.gate.threshold
        if not counted and not self.gate.work:
            return "nothing unpublished"
        if len(counted) >= threshold or self.gate.loosenings:
            distance = "a person must approve"
        else:
            distance = f"{threshold - 1 - len(counted)} more pass the gate"
        names = f": {some(counted)}" if counted else ""
        return (
            f"unpublished: {len(counted)} counted and {self.gate.work} under work/ "
            f"({distance}){names}"
        )

    def _next_step(self) -> str:
        if self.gate is None:
            return "wikitool init"
        if self.unfinished and self.gate.counted:
            return f'wikitool show "{self.unfinished[0]}"'
        if self.gate.counted or self.gate.work or self.unpushed:
            return 'wikitool publish -m "WHAT CHANGED"'
        return "wikitool ingest FILE, or wikitool search WORDS"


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
        pages=len(snapshot.pages),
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
        with drafted(wiki, position, "", read_only=True) as draft:
            result.gate = summarise(draft.proposal, assess(draft.proposal), with_files=False)
            result.unpushed = len(draft.proposal.commits) if position.remote else 0
    return result

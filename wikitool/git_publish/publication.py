"""`publish`: rebuild, check, gate, commit, push."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn

from wikitool.errors import ApprovalNeeded, ChecksFailed, GitError, WikiError
from wikitool.generated.log import new_trailer
from wikitool.generated.rebuild import write_unless_taken
from wikitool.git.commit import commit
from wikitool.git.history import APPROVAL_TRAILER, LOG_TRAILER, Commit
from wikitool.git.position import Position, locate
from wikitool.git.remotes import fetch, fetch_all_history
from wikitool.git.repository import check_writable
from wikitool.git.stage import match_index
from wikitool.git_publish.gate import advice, stopped
from wikitool.git_publish.gate import approval as approving
from wikitool.git_publish.gate.assessment import Gate, assess
from wikitool.git_publish.gate.changes import changes_between
from wikitool.git_publish.gate.changeset import Draft, drafted
from wikitool.git_publish.gate.checks import blocking, leaks
from wikitool.git_publish.gate.summary import GateSummary, remarks, summarise, why_it_stops
from wikitool.git_publish.push.checkout import finish_interrupted
from wikitool.git_publish.push.loop import outgoing_commits
from wikitool.git_publish.push.loop import push as push_commit
from wikitool.git_publish.push.readiness import check_identity, check_idle, on_a_branch
from wikitool.git_publish.push.upstream import fetched, integrate
from wikitool.lint.findings import Finding
from wikitool.result import Result, plural
from wikitool.wiki.handle import WikiHandle

if TYPE_CHECKING:
    from wikitool.git_publish.proposals.propose import Parked


@dataclass
class Published(Result):
    """`error` is set when the checks, the gate or git stopped the publish."""

    gate: GateSummary | None = None
    commit: str | None = None
    pushed: bool = False
    approved: bool = False
    destination: str | None = None
    dry_run: bool = False
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    newly_counted: int = field(default=0, repr=False)  # In the commit that this call made.
    proposal: "Parked | None" = None  # Where the change went, if it was parked.

    def for_the_log(self) -> dict[str, Any]:
        if self.proposal:
            return {"proposed": True}
        return (
            {"counted": self.newly_counted, "approved": self.approved} if self.newly_counted else {}
        )

    def as_text(self) -> str:
        """Part of the public API; inside wikitool, front ends call `text_of`."""
        from wikitool.wording import text_of

        return text_of(self)


def publish(
    wiki: WikiHandle,
    message: str = "",
    *,
    confirm: str | None = None,
    push: bool = True,
    dry_run: bool = False,
    propose: bool = False,
) -> Published:
    """Publish everything that differs from the published state; `confirm` is the gate's token.

    With `propose`, a change that the gate stops is parked as a proposal.
    """
    token = None if confirm is None else confirm.strip().lower()
    run = _Run(wiki, message.strip(), token, push, propose, Published(dry_run=dry_run))
    with wiki.lock():
        check_idle(wiki.git)
        if not dry_run:
            check_writable(wiki.git)
            check_identity(wiki.git)
        finish_interrupted(wiki)
        try:
            while not run.attempt():
                pass
        except WikiError as error:
            run.result.error = error
        if push and not dry_run and run.has_proposals:
            run.push_proposals()
    return run.result


@dataclass
class _Run:
    wiki: WikiHandle
    message: str
    token: str | None
    wants_push: bool
    proposes: bool
    result: Published
    pushes: int = 0
    hook_edits: int = 0
    has_fetched: bool = False
    has_asked_the_remote: bool = False
    has_proposals: bool = False

    def attempt(self) -> bool:
        """False if a hook or upstream changed the content, which must then be judged again."""
        wiki, result = self.wiki, self.result
        position = on_a_branch(wiki.git)
        result.destination = position.remote_branch
        self.has_proposals = position.has_proposals
        if wiki.settings.unreviewed and position.remote and wiki.git.require().is_shallow:
            fetch_all_history(wiki.git, position.remote)  # The count is read from the history.
        log_line = new_trailer(self.message.partition("\n")[0] or "Publish")
        with drafted(wiki, position, log_line, read_only=result.dry_run) as draft:
            if not result.dry_run:
                self._write(draft.rebuilt)
            gate = assess(draft.changeset)
            if self._brings_in_a_mark(gate, position):
                return False
            approval = self._clear(draft, gate, position)
            if result.dry_run:
                return True
            head = position.head
            if draft.is_new or approval:
                head = self._commit(draft, {LOG_TRAILER: log_line, **approval})
                if head is None:
                    return False
            else:
                match_index(wiki.git)  # In case an earlier run died right after its commit.
        is_ahead = position.remote and (position.upstream is None or head != position.published)
        if head is None or not is_ahead:
            return not self._remote_lacks_commits(position)
        result.commit = head
        if self.wants_push:
            self.pushes += 1
            result.pushed = push_commit(wiki, position, head, self.pushes - 1)
        return result.pushed or not self.wants_push

    def push_proposals(self) -> None:
        """Push what this call parked, and what earlier ones could not push."""
        from wikitool.git_publish.proposals.known import push_waiting, tidy

        wiki, result = self.wiki, self.result
        position = locate(wiki.git)
        if result.pushed:
            tidy(wiki, position, on_remote=False)
        arrived, error = push_waiting(wiki, position)
        own = result.proposal and result.proposal.id
        result.notes += [f"pushed the waiting proposal {name}" for name in arrived if name != own]
        # An attended publish of other work has succeeded. Unattended, nobody reads a warning.
        is_the_outcome = result.proposal or (
            not result.error and (self.proposes or not result.pushed)
        )
        if error and is_the_outcome:
            result.error = error
        elif error:
            result.warnings.append(error.message)

    def _remote_lacks_commits(self, position: Position) -> bool:
        """Ask before saying "nothing to publish": the remote may have been replaced or restored."""
        if not position.upstream or not self.wants_push or self.has_asked_the_remote:
            return False
        self.has_asked_the_remote = True
        try:
            now = fetched(self.wiki.git, position)
        except GitError as error:
            if self.proposes:  # Unattended, nobody reads a warning.
                raise
            self.result.warnings.append(f"this goes by the last fetch; {error.message}")
            return False
        return now.upstream is None or now.published != position.published

    def _brings_in_a_mark(self, gate: Gate, position: Position) -> bool:
        """Before stopping for unreviewed files alone, see whether a person has read them since."""
        is_overdue = gate.stops and not gate.stops_by_itself and self.token is None
        may_fetch = position.remote and self.wants_push and not self.result.dry_run
        if not is_overdue or not may_fetch or self.has_fetched:
            return False
        self.has_fetched = True
        fetch(self.wiki.git, position)
        now = on_a_branch(self.wiki.git)
        if now.upstream in (None, now.published):
            return False
        with suppress(GitError):  # Work that conflicts with upstream's still meets the gate.
            integrate(self.wiki, now)
        return True

    def _clear(self, draft: Draft, gate: Gate, position: Position) -> dict[str, str]:
        """Run the checks and the gate; return the approval's trailers, if one was given."""
        changeset, result, token = draft.changeset, self.result, self.token
        outgoing = self._outgoing(draft, position)
        waiting = [commit.trailers.get(APPROVAL_TRAILER, "") for commit in outgoing]
        is_wrong = token is not None and approving.is_wrong(token, gate, waiting)
        approval = approving.approval_trailers(self.wiki, changeset, gate, token)
        is_refused = is_wrong or (gate.stops and not approval)
        summary = summarise(changeset, gate, with_files=is_refused or result.dry_run)
        # After a rebase, approved files no longer count; the user is told what was approved.
        if is_refused or not result.approved:
            result.gate = summary
        errors, result.findings = blocking(changeset, outgoing, self.message)
        result.warnings = advice.unportable_names(changeset) + advice.unfinished_ingests(changeset)
        if errors and not is_wrong:
            result.notes += advice.ignored_sources(changeset)
            hint = "mend them and publish again; `wikitool lint --new --limit 0` lists all"
            raise ChecksFailed(
                "lint-failed", f"{plural(errors, 'new error')}; nothing was pushed", hint
            )
        # With no published state to return to, parking would take the whole wiki away.
        if is_refused and self.proposes and token is None and position.published:
            self._park(draft, gate, position, why_it_stops(summary))
        if is_refused:
            result.notes += remarks(changeset, summary)
            request = stopped.Request(self.message, self.wants_push)
            if request.message and not errors and not result.dry_run:
                stopped.remember(self.wiki, position.head, request)
            commands = approving.commands_to_approve(changeset, gate, request)
            is_unsigned = token is not None and gate.digest.startswith(token)
            raise approving.refusal(summary, commands, is_wrong, is_unsigned)
        return approval

    def _park(self, draft: Draft, gate: Gate, position: Position, reason: str) -> NoReturn:
        from wikitool.git_publish.proposals.propose import park

        result = self.result
        if gate.loosenings and (found := leaks(draft.changeset, self._outgoing(draft, position))):
            result.findings = found
            message = "a proposal is pushed unapproved, so it cannot allow its own secret"
            raise ChecksFailed(
                "lint-failed", message, "remove it, or publish with a person present"
            )
        if result.dry_run:
            message = f"{reason}; it would be parked as a proposal"
            raise ApprovalNeeded("approval-needed", message, "repeat the call without the dry run")
        self._require_a_message()
        result.proposal = park(self.wiki, position, draft.changeset, gate, self.message)
        result.commit = None  # One made before a lost race has gone into the proposal.
        self.has_proposals = True
        hint = (
            "Agents: this task is done, and its files are as published again; do not redo it. "
            f"A person decides after `wikitool proposal show {result.proposal.id}`"
        )
        message = f"{reason}; parked as proposal {result.proposal.id}"
        raise ApprovalNeeded("approval-needed", message, hint)

    def _require_a_message(self) -> None:
        if not self.message:
            raise WikiError("no-message", "a publish needs a message", 'add -m "WHAT CHANGED"')

    def _outgoing(self, draft: Draft, position: Position) -> list[Commit]:
        if position.upstream:  # The changeset has listed them already.
            return draft.changeset.commits
        return outgoing_commits(self.wiki.git, position, position.head)

    def _commit(self, draft: Draft, trailers: dict[str, str]) -> str | None:
        wiki, result = self.wiki, self.result
        self._require_a_message()
        old_log = {path: (wiki.root / path).read_bytes() for path in draft.log_file}
        self._write(draft.log_file)
        made = None
        try:
            made, said = commit(draft.stage, self.message, trailers, wiki.lock_file)
        finally:
            if made is None:
                self._write(old_log)
        result.notes += [f"git's hooks said:\n{said}"] if said else []
        if made is None:
            self.hook_edits += 1
            if self.hook_edits > 1:
                hint = (
                    "nothing was committed; make the hook leave settled files and our trailers "
                    "alone"
                )
                raise GitError(
                    "hook-changed-commit", "a git hook changes the commit every time", hint
                )
            result.notes.append(
                "a git hook changed the commit, so it was taken back and judged again"
            )
            return None
        result.commit = made
        result.approved = result.approved or APPROVAL_TRAILER in trailers
        counted = set(result.gate.counted if result.gate else ())
        # The gate's count takes in earlier, unpushed publishes, which were logged already.
        if any(each.log_lines for each in draft.changeset.commits) and not result.approved:
            counted &= {
                c.path for c in changes_between(wiki.tree(draft.stage.start), wiki.tree(made))
            }
        result.newly_counted += len(counted)
        return made

    def _write(self, generated: Mapping[str, bytes | None]) -> None:
        if generated:
            with self.wiki.writing() as plan:
                write_unless_taken(plan, generated)
                plan.commit("publish", undoable=False)

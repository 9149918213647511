"""`publish`: rebuild, check, gate, commit, push."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn

from wikitool.errors import ApprovalNeeded, ChecksFailed, GitError, WikiError
from wikitool.git.commit import commit
from wikitool.git.history import APPROVAL_TRAILER, LOG_TRAILER
from wikitool.git.position import Position, locate
from wikitool.git.remotes import fetch_all_history
from wikitool.git.stage import match_index
from wikitool.git_publish.gate import advice, stopped
from wikitool.git_publish.gate.approval import (
    approval_trailers,
    commands_to_approve,
    is_unknown_token,
    refusal,
)
from wikitool.git_publish.gate.assessment import Gate
from wikitool.git_publish.gate.changeset import Changeset, Draft, drafted
from wikitool.git_publish.gate.checks import leaks
from wikitool.git_publish.gate.summary import remarks, summarise, why_it_stops
from wikitool.git_publish.push.loop import Delivered, Job, JudgeAgain, deliver, outgoing_commits
from wikitool.git_publish.push.refusal import ways_out
from wikitool.lint.generated.log import new_trailer
from wikitool.lint.generated.rebuild import write_unless_taken
from wikitool.wiki.handle import WikiHandle
from wikitool.wording import text_of

if TYPE_CHECKING:
    from wikitool.git_publish.proposals.propose import Parked


@dataclass
class Published(Delivered):
    """`error` is set when the checks, the gate or git stopped the publish."""

    approved: bool = False
    notes: list[str] = field(default_factory=list)
    newly_counted: int = field(default=0, repr=False)  # In the commit that this call made.
    proposal: "Parked | None" = None  # Where the change went, if it was parked.

    def for_the_log(self) -> dict[str, Any]:
        if self.proposal:
            return {"proposed": True}
        if self.newly_counted:
            return {"counted": self.newly_counted, "approved": self.approved}
        return {}

    def as_text(self) -> str:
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
    result = Published(dry_run=dry_run)
    job = _Publish(
        wiki, result, message.strip(), push, lists_files=dry_run, token=token, proposes=propose
    )
    with wiki.lock():
        deliver(job)
        if push and not dry_run and job.has_proposals:
            job.push_proposals()
    return result


@dataclass
class _Publish(Job):
    """Publishes the work tree, with the commits that wait to be pushed."""

    result: Published
    token: str | None = None
    proposes: bool = False
    has_proposals: bool = False
    _was_changed_by_a_hook: bool = False
    # These three belong to the current round.
    _position: Position = field(init=False)
    _draft: Draft = field(init=False)
    _log_line: str = ""

    @contextmanager
    def changeset(self, position: Position) -> Iterator[Changeset]:
        wiki, result = self.wiki, self.result
        self._position, self.has_proposals = position, position.has_proposals
        if wiki.settings.unreviewed and position.remote and wiki.git.require().is_shallow:
            fetch_all_history(wiki.git, position.remote)  # The count is read from the history.
        self._log_line = new_trailer(self.message.partition("\n")[0] or "Publish")
        with drafted(wiki, position, self._log_line, read_only=result.dry_run) as self._draft:
            changeset = self._draft.changeset
            if not result.dry_run:
                self._write(self._draft.rebuilt)
            result.warnings = advice.warnings(changeset)
            try:
                yield changeset
            except ChecksFailed:
                result.notes += advice.ignored_sources(changeset)
                raise

    def approval(self, changeset: Changeset, gate: Gate) -> dict[str, str] | None:
        if self.token is None:
            return {}
        outgoing = outgoing_commits(changeset, self._position)
        waiting = [commit.trailers.get(APPROVAL_TRAILER, "") for commit in outgoing]
        if is_unknown_token(self.token, gate, waiting):
            return None
        return approval_trailers(self.wiki, changeset, gate, self.token)

    def refuse(self, changeset: Changeset, gate: Gate, is_wrong_token: bool) -> NoReturn:
        result, position, token = self.result, self._position, self.token
        summary = summarise(changeset, gate)
        # Parking returns to the published state. With none, it would take the whole wiki away.
        would_empty = position.is_first_push and any(each.log_lines for each in changeset.commits)
        if self.proposes and token is None and position.published and not would_empty:
            self._park(changeset, gate, why_it_stops(summary))
        result.notes += remarks(changeset, summary)
        request = stopped.Request(self.message, self.uses_remote)
        if request.message and not result.findings and not result.dry_run:
            stopped.remember(self.wiki, position.head, request)
        is_unsigned = token is not None and gate.digest.startswith(token)
        commands = commands_to_approve(changeset, gate, request)
        raise refusal(summary, commands, is_wrong_token, is_unsigned)

    def commit(self, changeset: Changeset, approval: dict[str, str]) -> str | None:
        position, head = self._position, self._position.head
        if self._draft.is_new or approval:
            head = self._commit(self._draft, {LOG_TRAILER: self._log_line, **approval})
        else:
            match_index(self.wiki.git)  # In case an earlier run died right after its commit.
        if not position.remote:
            return None
        is_ahead = position.upstream is None or head != position.published
        self.result.commit = head if is_ahead else None
        return self.result.commit

    def push_error(self, position: Position, said: str, is_reachable: bool) -> GitError:
        commit = str(self.result.commit)[:10]
        hint = f"your work is safe in {commit}; mend that, then run `wikitool publish` again"
        ways = ways_out(self.wiki.git, position) if is_reachable else []
        message = f"committed, not pushed:\n{said}"
        return GitError("push-failed", message, "\n  ".join([hint, *ways]))

    def cannot_fetch(self, error: GitError) -> None:
        if self.proposes or error.code != "fetch-failed":  # Unattended, nobody reads a warning.
            raise error
        self.result.warnings.append(f"this goes by the last fetch; {error.message}")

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
        # A warning suffices after an attended publish that pushed. Unattended, nobody reads it.
        must_fail = self.proposes or not result.pushed
        if error and (result.proposal or (must_fail and not result.error)):
            result.error = error
        elif error:
            result.warnings.append(error.message)

    def _park(self, changeset: Changeset, gate: Gate, reason: str) -> NoReturn:
        from wikitool.git_publish.proposals.propose import park

        result, position = self.result, self._position
        if gate.loosenings and (found := leaks(changeset, outgoing_commits(changeset, position))):
            result.findings = found
            message = "a proposal is pushed unapproved, so it cannot allow its own secret"
            hint = "remove it, or publish with a person present"
            raise ChecksFailed("lint-failed", message, hint)
        if result.dry_run:
            message = f"{reason}; it would be parked as a proposal"
            raise ApprovalNeeded("approval-needed", message, "repeat the call without the dry run")
        self._require_a_message()
        result.proposal = park(self.wiki, position, changeset, gate, self.message)
        result.commit = None  # A commit made before a lost race is now part of the proposal.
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

    def _commit(self, draft: Draft, trailers: dict[str, str]) -> str:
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
            if self._was_changed_by_a_hook:
                message = "a git hook changes the commit every time"
                hint = "make the hook leave settled files and our trailers alone"
                raise GitError("hook-changed-commit", message, f"nothing was committed; {hint}")
            note = "a git hook changed the commit, so it was taken back and judged again"
            result.notes.append(note)
            self._was_changed_by_a_hook = True
            raise JudgeAgain
        result.commit = made
        result.approved = result.approved or APPROVAL_TRAILER in trailers
        counted = set(result.gate.counted if result.gate else ())
        # The gate's count includes earlier, unpushed publishes, which were logged already.
        if any(each.log_lines for each in draft.changeset.commits) and not result.approved:
            counted &= {c.path for c in wiki.tree(made).changes_since(draft.stage.start)}
        result.newly_counted += len(counted)
        return made

    def _write(self, generated: Mapping[str, bytes | None]) -> None:
        if generated:
            with self.wiki.writing() as plan:
                write_unless_taken(plan, generated)
                plan.commit("publish", undoable=False)

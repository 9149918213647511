"""`publish`: rebuild, check, gate, commit, push."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from wikitool.errors import ChecksFailed, GitError, WikiError
from wikitool.generated.log import new_trailer
from wikitool.generated.rebuild import write_generated
from wikitool.git.committing import commit
from wikitool.git.history import APPROVAL_TRAILER, LOG_TRAILER, Commit
from wikitool.git.position import Position
from wikitool.git.repository import check_writable
from wikitool.git.staging import match_index
from wikitool.git_publish import advice, approving, stopped
from wikitool.git_publish.advance import finish_interrupted
from wikitool.git_publish.changes import changes_between
from wikitool.git_publish.changeset import Draft, drafted
from wikitool.git_publish.checks import blocking
from wikitool.git_publish.gate import assess
from wikitool.git_publish.pushing import outgoing_commits
from wikitool.git_publish.pushing import push as push_commit
from wikitool.git_publish.readiness import check_identity, check_idle, on_a_branch
from wikitool.git_publish.summary import GateSummary, remarks, summarise
from wikitool.lint.findings import Finding
from wikitool.result import Result, plural
from wikitool.wiki.handle import WikiHandle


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

    def for_the_log(self) -> dict[str, Any]:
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
) -> Published:
    """Publish everything that differs from the published state; `confirm` is the gate's token."""
    token = None if confirm is None else confirm.strip().lower()
    run = _Run(wiki, message.strip(), token, push, Published(dry_run=dry_run))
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
    return run.result


@dataclass
class _Run:
    wiki: WikiHandle
    message: str
    token: str | None
    wants_push: bool
    result: Published
    pushes: int = 0
    hook_edits: int = 0

    def attempt(self) -> bool:
        """False if a hook or upstream changed the content, which must then be judged again."""
        wiki, result = self.wiki, self.result
        position = on_a_branch(wiki.git)
        result.destination = position.remote_branch
        log_line = new_trailer(self.message.partition("\n")[0] or "Publish")
        with drafted(wiki, position, log_line, read_only=result.dry_run) as draft:
            if not result.dry_run:
                self._write(draft.rebuilt)
            approval = self._clear(draft, position)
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
            return True
        result.commit = head
        if self.wants_push:
            self.pushes += 1
            result.pushed = push_commit(wiki, position, head, self.pushes - 1)
        return result.pushed or not self.wants_push

    def _clear(self, draft: Draft, position: Position) -> dict[str, str]:
        """Run the checks and the gate; return the approval's trailers, if one was given."""
        changeset, result, token = draft.changeset, self.result, self.token
        gate, outgoing = assess(changeset), self._outgoing(draft, position)
        waiting = [commit.trailers.get(APPROVAL_TRAILER, "") for commit in outgoing]
        is_wrong = token is not None and approving.is_wrong(token, gate, waiting)
        approval = approving.approval_trailers(self.wiki, changeset, gate, token)
        is_refused = is_wrong or (gate.stops and not approval)
        summary = summarise(changeset, gate, with_files=is_refused or result.dry_run)
        # After a rebase, approved files no longer count; the user is told what was approved.
        if is_refused or not result.approved:
            result.gate = summary
        errors, result.findings = blocking(changeset, outgoing, self.message)
        result.warnings = advice.unportable_names(changeset)
        if errors and not is_wrong:
            result.notes += advice.ignored_sources(changeset)
            hint = "mend them and publish again; `wikitool lint --new --limit 0` lists all"
            raise ChecksFailed(
                "lint-failed", f"{plural(errors, 'new error')}; nothing was pushed", hint
            )
        if is_refused:
            result.notes += remarks(changeset, summary)
            request = stopped.Request(self.message, self.wants_push)
            if request.message and not errors and not result.dry_run:
                stopped.remember(self.wiki, position.head, request)
            commands = approving.commands_to_approve(changeset, gate, request)
            is_unsigned = token is not None and gate.digest.startswith(token)
            raise approving.refusal(summary, commands, is_wrong, is_unsigned)
        return approval

    def _outgoing(self, draft: Draft, position: Position) -> list[Commit]:
        if position.upstream:  # The changeset has listed them already.
            return draft.changeset.commits
        return outgoing_commits(self.wiki.git, position, position.head)

    def _commit(self, draft: Draft, trailers: dict[str, str]) -> str | None:
        wiki, result = self.wiki, self.result
        if not self.message:
            raise WikiError("no-message", "a publish needs a message", 'add -m "WHAT CHANGED"')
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
                write_generated(plan, generated)
                plan.commit("publish", undoable=False)

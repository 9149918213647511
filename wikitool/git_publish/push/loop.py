"""The one loop by which anything reaches the destination: check, gate, commit, push.

`publish` and a person's decisions differ only in their `Job`. A round starts again whenever what
it judged is out of date: a hook changed the files, or the remote is not where it was last seen.
"""

import random
import time
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from typing import NoReturn

from wikitool.errors import ChecksFailed, GitError, WikiError
from wikitool.git import remotes
from wikitool.git.history import Commit, commits_not_on
from wikitool.git.position import Position
from wikitool.git.repository import check_writable
from wikitool.git_publish.gate.assessment import Gate, assess
from wikitool.git_publish.gate.changeset import Changeset
from wikitool.git_publish.gate.checks import blocking
from wikitool.git_publish.gate.summary import GateSummary, summarise
from wikitool.git_publish.push.checkout import finish_interrupted
from wikitool.git_publish.push.readiness import (
    check_identity,
    check_idle,
    check_pushable,
    on_a_branch,
)
from wikitool.git_publish.push.upstream import fetched, integrate
from wikitool.lint.findings import Finding
from wikitool.result import Result, plural
from wikitool.wiki.handle import WikiHandle

_MOST_PUSHES = 20
# A push that holds the branch's lock lands within moments. If none does, the refusal is lasting.
_MOST_PUSHES_TO_AN_UNMOVED_BRANCH = 3


@dataclass
class Delivered(Result):
    """The result of a job. `error` is set when the checks, the gate or git stopped it."""

    commit: str | None = None
    pushed: bool = False
    destination: str | None = None
    dry_run: bool = False
    gate: GateSummary | None = None
    findings: list[Finding] = field(default_factory=list)


class JudgeAgain(Exception):
    """The content or the published state has changed during a round."""


@dataclass
class Job(ABC):
    """What is to be pushed. The loop calls the first four methods in turn in each round."""

    wiki: WikiHandle
    result: Delivered
    message: str = ""
    uses_remote: bool = True
    has_fetched: bool = False
    lists_files: bool = False  # Whether the result lists the counted files even when they pass.

    @abstractmethod
    def changeset(self, position: Position) -> AbstractContextManager[Changeset]:
        """Build what would be pushed from this position."""

    @abstractmethod
    def approval(self, changeset: Changeset, gate: Gate) -> dict[str, str] | None:
        """The trailers of a person's approval; empty without one, and None for a wrong token."""

    @abstractmethod
    def refuse(self, changeset: Changeset, gate: Gate, is_wrong_token: bool) -> NoReturn:
        """Raise the error that says how a person approves."""

    @abstractmethod
    def commit(self, changeset: Changeset, approval: dict[str, str]) -> str | None:
        """Commit the changeset, and return the commit to push; None if nothing needs pushing."""

    @abstractmethod
    def push_error(self, position: Position, said: str, is_reachable: bool) -> GitError:
        """The error for a push that another try would not mend."""

    def follow(self, position: Position) -> None:
        """Prepare the next round, after a fetch has brought commits that this clone lacks."""
        integrate(self.wiki, position)

    def cannot_fetch(self, error: GitError) -> None:
        """Report that the remote could not confirm that there is nothing to push."""
        raise error

    def fetch(self, position: Position) -> Position:
        self.has_fetched = True
        return fetched(self.wiki.git, position)


def deliver(job: Job) -> None:
    """Run the job. It raises if git is busy or read-only; later errors go into its result."""
    wiki = job.wiki
    with wiki.lock():
        check_idle(wiki.git)
        if not job.result.dry_run:
            check_writable(wiki.git)
        finish_interrupted(wiki)
        try:
            _repeat_until_pushed(job)
        except WikiError as error:
            job.result.error = error


def outgoing_commits(changeset: Changeset, position: Position) -> list[Commit]:
    """The existing commits that a push would send, parents first."""
    if position.remote and position.head and position.upstream is None:
        return commits_not_on(changeset.git, position.remote, position.head)
    return changeset.commits


def _repeat_until_pushed(job: Job) -> None:
    git, result = job.wiki.git, job.result
    tried: list[str | None] = []  # Where the destination was thought to be, at each failed push.
    while True:
        position = on_a_branch(git)
        result.destination = position.remote_branch
        if not result.dry_run:
            check_identity(git)
        is_online = job.uses_remote and position.remote is not None
        if is_online:
            check_pushable(git, position)
        may_fetch = is_online and not job.has_fetched and not result.dry_run
        try:
            commit = _check_and_commit(job, position, may_fetch)
        except JudgeAgain:
            continue
        if result.dry_run or not is_online:
            return None
        # A new branch is counted from other branches, which `--force-with-lease` does not check.
        # "Nothing to publish" needs a fetch too: the remote may have been replaced or restored.
        if not job.has_fetched and (commit is None or position.upstream is None):
            try:
                now = job.fetch(position)
            except GitError as error:
                if commit and error.code == "fetch-failed":
                    raise job.push_error(position, error.message, is_reachable=False) from None
                return job.cannot_fetch(error)
            if now.upstream is None or commit or now.published != position.published:
                continue
        if commit is None or _try_push(job, position, commit, tried):
            return None


def _check_and_commit(job: Job, position: Position, may_fetch: bool) -> str | None:
    """Run the checks and the gate, and commit what passes both."""
    result = job.result
    with job.changeset(position) as changeset:
        gate = assess(changeset)
        approval = job.approval(changeset, gate)
        is_refused = approval is None or (gate.stops and not approval)
        # The remote may hold some of these commits already, or a person's newer mark as seen.
        if is_refused and may_fetch and (changeset.commits or not gate.stops_by_itself):
            with suppress(GitError):  # Offline or in conflict, the next round judges it as is.
                now = job.fetch(position)
                if gate.stops and not gate.stops_by_itself and now.upstream != now.published:
                    job.follow(now)
            raise JudgeAgain
        # After a rebase, approved files no longer count; the user is told what was approved.
        if is_refused or gate.pending or not result.commit:
            result.gate = summarise(changeset, gate, with_files=is_refused or job.lists_files)
        outgoing = outgoing_commits(changeset, position)
        errors, result.findings = blocking(changeset, outgoing, job.message)
        if errors and approval is not None:
            hint = "mend them and run this again; `wikitool lint --new --limit 0` lists all"
            message = f"{plural(errors, 'new error')}; nothing was pushed"
            raise ChecksFailed("lint-failed", message, hint)
        if is_refused:
            job.refuse(changeset, gate, is_wrong_token=approval is None)
        return None if result.dry_run else job.commit(changeset, approval or {})


def _try_push(job: Job, position: Position, commit: str, tried: list[str | None]) -> bool:
    """Push the commit. False means that the remote was busy, and another round may succeed."""
    git, result = job.wiki.git, job.result
    if failure := remotes.push(git, position, commit, job.wiki.lock_file):
        if failure.may_be_a_race:  # Without a wait, clones that lost together try again together.
            time.sleep(random.uniform(0, min(8, 0.25 * 2 ** len(tried))))
        tried.append(position.upstream)
        job.has_fetched, is_reachable = True, remotes.fetch(git, position) is None
        now = on_a_branch(git)
        if now.upstream != commit:
            is_worth_a_try = is_reachable and failure.may_be_a_race
            is_worth_a_try &= tried.count(now.upstream) < _MOST_PUSHES_TO_AN_UNMOVED_BRANCH
            has_moved = failure.is_behind or now.upstream != position.upstream
            if len(tried) >= _MOST_PUSHES or not (has_moved or is_worth_a_try):
                raise job.push_error(now, failure.said, is_reachable)
            if now.upstream not in (None, now.published):
                job.follow(now)
            return False
        result.warnings.append(f"the commit arrived, but git reported:\n{failure.said}")
    result.commit, result.pushed = commit, True
    return True

"""Push one commit on the newest published state, whatever this clone holds besides.

A person's decisions go this way: accepting, rejecting, marking as seen and flagging a page. The
commit is built from git objects alone, so the clone's unpublished work cannot come along.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from wikitool.errors import ApprovalNeeded, ChecksFailed, GitError, WikiError
from wikitool.generated.expected import outdated
from wikitool.generated.log import entries_in_trailers, log_entries, new_trailer
from wikitool.git import remotes
from wikitool.git.commit import commit_tree, with_trailers
from wikitool.git.history import APPROVAL_TRAILER, LOG_TRAILER, TREE_TRAILER, Author
from wikitool.git.position import Position, locate
from wikitool.git.repository import Git, check_writable
from wikitool.git.stage import Stage
from wikitool.git_publish.gate.advice import about_the_server
from wikitool.git_publish.gate.assessment import Gate, assess
from wikitool.git_publish.gate.changeset import Changeset, authority_of, by_its_own_settings
from wikitool.git_publish.gate.checks import blocking
from wikitool.git_publish.gate.summary import GateSummary, summarise, why_it_stops
from wikitool.git_publish.push.checkout import finish_interrupted
from wikitool.git_publish.push.loop import MOST_PUSHES, wait_after_a_race
from wikitool.git_publish.push.readiness import check_identity, check_idle, on_a_branch
from wikitool.git_publish.push.upstream import fetched, integrate
from wikitool.lint.findings import Finding
from wikitool.result import Result, plural
from wikitool.wiki.git_tree import GitTree
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.tree import Tree


@dataclass
class Delivered(Result):
    """`error` is set when the checks, the gate or git stopped the commit."""

    commit: str | None = None
    pushed: bool = False
    destination: str | None = None
    dry_run: bool = False
    gate: GateSummary | None = None
    findings: list[Finding] = field(default_factory=list)


class Addition(NamedTuple):
    """What the one commit holds. Paths are relative to the wiki."""

    message: str
    entries: Mapping[str, str | None] = {}  # Counted files, which git has already; None deletes.
    notes: Mapping[str, bytes] = {}  # Files under work/.
    trailers: Mapping[str, str] = {}
    author: Author | None = None
    # Given what will ship, returns the trailers of its approval, or raises.
    approval: Callable[[Changeset, Gate], Mapping[str, str]] = lambda changeset, gate: {}


class Newest(NamedTuple):
    """The newest published state that this clone knows, and where the clone stands."""

    position: Position
    commit: str
    authority: Tree  # Where the limits and the signers are read.


def push_one_commit(
    wiki: WikiHandle, compose: Callable[[Newest], Addition], result: Delivered
) -> None:
    """Fetch, check, gate and push, then bring the clone up to date as `sync` does.

    `compose` is called again whenever someone else pushes first. The outcome goes into `result`.
    """
    git = wiki.git
    with wiki.lock():
        check_idle(git)
        check_writable(git)
        if not result.dry_run:
            check_identity(git)
        finish_interrupted(wiki)
        try:
            _deliver(wiki, compose, result)
        except WikiError as error:
            result.error = error


def newest_state(wiki: WikiHandle, position: Position) -> Newest:
    commit = position.upstream or position.published
    if commit is None:
        hint = 'run `wikitool publish -m "WHAT CHANGED"` first'
        raise WikiError("nothing-published", "nothing is published yet", hint)
    return Newest(position, commit, authority_of(wiki, position) or wiki.tree(commit))


def fetch_if_possible(wiki: WikiHandle, warnings: list[str]) -> Position:
    """For commands that only read: offline, or in a sandbox, they go by the last fetch."""
    git = wiki.git
    position = locate(git)
    if position.remote and position.branch:
        if (failure := remotes.fetch(git, position)) is not None:
            warnings.append(f"cannot fetch from {position.remote}, so this may be old: {failure}")
        position = locate(git)
    return position


@contextmanager
def built_on(
    wiki: WikiHandle, git: Git, newest: Newest, addition: Addition, log_line: str = ""
) -> Iterator[Changeset]:
    """The newest state with this addition. New objects go where `git` writes them."""
    prefix = git.require().prefix
    base = Tree(git, newest.commit, prefix)
    log = log_entries(base, []) | entries_in_trailers([log_line])
    with Stage(git, newest.commit) as stage:
        stage.put_entries({prefix + path: entry for path, entry in addition.entries.items()})
        candidate = by_its_own_settings(wiki, base.similar(stage.put(addition.notes)))
        if addition.entries and (rebuilt := outdated(candidate, log)):
            candidate = candidate.regenerated(stage.put(rebuilt), rebuilt)
        published = GitTree(base, candidate.settings, candidate.catalog)
        branch = newest.position.destination
        yield Changeset(branch, published, candidate, [], log, newest.authority)


def _deliver(wiki: WikiHandle, compose: Callable[[Newest], Addition], result: Delivered) -> None:
    git = wiki.git
    newest = _fetched(wiki)
    for attempt in range(MOST_PUSHES):
        position = newest.position
        result.destination = position.remote_branch
        commit = _commit(wiki, newest, compose(newest), result)
        if commit is None:
            return
        if position.remote is None:
            integrate(wiki, position._replace(upstream=commit))
            result.commit = commit
            return
        failure = remotes.push(git, position, commit, wiki.lock_file)
        if failure is None:
            result.commit, result.pushed = commit, True
            _catch_up(wiki, result)
            return
        wait_after_a_race(failure, attempt)
        tried, newest = newest, _fetched(wiki)
        if not failure.is_race and newest.commit == tried.commit:
            break
    assert failure
    hint = "nothing has changed; mend that, then run this command again"
    hint = "\n  ".join([hint, *about_the_server(failure, position.destination)])
    raise GitError("push-failed", f"the remote refused the push:\n{failure.said}", hint)


def _fetched(wiki: WikiHandle) -> Newest:
    position = on_a_branch(wiki.git)
    if position.remote:
        position = fetched(wiki.git, position)
        if position.upstream is None:
            message = f"{position.remote_branch} does not exist yet"
            raise WikiError("nothing-published", message, "run `wikitool publish` first")
    return newest_state(wiki, position)


def _commit(wiki: WikiHandle, newest: Newest, addition: Addition, result: Delivered) -> str | None:
    """A commit on no branch, which has passed the checks and the gate; None in a dry run."""
    # Only a change of the wiki itself gets a line in its log.
    log_line = new_trailer(addition.message.partition("\n")[0]) if addition.entries else ""
    with built_on(wiki, wiki.git, newest, addition, log_line) as changeset:
        gate = assess(changeset)
        result.gate = summarise(changeset, gate, with_files=True)
        errors, result.findings = blocking(changeset, [], addition.message)
        if errors:
            message = f"{plural(errors, 'new error')}; nothing was pushed"
            raise ChecksFailed("lint-failed", message, "mend that, then run this command again")
        approval = addition.approval(changeset, gate)
        if gate.stops and APPROVAL_TRAILER not in approval:
            message = f"{why_it_stops(result.gate)}; nothing was pushed"
            raise ApprovalNeeded("approval-needed", message, "publish it like any other change")
        tree = str(changeset.candidate.tree.name)
    if result.dry_run:
        return None
    trailers = {LOG_TRAILER: log_line} if log_line else {}
    trailers |= {**approval, **addition.trailers, TREE_TRAILER: tree}
    text = with_trailers(addition.message, trailers)
    return commit_tree(wiki.git, tree, [newest.commit], text, addition.author)


def _catch_up(wiki: WikiHandle, result: Delivered) -> None:
    """The decision is published, so a clone that cannot follow is no reason to fail."""
    try:
        integrate(wiki, on_a_branch(wiki.git))
    except GitError as error:
        result.warnings.append(f"this clone is not up to date: {error.message}; {error.hint}")

"""Push one commit on the newest published state, whatever this clone holds besides.

A person's decisions go this way: accepting, rejecting, marking as seen, flagging and correcting.
The commit is built from git objects alone, so the clone's unpublished work cannot come along.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from wikitool.errors import ApprovalNeeded, GitError, WikiError
from wikitool.git import remotes
from wikitool.git.commit import commit_tree, with_trailers
from wikitool.git.history import LOG_TRAILER, TREE_TRAILER, Author
from wikitool.git.position import Position, locate
from wikitool.git.repository import Git
from wikitool.git.stage import Stage
from wikitool.git_publish.gate.assessment import Gate
from wikitool.git_publish.gate.changeset import Changeset, authority_of, by_its_own_settings
from wikitool.git_publish.gate.summary import summarise, why_it_stops
from wikitool.git_publish.push.loop import Delivered, Job, JudgeAgain, deliver
from wikitool.git_publish.push.readiness import on_a_branch
from wikitool.git_publish.push.refusal import if_protected
from wikitool.git_publish.push.upstream import integrate
from wikitool.lint.generated.expected import outdated
from wikitool.lint.generated.log import entries_in_trailers, log_entries, new_trailer
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.tree import Tree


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
    authority: Tree  # The trusted state whose settings give the limits and the approvers.


def push_one_commit(
    wiki: WikiHandle,
    compose: Callable[[Newest], Addition],
    result: Delivered,
    may_start_a_branch: bool = False,
) -> None:
    """Fetch, check, gate and push, then bring the clone up to date as `sync` does.

    `compose` is called again whenever someone else pushes first. An addition that holds nothing
    makes no commit. The outcome goes into `result`. With `may_start_a_branch`, a branch that the
    remote lacks starts at the published commit from which it grew.
    """
    job = _Decision(wiki, result, lists_files=True, compose=compose, may_start=may_start_a_branch)
    with wiki.lock():
        deliver(job)
        if result.pushed:
            catch_up(wiki, result)


def catch_up(wiki: WikiHandle, result: Delivered) -> None:
    """Bring a pushed decision into this clone. A failure is only a warning: it is published."""
    position = on_a_branch(wiki.git)
    try:
        if position.upstream:
            integrate(wiki, position)
    except GitError as error:
        result.warnings.append(f"this clone is not up to date: {error.message}; {error.hint}")


def newest_state(wiki: WikiHandle, position: Position) -> Newest:
    commit = position.upstream or position.published
    if commit is None:
        hint = 'run `wikitool publish -m "WHAT CHANGED"` first'
        raise WikiError("nothing-published", "nothing is published yet", hint)
    return Newest(position, commit, authority_of(wiki, position) or wiki.tree(commit))


def fetch_if_possible(wiki: WikiHandle, warnings: list[str], fetches: bool = True) -> Position:
    """Fetch for a command that only reads. Offline, it warns and goes by the last fetch."""
    git = wiki.git
    position = locate(git)
    if fetches and position.remote and position.branch:
        if (failure := remotes.fetch(git, position)) is not None:
            warnings.append(f"cannot fetch from {position.remote}, so this may be old: {failure}")
        position = locate(git)
    return position


@contextmanager
def built_on(
    wiki: WikiHandle, git: Git, newest: Newest, addition: Addition, log_line: str = ""
) -> Iterator[Changeset]:
    """The changeset of this addition on the newest state. `git` receives the new objects."""
    prefix = git.require().prefix
    base = Tree(git, newest.commit, prefix)
    log = log_entries(base, []) | entries_in_trailers([log_line])
    with Stage(git, newest.commit) as stage:
        stage.put_entries({prefix + path: entry for path, entry in addition.entries.items()})
        candidate = by_its_own_settings(wiki, base.similar(stage.put(addition.notes)))
        if addition.entries and (rebuilt := outdated(candidate, log)):
            candidate = candidate.regenerated(stage.put(rebuilt), rebuilt)
        yield Changeset(newest.position.destination, base, candidate, [], log, newest.authority)


@dataclass
class _Decision(Job):
    compose: Callable[[Newest], Addition] = field(kw_only=True)
    may_start: bool = field(kw_only=True)
    _newest: Newest = field(init=False)
    _addition: Addition = field(init=False)
    _log_line: str = ""

    @contextmanager
    def changeset(self, position: Position) -> Iterator[Changeset]:
        if position.remote and not self.has_fetched:
            self.fetch(position)
            raise JudgeAgain
        can_start = self.may_start and position.published
        if position.remote and position.upstream is None and not can_start:
            message = f"{position.remote_branch} does not exist yet"
            raise WikiError("nothing-published", message, "run `wikitool publish` first")
        self._newest = newest = newest_state(self.wiki, position)
        self._addition = addition = self.compose(newest)
        self.message = addition.message
        # Only a change of the wiki itself gets a line in its log.
        self._log_line = new_trailer(self.message.partition("\n")[0]) if addition.entries else ""
        with built_on(self.wiki, self.wiki.git, newest, addition, self._log_line) as changeset:
            yield changeset

    def approval(self, changeset: Changeset, gate: Gate) -> dict[str, str]:
        return dict(self._addition.approval(changeset, gate))

    def refuse(self, changeset: Changeset, gate: Gate, is_wrong_token: bool) -> NoReturn:
        reason = why_it_stops(summarise(changeset, gate))
        message = f"{reason}; nothing was pushed"
        raise ApprovalNeeded("approval-needed", message, "publish it like any other change")

    def commit(self, changeset: Changeset, approval: dict[str, str]) -> str | None:
        addition, position = self._addition, self._newest.position
        if not (addition.entries or addition.notes or addition.trailers):
            return None
        tree = str(changeset.candidate.tree.name)
        trailers = {LOG_TRAILER: self._log_line} if self._log_line else {}
        trailers |= {**approval, **addition.trailers, TREE_TRAILER: tree}
        text = with_trailers(addition.message, trailers)
        commit = commit_tree(self.wiki.git, tree, [self._newest.commit], text, addition.author)
        if position.remote is None:
            integrate(self.wiki, position._replace(upstream=commit))
            self.result.commit = commit
        return commit

    def push_error(self, position: Position, said: str, is_reachable: bool) -> GitError:
        hint = "nothing has changed; mend that, then run this command again"
        if is_reachable:
            steps = "then this command" if self.may_start else "`wikitool publish` and this command"
            hint += "\n  " + if_protected(position, steps)
        return GitError("push-failed", f"the remote refused the push:\n{said}", hint)

    def follow(self, position: Position) -> None:
        """Do nothing: the next round builds on the remote's commit, not on this clone's."""

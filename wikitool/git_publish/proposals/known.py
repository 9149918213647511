"""Which proposals there are, and their refs here and on the remote."""

from typing import NamedTuple

from wikitool.errors import GitError, WikiError
from wikitool.git import proposal_refs, remotes
from wikitool.git.history import (
    CLOSES_TRAILER,
    PROPOSAL_TRAILER,
    Commit,
    commits_with_trailer,
    read_commits,
)
from wikitool.git.position import Position
from wikitool.git.proposal_refs import KEPT_TAGS, list_proposal_refs
from wikitool.git.refs import BRANCHES, PROPOSALS, default_branch
from wikitool.git.repository import Git
from wikitool.git_publish.push.refusal import name_clash
from wikitool.result import some
from wikitool.wiki.handle import WikiHandle

ACCEPTED, PARTLY_ACCEPTED, REJECTED = "accepted", "partly-accepted", "rejected"


class Proposal(NamedTuple):
    """An open proposal. Its change is what its commit adds to its first parent."""

    id: str
    commit: Commit
    is_waiting: bool  # It waits to be pushed: only this clone has it.

    @property
    def branch(self) -> str:
        return PROPOSALS + self.id

    @property
    def destination(self) -> str | None:
        """The branch that it is for; None if it was made, or added to, with plain git."""
        words = self.commit.trailers.get(PROPOSAL_TRAILER, "").split()
        return words[1] if len(words) == 3 and words[0] == "v1" and self.commit.parents else None


def open_proposals(git: Git, position: Position) -> list[Proposal]:
    """The open proposals for any destination, oldest first, as of the last fetch."""
    if not position.has_proposals:
        return []
    refs, closed = list_proposal_refs(git, position.remote), _verdicts(git, position)
    # A branch that was pushed and is gone from the remote was deleted there, which closes it too.
    unpushed = {
        name: commit
        for name, commit in refs.own.items()
        if not proposal_refs.was_pushed(git, position.remote, name)
    }
    branches = (unpushed if position.remote else refs.own) | refs.pushed
    branches = {name: commit for name, commit in branches.items() if (name, commit) not in closed}
    commits = read_commits(git, set(branches.values()))
    found = [
        Proposal(name, commits[commit], bool(position.remote) and name not in refs.pushed)
        for name, commit in branches.items()
    ]
    return sorted(found, key=lambda each: (each.commit.author.time, each.id))


def is_for(proposal: Proposal, position: Position) -> bool:
    return proposal.destination in (None, position.destination)


def find_proposal(git: Git, position: Position, name: str) -> Proposal:
    """The open proposal with this id, or with this name of its branch."""
    name = name.strip().rpartition("/")[2]
    proposals = open_proposals(git, position)
    if proposal := next((each for each in proposals if each.id == name), None):
        branch = proposal.destination
        # A protected default branch takes a proposal through a side branch's pull request.
        if is_for(proposal, position) or branch == default_branch(git, position.remote)[0]:
            return proposal
        message = f"proposal {name} is for {branch}, not {position.destination}"
        raise WikiError("other-branch", message, f"run `git switch {branch}`")
    for (closed, _), verdict in _verdicts(git, position).items():
        if closed == name:
            message = f"proposal {name} is closed: it was {verdict.replace('-', ' ')}"
            raise WikiError("proposal-closed", message, "`wikitool sync` brings that in")
    hint = f"the open ones are {some([each.id for each in proposals], 10)}"
    hint = hint if proposals else "none is open; `wikitool publish --propose` makes one"
    raise WikiError("no-such-proposal", f"there is no proposal {name[:100]!r}", hint)


def closing_trailer(proposal: Proposal, verdict: str) -> dict[str, str]:
    return {CLOSES_TRAILER: f"v1 {proposal.id} {proposal.commit.id} {verdict}"}


def push_waiting(wiki: WikiHandle, position: Position) -> tuple[list[str], GitError | None]:
    """Push the proposals that only this clone has: the ids that arrived, and the first failure."""
    git, remote, arrived, error = wiki.git, str(position.remote), [], None
    for proposal in open_proposals(git, position):
        if not proposal.is_waiting:
            continue
        commit = proposal.commit.id
        failure = remotes.push_ref(git, remote, BRANCHES + proposal.branch, commit, wiki.lock_file)
        if failure is None:
            proposal_refs.note_pushed(git, remote, proposal.id, commit)
            arrived.append(proposal.id)
        else:
            error = error or _push_error(git, remote, proposal, failure.said)
    return arrived, error


def keep(wiki: WikiHandle, position: Position, proposal: Proposal, dry_run: bool) -> str:
    """Keep a proposal's content past its closing, and return the full name of the ref."""
    git, commit, tag = wiki.git, proposal.commit.id, KEPT_TAGS + proposal.id
    if dry_run:
        return tag
    proposal_refs.keep(git, proposal.id, commit)
    if position.remote is None:
        return tag
    if remotes.push_ref(git, position.remote, tag, commit, wiki.lock_file) is None:
        proposal_refs.note_kept(git, position.remote, proposal.id, commit)
        return tag
    return tag if proposal.is_waiting else BRANCHES + proposal.branch  # The remote takes no tags.


def tidy(wiki: WikiHandle, position: Position, on_remote: bool) -> None:
    """Delete the branches of closed proposals whose content is published or kept under a tag."""
    if not position.has_proposals:
        return
    git, remote = wiki.git, position.remote
    refs = list_proposal_refs(git, remote)
    for (name, commit), verdict in _verdicts(git, position).items():
        is_safe_there = verdict == ACCEPTED or refs.kept_on_remote.get(name) == commit
        if refs.own.get(name) == commit and (is_safe_there or refs.kept.get(name) == commit):
            proposal_refs.delete_branch(git, name)
        if on_remote and remote and refs.pushed.get(name) == commit and is_safe_there:
            branch = BRANCHES + PROPOSALS + name
            if remotes.delete_ref(git, remote, branch, commit, wiki.lock_file) is None:
                proposal_refs.note_deleted(git, remote, name)


def _verdicts(git: Git, position: Position) -> dict[tuple[str, str], str]:
    """How each closed proposal ended, by its id and its commit."""
    newest = position.upstream or position.published
    commits = commits_with_trailer(git, newest, CLOSES_TRAILER) if newest else []
    trailers = (value.split() for commit in commits for value in commit.all_values(CLOSES_TRAILER))
    return {(each[1], each[2]): each[3] for each in trailers if len(each) == 4 and each[0] == "v1"}


def _push_error(git: Git, remote: str, proposal: Proposal, said: str) -> GitError:
    hint = f"the work is safe on the branch {proposal.branch}, and the next publish tries again"
    if clash := name_clash(git, remote, proposal.branch):
        hint = f"{clash}\n  {hint}"
    return GitError("push-failed", f"proposal {proposal.id} is parked, not pushed:\n{said}", hint)

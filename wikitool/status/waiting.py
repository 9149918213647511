"""What passes between the agent and the owner, for `status`: proposals, and notes of feedback."""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from wikitool.git.position import Position
from wikitool.layout import FEEDBACK_PREFIX
from wikitool.page.names import squash, stem
from wikitool.result import clipped
from wikitool.wiki.handle import WikiHandle

if TYPE_CHECKING:
    from wikitool.git_publish.proposals.known import Proposal

_LONGEST_GIST = 400


class Feedback(NamedTuple):
    path: str
    text: str  # Its first line.


class OpenProposal(NamedTuple):
    id: str
    subject: str
    is_waiting: bool  # Whether it has yet to be pushed.


class Parked(NamedTuple):
    """The work that waits in open proposals."""

    changed: set[str]
    names: set[str]  # The names of those files, after `squash`.
    sources: set[str]  # The SHA-256 of each that they add.


def feedback_in(wiki: WikiHandle, notes: list[str], most: int) -> list[Feedback]:
    found = []
    for path in [path for path in notes if path.startswith(FEEDBACK_PREFIX)][:most]:
        place, gist = wiki.root / path, ""
        if not place.is_symlink():
            with suppress(OSError), place.open(encoding="utf-8-sig", errors="replace") as file:
                gist = file.read(2 * _LONGEST_GIST).strip().partition("\n")[0]
        found.append(Feedback(path, clipped(gist, _LONGEST_GIST)))
    return found


def proposals_in(wiki: WikiHandle, position: Position) -> list[OpenProposal]:
    proposals = _open_proposals(wiki, position)
    return [OpenProposal(each.id, each.commit.subject, each.is_waiting) for each in proposals]


def parked_in(wiki: WikiHandle, position: Position) -> Parked | None:
    commits = [each.commit for each in _open_proposals(wiki, position) if each.commit.parents]
    if not commits:
        return None
    from wikitool.git.proposal_refs import parked_sources
    from wikitool.git.trees import compare

    git, prefix = wiki.git, wiki.git.require().prefix
    changed = {each.path for c in commits for each in compare(git, c.parents[0], c.id, prefix)}
    sources = {source.sha256 for commit in commits for source in parked_sources(commit)}
    return Parked(changed, {squash(stem(path)) for path in changed}, sources)


def _open_proposals(wiki: WikiHandle, position: Position) -> "list[Proposal]":
    """The open proposals for this branch, as of the last fetch."""
    if not position.has_proposals:
        return []
    from wikitool.git_publish.proposals.known import is_for, open_proposals

    return [each for each in open_proposals(wiki.git, position) if is_for(each, position)]

"""`proposal list`: what waits for a person."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wikitool.errors import WikiError
from wikitool.git_publish.proposals.known import is_for, open_proposals
from wikitool.git_publish.proposals.merge import Merge, merged, scratch
from wikitool.git_publish.push.decision import fetch_if_possible, newest_state
from wikitool.result import Result
from wikitool.wiki.handle import WikiHandle


class Summary(NamedTuple):
    """An open proposal, as it would be published now."""

    id: str
    message: str
    counted: list[str]
    token: str
    branch: str
    author: str
    date: str
    conflicts: list[str]
    pushed: bool


@dataclass
class Proposals(Result):
    proposals: list[Summary] = field(default_factory=list)


def list_proposals(wiki: WikiHandle, fetches: bool = True) -> Proposals:
    """Fetch, and list the open proposals, oldest first."""
    result = Proposals()
    position = fetch_if_possible(wiki, result.warnings, fetches)
    proposals = open_proposals(wiki.git, position)
    if not proposals:
        return result
    newest = newest_state(wiki, position)
    with scratch(wiki.git, newest) as git:
        for proposal in proposals:
            if not is_for(proposal, position):
                result.warnings.append(f"proposal {proposal.id} is for {proposal.destination}")
                continue
            try:
                result.proposals.append(summary_of(merged(git, newest, proposal)))
            except WikiError as error:  # One odd branch must not hide the others.
                result.warnings.append(f"{error.message}; {error.hint}")
    return result


def summary_of(merge: Merge) -> Summary:
    proposal, author = merge.proposal, merge.proposal.commit.author
    return Summary(
        id=proposal.id,
        message=proposal.commit.without_trailers,
        counted=merge.counted,
        token=merge.token,
        branch=proposal.branch,
        author=author.name,
        date=author.time.isoformat(),
        conflicts=merge.conflicts,
        pushed=bool(merge.newest.position.remote) and not proposal.is_waiting,
    )

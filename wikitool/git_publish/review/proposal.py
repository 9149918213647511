"""`proposal show`: the review of a proposal, as it would be published now."""

from dataclasses import dataclass, field

from wikitool.defaults import LISTED_FINDINGS
from wikitool.git_publish.gate.assessment import assess
from wikitool.git_publish.proposals.accept import command_to_reject, commands_to_accept
from wikitool.git_publish.proposals.known import find_proposal
from wikitool.git_publish.proposals.listing import Summary, summary_of
from wikitool.git_publish.proposals.merge import merged, scratch
from wikitool.git_publish.proposals.partial import Parts
from wikitool.git_publish.push.decision import Addition, built_on, fetch_if_possible, newest_state
from wikitool.git_publish.review.comparison import Concern
from wikitool.git_publish.review.model import Review, review_of
from wikitool.wiki.handle import WikiHandle


@dataclass
class ProposalReview(Review):
    """Its `command` accepts all that can be published; if nothing can, it rejects."""

    proposal: Summary = field(kw_only=True)
    left_out: list[str] = field(kw_only=True)  # By that command.
    command_to_reject: str = field(kw_only=True)


def review_proposal(wiki: WikiHandle, name: str) -> ProposalReview:
    """Fetch, and review the proposal as it would be published."""
    warnings: list[str] = []
    newest = newest_state(wiki, fetch_if_possible(wiki, warnings))
    proposal = find_proposal(wiki.git, newest.position, name)
    with scratch(wiki.git, newest) as git:
        merge = merged(git, newest, proposal)
        parts = Parts(wiki, merge)
        obstacles = parts.obstacles(set())
        if obstacles.way_out is None:
            left_out, command = set(merge.entries(set())), command_to_reject(proposal)
        else:
            left_out = obstacles.way_out
            command = commands_to_accept(merge, parts.options(left_out))
        with built_on(wiki, git, newest, Addition("", merge.entries(set()))) as changeset:
            findings = obstacles.findings[:LISTED_FINDINGS]
            review = review_of(changeset, assess(changeset), findings, command)
    review.gate.token, review.needs_approval, review.warnings = merge.token, True, warnings
    detail = "changed since it was proposed, and shown as proposed"
    review.attention[:0] = [Concern("conflict", path, detail) for path in merge.conflicts]
    return ProposalReview(
        **vars(review),
        proposal=summary_of(merge),
        left_out=sorted(left_out),
        command_to_reject=command_to_reject(proposal),
    )

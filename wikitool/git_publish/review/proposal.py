"""`proposal show`: the review of a proposal, as it would be published now."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wikitool.defaults import LISTED_FINDINGS
from wikitool.git.position import locate
from wikitool.git_publish.gate.assessment import assess
from wikitool.git_publish.proposals.accept import command_to_reject, commands_to_accept
from wikitool.git_publish.proposals.listing import Summary, summary_of
from wikitool.git_publish.proposals.merge import merged_in_scratch
from wikitool.git_publish.proposals.partial import Parts
from wikitool.git_publish.push.decision import built_on, fetch_if_possible
from wikitool.git_publish.review.concern import Concern
from wikitool.git_publish.review.model import Review, review_of
from wikitool.wiki.handle import WikiHandle


@dataclass
class ProposalReview(Review):
    """Its `command` accepts all that can be published; if nothing can, it rejects."""

    proposal: Summary = field(kw_only=True)
    left_out: list[str] = field(kw_only=True)  # By that command.
    command_to_reject: str = field(kw_only=True)
    # For each file, all that stay behind if it is left out; itself too.
    companions: dict[str, list[str]] = field(kw_only=True, repr=False)


class Choice(NamedTuple):
    """What follows from leaving some files of a proposal out."""

    left_out: list[str]  # With their companions.
    dependent: list[str]  # These must stay behind as well, or the rest cannot be published.
    leaves_nothing: bool
    command: str  # It accepts what remains.


def choice_of(wiki: WikiHandle, name: str, without: Sequence[str], reason: str) -> Choice:
    """Work out what follows from this `--without`, as of the last fetch."""
    with merged_in_scratch(wiki, name, locate(wiki.git)) as merge:
        parts = Parts(wiki, merge)
        chosen = parts.named(without)
        _, _, left_out, leaves_a_part = parts.obstacles(chosen)
        command = commands_to_accept(merge, parts.options(left_out))
    command += f" --reason {shlex.quote(reason)}" if left_out and reason else ""
    return Choice(sorted(chosen), sorted(left_out - chosen), not leaves_a_part, command)


def review_proposal(wiki: WikiHandle, name: str, fetches: bool = True) -> ProposalReview:
    """Fetch, and review the proposal as it would be published."""
    warnings: list[str] = []
    position = fetch_if_possible(wiki, warnings, fetches)
    with merged_in_scratch(wiki, name, position) as merge:
        git, newest, proposal = merge.tree.git, merge.newest, merge.proposal
        parts = Parts(wiki, merge)
        companions = {c.path: sorted(parts.with_dependants([c.path])) for c in merge.changes}
        _, findings, left_out, leaves_a_part = parts.obstacles(set())
        to_reject = command_to_reject(proposal)
        command = commands_to_accept(merge, parts.options(left_out)) if leaves_a_part else to_reject
        with built_on(wiki, git, newest, merge.addition(set())) as changeset:
            review = review_of(changeset, assess(changeset), findings[:LISTED_FINDINGS], command)
    review.gate.token, review.needs_approval, review.warnings = merge.token, True, warnings
    detail = "changed since it was proposed, and shown as proposed"
    review.attention[:0] = [Concern("conflict", path, detail) for path in merge.conflicts]
    return ProposalReview(
        **vars(review),
        proposal=summary_of(merge),
        left_out=sorted(left_out),
        command_to_reject=to_reject,
        companions=companions,
    )

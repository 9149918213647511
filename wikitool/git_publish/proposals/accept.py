"""`proposal accept`, `proposal reject` and `approve --proposal`: a person's verdict."""

import shlex
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wikitool.defaults import LISTED_FINDINGS
from wikitool.errors import ApprovalNeeded, ChecksFailed, GitError, WikiError
from wikitool.git.position import Position, locate
from wikitool.git_publish.feedback import checked_reason, note
from wikitool.git_publish.gate import approval
from wikitool.git_publish.gate.assessment import Gate, assess
from wikitool.git_publish.gate.changes import is_token_of
from wikitool.git_publish.gate.changeset import Changeset
from wikitool.git_publish.gate.summary import summarise
from wikitool.git_publish.proposals import known
from wikitool.git_publish.proposals.known import Proposal, closing_trailer, find_proposal
from wikitool.git_publish.proposals.merge import Merge, merged, merged_in_scratch
from wikitool.git_publish.proposals.partial import Obstacles, Parts
from wikitool.git_publish.push.decision import (
    Addition,
    Newest,
    built_on,
    fetch_if_possible,
    push_one_commit,
)
from wikitool.git_publish.push.loop import Delivered
from wikitool.lint.findings import Finding
from wikitool.result import plural, some
from wikitool.wiki.handle import WikiHandle


@dataclass
class Decided(Delivered):
    id: str = ""
    verdict: str = ""  # "accepted", "partly-accepted" or "rejected"
    left_out: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    kept: str | None = None  # The ref that holds what was left out or rejected.
    note: str | None = None  # The path of the note to the agent.

    def for_the_log(self) -> dict[str, Any]:
        counted = len(self.gate.counted) if self.gate and self.commit else 0
        return {"counted": counted, "approved": True} if counted else {}


def accept(
    wiki: WikiHandle,
    name: str,
    token: str,
    without: Sequence[str] = (),
    reason: str = "",
    dry_run: bool = False,
) -> Decided:
    """Publish a proposal. `token` is the whole proposal's; `reason` says why files are left out."""
    if reason and not without:
        message = "a reason says why files are left out, and none is"
        raise WikiError("bad-usage", message, "add --without PATH, or drop --reason")
    reason = reason and checked_reason(reason)
    result = Decided(dry_run=dry_run)

    def compose(newest: Newest) -> Addition:
        merge = merged(wiki.git, newest, find_proposal(wiki.git, newest.position, name))
        proposal, result.id, result.conflicts = merge.proposal, merge.proposal.id, merge.conflicts
        left_out, options = _choose_part(wiki, merge, token, without, result.findings)
        result.left_out = sorted(left_out)
        result.verdict = known.PARTLY_ACCEPTED if left_out else known.ACCEPTED
        addition = merge.addition(left_out)._replace(
            message=proposal.commit.without_trailers or f"Accept proposal {proposal.id}",
            trailers=closing_trailer(proposal, result.verdict),
            author=proposal.commit.author._replace(date=time.strftime(f"{int(time.time())} %z")),
            approval=lambda changeset, gate: _approval(wiki, changeset, gate, merge, options),
        )
        if not left_out:
            return addition
        if newest.authority.settings.approvers:  # Nothing is kept for a call that will be refused.
            with built_on(wiki, wiki.git, newest, addition) as changeset:
                addition.approval(changeset, assess(changeset))
        gist = f"Proposal {proposal.id} was accepted without {some(result.left_out)}"
        gist += f": {reason}" if reason else "."
        feedback = _keep(wiki, newest.position, proposal, gist, result)
        return addition._replace(notes={**addition.notes, **feedback})

    return _push_decision(wiki, compose, result)


def reject(wiki: WikiHandle, name: str, reason: str, dry_run: bool = False) -> Decided:
    """Close a proposal, and tell the agent why."""
    reason = checked_reason(reason)
    result = Decided(dry_run=dry_run, verdict=known.REJECTED)

    def compose(newest: Newest) -> Addition:
        proposal = find_proposal(wiki.git, newest.position, name)
        result.id = proposal.id
        try:
            result.left_out = [each.path for each in merged(wiki.git, newest, proposal).changes]
        except WikiError:  # A branch that cannot be merged can still be closed.
            result.left_out = []
        gist = f"Proposal {proposal.id} was rejected: {reason}"
        return Addition(
            f"Reject proposal {proposal.id}",
            notes=_keep(wiki, newest.position, proposal, gist, result),
            trailers=closing_trailer(proposal, known.REJECTED),
        )

    return _push_decision(wiki, compose, result)


def approve_proposal(
    wiki: WikiHandle,
    name: str,
    token: str,
    key: Path,
    without: Sequence[str] = (),
    dry_run: bool = False,
) -> approval.Approved:
    """Sign the changes that `accept` will publish when given the same `without`."""
    warnings: list[str] = []
    with merged_in_scratch(wiki, name, fetch_if_possible(wiki, warnings)) as merge:
        left_out, options = _choose_part(wiki, merge, token, without, [])
        command = _accept_command(merge, options)
        approval.require_approvers(merge.newest.authority, command)
        with built_on(wiki, merge.tree.git, merge.newest, merge.addition(left_out)) as changeset:
            gate = assess(changeset)
            signer = approval.sign_for_later(wiki, changeset, gate, key, dry_run)
            summary = summarise(changeset, gate, with_files=True)
    return approval.Approved(summary, signer, dry_run, command, warnings=warnings)


def commands_to_accept(merge: Merge, options: str) -> str:
    """What a person runs to accept, with `options` as its `--without`s."""
    command = _accept_command(merge, options)
    if not merge.newest.authority.settings.approvers:
        return command
    approve = f"wikitool approve {merge.token} --proposal {merge.proposal.id}{options} --key KEY"
    return f"{approve} && {command}"


def command_to_reject(proposal: Proposal) -> str:
    return f'wikitool proposal reject {proposal.id} --reason "WHY"'


def _accept_command(merge: Merge, options: str) -> str:
    return f"wikitool proposal accept {merge.proposal.id} --confirm {merge.token}{options}"


def _push_decision(
    wiki: WikiHandle, compose: Callable[[Newest], Addition], result: Decided
) -> Decided:
    with wiki.lock():
        push_one_commit(wiki, compose, result)
        # Also when it was closed already: an earlier run may have died before it tidied up.
        if result.commit or (result.error and result.error.code == "proposal-closed"):
            known.tidy(wiki, locate(wiki.git), on_remote=not result.dry_run)
    return result


def _choose_part(
    wiki: WikiHandle, merge: Merge, token: str, without: Sequence[str], findings: list[Finding]
) -> tuple[set[str], str]:
    """The paths left out, and their `--without` options. Raises if the rest is not publishable."""
    proposal = merge.proposal
    if not is_token_of(token.strip().lower(), merge.digest):
        message = (
            f"the token is not that of proposal {proposal.id} as it is now; nothing was pushed"
        )
        hint = f"a person reads it with `wikitool proposal show {proposal.id}`, which has the token"
        raise ApprovalNeeded("wrong-token", message, hint)
    parts = Parts(wiki, merge)
    left_out = parts.named(without)
    if left_out and not merge.entries(left_out):
        hint = f"to close it, run `{command_to_reject(proposal)}`"
        raise WikiError("nothing-left", "--without leaves out every file", hint)
    obstacles = parts.obstacles(left_out)
    if obstacles.conflicts or obstacles.findings:
        findings[:] = [] if obstacles.conflicts else obstacles.findings[:LISTED_FINDINGS]
        raise _obstacle_error(merge, parts, obstacles, is_a_part=bool(left_out))
    return left_out, parts.options(left_out)


def _obstacle_error(merge: Merge, parts: Parts, obstacles: Obstacles, is_a_part: bool) -> WikiError:
    way_out, lead = obstacles, "to publish the rest"
    if is_a_part and not way_out.leaves_a_part:
        way_out = parts.obstacles(set())
        lead = "all the rest needs what you left out; to publish that too"
    hint = f"no part of it can be published; run:\n  {command_to_reject(merge.proposal)}"
    if way_out.leaves_a_part:
        hint = f"{lead}, run:\n  {commands_to_accept(merge, parts.options(way_out.left_out))}"
    if obstacles.conflicts:
        pages = some(obstacles.conflicts, 20)
        message = f"{pages} changed since it was proposed, and cannot be merged; nothing was pushed"
        return GitError("conflict", message, hint)
    message = f"{plural(len(obstacles.findings), 'new error')}; nothing was pushed"
    return ChecksFailed("lint-failed", message, hint)


def _approval(
    wiki: WikiHandle, changeset: Changeset, gate: Gate, merge: Merge, options: str
) -> Mapping[str, str]:
    """The trailers that approve the part that is published. The token covered the whole."""
    if not set(gate.pending) <= set(merge.changes):
        message = "this would publish more than the token stands for; nothing was pushed"
        hint = f"run `{command_to_reject(merge.proposal)}`, and have it proposed again"
        raise ApprovalNeeded("wrong-token", message, hint)
    trailers = approval.approval_trailers(wiki, changeset, gate, gate.digest)
    if gate.pending and not trailers:
        message = "this wiki's approvals must be signed, and this one is not; nothing was pushed"
        hint = f"a person runs:\n  {commands_to_accept(merge, options)}"
        raise ApprovalNeeded("signature-needed", message, hint)
    return trailers


def _keep(
    wiki: WikiHandle, position: Position, proposal: Proposal, gist: str, result: Decided
) -> dict[str, bytes]:
    """Keep the unpublished files under a ref, and return a note to the agent that names them."""
    ref = result.kept = known.keep(wiki, position, proposal, result.dry_run)
    fetch = shlex.join(["git", "fetch", position.remote or ".", ref])
    held = wiki.tree(proposal.commit.id).entries
    paths = [
        f":(literal){p}" if set(p) & set("*?[\\:") else p for p in result.left_out if p in held
    ]
    details = ["\n".join(["Not published:", *(f"- {path}" for path in result.left_out)])]
    if paths:
        restore = shlex.join(["git", "restore", "--source=FETCH_HEAD", "--", *paths])
        details += ["To get these files as they were proposed:", f"    {fetch} && {restore}"]
    notes = note(f"proposal-{proposal.id}", gist, *details)
    result.note = next(iter(notes))
    return notes

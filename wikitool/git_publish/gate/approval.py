"""A person's approval: asking for it, signing it, and turning it into trailers."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from wikitool.errors import ApprovalNeeded, WikiError
from wikitool.git.history import APPROVAL_TRAILER, FILES_TRAILER, SIGNATURE_TRAILER
from wikitool.git.position import locate
from wikitool.git_publish.gate.assessment import Gate, accepted_signer, assess
from wikitool.git_publish.gate.changes import as_trailer, is_token_of
from wikitool.git_publish.gate.changeset import Changeset, drafted, is_side_branch
from wikitool.git_publish.gate.signatures import Signature, sign_as_approver
from wikitool.git_publish.gate.stopped import Request, recall
from wikitool.git_publish.gate.summary import GateSummary, summarise, why_it_stops
from wikitool.result import Result
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.state import replace_file
from wikitool.wiki.tree import Tree

_MOST_SIGNATURES_KEPT = 20


@dataclass
class Approved(Result):
    gate: GateSummary
    signer: str
    dry_run: bool
    command: str  # The publish that uses this approval.


def approve(wiki: WikiHandle, token: str, key: Path, dry_run: bool = False) -> Approved:
    """Sign the changeset that `token` stands for, if that is still what the work tree holds."""
    position = locate(wiki.git)
    with drafted(wiki, position, "", read_only=True) as draft:
        changeset, gate = draft.changeset, assess(draft.changeset)
        require_approvers(changeset.authority, f"wikitool publish -m MESSAGE --confirm {token}")
        if not gate.pending or not is_token_of(token.strip(), gate.digest):
            hint = "run `wikitool review` to see what has changed, and its token"
            raise ApprovalNeeded("wrong-token", "the token does not match the changes", hint)
        signer = sign_for_later(wiki, changeset, gate, key, dry_run)
        command = _publish_command(gate, recall(wiki, position.head))
        return Approved(summarise(changeset, gate, with_files=True), signer, dry_run, command)


def require_approvers(authority: Tree, command: str) -> None:
    """Raise unless the wiki has approvers. The hint gives `command`, which needs no signature."""
    if not authority.settings.approvers:
        message = "the published settings name no [gate] approvers"
        raise WikiError("no-approvers", message, f"confirm with `{command}`")


def sign_for_later(
    wiki: WikiHandle, changeset: Changeset, gate: Gate, key: Path, dry_run: bool
) -> str:
    """Sign the pending changes, keep the signature for their commit, and return the signer."""
    signature, signer = sign_as_approver(gate.digest, key, changeset.authority)
    if not dry_run:
        # Several proposals may be signed before the first is accepted.
        lines = [signature.trailer, *_kept_signatures(wiki)][:_MOST_SIGNATURES_KEPT]
        replace_file(_signature_file(wiki), "\n".join(lines).encode())
    return signer


def is_unknown_token(token: str, gate: Gate, waiting: list[str]) -> bool:
    """Whether the token matches neither the changes nor an unpushed approval in `waiting`."""
    digests = [approval.rpartition(" ")[2] for approval in waiting]
    return not any(is_token_of(token, digest) for digest in (gate.digest, *digests))


def approval_trailers(
    wiki: WikiHandle, changeset: Changeset, gate: Gate, token: str | None
) -> dict[str, str]:
    """The trailers that record this approval; empty if the token or a signature is lacking."""
    if not token or not gate.pending or not is_token_of(token, gate.digest):
        return {}
    trailers = {APPROVAL_TRAILER: f"v1 {changeset.branch} {gate.digest}"}
    if is_side_branch(wiki.git, locate(wiki.git)):
        trailers[FILES_TRAILER] = as_trailer(gate.pending)
    if not changeset.authority.settings.approvers:
        return trailers
    for signature in filter(None, map(Signature.parse, _kept_signatures(wiki))):
        if accepted_signer(changeset, signature, gate.digest, gate.spent_nonces):
            return {**trailers, SIGNATURE_TRAILER: signature.trailer}
    return {}


def commands_to_approve(changeset: Changeset, gate: Gate, request: Request) -> str:
    command = _publish_command(gate, request)
    if changeset.authority.settings.approvers:
        return f"wikitool approve {gate.token} --key KEY && {command}"
    return command


def refusal(
    summary: GateSummary, commands: str, is_wrong_token: bool, is_unsigned: bool
) -> ApprovalNeeded:
    ask = "Agents: stop and ask a person. They can read it with `wikitool review`, then run:"
    hint = f"{ask}\n  {commands}"
    if is_wrong_token:
        message = "the token does not match these changes; nothing was pushed"
        is_needed = why_it_stops(summary)
        return ApprovalNeeded(
            "wrong-token", message, hint if is_needed else "publish without --confirm"
        )
    if is_unsigned:
        message = "this wiki's approvals must be signed, and this one is not; nothing was pushed"
        return ApprovalNeeded("signature-needed", message, hint)
    return ApprovalNeeded("approval-needed", f"{why_it_stops(summary)}; nothing was pushed", hint)


def _publish_command(gate: Gate, request: Request) -> str:
    options = ["-m", request.message or "MESSAGE", *([] if request.push else ["--no-push"])]
    return shlex.join(["wikitool", "publish", *options, "--confirm", gate.token])


def _kept_signatures(wiki: WikiHandle) -> list[str]:
    """The signatures that `approve` has kept in this clone, newest first."""
    file = _signature_file(wiki)
    return file.read_bytes().decode(errors="replace").splitlines() if file.exists() else []


def _signature_file(wiki: WikiHandle) -> Path:
    return wiki.own_state / "approval"

"""Words for publishing, approving, verifying and syncing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikitool.git_publish import owner_wording as owner
from wikitool.lint.wording import finding_lines, quote_a_source
from wikitool.result import plural, some
from wikitool.wording import Wording
from wikitool.wording.escaping import one_line
from wikitool.wording.lines import DO_IT, next_lines, note_lines

if TYPE_CHECKING:
    from wikitool.git_publish.gate.approval import Approved
    from wikitool.git_publish.gate.summary import GateSummary
    from wikitool.git_publish.git_hooks import Installed, VerifiedRefs
    from wikitool.git_publish.publication import Published
    from wikitool.git_publish.push.loop import Delivered
    from wikitool.git_publish.sync import Synced
    from wikitool.git_publish.verify import Verified

_MOST_LISTED = 50


def counted_file_lines(gate: GateSummary) -> list[str]:
    lines = []
    for path, change, added, removed, old_path in gate.files[:_MOST_LISTED]:
        name = f"{old_path} -> {path}" if old_path else path
        lines.append(f"  {change:8} {one_line(name)} (+{added} -{removed})")
    if len(gate.files) > _MOST_LISTED:
        lines.append(f"  and {len(gate.files) - _MOST_LISTED} more; `wikitool review` shows all")
    return lines


def _published(result: Published) -> str:
    lines = finding_lines(result.findings)
    if result.gate and not result.findings:
        lines += counted_file_lines(result.gate)
        # A proposal takes only the counted files.
        if (result.error or result.commit or result.dry_run) and not result.proposal:
            lines.append(result.gate.account)
    lines += note_lines(result.notes)
    if not result.error:
        lines.append(_outcome(result))
    return "\n".join(lines)


def _outcome(result: Published) -> str:
    if result.dry_run:
        return "dry run: the checks and the gate would let this through"
    return owner.outcome(result) if result.commit else "nothing to publish"


def _after_publish(result: Published) -> str | None:
    if result.error:
        return None
    if result.dry_run:
        return DO_IT
    if result.commit and result.destination and not result.pushed:
        return "wikitool publish"
    return None


def _is_quoting(result: Verified | Delivered) -> bool:
    return quote_a_source(result.findings)


def _approved(result: Approved) -> str:
    verb = "would sign" if result.dry_run else "signed"
    outcome = f"{verb} as {result.signer}: {result.gate.account}"
    return "\n".join([*counted_file_lines(result.gate), outcome, *next_lines(result.command)])


def _verified(result: Verified) -> str:
    lines = finding_lines(result.findings)
    if result.gate and not result.findings:
        lines += counted_file_lines(result.gate)
    verdict = "rejected" if result.error else "accepted"
    reason = result.gate.account if result.gate else result.note
    return "\n".join([*lines, f"{result.ref} {verdict}: {reason}"])


def _verified_refs(result: VerifiedRefs) -> str:
    return "\n".join(_verified(verdict) for verdict in result.refs if verdict.error)


def _installed(result: Installed) -> str:
    verb = "would install" if result.dry_run else "installed"
    return f"{verb} {result.path}"


def _synced(result: Synced) -> str:
    if not result.commits:
        if result.remote:
            return f"up to date with {result.remote}"
        return "there is no remote to sync with"
    verb = "would bring" if result.dry_run else "brought"
    changed = f": {some(result.changed, 10)}" if result.changed else ""
    return f"{verb} in {plural(result.commits, 'commit')} from {result.remote}{changed}"


def _after_sync(result: Synced) -> str | None:
    return DO_IT if result.dry_run and result.commits else None


WORDINGS = {
    "Published": Wording(_published, _after_publish, _is_quoting),
    "Approved": Wording(_approved, lambda result: result.command),
    "Verified": Wording(_verified, holds_source_text=_is_quoting),
    "VerifiedRefs": Wording(
        _verified_refs, holds_source_text=lambda result: any(map(_is_quoting, result.refs))
    ),
    "Installed": Wording(_installed),
    "Synced": Wording(_synced, _after_sync),
    "Proposals": Wording(owner.proposals, owner.after_proposals),
    "Delivered": Wording(owner.outcome, owner.after_delivery, _is_quoting),
    "Decided": Wording(owner.decided, owner.after_delivery, _is_quoting),
    "Marked": Wording(owner.marked, owner.after_delivery),
    "Flagged": Wording(owner.flagged, owner.after_delivery),
    "History": Wording(owner.history, owner.after_history),
}

"""Words for the owner's commands: proposals, `history`, seen marks and flags."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikitool.lint.wording import finding_lines
from wikitool.result import clipped, plural, some
from wikitool.wording.escaping import one_line
from wikitool.wording.lines import DO_IT, next_lines

if TYPE_CHECKING:
    from wikitool.git_publish.feedback import Flagged
    from wikitool.git_publish.history import History, Marked, Publish
    from wikitool.git_publish.proposals.accept import Decided
    from wikitool.git_publish.proposals.listing import Proposals, Summary
    from wikitool.git_publish.push.loop import Delivered

_MOST_PROPOSALS = 50
_MOST_PUBLISHES = 200
_LONGEST_SUBJECT = 100


def proposals(result: Proposals) -> str:
    if not result.proposals:
        return "no open proposals"
    lines = [line for each in result.proposals[:_MOST_PROPOSALS] for line in proposal_lines(each)]
    if (more := len(result.proposals) - _MOST_PROPOSALS) > 0:
        lines.append(f"and {more} newer ones, listed by --json")
    return "\n".join([*lines, *next_lines(after_proposals(result))])


def after_proposals(result: Proposals) -> str | None:
    return f"wikitool proposal show {result.proposals[0].id}" if result.proposals else None


def proposal_lines(proposal: Summary) -> list[str]:
    files = plural(len(proposal.counted), "file")
    lines = [f"{proposal.id}  {files}, by {proposal.author}: {_subject(proposal.message)}"]
    if proposal.conflicts:
        lines.append(f"  in the way, changed since: {one_line(some(proposal.conflicts, 10))}")
    return lines


def decided(result: Decided) -> str:
    lines = finding_lines(result.findings)
    if result.error:
        return "\n".join(lines)
    if result.verdict == "rejected":
        lines.append(f"{_verb(result, 'reject')} proposal {result.id}")
    else:
        files = plural(len(result.gate.counted) if result.gate else 0, "file")
        without = f", without {one_line(some(result.left_out, 20))}" if result.left_out else ""
        lines.append(f"{_verb(result, 'accept')} {files} of proposal {result.id}{without}")
    if result.kept and not result.dry_run:
        lines.append(
            f"what was not published stays on {result.kept}; {result.note} tells the agent"
        )
    return "\n".join([*lines, outcome(result)])


def marked(result: Marked) -> str:
    if result.error:
        return ""
    if result.was_seen:
        return f"all up to {result.seen[:10]} is marked as seen already"
    return f"{_verb(result, 'mark')} all up to {result.seen[:10]} as seen\n{outcome(result)}"


def flagged(result: Flagged) -> str:
    if result.error:
        return "\n".join(finding_lines(result.findings))
    return f"{_verb(result, 'add')} {result.note}\n{outcome(result)}"


def after_delivery(result: Delivered) -> str | None:
    return DO_IT if result.dry_run and not result.error else None


def history(result: History) -> str:
    if not result.publishes:
        return "nothing was published"
    lines = [publish_line(each) for each in result.publishes[:_MOST_PUBLISHES]]
    if (more := len(result.publishes) - _MOST_PUBLISHES) > 0:
        lines.append(f"and {more} older ones, listed by --json")
    elif result.more:
        lines.append("there are older ones; --limit 0 lists all")
    return "\n".join([*lines, *next_lines(after_history(result))])


def after_history(result: History) -> str | None:
    if not result.publishes:
        return None
    return f"wikitool review --since {result.since[:12] if result.since else 'seen'}"


def publish_line(publish: Publish) -> str:
    files = plural(len(publish.pages), "file") + (", approved" if publish.approved else "")
    start = f"{publish.commit[:10]} {publish.date[:10]} {publish.author}"
    return f"{start}: {_subject(publish.subject)} ({files}: {one_line(some(publish.pages, 3))})"


def _subject(message: str) -> str:
    return clipped(message.partition("\n")[0], _LONGEST_SUBJECT)


def _verb(result: Delivered, verb: str) -> str:
    return f"would {verb}" if result.dry_run else f"{verb}ed"


def outcome(result: Delivered) -> str:
    if result.commit is None:
        return "dry run: nothing was pushed"
    if result.pushed:
        return f"published {result.commit[:10]} to {result.destination}"
    reason = "`wikitool publish` pushes it" if result.destination else "there is no remote"
    return f"committed {result.commit[:10]}, not pushed: {reason}"

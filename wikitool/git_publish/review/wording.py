"""Words for `review` in a terminal."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from wikitool.claims.wording import doubt_line
from wikitool.lint.wording import finding_lines
from wikitool.result import plural, some
from wikitool.wording import Wording
from wikitool.wording.escaping import one_line
from wikitool.wording.lines import PUBLISH, support_counts

if TYPE_CHECKING:
    from wikitool.git_publish.review.concern import Concern
    from wikitool.git_publish.review.files import File, NewClaim
    from wikitool.git_publish.review.model import Fold, Review
    from wikitool.git_publish.review.order import Entry
    from wikitool.git_publish.review.proposal import ProposalReview
    from wikitool.git_publish.review.since import PublishedReview

_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
_MOST_FOLDED_SENTENCES = 10
_MEND_FIRST = "its errors stop a publish, approved or not; `wikitool lint --new` lists them"


def _review(review: Review) -> str:
    gate = review.gate
    if not gate.counted:
        return f"nothing to review: {gate.account}"
    lines = [f"{gate.account} (to {review.branch}; the gate stops at {gate.threshold})"]
    lines += _body(review)
    if review.findings:
        return "\n".join([*lines, "", _MEND_FIRST])
    if review.needs_approval:
        verdict = "to approve exactly this"
    else:
        verdict = "no approval is needed; to publish exactly this"
    return "\n".join([*lines, "", f"{verdict}, run:", f"  {review.command}"])


def _proposal(review: ProposalReview) -> str:
    proposal = review.proposal
    lines = [
        f"proposal {proposal.id}, by {proposal.author} on {proposal.date[:10]}: "
        f"{plural(len(proposal.counted), 'counted file')} to {review.branch}",
        _indented(proposal.message),
        *_body(review),
        "",
    ]
    if review.command == review.command_to_reject:
        return "\n".join([*lines, "no part of it can be published; run:", f"  {review.command}"])
    what = f"all but {one_line(some(review.left_out))}" if review.left_out else "exactly this"
    lines += ["to reject it, run:", f"  {review.command_to_reject}"]
    return "\n".join([*lines, f"to accept {what}, run:", f"  {review.command}"])


def _published(review: PublishedReview) -> str:
    start = "the beginning"
    if review.since and review.since_date:
        start = f"{review.since[:10]} of {review.since_date[:10]}"
    lines = [f"open proposals: {some(review.proposals)}"] if review.proposals else []
    if review.is_empty:
        return "\n".join([f"nothing was published since {start}", *lines])
    publishes = "1 publish" if review.publishes == 1 else f"{review.publishes} publishes"
    files = ", ".join(f"{number} {change}" for change, number in review.changes.items())
    lines.insert(0, f"{publishes} since {start}, {review.approved} approved; files: {files or 0}")
    lines += _body(review)
    unlisted = Counter(review.attention_counts) - Counter(each.kind for each in review.attention)
    left_out = [f"{number} more of '{kind}'" for kind, number in unlisted.items()]
    if review.not_shown:
        left_out.append(f"the changes in {plural(review.not_shown, 'file')}")
    if left_out:
        lines += ["", f"not shown: {', '.join(left_out)}; --limit 0 shows all"]
    return "\n".join(
        [*lines, "", f"to mark {_all_of(review)} as seen, run:", f"  {review.command}"]
    )


def _all_of(review: PublishedReview) -> str:
    unlisted = sum(review.attention_counts.values()) - len(review.attention)
    left_out = [plural(unlisted, "concern")] if unlisted else []
    left_out += [plural(review.not_shown, "changed file")] if review.not_shown else []
    return f"all this and the {' and '.join(left_out)} not shown" if left_out else "all this"


def _body(review: Review) -> list[str]:
    lines = []
    if any(review.claims.values()):
        lines.append(support_counts(review.claims, "new or changed claim"))
    lines += finding_lines(review.findings)
    if review.html:
        lines.append(f"wrote {review.html}")
    else:
        lines += _details(review)
    return lines


def _details(review: Review) -> list[str]:
    from wikitool.git_publish.review.order import entries_of

    lines = ["", "Needs attention"] if review.attention else []
    for each in review.attention:
        lines.append(f"  {each.kind}: {one_line(each.path)}{_in_brackets(each.detail)}")
    for fold in review.folded:
        lines += ["", *_fold_lines(fold, review.edits)]
    brief = []
    for entry in entries_of(review.files):
        if entry.part.is_brief and not review.is_unabridged:
            brief.append(_entry_line(entry))
        else:
            lines += [line for file in entry.files for line in ("", *_file_lines(file))]
    return [*lines, "", "=== a line each; --open shows their text", *brief] if brief else lines


def _entry_line(entry: Entry) -> str:
    first, *others = (one_line(file.path) for file in entry.files)
    paths = f"{first} with {', '.join(others)}" if others else first
    claims = sum(len(file.claims) for file in entry.files)
    what = {"sources": "source", "confirmed": plural(claims, "confirmed claim")}
    return f"  {entry.first.change}, {what.get(entry.part, entry.part)}: {paths}"


def _fold_lines(fold: Fold, reworded: list[Concern]) -> list[str]:
    edits, files = fold
    paths = {file.path for file in files}
    # The same words can mean something else in each sentence.
    sentences = dict.fromkeys(
        "".join(_marked(*piece) for piece in sentence.pieces)
        for concern in reworded
        if concern.path in paths
        for sentence in concern.sentences
    )
    more = len(sentences) - _MOST_FOLDED_SENTENCES
    return [
        f"=== the same edit in {len(files)} files",
        *(_indented(_marked("removed", old) + _marked("added", new)) for old, new in edits),
        "  in " + ", ".join(one_line(file.path) for file in files),
        *map(_indented, list(sentences)[:_MOST_FOLDED_SENTENCES]),
        *([f"  and {plural(more, 'more sentence')}; --open shows all"] if more > 0 else []),
    ]


def _file_lines(file: File) -> list[str]:
    name = f"{file.old_path} -> {file.path}" if file.old_path else file.path
    lines = [f"=== {file.change} {one_line(name)}{_in_brackets(file.remark)}"]
    for line, pieces in file.hunks:
        marked = "".join(_marked(kind, text) for kind, text in pieces)
        lines += [f"  @ line {line}", _indented(marked)]
    for quote in file.quotations:
        lines += [_claim_line(claim) for claim in quote.claims if not claim.doubts]
        lines.append(f'  quotation, {quote.status}: "{quote.text}"')
        lines.append(f"    {quote.source}, {quote.place or 'no place'}: {quote.passage}")
    for claim in file.claims:
        if claim.doubts or (claim.derived and not claim.quotations):
            lines += [_claim_line(claim), *(f"    {doubt_line(each)}" for each in claim.doubts)]
    return lines


def _claim_line(claim: NewClaim) -> str:
    derived = ", its figures derived" if claim.derived else ""
    return f"  claim at line {claim.line}, {claim.support}{derived}: {claim.text}"


def _in_brackets(remark: str) -> str:
    return f" ({remark})" if remark else ""


def _marked(kind: str, text: str) -> str:
    if not text:
        return ""
    line_end = "\n" if text.endswith("\n") else ""
    return _MARKS[kind].format(text.removesuffix("\n")) + line_end


def _indented(text: str) -> str:
    """Give page text a margin, so that it cannot pose as a part of the review."""
    return "\n".join(f"  | {line}" for line in text.removesuffix("\n").split("\n"))


def _after_review(review: Review) -> str | None:
    """The next step. The approving command holds the token, so it is addressed to a person."""
    if not review.gate.counted:
        return None
    if review.findings:
        return _MEND_FIRST
    return f"a person approves with: {review.command}" if review.needs_approval else PUBLISH


def _after_proposal(review: ProposalReview) -> str:
    return f"a person decides with: {review.command}"


def _after_catching_up(review: PublishedReview) -> str | None:
    if review.is_empty:
        return None
    return f"a person marks {_all_of(review)} as seen with: {review.command}"


def _holds_source_text(review: Review) -> bool:
    """Whether the review shows anything: any counted file may be a source, or quote one."""
    return bool(review.gate.counted or review.attention)


WORDINGS = {
    "Review": Wording(_review, _after_review, _holds_source_text),
    "ProposalReview": Wording(_proposal, _after_proposal, _holds_source_text),
    "PublishedReview": Wording(_published, _after_catching_up, _holds_source_text),
}

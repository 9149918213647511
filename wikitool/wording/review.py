"""Words for `review` in a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikitool.wording import Wording
from wikitool.wording.claims import doubt_line
from wikitool.wording.escaping import one_line
from wikitool.wording.lines import PUBLISH, support_counts
from wikitool.wording.lint import finding_lines

if TYPE_CHECKING:
    from wikitool.review.claims import NewClaim
    from wikitool.review.files import File
    from wikitool.review.model import Fold, Review

_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


def _review(review: Review) -> str:
    gate = review.gate
    if not gate.counted:
        return f"nothing to review: {gate.account}"
    lines = [f"{gate.account} (to {review.branch}; the gate stops at {gate.threshold})"]
    if any(review.claims.values()):
        lines.append(support_counts(review.claims, "new or changed claim"))
    lines += finding_lines(review.findings)
    if review.html:
        lines.append(f"wrote {review.html}")
    else:
        lines += _details(review)
    if review.needs_approval:
        verdict = "to approve exactly this"
    else:
        verdict = "no approval is needed; to publish exactly this"
    return "\n".join([*lines, "", f"{verdict}, run:", f"  {review.command}"])


def _details(review: Review) -> list[str]:
    lines = ["", "Needs attention"] if review.attention else []
    for kind, path, detail in review.attention:
        lines.append(f"  {kind}: {one_line(path)}{_in_brackets(detail)}")
    for fold in review.folded:
        lines += ["", *_fold_lines(fold)]
    for file in review.files:
        lines += ["", *_file_lines(file)]
    return lines


def _fold_lines(fold: Fold) -> list[str]:
    edits, files = fold
    return [
        f"=== the same edit in {len(files)} files",
        *(_indented(_marked("removed", old) + _marked("added", new)) for old, new in edits),
        "  in " + ", ".join(one_line(file.path) for file in files),
    ]


def _file_lines(file: File) -> list[str]:
    name = f"{file.old_path} -> {file.path}" if file.old_path else file.path
    lines = [f"=== {file.change} {one_line(name)}{_in_brackets(file.remark)}"]
    for line, pieces in file.hunks:
        marked = "".join(_marked(kind, text) for kind, text in pieces)
        lines += [f"  @ line {line}", _indented(marked)]
    for quote in file.quotations:
        lines += [_claim_line(claim) for claim in quote.claims]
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
    """Page text gets a margin, so that it cannot pose as a part of the review."""
    return "\n".join(f"  | {line}" for line in text.removesuffix("\n").split("\n"))


def _after_review(review: Review) -> str | None:
    """The command holds the token, so it is never an agent's own next step."""
    if not review.gate.counted:
        return None
    return f"a person approves with: {review.command}" if review.needs_approval else PUBLISH


# Any counted file may be a source, or quote one.
WORDINGS = {"Review": Wording(_review, _after_review, lambda review: bool(review.gate.counted))}

"""Words for `audit`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikitool.claims.audit.brief import prompt_for
from wikitool.result import clipped, plural
from wikitool.wording import Wording
from wikitool.wording.escaping import one_line
from wikitool.wording.lines import next_lines, support_counts

if TYPE_CHECKING:
    from wikitool.claims.audit.batches import AuditBatch
    from wikitool.claims.audit.estimate import Estimate
    from wikitool.claims.audit.grade import AuditFinding, Graded
    from wikitool.claims.audit.report import AuditReport
    from wikitool.claims.audit.unattended import AuditRun

_MOST_FINDINGS = 20
_LONGEST_TEXT = 200
_SAMPLE = "wikitool audit --sample 50"
_REPORT = "wikitool audit --report"
_MEND = "wikitool claims --support doubtful"


def estimate_line(estimate: Estimate) -> str:
    shares = f"{estimate.low:.0%} to {estimate.high:.0%}"
    sampled = f"{estimate.wrong} of {estimate.sample} drawn at random on {estimate.date}"
    sampled += f", and {estimate.lost} more changed unread" if estimate.lost else ""
    if estimate.unsettled:
        sampled += f", and {estimate.unsettled} more may rest on sources that are not stored"
    return f"{shares} of the claims with a source are wrong ({sampled}; 95% interval)"


def _batch(result: AuditBatch) -> str:
    if result.dry_run:
        return f"{plural(result.left, 'claim')} would be handed out; nothing was judged"
    lines = _graded(result.graded) if result.graded else []
    if result.items:
        lines += ["", prompt_for(result.items)] if lines else [prompt_for(result.items)]
        lines.append(f"{plural(result.left, 'claim')} left after this batch")
    elif not result.error:
        lines.append("no claim is left to read here")
    if result.unreadable:
        passed_over = plural(result.unreadable, "claim")
        lines.append(f"{passed_over} passed over: their sources have no text")
    if result.estimate:
        lines.append(estimate_line(result.estimate))
    return "\n".join([*lines, *next_lines(_after_batch(result))])


def _after_batch(result: AuditBatch) -> str:
    return "give the answers to `wikitool audit --answers -`" if result.items else _REPORT


def _graded(graded: Graded) -> list[str]:
    if graded.set_aside:
        return [
            "set aside: too many controls were answered wrongly, so nothing was recorded; "
            "read each item's passages before you answer it"
        ]
    lines = [f"recorded {plural(graded.recorded, 'verdict')}", *_findings(graded.findings)]
    if graded.second_looks:
        lines.append(f"{graded.second_looks} will come again with more of the source")
    for text in graded.unquoted[:_MOST_FINDINGS]:
        lines.append(f"will come again, to be quoted in the source's own whole words: {text[:80]}")
    return lines


def _findings(findings: list[AuditFinding], total: int = 0) -> list[str]:
    lines = []
    for each in findings[:_MOST_FINDINGS]:
        text = clipped(each.text, _LONGEST_TEXT)
        lines.append(f"{one_line(each.path)}:{each.line}: {each.verdict}: {text}")
        lines += [f"  {one_line(each.reason)}"] if each.reason else []
    if (more := max(total, len(findings)) - _MOST_FINDINGS) > 0:
        lines.append(f"and {more} more; `{_MEND}` lists them")
    return lines


def _run(result: AuditRun) -> str:
    batches = f"{result.batches} batch" + "es" * (result.batches != 1)
    lost = f", {result.lost} of them lost" if result.lost else ""
    lines = [
        *_findings(result.findings),
        f"recorded {plural(result.recorded, 'verdict')} in {batches}{lost}; {result.left} left",
        *([estimate_line(result.estimate)] if result.estimate else []),
    ]
    return "\n".join([*lines, *next_lines(_after_run(result))])


def _after_run(result: AuditRun) -> str | None:
    return None if result.error else _MEND if result.findings else _REPORT


def _report(result: AuditReport) -> str:
    if estimate := result.estimate:
        lines = [estimate_line(estimate)]
        age = {None: "", 0: "that is from today; "}.get(
            result.days_old, f"that is {plural(result.days_old or 0, 'day')} old; "
        )
        lines.append(f"{age}{estimate.partly} of the sample were only partly supported")
        lines += [f"  before: {estimate_line(each)}" for each in result.trend[-2:-5:-1]]
    else:
        lines = ["there is no estimate yet: no random sample has been read"]
    if result.left_in_sample:
        lines.append(f"{result.left_in_sample} of the newest sample wait to be read")
    given = ", ".join(f"{number} {name}" for name, number in result.verdicts.items() if number)
    wrong = result.verdicts["contradicted"] + result.verdicts["unsupported"]
    lines += [
        f"{result.unsourced:.0%} of all claims have no source, and lie outside any estimate",
        support_counts(result.claims),
        f"verdicts: {given or 'none'}; {plural(result.left, 'claim')} with a source still unread",
        *_findings(result.findings, wrong),
    ]
    return "\n".join([*lines, *next_lines(_after_report(result))])


def _after_report(result: AuditReport) -> str | None:
    if result.left_in_sample:
        return "wikitool audit"
    if result.findings:
        return _MEND
    if not result.left:
        return None
    return "wikitool audit" if result.estimate else _SAMPLE


WORDINGS = {
    "AuditBatch": Wording(_batch, _after_batch, lambda result: bool(result.items)),
    "AuditRun": Wording(_run, _after_run, lambda result: bool(result.findings)),
    "AuditReport": Wording(_report, _after_report, lambda result: bool(result.findings)),
}

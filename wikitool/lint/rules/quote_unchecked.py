"""A quotation could not be verified: its source has no readable text, or a gap is too short.

A gap of under four words could hide a "not", so the finding shows what was left out.
"""

from collections.abc import Iterator

from wikitool.evidence.citations import citations_of
from wikitool.evidence.quotations import brief, quotations_with_status
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.page.outline import Outline
from wikitool.wiki.snapshot import Snapshot


def check(scope: Scope) -> Iterator[Flaw]:
    for each in quotations_with_status(scope.snapshot, "unchecked"):
        if each.problem:
            message = f"{brief(each.text)} cannot be checked: {each.problem}"
            action = "ingest a readable version of the source with --supersedes"
        else:
            message = f'{brief(each.text)} leaves out "{each.left_out}" ({each.raw}, {each.place})'
            action = "quote the passage without the gap"
        yield Flaw(each.line, message, action, each.text, path=each.path)


def check_other_targets(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    for cited, resolution, source, _ in citations_of(snapshot, path, outline):
        if resolution.path and not source:
            for text in cited.quotations:
                message = f"{brief(text)} cannot be checked: {resolution.path} has no raw file"
                yield Flaw(cited.line, message, "cite the ingested source instead", text)


RULE = Rule(
    "quote-unchecked",
    "warning",
    reason=__doc__,
    example={
        "raw/advice.txt": "Feeding otters is not allowed in here.\n",
        "kb/Otter.md": 'Do.[^1]\n\n[^1]: [[advice.txt]] "Feeding otters is … allowed in here"\n',
    },
    check_page=check_other_targets,
    check_wiki=check,
)

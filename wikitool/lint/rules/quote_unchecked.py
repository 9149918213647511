"""A quotation could not be verified: its source has no readable text, or a gap is too short.

A gap of under four words could hide a "not", so the finding shows what was left out. Words
that are quoted from a web address, or that were taken for a title, are reported too.
"""

from collections.abc import Iterator

from wikitool.evidence.citations import Citation, citations_of
from wikitool.evidence.quotations import brief, check_all, quotations_with_status
from wikitool.evidence.texts import ONLY_A_POINTER
from wikitool.lint.rule import Flaw, Rule, Scope
from wikitool.page.names import squash
from wikitool.page.outline import Outline
from wikitool.wiki.snapshot import Snapshot


def check(scope: Scope) -> Iterator[Flaw]:
    for each in quotations_with_status(scope.snapshot, "unchecked"):
        if each.problem == ONLY_A_POINTER:  # That is an error, under quote-not-found.
            continue
        if each.problem:
            message = f"{brief(each.text)} cannot be checked: {each.problem}"
            action = "ingest a readable version of the source with --supersedes"
        else:
            message = f'{brief(each.text)} leaves out "{each.left_out}" ({each.raw}, {each.place})'
            action = "quote the passage without the gap"
        yield Flaw(each.line, message, action, each.text, path=each.path)


def check_other_targets(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    for citation in citations_of(snapshot, path, outline):
        cited, target = citation.cited, citation.resolution.path
        if citation.source:
            yield from _titles(snapshot, citation)
        elif target or not cited.required:  # Otherwise it is a broken citation.
            reason = (
                f"{target} has no raw file"
                if target
                else f"{cited.target.shown} is no ingested source"
            )
            for text in cited.quotations:
                message = f"{brief(text)} cannot be checked: {reason}"
                yield Flaw(cited.line, message, "cite the ingested source instead", text)


def _titles(snapshot: Snapshot, citation: Citation) -> Iterator[Flaw]:
    """Words in title case before a link are no quotation, but should then be the work's title."""
    cited, _, source, raw, _ = citation
    if not cited.titles:
        return
    names = [source, *(snapshot.outline(source).face.titles if snapshot.is_page(source) else ())]
    others = [text for text in cited.titles if not any(squash(text) in squash(n) for n in names)]
    checks = check_all(snapshot, ((raw, text) for text in others))
    for text in others:
        if checks[raw, text].status != "verified":
            message = f"{brief(text)} was taken for a title, and is not in {raw}"
            yield Flaw(cited.line, message, "put a quotation after the link", text)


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

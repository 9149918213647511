"""Gather a review: what deserves attention, then each change, with identical edits folded."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from wikitool.evidence.claim_tables import counted
from wikitool.evidence.quotations import Quotation, quotations_in
from wikitool.evidence.support import Support
from wikitool.git.position import locate
from wikitool.git_publish.approving import commands_to_approve
from wikitool.git_publish.changeset import Changeset, drafted
from wikitool.git_publish.checks import blocking
from wikitool.git_publish.gate import assess
from wikitool.git_publish.stopped import Request, recall
from wikitool.git_publish.summary import GateSummary, paired, summarise
from wikitool.layout import SETTINGS_FILE
from wikitool.lint.findings import Finding
from wikitool.page.names import INSTRUCTION_NAMES, fold, stem
from wikitool.result import Result, plural, some
from wikitool.review.files import File, describe
from wikitool.wiki.handle import WikiHandle

_FOLD_FROM = 3
_MOST_FOLDED_EDITS = 4
_LONGEST_FOLDED_EDIT = 300
_MUCH_LOST_WORDS = 20
_MUCH_LOST_SHARE = 0.3
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Concern(NamedTuple):
    kind: str
    path: str
    detail: str


class Fold(NamedTuple):
    edits: list[tuple[str, str]]
    files: list[File]


@dataclass
class Review(Result):
    gate: GateSummary
    branch: str
    needs_approval: bool
    findings: list[Finding]
    attention: list[Concern]
    folded: list[Fold]
    files: list[File]
    command: str
    claims: dict[str, int]  # How many of the new or changed claims have each support.
    html: str | None = None


def review(wiki: WikiHandle, message: str = "") -> Review:
    """Reads only: not even git's object store changes."""
    position = locate(wiki.git)
    stopped = recall(wiki, position.head)
    with drafted(wiki, position, "", read_only=True) as draft:
        changeset, gate = draft.changeset, assess(draft.changeset)
        quoted: dict[str, list[Quotation]] = {}
        for quotation in quotations_in(changeset.candidate, gate.counted):
            quoted.setdefault(quotation.path, []).append(quotation)
        files = [describe(changeset, *each, quoted.get(each[1].path, [])) for each in paired(gate)]
        folded = _folds(files)
        in_folds = {file.path for fold in folded for file in fold.files}
        attention = [
            Concern("loosens a guard", SETTINGS_FILE, reason) for reason in gate.loosenings
        ]
        attention += sorted((c for file in files for c in _concerns(changeset, file)), key=_urgency)
        message = message or stopped.message or f"Update {plural(len(gate.counted), 'file')}"
        return Review(
            gate=summarise(changeset, gate, with_files=False),
            branch=changeset.branch,
            needs_approval=gate.stops,
            findings=blocking(changeset, changeset.commits)[1],
            attention=attention,
            folded=folded,
            files=[file for file in files if file.path not in in_folds],
            command=commands_to_approve(changeset, gate, Request(message, stopped.push)),
            claims=counted(claim.support for file in files for claim in file.claims),
        )


_KINDS = (
    "deleted",
    "lost much text",
    "settings",
    "instructions",
    "not a page",
    "doubtful claim",
    "unverified quotation",
    "derived figure",
    "no citation",
)


def _urgency(concern: Concern) -> int:
    return _KINDS.index(concern.kind)


def _concerns(changeset: Changeset, file: File) -> list[Concern]:
    snapshot, path, found = changeset.candidate, file.path, {}
    if file.change == "deleted":
        found["deleted"] = plural(file.words_before, "word")
    elif file.words_lost >= max(_MUCH_LOST_WORDS, min(200, _MUCH_LOST_SHARE * file.words_before)):
        found["lost much text"] = f"{file.words_lost} of {file.words_before} words"
    if path in (SETTINGS_FILE, changeset.authority.settings.approvers) or "/." in f"/{path}":
        found["settings"] = ""
    elif path.startswith(("instructions/", "skills/")) or fold(stem(path)) in INSTRUCTION_NAMES:
        found["instructions"] = ""
    elif not snapshot.is_page_path(path) and not snapshot.is_raw(path):
        found["not a page"] = file.remark
    if doubtful := [str(quote.line) for quote in file.quotations if quote.status != "verified"]:
        found["unverified quotation"] = f"line {some(doubtful)}"
    if lines := [str(claim.line) for claim in file.claims if claim.support == Support.DOUBTFUL]:
        found["doubtful claim"] = f"line {some(lines)}"
    if lines := [str(claim.line) for claim in file.claims if claim.derived]:
        found["derived figure"] = f"line {some(lines)}"
    if file.uncited:
        found["no citation"] = f"new text at line {some(list(map(str, file.uncited)))}"
    return [Concern(kind, path, detail) for kind, detail in found.items()]


def _folds(files: list[File]) -> list[Fold]:
    groups: dict[tuple[tuple[str, str], ...], list[File]] = {}
    for file in files:
        edits = _edits(file)
        is_small = 0 < len(edits) <= _MOST_FOLDED_EDITS
        is_small = is_small and all(len(old + new) <= _LONGEST_FOLDED_EDIT for old, new in edits)
        has_evidence = file.quotations or any(claim.doubts for claim in file.claims)
        if is_small and file.change == "modified" and not file.remark and not has_evidence:
            groups.setdefault(edits, []).append(file)
    return [Fold(list(edits), group) for edits, group in groups.items() if len(group) >= _FOLD_FROM]


def _edits(file: File) -> tuple[tuple[str, str], ...]:
    edits = set()
    for hunk in file.hunks:
        for is_same, run in groupby(hunk.pieces, key=lambda piece: piece.kind == "same"):
            if not is_same:
                sides = {piece.kind: piece.text for piece in run}
                old, new = sides.get("removed", ""), sides.get("added", "")
                # Each page had its own date before the stamp.
                is_stamp = _DATE.fullmatch(old) and "updated:" in hunk.pieces[0].text
                edits.add(("(its date)" if is_stamp else old, new))
    return tuple(sorted(edits))

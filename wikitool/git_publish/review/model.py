"""Gather a review: what deserves attention, then each change, with identical edits folded."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from wikitool.claims.rows import Quotation
from wikitool.claims.verdict import Support
from wikitool.claims.verdicts import counted, quotations_in
from wikitool.git.position import locate
from wikitool.git_publish.gate.approval import commands_to_approve
from wikitool.git_publish.gate.assessment import Gate, assess
from wikitool.git_publish.gate.changeset import Changeset, drafted
from wikitool.git_publish.gate.checks import blocking
from wikitool.git_publish.gate.past import Step
from wikitool.git_publish.gate.stopped import Request, recall
from wikitool.git_publish.gate.summary import GateSummary, paired, summarise
from wikitool.git_publish.review.attention import concerns_about
from wikitool.git_publish.review.comparison import compare
from wikitool.git_publish.review.concern import Concern, ranked
from wikitool.git_publish.review.files import (
    File,
    Version,
    as_new_claim,
    as_new_quotation,
    uncited_lines,
    version_of,
)
from wikitool.git_publish.review.order import in_order
from wikitool.git_publish.review.trails import trails_through
from wikitool.git_publish.review.word_diff import word_diff
from wikitool.lazy import lazy, regex
from wikitool.lint.findings import Finding
from wikitool.result import Result, plural
from wikitool.wiki.git_tree import GitTree
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.source_records import record_path
from wikitool.wiki.tree import Tree

_FOLD_FROM = 3
_MOST_FOLDED_EDITS = 4
_LONGEST_FOLDED_EDIT = 300
_DATE = regex(r"\d{4}-\d\d-\d\d")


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
    # The reworded claims that `attention` does not list.
    edits: list[Concern] = field(default_factory=list, repr=False)
    versions: dict[str, Version] = field(default_factory=dict, repr=False)  # Of the files shown.
    is_unabridged: bool = field(default=False, repr=False)  # No file is cut to one line.


def review(wiki: WikiHandle, message: str = "") -> Review:
    """Review the work tree. This only reads: not even git's object store changes."""
    position = locate(wiki.git)
    stopped = recall(wiki, position.head)
    with drafted(wiki, position, "", read_only=True) as draft:
        changeset, gate = draft.changeset, assess(draft.changeset)
        message = message or stopped.message or f"Update {plural(len(gate.counted), 'file')}"
        command = commands_to_approve(changeset, gate, Request(message, stopped.push))
        return review_of(changeset, gate, blocking(changeset, changeset.commits)[1], command)


def review_of(changeset: Changeset, gate: Gate, findings: list[Finding], command: str) -> Review:
    """The review of a changeset, with every pending change in full."""
    compared = ComparedChanges(changeset, gate)
    files = [compared.file(path) for path in compared.paths]
    attention = compared.attention(files)
    return compared.as_review(compared.in_order(files, attention), attention, findings, command)


class ComparedChanges:
    """The pending changes of a changeset, with their claims compared."""

    def __init__(
        self,
        changeset: Changeset,
        gate: Gate,
        steps: Sequence[Step] | None = None,
        in_full: bool = True,
    ) -> None:
        """`steps` are the commits of a change that is published already."""
        self._changeset = changeset
        self._gate = gate
        self._is_published = steps is not None
        self._approved = _always_approved(steps or ())
        self._paired = {each[1].path: each for each in paired(gate)}
        self.paths = list(self._paired)  # Deletions first, and new files last.
        # After an approval that waits to be pushed, the pending changes start from that commit.
        before, after = changeset.published, changeset.candidate
        if gate.since != before.tree.name:
            tree = Tree(changeset.git, gate.since, changeset.prefix)
            before = GitTree(tree, after.settings, after.catalog)
        trails = trails_through(steps or (), after)
        self._comparison = compare(before, after, gate.pending, gate.renames, trails, in_full)
        self._source_pages = {
            path: page
            for page, source in after.sources.items()
            for path in (page, *source.files, record_path(source.raw))
        }
        self._versions: dict[str, Version] = {}
        self.edited = self._comparison.edited

    def file(self, path: str, in_full: bool = True) -> File:
        """One file's entry. Without `in_full`, it holds enough to rank the file, and no diff."""
        after, comparison = self._changeset.candidate, self._comparison
        kind, _, origin = self._paired[path]
        claims = [as_new_claim(after, judged, in_full) for judged in comparison.fresh.get(path, ())]
        file = File(
            path, kind, origin, "", 0, 0, [], [], [], claims, self._source_pages.get(path, "")
        )
        is_covered = after.is_page(path) and all(c.support != Support.UNCITED for c in claims)
        if not in_full and kind == "added" and (is_covered or after.is_raw(path)):
            return file  # Its text would add nothing.
        _, old, new, _, remark = self._version(path)
        old_words = Counter(old.split() if kind != "added" else ())  # An earlier version is kept.
        lost = old_words - Counter(new.split())
        for taker in map(self._version, comparison.moved_to.get(path, ())):
            lost -= Counter(taker.new.split()) - Counter(taker.old.split())
        givers = map(self._version, comparison.moved_from.get(path, ()))
        known = "\n".join([old, *(giver.old for giver in givers)])
        flat_known = " ".join(known.split())
        in_use = {text for claim in claims for text in claim.quotations}
        quoted = self._quotations[path] if in_full else []
        quoted = [each for each in quoted if each.text not in flat_known or each.text in in_use]
        is_prose = after.is_page(path) and after.outline(path).face.type != "source"
        return file._replace(
            remark=remark,
            words_before=old_words.total(),
            words_lost=lost.total(),
            hunks=word_diff(old, new) if in_full else [],
            quotations=[as_new_quotation(after, each, claims) for each in quoted],
            uncited=uncited_lines(known, new, claims) if is_prose else [],
        )

    def in_order(self, files: list[File], attention: list[Concern]) -> list[File]:
        return in_order(files, attention, self.edited, self._approved, self._is_published)

    def attention(self, files: list[File]) -> list[Concern]:
        """What needs a person's attention in these files, the gravest first."""
        found = [Concern("loosens a guard", at, why) for why, at in self._gate.loosenings.items()]
        found += self._comparison.concerns
        # An approver is told of every deletion. Once published, a merged page only counts as moved.
        merged = self._comparison.emptied if self._is_published else set()
        for file in files:
            if file.change != "deleted" or file.path not in merged:
                found += concerns_about(self._changeset, file)
        if self._is_published:  # The claim of such a quotation is listed as doubtful.
            found = [concern for concern in found if concern.kind != "unverified quotation"]
        return ranked(found)

    def as_review(
        self, files: list[File], attention: list[Concern], findings: list[Finding], command: str
    ) -> Review:
        folded = _folds(files, {concern.path for concern in attention if concern.sentences})
        in_folds = {file.path for fold in folded for file in fold.files}
        fresh = self._comparison.fresh.values()
        return Review(
            gate=summarise(self._changeset, self._gate),
            branch=self._changeset.branch,
            needs_approval=self._gate.stops,
            findings=findings,
            attention=attention,
            folded=folded,
            files=[file for file in files if file.path not in in_folds],
            command=command,
            claims=counted(judged.support for page in fresh for judged in page),
            edits=self._comparison.edits,
            versions={file.path: self._version(file.path) for file in files},
        )

    def _version(self, path: str) -> Version:
        if path not in self._versions:
            self._versions[path] = version_of(self._changeset.candidate, *self._paired[path][:2])
        return self._versions[path]

    @lazy
    def _quotations(self) -> dict[str, list[Quotation]]:
        after, by_page = self._changeset.candidate, defaultdict(list)
        for each in quotations_in(after, list(filter(after.is_page, self.paths))):
            by_page[each.path].append(each)
        return by_page


def _always_approved(steps: Sequence[Step]) -> set[str]:
    """The paths that no step changed without a person's approval."""
    unapproved = {
        path
        for step in steps
        if not step.is_approved
        for path in {change.path for change in step.changes} - step.approved_part
    }
    return {change.path for step in steps for change in step.changes} - unapproved


def _folds(files: list[File], kept_apart: Collection[str]) -> list[Fold]:
    groups: dict[tuple[tuple[str, str], ...], list[File]] = {}
    for file in files:
        edits = _edits(file)
        is_small = 0 < len(edits) <= _MOST_FOLDED_EDITS
        is_small = is_small and all(len(old + new) <= _LONGEST_FOLDED_EDIT for old, new in edits)
        has_evidence = file.quotations or any(claim.doubts for claim in file.claims)
        is_plain = not (file.remark or has_evidence or file.path in kept_apart)
        if is_small and is_plain and file.change == "modified":
            groups.setdefault(edits, []).append(file)
    return [Fold(list(edits), group) for edits, group in groups.items() if len(group) >= _FOLD_FROM]


def _edits(file: File) -> tuple[tuple[str, str], ...]:
    edits = set()
    for hunk in file.hunks:
        for is_same, run in groupby(hunk.pieces, key=lambda piece: piece.kind == "same"):
            if not is_same:
                sides = {piece.kind: piece.text for piece in run}
                old, new = sides.get("removed", ""), sides.get("added", "")
                # The old dates differ from page to page, which must not prevent a fold.
                is_stamp = _DATE.fullmatch(old) and "updated:" in hunk.pieces[0].text
                edits.add(("(its date)" if is_stamp else old, new))
    return tuple(sorted(edits))

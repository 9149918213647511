"""The Mass-Update Gate: what counts, what was approved already, and whether a person must look."""

from dataclasses import dataclass

from wikitool.git.history import APPROVAL_TRAILER, SIGNATURE_TRAILER, Commit, is_mentioned
from wikitool.git.refs import merge_base
from wikitool.git.trees import Change, renames
from wikitool.git_publish.gate.changes import GATE_EXEMPT_PREFIXES, TOKEN_DIGITS, digest_of
from wikitool.git_publish.gate.changeset import Changeset
from wikitool.git_publish.gate.counted import (
    counted_changes,
    counted_since,
    is_work,
    paths_to_count,
)
from wikitool.git_publish.gate.loosenings import (
    changed_automation,
    changed_corrections,
    looser_settings,
)
from wikitool.git_publish.gate.past import MOST_STARTS
from wikitool.git_publish.gate.signatures import Signature, signer_of
from wikitool.git_publish.gate.unreviewed import Unreviewed, unreviewed_with
from wikitool.layout import SETTINGS_FILE, kept_path
from wikitool.lint.generated.expected import expected_files
from wikitool.wiki.tree import Tree


@dataclass
class Gate:
    """The gate's judgement of one changeset."""

    pending: list[Change]  # Counted, and not approved yet.
    renames: dict[str, str]
    work: int  # How many changed files are exempt for lying under work/.
    generated: int  # How many are exempt as generated.
    threshold: int
    loosenings: dict[str, str]  # Each reason, with the path of its file.
    digest: str
    since: str | None  # The commit that the count starts after.
    spent_nonces: set[str]  # Of the signatures that this changeset's commits have used.
    unreviewed: Unreviewed | None = None

    @property
    def counted(self) -> list[str]:
        return paths_to_count(self.pending, self.renames)

    @property
    def token(self) -> str:
        return self.digest[:TOKEN_DIGITS]

    @property
    def stops(self) -> bool:
        is_overdue = bool(self.pending and self.unreviewed and self.unreviewed.is_reached)
        return self.stops_by_itself or is_overdue

    @property
    def stops_by_itself(self) -> bool:
        """Whether the changeset stops even without the limit on unreviewed files."""
        return len(self.counted) >= self.threshold or bool(self.loosenings)


def assess(changeset: Changeset, *, trusts_markers: bool = False) -> Gate:
    """Judge a changeset. With `trusts_markers`, its generated files are taken to be fresh."""
    published, candidate = changeset.base, changeset.candidate.tree
    limits = changeset.authority.settings
    expected = None if trusts_markers else expected_files(changeset.candidate, changeset.log)
    counted = counted_changes(changeset.authority, candidate, changeset.changes, expected)
    work = sum(is_work(changeset.authority, change.path) for change in changeset.changes)
    approved, since, nonces = _approved_changes(changeset)
    pending = _not_yet_approved(approved, counted, candidate)
    guards = {SETTINGS_FILE, limits.approvers}
    settings_are_approved = since != published.name and not any(c.path in guards for c in pending)
    looser = {} if settings_are_approved or not pending else looser_settings(published, candidate)
    gate = Gate(
        pending=pending,
        renames=_renames(changeset, since, pending),
        work=work,
        generated=len(changeset.changes) - work - len(counted),
        threshold=limits.threshold,
        loosenings=looser
        | changed_automation(candidate, pending)
        | changed_corrections(candidate, pending, counted),
        digest=digest_of(changeset.branch, pending, changeset.prefix),
        since=since,
        spent_nonces=nonces,
    )
    gate.unreviewed = unreviewed_with(changeset, gate.counted, gate.renames)
    return gate


def as_one_change(changeset: Changeset) -> Gate:
    """Describe a published range for a review: every counted change is pending, approved or not."""
    published, candidate = changeset.base, changeset.candidate.tree
    counted = counted_changes(changeset.authority, candidate, changeset.changes)
    work = sum(is_work(changeset.authority, change.path) for change in changeset.changes)
    looser = looser_settings(published, candidate) if published.name else {}
    return Gate(
        pending=counted,
        renames=_renames(changeset, published.name, counted),
        work=work,
        generated=len(changeset.changes) - work - len(counted),
        threshold=changeset.authority.settings.threshold,
        loosenings=looser | changed_automation(candidate, counted),
        digest="",
        since=published.name,
        spent_nonces=set(),
    )


def accepted_signer(
    changeset: Changeset, signature: Signature, digest: str, spent: set[str]
) -> str | None:
    """The signer, if they are on the published list and this signature was never used before."""
    authority = changeset.authority
    if signature.nonce in spent:
        return None
    if authority.name and is_mentioned(changeset.git, authority.name, signature.nonce):
        return None
    return signer_of(signature, digest, authority)


def _approved_changes(changeset: Changeset) -> tuple[list[Change], str | None, set[str]]:
    """The counted changes that valid approvals cover, the newest such commit, and their nonces.

    An approval holds only a digest of what the person was shown. To learn what that was, we work
    out what they could have been shown, and see whether its digest is the same.

        published -- A -- B* -- C -- D*          * holds an approval

    Usually the person saw all that was unapproved at the time: A and B for B*, then C and D for D*.

    In a pull request the range starts earlier than the person's did. If A had been pushed to the
    branch already, they saw B alone. So each recent commit is tried as the start too. Then B is
    approved, and A still counts.
    """
    git, prefix, published = changeset.git, changeset.prefix, changeset.base.name
    approved: list[Change] = []
    since, nonces = published, set[str]()
    for number, commit in enumerate(changeset.commits):
        if APPROVAL_TRAILER not in commit.trailers:
            continue
        # If upstream was merged in later, this commit does not descend from the published state.
        # It is compared with the last commit that the two have in common.
        fork = Tree(git, published and merge_base(git, published, commit.id), prefix)
        tree = Tree(git, commit.id, prefix)
        # Generated files are not checked here: only the candidate's ship, and are checked.
        counted = counted_since(changeset.authority, tree, fork.name)
        if _has_approval_for(changeset, commit, _not_yet_approved(approved, counted, tree), nonces):
            approved, since = counted, commit.id
            continue
        for start in reversed(changeset.commits[:number][-MOST_STARTS:]):
            window = counted_since(changeset.authority, tree, start.id)
            if _has_approval_for(changeset, commit, window, nonces):
                approved, since = _with_window(approved, window, fork), commit.id
                break
    if _is_voided(approved, changeset.changes):
        return [], published, nonces
    return approved, since, nonces


def _with_window(approved: list[Change], window: list[Change], fork: Tree) -> list[Change]:
    """Add the changes of `window`, except to a file that holds an earlier, unapproved change."""
    by_path = {change.path: change for change in approved}
    for path, old, new in window:
        original = fork.entries.get(path)
        if old == (by_path[path].new if path in by_path else original):
            by_path[path] = Change(path, original, new)
    return list(by_path.values())


def _has_approval_for(
    changeset: Changeset, commit: Commit, changes: list[Change], nonces: set[str]
) -> bool:
    digest = digest_of(changeset.branch, changes, changeset.prefix)
    if commit.trailers[APPROVAL_TRAILER] != f"v1 {changeset.branch} {digest}":
        return False
    if not changeset.authority.settings.approvers:
        return True
    signature = Signature.parse(commit.trailers.get(SIGNATURE_TRAILER, ""))
    if not signature or not accepted_signer(changeset, signature, digest, nonces):
        return False
    nonces.add(signature.nonce)
    return True


def _is_voided(approved: list[Change], changes: list[Change]) -> bool:
    """Whether upstream changed an approved file, which voids the whole approval."""
    approved_from = {change.path: change.old for change in approved}
    return any(approved_from.get(change.path, change.old) != change.old for change in changes)


def _not_yet_approved(approved: list[Change], changes: list[Change], tree: Tree) -> list[Change]:
    """The changes from the approved state to `tree`, which is the result of `changes`.

    Taking an approved change back counts too: without its additions, a move is a deletion.
    """
    if _is_voided(approved, changes):
        return changes
    seen = {change.path: change.new for change in approved}
    rebased = {path: Change(path, new, tree.entries.get(path)) for path, new in seen.items()}
    rebased |= {c.path: c._replace(old=seen.get(c.path, c.old)) for c in changes}
    return sorted((c for c in rebased.values() if c.old != c.new), key=lambda change: change.path)


def _renames(changeset: Changeset, since: str | None, pending: list[Change]) -> dict[str, str]:
    removed = {change.path: change.old for change in pending if change.new is None}
    added = {change.path: change.new for change in pending if change.old is None}
    if not removed or not added:
        return {}
    # Git sees no rename where a generated file has taken the old place.
    kept = {old: new for old in removed if added.get(new := kept_path(old)) == removed[old]}
    candidate = str(changeset.candidate.tree.name)
    pairs = renames(changeset.git, since, candidate, changeset.prefix, *GATE_EXEMPT_PREFIXES)
    added = {path: entry for path, entry in added.items() if path not in kept.values()}
    return {old: new for old, new in pairs.items() if old in removed and new in added} | kept

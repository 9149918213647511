"""The Mass-Update Gate: what counts, what was approved already, and whether a person must look."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wikitool.generated.expected import expected_files, is_as_expected
from wikitool.git_publish.changes import (
    GATE_EXEMPT_PREFIXES,
    TOKEN_DIGITS,
    Change,
    changes_between,
    digest_of,
)
from wikitool.git_publish.loosening import loosenings
from wikitool.git_publish.proposal import Proposal
from wikitool.wiki.git_tree import Tree
from wikitool.wiki.history import APPROVAL_TRAILER, SIGNATURE_TRAILER, Commit
from wikitool.wiki.layout import SETTINGS_FILE, has_marker, is_generated
from wikitool.wiki.staging import renames

if TYPE_CHECKING:
    from wikitool.git_publish.signatures import Signature


@dataclass
class Gate:
    pending: list[Change]  # Counted, and not approved yet.
    renames: dict[str, str]
    work: int
    generated: int
    threshold: int
    loosenings: list[str]
    digest: str
    since: str | None  # The commit that the count starts after.
    spent_nonces: set[str]

    @property
    def counted(self) -> list[str]:
        """A rename counts once, under its new name."""
        return [change.path for change in self.pending if change.path not in self.renames]

    @property
    def token(self) -> str:
        return self.digest[:TOKEN_DIGITS]

    @property
    def stops(self) -> bool:
        return len(self.counted) >= self.threshold or bool(self.loosenings)


def assess(proposal: Proposal) -> Gate:
    published, candidate = proposal.published.tree, proposal.candidate.tree
    limits = proposal.authority.settings
    work = [change for change in proposal.changes if _is_work(proposal, change.path)]
    expected = expected_files(proposal.candidate, proposal.log)
    generated = [c for c in proposal.changes if _is_as_generated(proposal, c, expected.get(c.path))]
    exempt = {change.path for change in (*work, *generated)}
    approved, since, nonces = _approved(proposal)
    pending = _beyond(
        approved, [change for change in proposal.changes if change.path not in exempt]
    )
    guards = {SETTINGS_FILE, limits.approvers}
    is_settled = since != published.name and not any(c.path in guards for c in pending)
    return Gate(
        pending=pending,
        renames=_renames(proposal, since, pending),
        work=len(work),
        generated=len(generated),
        threshold=limits.threshold,
        loosenings=[] if is_settled or not pending else loosenings(published, candidate),
        digest=digest_of(proposal.branch, pending, proposal.prefix),
        since=since,
        spent_nonces=nonces,
    )


def accepted_signer(
    proposal: Proposal, signature: "Signature", digest: str, spent: set[str]
) -> str | None:
    """The signer, if they are on the published list and this signature was never used before."""
    from wikitool.git_publish.signatures import signer_of

    authority = proposal.authority
    search = ("rev-list", "-1", "--fixed-strings", f"--grep={signature.nonce}")
    if signature.nonce in spent or (
        authority.name and proposal.git.text(*search, authority.name, "--")
    ):
        return None
    return signer_of(signature, digest, authority.read(authority.settings.approvers) or b"")


def _is_work(proposal: Proposal, path: str) -> bool:
    return path.startswith(GATE_EXEMPT_PREFIXES) and path != proposal.authority.settings.approvers


def is_marked_change(tree: Tree, change: Change) -> bool:
    """Whether no side of the change is somebody's work."""
    settings = tree.settings
    if not change.path.startswith(settings.home) or not is_generated(
        change.path, settings.pages[0]
    ):
        return False
    if change.path.startswith(settings.raw_prefixes):
        return False
    sides = filter(None, (change.old, change.new))
    return all(entry.startswith("100") and has_marker(tree.read_entry(entry)) for entry in sides)


def _is_as_generated(proposal: Proposal, change: Change, expected: bytes | None) -> bool:
    tree = proposal.candidate.tree
    if not is_marked_change(tree, change):
        return False
    return is_as_expected(tree.read_entry(change.new), expected) if change.new else expected is None


def _approved(proposal: Proposal) -> tuple[list[Change], str | None, set[str]]:
    """The counted changes up to the newest commit whose approval is valid for them."""
    git, published = proposal.git, proposal.published.tree.name
    approved: list[Change] = []
    since, nonces = published, set[str]()
    for commit in proposal.commits:
        if APPROVAL_TRAILER not in commit.trailers:
            continue
        # After a merge, the published state is no ancestor of the commit.
        fork = published and git.maybe("merge-base", published, commit.id)
        tree = Tree(git, commit.id, proposal.prefix)
        # A marker is enough: the generated files that ship are the candidate's, checked in full.
        counted = [
            change
            for change in changes_between(Tree(git, fork, proposal.prefix), tree)
            if not _is_work(proposal, change.path) and not is_marked_change(tree, change)
        ]
        digest = digest_of(proposal.branch, _beyond(approved, counted), proposal.prefix)
        if _approves(proposal, commit, digest, nonces):
            approved, since = counted, commit.id
    if _is_outdated(approved, proposal.changes):
        return [], published, nonces
    return approved, since, nonces


def _approves(proposal: Proposal, commit: Commit, digest: str, nonces: set[str]) -> bool:
    if commit.trailers[APPROVAL_TRAILER] != f"v1 {proposal.branch} {digest}":
        return False
    if not proposal.authority.settings.approvers:
        return True
    from wikitool.git_publish.signatures import Signature

    signature = Signature.parse(commit.trailers.get(SIGNATURE_TRAILER, ""))
    if not signature or not accepted_signer(proposal, signature, digest, nonces):
        return False
    nonces.add(signature.nonce)
    return True


def _is_outdated(approved: list[Change], changes: list[Change]) -> bool:
    """Whether upstream changed an approved file, which voids the whole approval."""
    approved_from = {change.path: change.old for change in approved}
    return any(approved_from.get(change.path, change.old) != change.old for change in changes)


def _beyond(approved: list[Change], changes: list[Change]) -> list[Change]:
    """What `changes` hold on top of the approved ones."""
    if _is_outdated(approved, changes):
        return changes
    seen = {change.path: change.new for change in approved}
    rebased = (change._replace(old=seen.get(change.path, change.old)) for change in changes)
    return [change for change in rebased if change.old != change.new]


def _renames(proposal: Proposal, since: str | None, pending: list[Change]) -> dict[str, str]:
    removed = {change.path for change in pending if change.new is None}
    added = {change.path for change in pending if change.old is None}
    if not removed or not added:
        return {}
    candidate = str(proposal.candidate.tree.name)
    pairs = renames(proposal.git, since, candidate, proposal.prefix, *GATE_EXEMPT_PREFIXES)
    return {old: new for old, new in pairs.items() if old in removed and new in added}

"""The refs that hold proposals. None of them is ever part of a published state.

    refs/heads/wikitool/proposals/ID            made in this clone
    refs/remotes/REMOTE/wikitool/proposals/ID   on the remote, as last seen
    refs/tags/wikitool/kept/ID                  what a person rejected or left out
    refs/wikitool/REMOTE/kept/ID                that tag on the remote, as last seen
    refs/wikitool/as-saved                      parked files that git converts; never pushed

Rejected work is kept as a tag, since every clone gets tags and no host offers to merge one. The
remote's tags are fetched into a separate namespace, so that pruning cannot delete a local-only tag.
"""

import hashlib
import json
from contextlib import suppress
from typing import NamedTuple

from wikitool.errors import GitError
from wikitool.git.history import SOURCE_TRAILER, Commit
from wikitool.git.process import attempt, maybe, run
from wikitool.git.refs import BRANCHES, PROPOSALS, list_refs, name_conflict
from wikitool.git.repository import Git
from wikitool.lazy import regex

KEPT = "wikitool/kept/"
KEPT_TAGS = f"refs/tags/{KEPT}"
AS_SAVED = "refs/wikitool/as-saved"

# An id goes into commands and file names, so a branch with any other name is no proposal.
_ID = regex(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")


class ProposalRefs(NamedTuple):
    """For each kind of ref, a map from a proposal's id to its commit."""

    own: dict[str, str]
    pushed: dict[str, str]
    kept: dict[str, str]
    kept_on_remote: dict[str, str]


class ParkedSource(NamedTuple):
    """A source that a proposal adds. Its commit lists them, so that `ingest` reads no tree."""

    sha256: str
    page: str
    raw: str

    @property
    def trailer(self) -> str:
        return f"{SOURCE_TRAILER}: {json.dumps(self)}"


def list_proposal_refs(git: Git, remote: str | None) -> ProposalRefs:
    """The proposals' refs here and on a remote (`*` for all remotes). Empty without git."""
    name = remote or "-"
    places = (f"{BRANCHES}{PROPOSALS}", _tracking_prefix(name), KEPT_TAGS, _kept_prefix(name))
    found = ProposalRefs({}, {}, {}, {})
    layout = "--format=%(objecttype) %(objectname) %(refname)"
    listed = maybe(git, "for-each-ref", layout, *(f"{place}*" for place in places)) or ""
    for kind, commit, ref in (line.split(" ") for line in listed.splitlines()):
        proposal = ref.rpartition("/")[2]
        if kind == "commit" and _ID.fullmatch(proposal):
            for place, commits in zip(places, found, strict=True):
                if ref.startswith(place.partition("*")[0]):
                    commits[proposal] = commit
    return found


def proposal_refspecs(remote: str) -> list[str]:
    """The refspecs that fetch the remote's proposals, also in a single-branch clone."""
    return [
        f"+{BRANCHES}{PROPOSALS}*:{_tracking_prefix(remote)}*",
        f"+{KEPT_TAGS}*:{_kept_prefix(remote)}*",
    ]


def parked_sources(commit: Commit) -> list[ParkedSource]:
    found = []
    for line in commit.all_values(SOURCE_TRAILER):
        with suppress(ValueError, TypeError):
            found.append(ParkedSource(*map(str, json.loads(line))))
    return found


def create_branch(git: Git, proposal: str, commit: str) -> None:
    """Make the proposal's branch, which must not exist yet."""
    ref = f"{BRANCHES}{PROPOSALS}{proposal}"
    _check_name_is_free(git, ref, "branch")
    run(git, "update-ref", "-m", "wikitool: propose", ref, commit, "")


def delete_branch(git: Git, proposal: str) -> None:
    """Delete the proposal's branch, unless it is checked out."""
    attempt(git, "branch", "-q", "-D", f"{PROPOSALS}{proposal}")


def keep(git: Git, proposal: str, commit: str) -> None:
    _check_name_is_free(git, f"{KEPT_TAGS}{proposal}", "tag")
    run(git, "update-ref", f"{KEPT_TAGS}{proposal}", commit)


def keep_as_saved(git: Git, commit: str) -> None:
    run(git, "update-ref", AS_SAVED, commit)


def was_pushed(git: Git, remote: str | None, proposal: str) -> bool:
    """Whether our branch has reached the remote once, even if someone has deleted it there.

    A remote with a new address may be another repository, which never had the branch.
    """
    return git.config.get(_pushed_to_setting(proposal)) == _address_digest(git, remote)


def note_pushed(git: Git, remote: str, proposal: str, commit: str) -> None:
    attempt(git, "update-ref", f"{_tracking_prefix(remote)}{proposal}", commit)
    attempt(git, "config", _pushed_to_setting(proposal), _address_digest(git, remote))


def note_kept(git: Git, remote: str, proposal: str, commit: str) -> None:
    attempt(git, "update-ref", f"{_kept_prefix(remote)}{proposal}", commit)


def note_deleted(git: Git, remote: str, proposal: str) -> None:
    attempt(git, "update-ref", "-d", f"{_tracking_prefix(remote)}{proposal}")


def _check_name_is_free(git: Git, ref: str, kind: str) -> None:
    if clash := name_conflict(ref, list_refs(git, BRANCHES, "refs/tags/").commits):
        name = clash.split("/", 2)[2]
        message = f"git cannot hold {ref} beside your {kind} {name}; your files are unchanged"
        hint = f"rename or delete the {kind} {name}, then run this command again"
        raise GitError("name-taken", message, hint)


def _pushed_to_setting(proposal: str) -> str:
    """The setting that notes where a branch was pushed. Git deletes it with the branch."""
    return f"branch.{PROPOSALS}{proposal}.pushedto"


def _address_digest(git: Git, remote: str | None) -> str:
    """A digest of the remote's address, since the address itself can hold a password."""
    address = git.config.get(f"remote.{remote}.url", "")
    return hashlib.sha256(address.encode(errors="replace")).hexdigest()


def _tracking_prefix(remote: str) -> str:
    return f"refs/remotes/{remote}/{PROPOSALS}"


def _kept_prefix(remote: str) -> str:
    return f"refs/wikitool/{remote}/kept/"

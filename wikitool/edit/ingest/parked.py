"""Sources that lie in a proposal. A nightly job must not ingest them again each night."""

import shlex
from typing import NamedTuple

from wikitool.git.history import read_commits, versions_of
from wikitool.git.proposal_refs import list_proposal_refs, parked_sources
from wikitool.git.repository import Git
from wikitool.wiki.source_records import record_path
from wikitool.wiki.tree import Tree


class Held(NamedTuple):
    """A source that an open proposal adds, or that a person rejected or left out."""

    page: str
    raw: str
    proposal: str
    commit: str
    is_closed: bool

    def was_published(self, git: Git) -> bool:
        """A proposal that was accepted in part is kept whole, with the sources that shipped."""
        return next(versions_of(git, self.raw), None) is not None

    def remark(self, git: Git) -> str:
        if not self.is_closed:
            return f"it waits in proposal {self.proposal}; leave it until a person has decided"
        records = {record_path(self.raw)} & Tree(
            git, self.commit, git.require().prefix
        ).entries.keys()
        paths = (f":(literal){path}" for path in dict.fromkeys((self.raw, self.page, *records)))
        restore = shlex.join(["git", "restore", f"--source={self.commit[:12]}", "--", *paths])
        return (
            f"a person turned it down in proposal {self.proposal}; "
            f"if they want it after all, `{restore}` brings it back"
        )


def held_sources(git: Git) -> dict[str, Held]:
    """The sources in proposals, by their SHA-256, as of the last fetch."""
    refs = list_proposal_refs(git, "*")
    kept = refs.kept | refs.kept_on_remote
    holders = kept | refs.own | refs.pushed
    commits = read_commits(git, set(holders.values()))
    return {
        source.sha256: Held(source.page, source.raw, proposal, commit, proposal in kept)
        for proposal, commit in holders.items()
        for source in parked_sources(commits[commit])
    }

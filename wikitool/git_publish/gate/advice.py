"""What a publish points out about its files, beyond the checks and the gate."""

import shlex
from collections.abc import Iterator, Mapping

from wikitool.git.trees import is_gitlink, submodule_paths
from wikitool.git.work_tree import ignoring_rules
from wikitool.git_publish.gate.changeset import Changeset
from wikitool.lint.findings import Finding
from wikitool.page.echoes import PLACEHOLDER_START
from wikitool.page.names import stem
from wikitool.page.portability import unportable_paths
from wikitool.result import first_few, some


def warnings(changeset: Changeset) -> list[str]:
    # A nested repository blocks only when it is new, like any error.
    nested = nested_repositories(changeset, changeset.candidate.tree.entries)
    changed = {change.path for change in changeset.changes}
    links = [f"{f.path} {f.message}; {f.action}" for f in nested if f.path not in changed]
    return links + _unportable_names(changeset) + _unfinished_ingests(changeset)


def nested_repositories(
    changeset: Changeset, entries: Mapping[str, str | None]
) -> Iterator[Finding]:
    """Find folders with a `.git` of their own, which git stages as a gitlink, without files."""
    links = [path for path, entry in entries.items() if is_gitlink(entry)]
    known = submodule_paths(changeset.git, str(changeset.candidate.tree.name)) if links else set()
    for path in links:
        if changeset.prefix + path not in known:
            message = "is a git repository of its own, so none of its files can be published"
            action = (
                f"to publish them, move {path}/.git out of the wiki and run "
                f"`git rm -f --cached --ignore-unmatch {shlex.quote(path)}`; "
                "or list the folder in .gitignore, or make it a submodule"
            )
            yield Finding("nested-repository", "error", path, 1, message, action)


def _unportable_names(changeset: Changeset) -> list[str]:
    """Warn of new names that would make the whole checkout fail on some other system."""
    added = [change.path for change in changeset.changes if change.old is None]
    reasons = unportable_paths(added, changeset.candidate.namesakes() if added else ())
    return first_few(
        [
            f"{path!r} cannot be checked out everywhere: {reason}; rename it with `wikitool mv`"
            for path, reason in reasons.items()
        ]
    )


def _unfinished_ingests(changeset: Changeset) -> list[str]:
    wiki = changeset.candidate
    pages = [change.path for change in changeset.changes if change.path in wiki.sources]
    unfinished = [stem(path) for path in pages if PLACEHOLDER_START.encode() in wiki.read(path)]
    if not unfinished:
        return []
    return [f"the ingest is unfinished: the summary is still a placeholder in {some(unfinished)}"]


def ignored_sources(changeset: Changeset) -> list[str]:
    """Explain the sources that the checks call missing because git ignores them."""
    wiki, git = changeset.candidate, changeset.git
    left_out = [
        source.raw
        for source in wiki.sources.values()
        if source.raw not in wiki.files and wiki.is_raw(source.raw)
    ]
    on_disk = [path for path in left_out if (git.folder / path).is_file()]
    return first_few([rule.advice for rule in ignoring_rules(git, on_disk)])

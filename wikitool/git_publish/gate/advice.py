"""What a publish points out about its files, beyond the checks and the gate."""

from wikitool.git.work_tree import ignoring_rules
from wikitool.git_publish.gate.changeset import Changeset
from wikitool.page.echoes import PLACEHOLDER_START
from wikitool.page.names import stem
from wikitool.page.portability import unportable_paths
from wikitool.result import first_few, some


def warnings(changeset: Changeset) -> list[str]:
    return _unportable_names(changeset) + _unfinished_ingests(changeset)


def _unportable_names(changeset: Changeset) -> list[str]:
    """One file with such a name makes the whole checkout fail for a teammate on that system."""
    added = [change.path for change in changeset.changes if change.old is None]
    reasons = unportable_paths(added, changeset.candidate.by_name.namesakes() if added else ())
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
    """The checks call these sources missing, although they lie on the disk."""
    wiki, git = changeset.candidate, changeset.git
    left_out = [
        source.raw
        for source in wiki.sources.values()
        if source.raw not in wiki.files and wiki.is_raw(source.raw)
    ]
    on_disk = [path for path in left_out if (git.folder / path).is_file()]
    return first_few([rule.advice for rule in ignoring_rules(git, on_disk)])

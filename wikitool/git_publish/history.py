"""`history` and `review --mark-seen`, and the WHEN that they share with `review --since`."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from wikitool.defaults import LISTED_PUBLISHES
from wikitool.errors import ApprovalNeeded, WikiError
from wikitool.git.history import (
    FILES_TRAILER,
    SEEN_TRAILER,
    SIGNATURE_TRAILER,
    commits_between,
    last_commit_before,
)
from wikitool.git.position import locate
from wikitool.git.refs import commit_id, default_branch, is_ancestor, merge_base
from wikitool.git_publish.gate.changes import as_trailer
from wikitool.git_publish.gate.changeset import is_side_branch
from wikitool.git_publish.gate.counted import counted_since
from wikitool.git_publish.gate.past import Step, steps_of
from wikitool.git_publish.gate.seen import Seen, last_seen
from wikitool.git_publish.gate.signatures import sign_as_approver
from wikitool.git_publish.push.decision import (
    Addition,
    Newest,
    fetch_if_possible,
    newest_state,
    push_one_commit,
)
from wikitool.git_publish.push.loop import Delivered
from wikitool.layout import WORK_PREFIX
from wikitool.lazy import regex
from wikitool.page.names import fold
from wikitool.result import Result
from wikitool.wiki.handle import WikiHandle

_AGO = regex(r"(\d{1,4}) ?([hdw])")
_HOURS = {"h": 1, "d": 24, "w": 24 * 7}
_DATE = regex(r"\d{4}-\d\d-\d\d([T ].+)?")
# Commits are examined in runs of this many, newest first, until enough publishes are found.
_COMMITS_PER_RUN = 200


class Publish(NamedTuple):
    commit: str
    date: str
    subject: str
    author: str
    approved: bool
    pages: list[str]  # Its counted files.


@dataclass
class History(Result):
    publishes: list[Publish] = field(default_factory=list)  # Newest first.
    more: bool = False  # Whether the limit left older ones out.
    since: str | None = None


@dataclass
class Marked(Delivered):
    seen: str = ""
    was_seen: bool = False  # Whether an earlier mark covers the commit, so that none was made.


def history(
    wiki: WikiHandle,
    page: str = "",
    since: str = "",
    limit: int | None = None,
    fetches: bool = True,
) -> History:
    """The published commits that change counted files, or one page through its renames.

    The limit is 0 for all, which is the default if `since` is given.
    """
    result = History()
    limit = (0 if since else LISTED_PUBLISHES) if limit is None else limit
    position = fetch_if_possible(wiki, result.warnings, fetches)
    newest = newest_state(wiki, position)
    result.since = start_of(wiki, newest, since, result.warnings) if since else None
    commits = commits_between(wiki.git, result.since, newest.commit)
    names = _paths_of(wiki, newest, page) if page else set()
    for end in range(len(commits), 0, -_COMMITS_PER_RUN):
        run = commits[max(0, end - _COMMITS_PER_RUN) : end]
        for step in reversed(steps_of(run, newest.authority, wiki.catalog)):
            if page:
                changed = [each.path for each in step.changes]
                # A page that is gone is known only by its name.
                names = names or {path for path in changed if _is_named(path, page)}
                if names.isdisjoint(changed):
                    continue
                origins = {new: old for old, new in step.renames.items()}
                names = {origins.get(path, path) for path in names}
            if not step.changes:
                continue
            if limit and len(result.publishes) == limit:
                result.more = True
                return result
            result.publishes.append(as_publish(step))
    if page and not names and not since:
        hint = "check the name with `wikitool search`; unpublished pages have no history"
        raise WikiError("no-such-page", f"no published page is or was named {page!r}", hint)
    return result


def as_publish(step: Step) -> Publish:
    commit = step.commit
    date = commit.author.time.isoformat()
    return Publish(
        commit.id, date, commit.subject, commit.author.name, step.is_approved, step.counted
    )


def start_of(wiki: WikiHandle, newest: Newest, when: str, warnings: list[str]) -> str | None:
    """The last commit before WHEN: a commit, a date, `7d` or `seen`. None is the very beginning."""
    git, when = wiki.git, when.strip()
    if git.require().is_shallow:
        warnings.append("this clone's history is cut short; `git fetch --unshallow` gets the rest")
    if when.lower() == "seen":
        seen = last_seen(newest.commit, newest.authority)
        if seen is None:
            warnings.append("nothing is marked as seen yet, so this starts at the first commit")
        return seen or commits_between(git, None, newest.commit)[0].id
    if ago := _AGO.fullmatch(when.lower()):
        time = datetime.now().astimezone() - timedelta(hours=int(ago[1]) * _HOURS[ago[2]])
        return last_commit_before(git, newest.commit, time)
    if _DATE.fullmatch(when):
        try:
            time = datetime.fromisoformat(when).astimezone()
        except (ValueError, OverflowError):
            hint = "write a date as YYYY-MM-DD"
            raise WikiError("bad-time", f"{when!r} is not a date", hint) from None
        return last_commit_before(git, newest.commit, time)
    return _published_commit(wiki, newest, when, "give a commit, a date (YYYY-MM-DD), 7d or seen")


def mark_seen(
    wiki: WikiHandle, commit: str = "", key: Path | None = None, dry_run: bool = False
) -> Marked:
    """Record that a person has read up to `commit`. With approvers set, `key` signs the mark.

    The default is this clone's published state, since nobody has read what a fetch brings.
    """
    result = Marked(dry_run=dry_run)
    name = commit or locate(wiki.git).published or "HEAD"
    signatures: dict[str, str] = {}  # By digest: a lost race must not ask for a passphrase again.

    def compose(newest: Newest) -> Addition:
        hint = "`wikitool review --since seen` ends with the command to run"
        seen = result.seen = _published_commit(wiki, newest, name, hint)
        latest = last_seen(newest.commit, newest.authority)
        result.was_seen = bool(latest and is_ancestor(wiki.git, seen, latest))
        if result.was_seen:  # A mark never moves back, as one from an older browser tab would.
            result.seen = str(latest)
            return Addition("")
        marks, notes, trailers = [Seen(seen, [])], {}, {}
        if is_side_branch(wiki.git, newest.position):
            # A rebase merge drops a commit that changes no file.
            notes = {f"{WORK_PREFIX}seen/{seen[:12]}.txt": f"Read up to {seen}.\n".encode()}
            if lasting := _mark_from_the_fork(wiki, newest, seen):
                marks.insert(0, lasting)
                trailers[FILES_TRAILER] = as_trailer(lasting.files)
        trailers[SEEN_TRAILER] = "\n".join(mark.trailer for mark in marks)
        if newest.authority.settings.approvers:
            for digest in {mark.digest for mark in marks} - signatures.keys():
                signatures[digest] = _signature(newest, seen, digest, key)
            trailers[SIGNATURE_TRAILER] = "\n".join(signatures[mark.digest] for mark in marks)
        return Addition(f"Mark {seen[:10]} as seen", notes=notes, trailers=trailers)

    push_one_commit(wiki, compose, result)
    return result


def command_to_mark(newest: Newest, commit: str) -> str:
    key = " --key KEY" if newest.authority.settings.approvers else ""
    return f"wikitool review --mark-seen {commit[:12]}{key}"


def _mark_from_the_fork(wiki: WikiHandle, newest: Newest, seen: str) -> Seen | None:
    """The same mark as the fork point plus the changes since, which survives a squash or rebase."""
    _, default = default_branch(wiki.git, newest.position.remote)
    fork = default and merge_base(wiki.git, default, seen)
    if not fork or fork == seen:
        return None
    return Seen(fork, counted_since(newest.authority, wiki.tree(seen), fork))


def _signature(newest: Newest, seen: str, digest: str, key: Path | None) -> str:
    if key is None:
        hint = f"a person runs `{command_to_mark(newest, seen)}`"
        raise ApprovalNeeded("signature-needed", "this wiki's marks must be signed", hint)
    return sign_as_approver(digest, key, newest.authority)[0].trailer


def _published_commit(wiki: WikiHandle, newest: Newest, name: str, hint: str) -> str:
    commit = commit_id(wiki.git, name)
    if commit is None or not is_ancestor(wiki.git, commit, newest.commit):
        raise WikiError("no-such-commit", f"{name!r} is not a published commit", hint)
    return commit


def _paths_of(wiki: WikiHandle, newest: Newest, page: str) -> set[str]:
    paths = wiki.tree(newest.commit).entries
    return {page} if page in paths else {path for path in paths if _is_named(path, page)}


def _is_named(path: str, name: str) -> bool:
    """Whether `name` is the file's name or the end of its path, as in a wikilink."""
    name = fold(name.strip().removeprefix("[[").removesuffix("]]").removeprefix("./"))
    return f"/{fold(path)}".endswith((f"/{name}", f"/{name}.md"))

"""Push one commit, never by force, and tell a lost race from a refusal."""

import random
import time

from wikitool.errors import GitError
from wikitool.git import remotes
from wikitool.git.history import Commit, commits_between, commits_not_on
from wikitool.git.position import Position
from wikitool.git.refs import list_refs
from wikitool.git.repository import Git
from wikitool.git.trees import blob_sizes, written_by
from wikitool.git_publish.gate.advice import about_the_server
from wikitool.git_publish.push.readiness import on_a_branch
from wikitool.git_publish.push.upstream import integrate
from wikitool.result import some
from wikitool.wiki.handle import WikiHandle

MOST_PUSHES = 20

_LARGE_FILE_BYTES = 500_000


def push(wiki: WikiHandle, position: Position, commit: str, attempt: int) -> bool:
    """False means that the race was lost and upstream's work brought in: check and gate again."""
    git = wiki.git
    failure = remotes.push(git, position, commit, wiki.lock_file)
    if failure is None:
        return True
    if attempt + 1 >= MOST_PUSHES:
        raise _not_pushed(failure, commit)
    wait_after_a_race(failure, attempt)
    known = list_refs(git, "refs/remotes/")
    is_reachable = remotes.fetch(git, position) is None
    now = on_a_branch(git)
    if now.upstream and now.published != now.upstream:
        integrate(wiki, now)
    elif not failure.is_race and known == list_refs(git, "refs/remotes/"):
        ways_out = _ways_out(git, now, commit, failure) if is_reachable else []
        raise _not_pushed(failure, commit, *ways_out)
    return False


def wait_after_a_race(failure: remotes.PushFailure, attempt: int) -> None:
    """Without the wait, clones that lost together try again together."""
    if failure.is_race or failure.is_behind:
        time.sleep(random.uniform(0, min(8, 0.25 * 2**attempt)))


def outgoing_commits(git: Git, position: Position, head: str | None) -> list[Commit]:
    """The commits that a push of `head` would send, parents first."""
    if position.remote and head and position.upstream is None:
        return commits_not_on(git, position.remote, head)
    return commits_between(git, position.published, head)


def _not_pushed(failure: remotes.PushFailure, commit: str, *ways_out: str) -> GitError:
    hint = f"your work is safe in {commit[:10]}; mend that, then run `wikitool publish` again"
    message = f"committed, not pushed:\n{failure.said}"
    return GitError("push-failed", message, "\n  ".join([hint, *ways_out]))


def _ways_out(git: Git, position: Position, head: str, failure: remotes.PushFailure) -> list[str]:
    """The remote answers and still refuses, so the same push would only be refused again."""
    outgoing = outgoing_commits(git, position, head)
    if not outgoing:
        return []
    ways = about_the_server(failure, position.destination)
    large = _large_files(git, outgoing)
    # A first push sends the whole history, of which as little as possible should be taken back.
    first = outgoing[0] if outgoing[0].parents else next(iter(large.values()), outgoing[-1])
    if first.parents:
        take_back = (
            f"`git reset {first.parents[0][:10]}` takes back the unpushed commits and keeps your "
            "files; then remove or mend what was refused, and publish again"
        )
    else:
        take_back = "the very first commit holds it, so rewrite the history without it"
    ways.append(f"If a file or a message was refused, a further commit cannot help: {take_back}.")
    if large:
        ways.append(f"Large files in those commits: {some(list(large))}.")
    ways.append(
        f"If {position.destination} is protected, run `git switch -c NAME`, publish there, "
        "and open a pull request."
    )
    return ways


def _large_files(git: Git, commits: list[Commit]) -> dict[str, Commit]:
    """The first of these commits to hold each large file, by its path and size; oldest first."""
    by_id = {commit.id: commit for commit in commits}
    versions = list(written_by(git, list(by_id), ""))
    sizes = blob_sizes(git, [entry for _, _, entry in versions])
    large: dict[str, Commit] = {}
    for (commit, path, _), size in zip(versions, sizes, strict=True):
        if size >= _LARGE_FILE_BYTES:
            large.setdefault(f"{path} ({size / 1e6:.1f} MB)", by_id[commit])
    return large

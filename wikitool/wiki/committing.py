"""Commit a staged tree with `git commit`, so that the user's hooks and signing apply."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wikitool.errors import GitError
from wikitool.store.state import HELD_LOCK_VARIABLE
from wikitool.wiki.git import AS_UTF8
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.history import TREE_TRAILER, commits
from wikitool.wiki.staging import Stage


class Committed(NamedTuple):
    id: str | None  # None if a hook changed the commit, which was therefore taken back.
    said: str


def commit(
    wiki: WikiHandle,
    stage: Stage,
    message: str,
    trailers: Mapping[str, str],
    identity: Mapping[str, str] | None = None,
) -> Committed:
    git, tree = wiki.git, stage.tree()
    trailers = {**trailers, TREE_TRAILER: tree}
    # A message must not be able to pose as one of our trailers.
    text = re.sub(
        r"^(?=[ \t]*wikitool-[a-z]+\s*:)", "> ", message.strip(), flags=re.IGNORECASE | re.MULTILINE
    )
    text += "\n\n" + "".join(f"{key}: {value}\n" for key, value in trailers.items())
    env = {**stage.env, **(identity or {}), HELD_LOCK_VARIABLE: str(wiki.lock_file)}
    options = ("-q", "--allow-empty", "--cleanup=whitespace", "--file=-")
    if git.commit_id("HEAD") != stage.start:
        message = "another git command moved the branch; nothing was committed"
        raise GitError("branch-moved", message, "run this command again")
    outcome = git.attempt(
        *AS_UTF8, "commit", *options, stdin=text.encode(errors="replace"), env=env
    )
    if outcome.status:
        hint = "nothing was committed, and a token stays valid; mend that, then run this again"
        raise GitError("commit-failed", f"git commit, or its hook, failed:\n{outcome.said}", hint)
    (made,) = commits(git, "--max-count=1", "HEAD")
    if made.parents != ([stage.start] if stage.start else []):
        message = "a hook or another git command added a commit; nothing was pushed"
        raise GitError("branch-moved", message, "run this command again")
    if made.tree != tree or made.trailers != trailers:
        taken_back = ("HEAD", stage.start) if stage.start else ("-d", "HEAD")
        git.run("update-ref", "-m", "wikitool: a hook changed the commit", *taken_back, made.id)
        return Committed(None, outcome.said)
    match_index(wiki)
    return Committed(made.id, outcome.said)


def match_index(wiki: WikiHandle) -> None:
    """The user's own index would otherwise show the new commit as staged in reverse."""
    wiki.git.attempt("reset", "-q", "--", ".")

"""Make commits: on the branch with the user's hooks and signing, or on no branch."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from wikitool.errors import GitError
from wikitool.git.history import TREE_TRAILER, Author
from wikitool.git.process import Variables, attempt, decoded, maybe, read_only_error, run
from wikitool.git.refs import commit_id, move_head, tree_id
from wikitool.git.repository import Git
from wikitool.git.stage import Stage
from wikitool.layout import HELD_LOCK_VARIABLE
from wikitool.lazy import regex

_AS_UTF8 = ("-c", "i18n.commitEncoding=UTF-8")
_OWN_TRAILER = regex(r"^ *Wikitool-[A-Za-z]+: .*", re.MULTILINE)
_POSING_AS_TRAILER = regex(r"^(?=[ \t]*wikitool-[a-z]+\s*:)", re.IGNORECASE | re.MULTILINE)


class Committed(NamedTuple):
    id: str | None  # None if a hook changed the commit, which was therefore taken back.
    said: str  # What git and its hooks printed.


def has_identity(git: Git) -> bool:
    """Whether the user set an identity. Git would otherwise make one up from the host's name."""
    if git.config.get("user.name") and git.config.get("user.email"):
        return True
    roles = ("GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT")
    return all(maybe(git, "-c", "user.useConfigOnly=true", "var", role) for role in roles)


def stand_in_identity(name: str) -> dict[str, str]:
    """The environment that names a made-up author, for a commit that is wikitool's own work."""
    parts = {"NAME": name, "EMAIL": "wikitool@localhost"}
    return {f"GIT_{role}_{part}": parts[part] for role in ("AUTHOR", "COMMITTER") for part in parts}


def with_trailers(message: str, trailers: Mapping[str, str]) -> str:
    """Append trailers to a message, quoting any line of it that could pass for one of ours.

    A value with several lines repeats its trailer.
    """
    body = _POSING_AS_TRAILER.sub("> ", message.strip())
    lines = (f"{key}: {line}\n" for key, value in trailers.items() for line in value.split("\n"))
    return body + "\n\n" + "".join(lines)


def commit(
    stage: Stage,
    message: str,
    trailers: Mapping[str, str],
    held_lock: Path,
    identity: Variables | None = None,
) -> Committed:
    """Commit what is staged with `git commit`, so that the user's hooks and signing apply."""
    git, tree = stage.git, stage.tree()
    trailers = {**trailers, TREE_TRAILER: tree}
    body = with_trailers(message, trailers)
    env = {**stage.env, **(identity or {}), HELD_LOCK_VARIABLE: str(held_lock)}
    options = ("-q", "--allow-empty", "--cleanup=whitespace", "--file=-")
    if commit_id(git, "HEAD") != stage.start:
        message = "another git command moved the branch; nothing was committed"
        raise GitError("branch-moved", message, "run this command again")
    stdin = body.encode(errors="replace")
    outcome = attempt(git, *_AS_UTF8, "commit", *options, stdin=stdin, env=env)
    if outcome.status and outcome.was_denied_a_write:
        raise read_only_error(f"git commit failed:\n{outcome.said}")
    if outcome.status:
        hint = "nothing was committed, and a token stays valid; mend that, then run this again"
        raise GitError("commit-failed", f"git commit, or its hook, failed:\n{outcome.said}", hint)
    made = git.find_object("HEAD")
    if made is None or _parents(git, made.id) != [stage.start, None]:
        message = "a hook or another git command added a commit; nothing was pushed"
        raise GitError("branch-moved", message, "run this command again")
    keeps_trailers = _OWN_TRAILER.findall(decoded(made.data)) == _OWN_TRAILER.findall(body)
    if tree_id(git, made.id) != tree or not keeps_trailers:
        move_head(git, made.id, stage.start, "a hook changed the commit")
        return Committed(None, outcome.said)
    stage.replace_user_index()
    return Committed(made.id, outcome.said)


def commit_tree(
    git: Git, tree: str, parents: list[str], message: str, author: Author | None = None
) -> str:
    """Make a commit that is on no branch yet. No hook runs, but the user's signing applies."""
    # `commit-tree` ignores commit.gpgSign.
    options = ["-S"] if git.is_enabled("commit.gpgsign") else []
    options += [word for parent in parents for word in ("-p", parent)]
    names = ("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE")
    env = dict(zip(names, author, strict=True)) if author else {}
    stdin = message.encode(errors="surrogateescape")
    return decoded(run(git, *_AS_UTF8, "commit-tree", *options, tree, stdin=stdin, env=env))


def _parents(git: Git, commit: str) -> list[str | None]:
    return [commit_id(git, f"{commit}^{number}") for number in (1, 2)]

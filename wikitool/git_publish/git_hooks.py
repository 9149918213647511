"""Install and run the git hooks that call `verify`."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from wikitool.errors import WikiError
from wikitool.git.refs import commit_id
from wikitool.git.repository import Git, own_file, shares_hooks
from wikitool.git_publish.verify import Verified, verify, wiki_prefix
from wikitool.result import Result
from wikitool.wiki.state import replace_file

_SCRIPT_HEADER = "#!/bin/sh\n# Installed by wikitool: the gate and the checks, for every push.\n"


@dataclass
class Installed(Result):
    path: str
    dry_run: bool


@dataclass
class VerifiedRefs(Result):
    refs: list[Verified]


def install(git: Git, kind: str, folder: str | None, dry_run: bool = False) -> Installed:
    # The wiki's place is fixed now, or a push could make the hook look elsewhere.
    head = commit_id(git, "HEAD")
    folder = (wiki_prefix(git, head, folder) or ".") if head else folder or git.require().prefix
    # -P: the pushed repository must not be able to supply a `wikitool` package of its own.
    words = [sys.executable, "-P", "-m", "wikitool", "git-hook", "run", kind]
    command = shlex.join([*words, "--wiki", folder] if folder else words)
    if kind == "pre-push":
        command += ' --remote "$1"'
    path = own_file(git, f"hooks/{kind}")
    if shares_hooks(git):
        hint = "first run `git config core.hooksPath FOLDER` in this one"
        message = f"{path.parent} holds the hooks of all your repositories"
        raise WikiError("shared-hooks", message, hint)
    if path.is_symlink() or (path.exists() and not _is_ours(path)):
        hint = f"have it pass its standard input to this command, and fail if that fails: {command}"
        raise WikiError("hook-exists", f"{path} is someone else's hook, and was left alone", hint)
    if not dry_run:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, f"{_SCRIPT_HEADER}exec {command}\n".encode())
        path.chmod(0o755)
    return Installed(str(path), dry_run)


def run(git: Git, kind: str, lines: str, folder: str | None, remote: str | None) -> VerifiedRefs:
    """Judge each ref that git lists on a hook's standard input."""
    verdicts = []
    for words in (line.split(" ") for line in lines.split("\n") if line):
        if len(words) != (3 if kind == "pre-receive" else 4):
            message = f"this is not what git gives a {kind} hook"
            raise WikiError("bad-input", message, "let git run it")
        old, new, ref = words if kind == "pre-receive" else (words[3], words[1], words[2])
        if kind == "pre-push" and old.strip("0") and commit_id(git, old) is None:
            hint = "run `wikitool publish`, or `wikitool sync` first"
            raise WikiError("behind", f"the remote's {ref} holds work that this clone lacks", hint)
        verdicts.append(verify(git, old, new, ref, is_push=True, folder=folder, remote=remote))
    return VerifiedRefs(verdicts, error=next((v.error for v in verdicts if v.error), None))


def _is_ours(path: Path) -> bool:
    text = path.read_bytes().decode(errors="replace")
    return text.startswith(_SCRIPT_HEADER) and text.count("\n") == _SCRIPT_HEADER.count("\n") + 1

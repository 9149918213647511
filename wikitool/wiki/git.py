"""The only place that runs git."""

import os
import subprocess
import sys
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wikitool.errors import GitError
from wikitool.store.catalog import TooLarge

# A hook passes these down, and they would aim our commands at the hook's repository or index.
_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
)
AS_UTF8 = ("-c", "i18n.commitEncoding=UTF-8")


class Outcome(NamedTuple):
    status: int
    output: bytes
    errors: bytes

    @property
    def said(self) -> str:
        """Everything that git and its hooks printed, without git's advice or any credential."""
        from wikitool.page.secrets import redact

        lines = (self.output + self.errors).decode(errors="replace").splitlines()
        kept = [line.rstrip() for line in lines if line.strip() and not line.startswith("hint:")]
        return redact("\n".join(kept[-40:]))


class Repository(NamedTuple):
    git_dir: Path
    prefix: str  # The wiki's folder within the repository: empty, or ending in a slash.
    is_shallow: bool
    is_bare: bool


class Git:
    def __init__(self, folder: Path, *, in_hook: bool = False) -> None:
        """`in_hook` keeps git's variables, without which a server cannot see pushed objects."""
        self.folder = folder
        self._dropped = () if in_hook else _INHERITED
        self._redirected: dict[str, str] = {}
        self._reader: tuple[int, subprocess.Popen[bytes]] | None = None

    @cached_property
    def repository(self) -> Repository | None:
        flags = ("--absolute-git-dir", "--is-shallow-repository", "--is-bare-repository")
        outcome = self.attempt("rev-parse", *flags, "--show-prefix")
        if outcome.status and b"not a git repository" in outcome.errors:
            return None
        git_dir, shallow, bare, *prefix = _text(_checked("rev-parse", outcome)).split("\n")
        return Repository(Path(git_dir), "".join(prefix), shallow == "true", bare == "true")

    def require(self) -> Repository:
        if self.repository is None:
            hint = "run `wikitool init`, which makes one and commits the wiki as it stands"
            raise GitError("no-repository", "this wiki is not in a git repository", hint)
        return self.repository

    @cached_property
    def config(self) -> dict[str, str]:
        entries = (entry.partition("\n") for entry in self.fields("config", "-z", "--list"))
        return {key: value if has_value else "true" for key, has_value, value in entries}

    def is_enabled(self, key: str) -> bool:
        return self.config.get(key, "").lower() in ("true", "yes", "on", "1")

    def attempt(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> Outcome:
        with self._start(arguments, env, subprocess.PIPE) as process:
            output, errors = process.communicate(stdin)
        return Outcome(process.returncode, output, errors)

    def run(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> bytes:
        return _checked(
            arguments[2 * (arguments[0] == "-c")], self.attempt(*arguments, stdin=stdin, env=env)
        )

    def text(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> str:
        return _text(self.run(*arguments, stdin=stdin, env=env))

    def fields(self, *arguments: str, env: Mapping[str, str] | None = None) -> list[str]:
        """The output of a command that was given `-z`."""
        return self.text(*arguments, env=env).split("\0")[:-1]

    def maybe(self, *arguments: str) -> str | None:
        """The output of a query that answers "no" by failing."""
        try:
            outcome = self.attempt(*arguments)
        except GitError:  # Reading a wiki needs no git.
            return None
        return None if outcome.status else _text(outcome.output)

    def commit_id(self, name: str) -> str | None:
        return self.maybe("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}")

    def has_identity(self) -> bool:
        """Whether one was set: git would otherwise make one up from the user's and host's names."""
        roles = ("GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT")
        return all(self.maybe("-c", "user.useConfigOnly=true", "var", role) for role in roles)

    def is_ignored(self, path: str) -> bool:
        return self.maybe("check-ignore", "-q", "--", f"./{path}") is not None

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.maybe("merge-base", "--is-ancestor", older, newer) is not None

    def blob(self, object_id: str, limit: int = sys.maxsize) -> bytes:
        # A forked worker must not share its parent's pipes.
        if self._reader is None or self._reader[0] != os.getpid():
            process = self._start(("cat-file", "--batch"), None, subprocess.DEVNULL)
            self._reader = (os.getpid(), process)
        process = self._reader[1]
        assert process.stdin and process.stdout
        process.stdin.write(f"{object_id}\n".encode())
        process.stdin.flush()
        header = process.stdout.readline().split()
        if len(header) != 3:
            hint = "run `git fsck`, and fetch or clone again if it finds damage"
            raise GitError("missing-object", f"git cannot read the object {object_id}", hint)
        if int(header[2]) > limit:
            self.close()
            raise TooLarge(int(header[2]))
        data = process.stdout.read(int(header[2]))
        process.stdout.read(1)
        return data

    def redirect(self, **variables: str) -> None:
        """Give every later command these variables, in place of the last ones given."""
        self.close()
        self._redirected = variables

    def close(self) -> None:
        if self._reader and self._reader[0] == os.getpid():
            with self._reader[1] as process:  # Closes its pipes, and waits.
                process.kill()
        self._reader = None

    def __del__(self) -> None:
        self.close()

    def _start(
        self, arguments: tuple[str, ...], env: Mapping[str, str] | None, stderr: int
    ) -> "subprocess.Popen[bytes]":
        environment = {k: v for k, v in os.environ.items() if k not in self._dropped}
        # Replacement objects would make what is counted differ from what is pushed.
        environment.update(
            {**self._redirected, **(env or {})}, LANGUAGE="en", GIT_NO_REPLACE_OBJECTS="1"
        )
        if not (sys.stdin and sys.stdin.isatty()):
            environment.setdefault("GIT_TERMINAL_PROMPT", "0")
        try:
            return subprocess.Popen(
                ("git", *arguments),
                cwd=self.folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        except FileNotFoundError:
            raise GitError("no-git", "git is not installed", "install git 2.38 or later") from None


def stand_in_identity(name: str) -> dict[str, str]:
    """For a commit that is wikitool's own work."""
    parts = {"NAME": name, "EMAIL": "wikitool@localhost"}
    return {f"GIT_{role}_{part}": parts[part] for role in ("AUTHOR", "COMMITTER") for part in parts}


def literal(prefix: str) -> str:
    """A pathspec for the wiki's folder or a path, from the top of the repository."""
    return f":(top,literal){prefix}" if prefix else ":/"


def nul_joined(paths: list[str]) -> bytes:
    return b"".join(path.encode(errors="surrogateescape") + b"\0" for path in paths)


def _text(output: bytes) -> str:
    return output.decode(errors="surrogateescape").removesuffix("\n")


def _checked(command: str, outcome: Outcome) -> bytes:
    if outcome.status:
        hint = "your files are safe; mend what git reports, then run this command again"
        raise GitError("git-failed", f"git {command} failed: {outcome.said}", hint)
    return outcome.output

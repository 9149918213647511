"""`Git`, the handle on a repository: where it lies, its settings and its objects."""

import os
import sys
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wikitool.errors import GitError
from wikitool.git.objects import GitObject, ObjectReader
from wikitool.git.process import (
    Location,
    Variables,
    ask,
    checked,
    decoded,
    fields,
    maybe,
    read_only_error,
    run,
    text,
)


class Repository(NamedTuple):
    git_dir: Path
    objects_dir: Path
    prefix: str  # The wiki's folder within the repository: empty, or ending in a slash.
    is_shallow: bool
    is_bare: bool
    object_format: str  # "sha1" or "sha256"


class Git(Location):
    """Git, as run in one folder. Threads and forked workers may share it."""

    def __init__(
        self, folder: Path, *, in_hook: bool = False, variables: Variables | None = None
    ) -> None:
        """`in_hook` keeps git's variables, without which a server cannot see pushed objects."""
        super().__init__(folder, in_hook, variables or {})
        self._readers: dict[int, ObjectReader] = {}
        self._settings: list[tuple[str, str]] = []

    @cached_property
    def repository(self) -> Repository | None:
        questions = (
            "--is-shallow-repository",
            "--is-bare-repository",
            "--show-object-format",
            "--absolute-git-dir",
            *("--path-format=absolute", "--git-path", "objects"),
            "--show-prefix",
        )
        outcome = ask(self, "rev-parse", *questions)
        if outcome.status and b"not a git repository" in outcome.errors:
            return None
        answers = decoded(checked("rev-parse", outcome)).split("\n")
        shallow, bare, object_format, git_dir, objects_dir, *prefix = answers
        return Repository(
            git_dir=Path(git_dir),
            objects_dir=Path(objects_dir),
            prefix="".join(prefix),
            is_shallow=shallow == "true",
            is_bare=bare == "true",
            object_format=object_format,
        )

    def require(self) -> Repository:
        if self.repository is None:
            hint = "run `wikitool init`, which makes one and commits the wiki as it stands"
            raise GitError("no-repository", "this wiki is not in a git repository", hint)
        return self.repository

    @cached_property
    def config(self) -> dict[str, str]:
        """Git's settings, as last read."""
        return self.read_config()

    def read_config(self) -> dict[str, str]:
        entries = (entry.partition("\n") for entry in fields(self, "config", "-z", "--list"))
        self._settings = [
            (key, value if has_value else "true") for key, has_value, value in entries
        ]
        self.config = dict(self._settings)
        return self.config

    def all_values(self, key: str) -> list[str]:
        """Every value of a setting that may be repeated, such as a remote's addresses."""
        return [value for name, value in self._settings if name == key] if self.config else []

    def is_enabled(self, key: str) -> bool:
        return self.config.get(key, "").lower() in ("true", "yes", "on", "1")

    def find_object(self, name: str, limit: int = sys.maxsize) -> GitObject | None:
        """The object with a name such as `ID` or `COMMIT:PATH`, which holds no line break.

        Raises `ObjectTooLarge` if it has more than `limit` bytes.
        """
        # A forked worker must not share its parent's pipes.
        if (process_id := os.getpid()) not in self._readers:
            location = Location(self.folder, self.in_hook, self.variables)  # `self` makes a cycle.
            self._readers.setdefault(process_id, ObjectReader(location))
        try:
            return self._readers[process_id].read(name, limit)
        except BrokenPipeError:
            raise unreadable_object(name) from None

    def blob(self, object_id: str, limit: int = sys.maxsize) -> bytes:
        if found := self.find_object(object_id, limit):
            return found.data
        raise unreadable_object(object_id)

    def with_objects_in(self, folder: Path) -> "Git":
        """A handle that sees this repository's objects, but writes new ones to `folder`."""
        own = str(self.require().objects_dir)
        variables = {
            "GIT_OBJECT_DIRECTORY": str(folder),
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{own}"' if os.pathsep in own else own,
        }
        other = Git(self.folder, in_hook=self.in_hook, variables=variables)
        other.repository, other.config = self.repository, self.config
        other._settings = self._settings
        return other

    def close(self) -> None:
        """Stop the process that reads objects. A later read starts another."""
        if reader := self._readers.get(os.getpid()):
            reader.close()

    def __del__(self) -> None:
        self.close()


def create_repository(folder: Path) -> Git:
    git = Git(folder)
    branch = git.config.get("init.defaultbranch", "main")
    run(git, "init", "-q", f"--initial-branch={branch}")
    return Git(folder)


def check_writable(git: Git) -> None:
    git_dir = git.require().git_dir
    if not os.access(git_dir, os.W_OK):
        raise read_only_error(f"{git_dir} is read-only; nothing was written")


def own_file(git: Git, name: str) -> Path:
    """Where git keeps a file such as `hooks/pre-push` or `info/exclude`."""
    return git.folder / text(git, "rev-parse", "--git-path", name)


def shares_hooks(git: Git) -> bool:
    """Whether `core.hooksPath` is set outside this repository, and so is shared with others."""
    return "core.hookspath" in git.config and not maybe(git, "config", "--local", "core.hooksPath")


def unreadable_object(name: str) -> GitError:
    hint = "run `git fsck`, and fetch or clone again if it finds damage"
    return GitError("missing-object", f"git cannot read the object {name}", hint)

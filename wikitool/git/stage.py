"""Build git trees in a temporary index, leaving the user's own index alone."""

import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from wikitool.errors import GitError
from wikitool.git.process import (
    Variables,
    ask,
    attempt,
    checked,
    fields,
    finished,
    load_gitpython,
    nul_joined,
    run,
    start_query,
    text,
)
from wikitool.git.repository import Git
from wikitool.git.work_tree import is_placeholder
from wikitool.result import some


class NoTemporaryFolder(GitError):
    """There is nowhere to put a temporary index, as in a read-only sandbox."""


class Stage:
    """An index that starts as `start`, a commit or tree. Paths are relative to the wiki.

    With `read_only`, new objects stay out of `.git` too. Only `stage.git` can read them, and they
    are gone after the `with`.
    """

    def __init__(self, git: Git, start: str | None, *, read_only: bool = False) -> None:
        self.git = git
        self.start = start
        self._read_only = read_only
        self._tree: str | None = None
        self._copied_index: bytes | None = None  # The user's index, if it held just `start`.

    def __enter__(self) -> "Stage":
        try:
            self._folder = Path(tempfile.mkdtemp(prefix="wikitool-"))
        except OSError:
            hint = "run this outside the read-only sandbox, or point TMPDIR at a writable folder"
            message = "git needs a temporary folder for this, and none can be made"
            raise NoTemporaryFolder("no-temporary-folder", message, hint) from None
        try:
            self._initialise()
        except BaseException:
            shutil.rmtree(self._folder, ignore_errors=True)
            raise
        return self

    def __exit__(self, *error: object) -> None:
        if self._read_only:
            self.git.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def add_all(self, meanwhile: Callable[[], object] = lambda: None) -> str:
        """Stage the wiki's folder as `git add` would, and return the tree.

        Git looks at every file for this, so the caller can have other work done `meanwhile`.
        """
        if self._unmerged and not self._read_only:
            message = f"unresolved conflicts in {some(self._unmerged)}; nothing was written"
            raise GitError("git-busy", message, "mend them, then `git add` them")
        set_entries(self.git, self._staged_by_user, self.env)
        if self.git.is_enabled("core.ignorecase"):
            self._drop_old_spellings()
        command = ("add", "--all", "--", ".")
        adding = start_query(self.git, command, self.env)
        try:
            meanwhile()
            if not self._read_only:  # A command that acts will follow.
                load_gitpython()
        finally:
            outcome = finished(adding)
        if outcome.status and (placeholders := self._placeholders()):
            skipped = (f":(exclude,literal){path}" for path in placeholders)
            outcome = ask(self.git, *command, *skipped, env=self.env)
        checked("add", outcome)
        return self._write_tree()

    def put(self, contents: Mapping[str, bytes | None]) -> str:
        """Stage these bytes, whatever the disk holds, and return the tree. None removes a file."""
        written = {path: data for path, data in contents.items() if data is not None}
        blobs = self._write_blobs(list(written.values()))
        entries = {path: f"100644 blob {blob}" for path, blob in zip(written, blobs, strict=True)}
        prefix = self.git.require().prefix
        return self.put_entries({prefix + path: entries.get(path) for path in contents})

    def put_entries(self, entries: Mapping[str, str | None]) -> str:
        """Like `put`, for objects that git has already. Paths are from the repository's top."""
        if not entries:
            return self.tree()
        set_entries(self.git, entries, self.env)
        return self._write_tree()

    def tree(self) -> str:
        return self._tree or self._write_tree()

    def check_out(self, old: str, new: str, *, dry_run: bool = False) -> None:
        """Change the files on disk from the tree `old`, which is staged, to the tree `new`."""
        options = ["--dry-run"] if dry_run else []
        outcome = attempt(self.git, "read-tree", *options, "-m", "-u", old, new, env=self.env)
        self._tree = None
        if outcome.status:
            hint = "your work is safe; commit or move those files, then run this command again"
            message = f"cannot bring in upstream's work: {outcome.said}"
            raise GitError("files-in-the-way", message, hint)

    def replace_user_index(self) -> None:
        """Make the user's index match the commit that was just made of this stage.

        Copying this index over it saves git from checking every file again, but is right only if
        the user has staged nothing. Git's lock is not taken, since a kill would leave it behind.
        """
        own = self.git.require().git_dir / "index"
        with suppress(OSError):
            copy = shutil.copy2(self._folder / "index", own.with_name("index.wikitool"))
            shutil.copymode(own, copy)
            if own.read_bytes() == self._copied_index and not own.with_suffix(".lock").exists():
                os.replace(copy, own)
                return
            os.unlink(copy)
        match_index(self.git)

    def _initialise(self) -> None:
        # With no other place to write to, Python puts temporary folders in the current one.
        (self._folder / ".gitignore").write_bytes(b"*\n")
        index = self._folder / "index"
        self.env = {"GIT_INDEX_FILE": str(index)}
        own_index = self.git.require().git_dir / "index"
        if own_index.exists():
            # The copy brings git's stat cache, and keeps the mtime by which git trusts that cache.
            shutil.copy2(own_index, index)
            index.chmod(0o600)
        if self._read_only:
            (self._folder / "objects").mkdir()
            self.git = self.git.with_objects_in(self._folder / "objects")
        # What `git rm --cached` and `git add --force` did, which matters for ignored files.
        self._staged_by_user: dict[str, str | None] = {}
        self._unmerged: list[str] = []
        if self.start is None:
            run(self.git, "read-tree", "--empty", env=self.env)
            return
        options = ("-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
        listed = fields(
            self.git, "diff-index", "--cached", *options, self.start, "--", env=self.env
        )
        for change, path in zip(listed[::2], listed[1::2], strict=True):
            _, mode, _, blob, status = change.split()
            if status in ("A", "D") and path.startswith(self.git.require().prefix):
                self._staged_by_user[path] = f"{mode} {blob}" if status == "A" else None
            elif status == "U" and path.startswith(self.git.require().prefix):
                self._unmerged.append(path)
        if listed:  # As a rule the user has staged nothing, and the copy is `start` already.
            run(self.git, "read-tree", "--reset", self.start, env=self.env)
        elif index.exists() and not self._read_only:
            self._copied_index = index.read_bytes()

    def _write_tree(self) -> str:
        self._tree = text(self.git, "write-tree", env=self.env)
        return self._tree

    def _write_blobs(self, contents: list[bytes]) -> list[str]:
        """Write these blobs with one process, and return their ids."""
        if not contents:
            return []
        files = [self._folder / str(number) for number in range(len(contents))]
        for file, data in zip(files, contents, strict=True):
            file.write_bytes(data)
        names = os.fsencode("".join(f"{file}\n" for file in files))
        options = ("-w", "--no-filters", "--stdin-paths")
        return text(self.git, "hash-object", *options, stdin=names).split()

    def _placeholders(self) -> list[str]:
        """The devices and pipes that `git add` fails on. A tracked file at such a path is kept."""
        options = ("-z", "--cached", "--others", "--exclude-standard")
        listed = fields(self.git, "ls-files", *options, env=self.env)
        return [path for path in listed if is_placeholder(self.git.folder / path)]

    def _drop_old_spellings(self) -> None:
        """Unstage names whose case changed, which `git add` misses on a case-insensitive disk."""
        names: dict[str, set[str]] = {}
        gone = []
        for path in fields(self.git, "ls-files", "-z", env=self.env):
            folder, _, name = path.rpartition("/")
            if folder not in names:
                place = self.git.folder / folder
                names[folder] = set(os.listdir(place)) if place.is_dir() else set()
            if name not in names[folder] and name.casefold() in map(str.casefold, names[folder]):
                gone.append(path)
        if gone:
            options = ("-z", "--force-remove", "--stdin")
            run(self.git, "update-index", *options, stdin=nul_joined(gone), env=self.env)


def tree_with(git: Git, start: str | None, contents: Mapping[str, bytes | None]) -> str:
    """The tree of `start` with these files of the wiki written; None removes one."""
    with Stage(git, start) as stage:
        return stage.put(contents)


def set_entries(git: Git, entries: Mapping[str, str | None], env: Variables | None = None) -> None:
    """Put entries in the user's index, or the one that `env` names. Paths are from the top."""
    if entries:
        absent = "0 " + "0" * (64 if git.require().object_format == "sha256" else 40)
        lines = [f"{entry or absent}\t{path}" for path, entry in entries.items()]
        run(git, "update-index", "-z", "--index-info", stdin=nul_joined(lines), env=env)


def match_index(git: Git) -> None:
    """Make the user's index match HEAD. It would otherwise show our commit as staged in reverse."""
    attempt(git, "reset", "-q", "--", ".")
    # This caches each folder's tree in the index, so that the next stage hashes only what changes.
    attempt(git, "write-tree")

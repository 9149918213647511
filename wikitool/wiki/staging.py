"""Build git trees in a temporary index, leaving the user's own index alone."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from types import TracebackType

from wikitool.wiki.git import Git, literal, nul_joined


class Stage:
    """An index that starts as `start`, a commit or tree. Paths are relative to the wiki."""

    def __init__(self, git: Git, start: str | None, *, read_only: bool = False) -> None:
        """`read_only` keeps new objects out of `.git` too; they are gone after the `with`."""
        self._git = git
        self.start = start
        self._read_only = read_only

    def __enter__(self) -> "Stage":
        self._folder = Path(tempfile.mkdtemp(prefix="wikitool-"))
        index = self._folder / "index"
        self.env = {"GIT_INDEX_FILE": str(index)}
        own_index = self._git.require().git_dir / "index"
        if own_index.exists():
            # The copy brings git's record of unchanged files. Its time says how far to trust that.
            shutil.copy2(own_index, index)
            index.chmod(0o600)
        if self._read_only:
            objects = self._git.text("rev-parse", "--path-format=absolute", "--git-path", "objects")
            (self._folder / "objects").mkdir()
            self._git.redirect(
                GIT_OBJECT_DIRECTORY=str(self._folder / "objects"),
                GIT_ALTERNATE_OBJECT_DIRECTORIES=f'"{objects}"'
                if os.pathsep in objects
                else objects,
            )
        start = ("--reset", self.start) if self.start else ("--empty",)
        self._git.run("read-tree", *start, env=self.env)
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        at: TracebackType | None,
    ) -> None:
        if self._read_only:
            self._git.redirect()
        shutil.rmtree(self._folder, ignore_errors=True)

    def add_all(self) -> str:
        """Stage the wiki's folder as `git add` would, and return the tree."""
        self._follow_own_index()
        if self._git.is_enabled("core.ignorecase"):
            self._drop_old_spellings()
        self._git.run("add", "--all", "--", ".", env=self.env)
        return self.tree()

    def put(self, contents: Mapping[str, bytes | None]) -> str:
        """Stage these bytes, whatever the disk holds, and return the tree."""
        entries = {}
        written = {path: data for path, data in contents.items() if data is not None}
        for number, data in enumerate(written.values()):
            (self._folder / str(number)).write_bytes(data)
        if written:
            names = "".join(f"{self._folder / str(n)}\n" for n in range(len(written)))
            options = ("-w", "--no-filters", "--stdin-paths")
            blobs = self._git.text("hash-object", *options, stdin=os.fsencode(names)).split()
            entries = {
                path: f"100644 blob {blob}" for path, blob in zip(written, blobs, strict=True)
            }
        prefix = self._git.require().prefix
        return self.put_entries({prefix + path: entries.get(path) for path in contents})

    def put_entries(self, entries: Mapping[str, str | None]) -> str:
        """Like `put`, for entries of another tree, with paths from the repository's top."""
        set_entries(self._git, entries, self.env)
        return self.tree()

    def tree(self) -> str:
        return self._git.text("write-tree", env=self.env)

    def _follow_own_index(self) -> None:
        """Honour `git rm --cached` and `git add --force`, which matter for ignored files."""
        options = ("--cached", "-z", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=AD")
        listed = (
            self._git.fields("diff-index", *options, self.start, "--", ".") if self.start else []
        )
        entries = {}
        for change, path in zip(listed[::2], listed[1::2], strict=True):
            _, mode, _, blob, status = change.split()
            entries[path] = f"{mode} {blob}" if status == "A" else None
        set_entries(self._git, entries, self.env)

    def _drop_old_spellings(self) -> None:
        """On a disk that folds case, `git add` misses a rename that changes only the case."""
        names: dict[str, set[str]] = {}
        gone = []
        for path in self._git.fields("ls-files", "-z", env=self.env):
            folder, _, name = path.rpartition("/")
            if folder not in names:
                place = self._git.folder / folder
                names[folder] = set(os.listdir(place)) if place.is_dir() else set()
            if name not in names[folder] and name.casefold() in map(str.casefold, names[folder]):
                gone.append(path)
        options = ("-z", "--force-remove", "--stdin")
        self._git.run("update-index", *options, stdin=nul_joined(gone), env=self.env)


def set_entries(
    git: Git, entries: Mapping[str, str | None], env: Mapping[str, str] | None = None
) -> None:
    if entries:
        absent = "0 " + "0" * (64 if git.config.get("extensions.objectformat") == "sha256" else 40)
        lines = [f"{entry or absent}\t{path}" for path, entry in entries.items()]
        git.run("update-index", "-z", "--index-info", stdin=nul_joined(lines), env=env)


def renames(git: Git, old: str | None, new: str, prefix: str, *excluded: str) -> dict[str, str]:
    """Old paths to new ones, as git pairs them, outside the `excluded` folders."""
    if old is None:
        return {}
    options = ("-r", "-z", "--name-status", "--diff-filter=R", "-M", "-l2000")
    paths = (literal(prefix), *(f":(top,literal,exclude){prefix}{folder}" for folder in excluded))
    listed = git.fields("diff-tree", *options, old, new, "--", *paths)
    pairs = zip(listed[1::3], listed[2::3], strict=True)
    return {source[len(prefix) :]: target[len(prefix) :] for source, target in pairs}

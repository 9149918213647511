"""What the `.gitignore` files of a folder of would-be sources leave out.

Git is not asked: the folder may be no repository, and one that is could run programs of its own.
"""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class IgnoreRules:
    """The rules of the folders above `root` in its repository, and of those given to `read`."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._specs: dict[str, GitIgnoreSpec] = {}
        above = [self._root, *self._root.parents]
        top = next((n for n, folder in enumerate(above) if (folder / ".git").exists()), 0)
        for folder in above[1 : top + 1]:
            self._load(folder)
        if self.ignores(""):
            self._specs.clear()  # The user named this folder, though git ignores it.

    def read(self, folder: str) -> None:
        self._load(self._root / folder)

    def ignores(self, path: str) -> bool:
        """Whether git ignores `path`, which is relative to the root. A folder's ends in "/"."""
        whole = f"{self._root.as_posix()}/{path}"
        # The nearest file with a rule on the path decides.
        cut = len(whole) - 1
        while self._specs and (cut := whole.rfind("/", 0, cut)) >= 0:
            if spec := self._specs.get(whole[:cut]):
                verdict = spec.check_file(whole[cut + 1 :]).include
                if verdict is not None:
                    return verdict
        return False

    def _load(self, folder: Path) -> None:
        file = folder / ".gitignore"
        if not file.is_file():
            return
        from pathspec import GitIgnoreSpec

        patterns: list[Any] = []
        with suppress(OSError):
            for line in file.read_text(encoding="utf-8-sig", errors="replace").splitlines():
                with suppress(ValueError):  # Like git, skip a malformed rule and keep the others.
                    patterns += GitIgnoreSpec.from_lines([line]).patterns
        self._specs[folder.as_posix()] = GitIgnoreSpec(patterns)

"""`Tree`: the wiki's files and settings in one commit or tree."""

from wikitool.errors import WikiError
from wikitool.git import trees
from wikitool.git.repository import Git
from wikitool.layout import SETTINGS_FILE, telling_folders
from wikitool.lazy import lazy
from wikitool.wiki.settings import Settings, read_settings


class Tree:
    """The wiki's files in a commit or tree; with no `name`, the empty tree.

    Only `entries` lists the whole tree; the other members cost the same in a wiki of any size.
    """

    def __init__(self, git: Git, name: str | None, prefix: str) -> None:
        self.git = git
        self.name = name
        self.prefix = prefix
        self._base: Tree | None = None
        self._changes: dict[str | None, list[trees.Change]] = {}

    @lazy
    def entries(self) -> dict[str, str]:
        """For each path, `MODE TYPE ID` as git lists it."""
        if self.name is None:
            return {}
        if self._base is None:
            return trees.list_entries(self.git, self.name, self.prefix)
        entries = dict(self._base.entries)
        for change in self.changes_since(self._base.name):
            if change.new:
                entries[change.path] = change.new
            else:
                del entries[change.path]
        return entries

    def changes_since(self, old: str | None) -> list[trees.Change]:
        """How this tree differs from `old`. The result is cached; its cost follows the change."""
        if old not in self._changes:
            self._changes[old] = trees.compare(self.git, old, self.name, self.prefix)
        return self._changes[old]

    def similar(self, name: str | None) -> "Tree":
        """Another tree, whose `entries` are worked out from these, since few of them differ."""
        other = Tree(self.git, name, self.prefix)
        other._base = self._base or self
        return other

    def read(self, path: str) -> bytes | None:
        return trees.read_file(self.git, self.name, self.prefix + path) if self.name else None

    def read_entry(self, entry: str) -> bytes:
        return trees.read_entry(self.git, entry)

    @lazy
    def uses_lfs(self) -> bool:
        if self.name is None:
            return False
        paths = {".gitattributes", f"{self.prefix}.gitattributes"}
        files = (trees.read_file(self.git, self.name, path) for path in paths)
        return any(b"filter=lfs" in data for data in files if data)

    @lazy
    def settings_error(self) -> WikiError | None:
        try:
            read_settings(self.read(SETTINGS_FILE), ())
        except WikiError as error:
            return error
        return None

    @lazy
    def settings(self) -> Settings:
        """Its own settings, or the defaults if they are unreadable."""
        name = self.name
        folders = telling_folders(
            lambda inner: trees.top_folders(self.git, name, self.prefix + inner) if name else ()
        )
        return read_settings(None if self.settings_error else self.read(SETTINGS_FILE), folders)

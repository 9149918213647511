"""`index.md` and each folder's `INDEX.md`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from wikitool.layout import FOLDER_INDEX, MARKER
from wikitool.lint.generated.markup import bullet, bullet_ending, link, page_link
from wikitool.lint.generated.summaries import listed_summaries
from wikitool.result import plural
from wikitool.wiki.catalog.page_table import Derivation
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.tables import PAGES, description_of, most_linked

_MOST_ROOT_BYTES = 8000
_HIGHLIGHTS = 10


class _Entry(NamedTuple):
    """A page's line in the index of its own folder."""

    path: str
    folder: str
    line: str
    is_described: bool


def _entries(snapshot: Snapshot, paths: list[str]) -> Iterator[_Entry]:
    at_home = [path for path in paths if path.startswith(snapshot.settings.home)]
    for path, outline in snapshot.outlines(at_home):
        folder = path[: path.rfind("/") + 1]
        description = description_of(outline, snapshot.settings)
        line = bullet(page_link(path, outline.face.title, folder), description)
        yield _Entry(path, folder, line, bool(description))


_ENTRIES = Derivation(_entries).table("index_entries", _Entry)


class Indexes:
    """Assembles the indexes from the line that the catalog caches for each page."""

    def __init__(self, snapshot: Snapshot, hand_written: dict[str, str]) -> None:
        """`hand_written` maps a folded path to the file that somebody keeps there."""
        self._snapshot = snapshot
        self._hand_written = hand_written
        self._home = snapshot.settings.home
        self._summaries = snapshot.view(listed_summaries)
        self._lines_in: dict[str, list[str]] = {}
        for folder, entries in groupby(self._lines(), key=itemgetter(0)):
            self._lines_in.setdefault(folder, []).extend(map(itemgetter(1), entries))
        self._totals: Counter[str] = Counter()
        self._folders_in: dict[str, set[str]] = {}
        for folder, lines in self._lines_in.items():
            while folder != self._home:
                self._totals[folder] += len(lines)
                parent = folder[: folder.rfind("/", 0, -1) + 1]
                self._folders_in.setdefault(parent, set()).add(folder)
                folder = parent

    def render(self) -> dict[str, str]:
        files = {folder + FOLDER_INDEX: self._folder_index(folder) for folder in self._totals}
        return {**files, f"{self._home}index.md": self._root_index()}

    def _lines(self) -> Iterable[tuple[str, str]]:
        """Each page's folder and line."""
        if not self._summaries:
            query = "SELECT folder, line FROM index_entries ORDER BY path"
            return self._snapshot.table(_ENTRIES).select(query)
        return (
            (folder, line if is_described else self._with_summary(path, line))
            for path, folder, line, is_described in self._snapshot.rows(_ENTRIES)
        )

    def _with_summary(self, path: str, line: str) -> str:
        return line.removesuffix("\n") + bullet_ending(self._summaries.get(path, ""))

    def _folder_index(self, folder: str) -> str:
        text = f"---\ntype: index\n---\n{MARKER}\n"
        if folders := self._folder_lines(folder):
            text += "\n# Folders\n\n" + "".join(folders)
        if lines := self._lines_in.get(folder):
            text += "\n# Pages\n\n" + "".join(lines)
        return text

    def _root_index(self) -> str:
        snapshot, home = self._snapshot, self._home
        hubs = most_linked(snapshot, _HIGHLIGHTS)
        recent = snapshot.table(PAGES).where(
            "day > ''", order=f"day DESC, path LIMIT {_HIGHLIGHTS}"
        )
        groups = [
            ("Folders", self._folder_lines(home)),
            ("Pages", self._lines_in.get(home, [])),
            ("Hubs", [self._page_line(path, home) for path in hubs]),
            ("Recent", [self._page_line(page.path, home) for page in recent]),
        ]
        groups = [(heading, lines) for heading, lines in groups if lines]
        text = f'---\nokf_version: "0.2"\n---\n{MARKER}\n'
        room = _MOST_ROOT_BYTES - len(text)
        # The shortest group first, so that each passes on the room that it does not need.
        rendered: dict[str, str] = {}
        for heading, lines in sorted(groups, key=lambda group: len("".join(group[1]).encode())):
            share = room // (len(groups) - len(rendered))
            rendered[heading] = _group_cut_to_fit(heading, lines, share)
            room -= len(rendered[heading].encode())
        return text + "".join(rendered[heading] for heading, _ in groups)

    def _folder_lines(self, parent: str) -> list[str]:
        lines = []
        for folder in sorted(self._folders_in.get(parent, ())):
            index = self._hand_written.get(f"{folder}index.md".casefold(), folder + FOLDER_INDEX)
            linked = link(folder[len(parent) : -1], index, parent)
            lines.append(bullet(linked, plural(self._totals[folder], "page")))
        return lines

    def _page_line(self, path: str, folder: str) -> str:
        outline = self._snapshot.outline(path)
        description = description_of(outline, self._snapshot.settings)
        linked = page_link(path, outline.face.title, folder)
        return bullet(linked, description or self._summaries.get(path, ""))


def _group_cut_to_fit(heading: str, lines: list[str], room: int) -> str:
    room -= len(f"\n# {heading} ({len(lines)} of {len(lines)})\n\n")
    kept: list[str] = []
    for line in lines:
        room -= len(line.encode())
        if room < 0:
            heading += f" ({len(kept)} of {len(lines)})"
            break
        kept.append(line)
    return f"\n# {heading}\n\n" + "".join(kept)

"""`index.md` and each folder's `INDEX.md`."""

import heapq
import re
from collections import Counter

from wikitool.generated.markup import bullet, link, page_link
from wikitool.generated.summaries import listed_summaries
from wikitool.layout import FOLDER_INDEX, MARKER
from wikitool.result import plural
from wikitool.wiki.snapshot import Snapshot

_MOST_ROOT_BYTES = 8000
_HIGHLIGHTS = 10
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


class Indexes:
    def __init__(self, snapshot: Snapshot, hand_written: dict[str, str]) -> None:
        """`hand_written` maps a folded path to the file that somebody keeps there."""
        self._snapshot = snapshot
        self._hand_written = hand_written
        self._home = snapshot.settings.home
        self._summaries = snapshot.view(listed_summaries)
        self._pages_in: dict[str, list[str]] = {}
        for path in snapshot.pages:
            if path.startswith(self._home):
                self._pages_in.setdefault(path[: path.rfind("/") + 1], []).append(path)
        self._totals: Counter[str] = Counter()
        self._folders_in: dict[str, set[str]] = {}
        for folder, pages in self._pages_in.items():
            while folder != self._home:
                self._totals[folder] += len(pages)
                parent = folder[: folder.rfind("/", 0, -1) + 1]
                self._folders_in.setdefault(parent, set()).add(folder)
                folder = parent

    def render(self) -> dict[str, str]:
        files = {folder + FOLDER_INDEX: self._folder_index(folder) for folder in self._totals}
        return {**files, f"{self._home}index.md": self._root_index()}

    def _folder_index(self, folder: str) -> str:
        text = f"---\ntype: index\n---\n{MARKER}\n"
        if folders := self._folder_lines(folder):
            text += "\n# Folders\n\n" + "".join(folders)
        if pages := self._pages_in.get(folder):
            text += "\n# Pages\n\n" + "".join(self._page_line(page, folder) for page in pages)
        return text

    def _root_index(self) -> str:
        pages, inbound, home = self._snapshot.pages, self._snapshot.graph.inbound, self._home
        ordinary = [path for path, facts in pages.items() if not facts.source_json]
        hubs = heapq.nlargest(
            _HIGHLIGHTS, (p for p in ordinary if p in inbound), key=inbound.__getitem__
        )
        dated = (path for path in pages if _ISO_DATE.match(pages[path].updated))
        recent = heapq.nlargest(_HIGHLIGHTS, dated, key=lambda path: pages[path].updated[:10])
        groups = [
            ("Folders", self._folder_lines(home)),
            ("Pages", [self._page_line(path, home) for path in self._pages_in.get(home, ())]),
            ("Hubs", [self._page_line(path, home) for path in hubs]),
            ("Recent", [self._page_line(path, home) for path in recent]),
        ]
        groups = [(heading, lines) for heading, lines in groups if lines]
        text = f'---\nokf_version: "0.2"\n---\n{MARKER}\n'
        room = _MOST_ROOT_BYTES - len(text)
        # The shortest group first, so that each passes on the room that it does not need.
        rendered: dict[str, str] = {}
        for heading, lines in sorted(groups, key=lambda group: len("".join(group[1]).encode())):
            rendered[heading] = _fitted(heading, lines, room // (len(groups) - len(rendered)))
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
        facts = self._snapshot.pages[path]
        description = facts.description or self._summaries.get(path, "")
        return bullet(page_link(path, facts, folder), description)


def _fitted(heading: str, lines: list[str], room: int) -> str:
    room -= len(f"\n# {heading} ({len(lines)} of {len(lines)})\n\n")
    kept: list[str] = []
    for line in lines:
        room -= len(line.encode())
        if room < 0:
            heading += f" ({len(kept)} of {len(lines)})"
            break
        kept.append(line)
    return f"\n# {heading}\n\n" + "".join(kept)

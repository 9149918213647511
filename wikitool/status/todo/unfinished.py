"""Sources that were stored, and that no page cites or that have open sections."""

from collections.abc import Iterator

from wikitool.claims.citations import unused_sources
from wikitool.claims.source_sections import unfinished_sources
from wikitool.status.todo.kind import Item, Kind, command

PAGES_FOR_A_SOURCE = 2  # Besides its own.


class UnfinishedSources(Kind):
    name = "unfinished-source"

    def items(self) -> Iterator[Item]:
        long = self.snapshot.view(unfinished_sources)
        for path in unused_sources(self.snapshot):
            if path not in long:
                yield Item(path, 0, path, [path], PAGES_FOR_A_SOURCE)
        for path, progress in long.items():
            yield Item(path, 0, path, [path], group=path, data=progress)

    def text(self, item: Item) -> str:
        if progress := item.data:
            return f"{len(progress.open)} of {len(progress.sections)} sections open"
        return "no page cites it"

    def facts(self, item: Item) -> object:
        sections = [section.title for section in item.data.open] if item.data else []
        return self.snapshot.sources[item.path].sha256, sections

    def command(self, items: list[Item]) -> str:
        return command("show", [i.data.open[0].address if i.data else i.path for i in items])

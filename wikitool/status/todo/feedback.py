"""The owner's notes to the agent."""

from collections.abc import Iterator

from wikitool.layout import FEEDBACK_PREFIX
from wikitool.status.todo.kind import Item, Kind
from wikitool.status.waiting import feedback_in


class OwnersNotes(Kind):
    """Each note is a task of its own, since nothing says how many files it will change."""

    name = "feedback"

    def items(self) -> Iterator[Item]:
        for path in self.snapshot.roles.others:
            if path.startswith(FEEDBACK_PREFIX) and self.snapshot.has_bytes(path):
                yield Item(path, 0, path, group=path)

    def text(self, item: Item) -> str:
        return feedback_in(self.wiki, [item.path], 1)[0].text

    def facts(self, item: Item) -> object:
        return self.snapshot.page(item.path).text.split()

"""All kinds of task in their order, less what was declined or waits in a proposal."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from wikitool.layout import root_listings
from wikitool.lint.rule import Scope
from wikitool.page.secrets import redact
from wikitool.status.todo import findings, phrases
from wikitool.status.todo.declined import Decline, Declines
from wikitool.status.todo.feedback import OwnersNotes
from wikitool.status.todo.intake import Intake
from wikitool.status.todo.kind import Item, Kind, batches, digest
from wikitool.status.todo.open_points import Disputes, OpenQuestions
from wikitool.status.todo.readings import PartlySupported, Unread
from wikitool.status.todo.unfinished import UnfinishedSources
from wikitool.status.waiting import Parked
from wikitool.wiki.handle import WikiHandle

KINDS: tuple[type[Kind], ...] = (
    OwnersNotes,
    findings.Contradicted,
    findings.Outdated,
    Disputes,
    UnfinishedSources,
    Intake,
    findings.Errors,
    findings.Unsupported,
    findings.WantedPages,
    OpenQuestions,
    PartlySupported,
    Unread,
)


class TaskItem(NamedTuple):
    id: str
    path: str
    line: int  # 0 if it is about the whole file.
    text: str


class Task(NamedTuple):
    id: str
    kind: str
    path: str  # That of its first item.
    detail: str
    command: str
    amount: int  # How many claims, errors, sources or the like it is about.
    items: list[TaskItem]  # All of them, or only the first.


class Batch(NamedTuple):
    """A task that is not yet put into words, since that is slow."""

    kind: Kind
    items: list[Item]

    @property
    def id(self) -> str:
        ids = [self.kind.id_of(item) for item in self.items]
        return digest(ids) if ids[1:] else ids[0]

    def as_task(self, in_full: bool = False) -> Task:
        kind, amount = self.kind, self.kind.amount(self.items)
        items = [described(kind, item) for item in (self.items if in_full else self.items[:1])]
        first = items[0]
        place = phrases.place(first.path, first.line)
        detail = phrases.detail(kind.name, amount, place, first.text, len(self.items))
        command = kind.command(self.items)
        return Task(self.id, kind.name, first.path, detail, command, amount, items)


def described(kind: Kind, item: Item) -> TaskItem:
    text = phrases.shortened(redact(kind.text(item)))
    return TaskItem(kind.id_of(item), item.path, kind.line(item), text)


class Agenda:
    """Yields tasks lazily, one kind after another, so that the first costs less than all."""

    def __init__(self, wiki: WikiHandle, scope: Scope, parked: Parked | None = None) -> None:
        self._wiki = wiki
        self._scope = scope
        self._parked = parked
        self.declines = Declines(scope.snapshot)
        # Both grow as `batches` goes along.
        self.declined: list[tuple[Kind, Item, Decline]] = []
        self.in_proposals = 0

    def batches(self, names: Collection[str] = ()) -> Iterator[Batch]:
        """The tasks of the kinds with these names, or of all kinds."""
        for make in KINDS:
            if not names or make.name in names:
                kind = make(self._wiki, self._scope)
                for items in batches(self._open_items(kind), self._most_files):
                    yield Batch(kind, items)

    def first(self, names: Collection[str] = ()) -> Task | None:
        return next((batch.as_task() for batch in self.batches(names)), None)

    @property
    def _most_files(self) -> int:
        """How many files a task may change and pass the gate, besides a hand-kept index or log."""
        snapshot = self._scope.snapshot
        settings, generated = snapshot.settings, snapshot.roles.generated
        listings = root_listings(settings.pages[0])
        by_hand = sum(path in snapshot.files and path not in generated for path in listings)
        most = min(settings.threshold, settings.unreviewed or settings.threshold)
        return max(most - 1 - by_hand, 1)

    def _open_items(self, kind: Kind) -> Iterator[Item]:
        declines, parked = self.declines.of_kind.get(kind.name), self._parked
        for item in kind.items():
            known = declines.get(kind.id_of(item)) if declines else None
            if known and (decline := known.get(digest(kind.facts(item)))):
                self.declined.append((kind, item, decline))
            elif parked and kind.is_parked(item, parked):
                self.in_proposals += 1
            else:
                yield item

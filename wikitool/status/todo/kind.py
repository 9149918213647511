"""What a kind of task is, and how its items are grouped into tasks that pass the gate."""

import hashlib
import shlex
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from wikitool.lint.rule import Scope
from wikitool.status.waiting import Parked
from wikitool.wiki.handle import WikiHandle

_MOST_ITEMS = 20


class Item(NamedTuple):
    """One thing to do."""

    path: str
    line: int  # 0 if it is about the whole file.
    subject: str  # With its kind, this is its stable identity.
    files: Collection[str] = ()  # The files that the work may change.
    further_files: int = 0  # About how many more it changes, whose names are not known yet.
    group: str = ""  # Only items of one group make a task together.
    data: Any = None  # For its kind's own use.


class Kind(ABC):
    """A kind of task. `items` runs on the whole wiki; the rest only on items shown or declined."""

    name: str

    def __init__(self, wiki: WikiHandle, scope: Scope) -> None:
        self.wiki = wiki
        self.scope = scope
        self.snapshot = scope.snapshot

    @abstractmethod
    def items(self) -> Iterable[Item]:
        """The most pressing first."""

    @abstractmethod
    def text(self, item: Item) -> str: ...

    def line(self, item: Item) -> int:
        return item.line

    def facts(self, item: Item) -> object:
        """The state that a decline is bound to. When it changes, the item comes back."""
        return ""

    def is_parked(self, item: Item, parked: Parked) -> bool:
        """Whether a proposal changes the item's file: it may do this work, or would conflict."""
        return item.path in parked.changed and item.path in item.files

    def command(self, items: list[Item]) -> str:
        """The command with which the work on these items starts."""
        return command("show", [item.path for item in items])

    def amount(self, items: list[Item]) -> int:
        return len(items)

    def id_of(self, item: Item) -> str:
        return digest([self.name, item.subject])


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:10]


def command(words: str, arguments: Iterable[str] = (), *options: str) -> str:
    named = list(dict.fromkeys(arguments))
    # A name that starts with a dash would be taken for an option.
    is_dashed = any(each.startswith("-") for each in named)
    rest = [*options, "--", *named] if is_dashed else [*named, *options]
    return shlex.join(["wikitool", *words.split(), *rest])


def batches(items: Iterable[Item], room: int) -> Iterator[list[Item]]:
    """Runs of like items that change at most `room` files. One that needs more stands alone."""
    batch: list[Item] = []
    files: set[str] = set()
    further = 0
    for item in items:
        files.update(item.files)
        further += item.further_files
        if batch and (
            len(files) + further > room or len(batch) == _MOST_ITEMS or item.group != batch[0].group
        ):
            yield batch
            batch, files, further = [], set(item.files), item.further_files
        batch.append(item)
    if batch:
        yield batch

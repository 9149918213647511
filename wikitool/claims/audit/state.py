"""What this clone remembers between handing a batch out and taking its answers.

None of it is a verdict. If it is lost, a batch is handed out again.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from wikitool.claims.audit.items import Item, Ticket
from wikitool.defaults import AUDIT_BATCH
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.state import replace_file

_MOST_OPEN = 12
_MOST_REMEMBERED = 3000


class Wanted(msgspec.Struct, frozen=True):
    """Which claims were asked for. The next batch is of the same kind."""

    pages: tuple[str, ...] = ()
    only_new: bool = False
    only_sample: bool = False
    size: int = AUDIT_BATCH


class OpenBatch(msgspec.Struct):
    wanted: Wanted
    items: list[Item]
    tickets: dict[str, Ticket]  # By an item's key, as is `truths`.
    truths: dict[str, bool]


class State(msgspec.Struct):
    """The audit's state in this clone. Claims are named by `subjects.identity`."""

    batches: list[OpenBatch] = []
    tries: dict[str, int] = {}  # How often it came back without a verdict that could be kept.
    second_looks: list[str] = []
    spent: list[str] = []  # The fingerprints of controls that a reader has failed.


@contextmanager
def opened_state(wiki: WikiHandle) -> Iterator[State]:
    file, state = wiki.own_state / "audit.json", State()
    with wiki.lock():
        with suppress(OSError, msgspec.DecodeError):
            state = msgspec.json.decode(file.read_bytes(), type=State)
        yield state
        state.batches = state.batches[-_MOST_OPEN:]
        state.tries = dict(list(state.tries.items())[-_MOST_REMEMBERED:])
        state.second_looks = state.second_looks[-_MOST_REMEMBERED:]
        state.spent = state.spent[-_MOST_REMEMBERED:]
        replace_file(file, msgspec.json.encode(state), durable=False)

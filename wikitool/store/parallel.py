"""Spread much parsing over the machine's cores."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

A = TypeVar("A")
B = TypeVar("B")

_BATCH = 100
_WORTH_A_PROCESS = 300
_MOST_PROCESSES = 8


def map_unordered(function: Callable[[A], B], items: Sequence[A]) -> Iterator[B]:
    """Forks where that is safe, and otherwise works alone.

    A standard pool would not do: its workers outlive a killed parent and keep its lock.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(cores or 1, len(items) // _WORTH_A_PROCESS, _MOST_PROCESSES)
    if count < 2 or not hasattr(os, "fork") or threading.active_count() > 1:
        yield from map(function, items)
        return
    from multiprocessing import connection

    shares: dict[Any, Sequence[A]] = {}
    workers = []
    try:
        for number in range(count):
            reader, writer = connection.Pipe(duplex=False)
            shares[reader] = items[number::count]
            if (worker := os.fork()) == 0:
                _work(function, shares[reader], writer, list(shares))
            workers.append(worker)
            writer.close()
        while shares:
            readable: list[Any] = connection.wait(list(shares))
            for ready in readable:
                try:
                    batch = ready.recv()
                except (EOFError, OSError):
                    # Whatever a failed worker left is done here, where its error can surface.
                    yield from map(function, shares.pop(ready))
                else:
                    shares[ready] = shares[ready][len(batch) :]
                    yield from batch
    finally:
        for worker in workers:
            os.kill(worker, signal.SIGKILL)
            os.waitpid(worker, 0)


def _work(function: Callable[[A], B], items: Sequence[A], writer: Any, readers: list[Any]) -> None:
    try:
        for reader in readers:  # So that a send fails once the parent is gone.
            reader.close()
        for start in range(0, len(items), _BATCH):
            writer.send([function(item) for item in items[start : start + _BATCH]])
    finally:
        os._exit(0)

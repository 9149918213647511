"""Use the machine's other cores, by forking where that is safe. Elsewhere the work is done here.

A standard pool would not do: its workers outlive a killed parent and keep its lock.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

A = TypeVar("A")
B = TypeVar("B")

_PART = 150
_WORTH_A_PROCESS = 300
_MOST_PROCESSES = 8
_WORTH_REPORTING = 100  # A warm call reads few pages, and shows nothing.

# Told how many of how many pages are done, and at last that all are.
on_progress: ContextVar[Callable[[int, int], None] | None] = ContextVar("on_progress", default=None)


def processes_for(items: int) -> int:
    """How many workers would share so many pages; 1 means that none is forked."""
    return max(1, min(_usable_cores(), items // _WORTH_A_PROCESS, _MOST_PROCESSES))


def map_unordered(function: Callable[[A], B], items: Sequence[A]) -> Iterator[B]:
    return map_parts(lambda part: map(function, part), items)


def map_parts(function: Callable[[list[A]], Iterable[B]], items: Sequence[A]) -> Iterator[B]:
    """All that `function` gives for each part of the items. The parts come in any order."""
    report = on_progress.get() if len(items) >= _WORTH_REPORTING else None
    done = 0
    try:
        if report:
            report(0, len(items))
        for results in _results_by_part(function, items):
            yield from results
            done += _PART
            if report and done < len(items):
                report(done, len(items))
    finally:
        if report:
            report(len(items), len(items))


def _results_by_part(
    function: Callable[[list[A]], Iterable[B]], items: Sequence[A]
) -> Iterator[Iterable[B]]:
    count = processes_for(len(items))
    parts = [list(items[start : start + _PART]) for start in range(0, len(items), _PART)]
    if count == 1:
        for part in parts:
            yield function(part)
        return
    from multiprocessing import connection

    shares: dict[Any, list[list[A]]] = {}
    workers = []
    try:
        for number in range(count):
            reader, writer = connection.Pipe(duplex=False)
            shares[reader] = parts[number::count]
            if (worker := _fork()) == 0:
                _work(function, shares[reader], writer, list(shares))
            workers += [worker] if worker else []
            writer.close()
        while shares:
            readable: list[Any] = connection.wait(list(shares))
            for ready in readable:
                try:
                    results = ready.recv()
                except (EOFError, OSError):
                    # Whatever a failed worker left is done here, where its error can surface.
                    for part in shares.pop(ready):
                        yield function(part)
                else:
                    del shares[ready][0]
                    yield results
    finally:
        for worker in workers:
            os.kill(worker, signal.SIGKILL)
            os.waitpid(worker, 0)


@contextmanager
def meanwhile(function: Callable[[], B]) -> Iterator[Callable[[], B]]:
    """Start a function that only reads, and give another that waits for its result.

    If the worker fails, the function is called again here, where its error can surface.
    """
    if _usable_cores() == 1:
        yield cache(function)
        return
    import pickle

    reader, writer = os.pipe()
    if (worker := _fork()) == 0:
        try:
            os.close(reader)
            with open(writer, "wb") as pipe:
                pickle.dump(function(), pipe)
        finally:
            os._exit(0)
    os.close(writer)

    def result() -> B:
        with suppress(EOFError, pickle.UnpicklingError):
            sent: B = pickle.load(answer)
            return sent
        return function()

    try:
        with open(reader, "rb") as answer:
            yield cache(result)
    finally:
        if worker:  # It is not killed, since it may have temporary files to remove.
            os.waitpid(worker, 0)


def _usable_cores() -> int:
    if not hasattr(os, "fork") or threading.active_count() > 1:
        return 1
    if signal.getsignal(signal.SIGCHLD) != signal.SIG_DFL:
        return 1  # The program that we run in reaps children itself, and would take our workers.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _fork() -> int | None:
    """None if the system allows no further process. That is then like a worker that failed."""
    try:
        return os.fork()
    except OSError:
        return None


def _work(
    function: Callable[[list[A]], Iterable[B]],
    parts: list[list[A]],
    writer: Any,
    readers: list[Any],
) -> None:
    try:
        for reader in readers:  # So that a send fails once the parent is gone.
            reader.close()
        for part in parts:
            writer.send(list(function(part)))
    finally:
        os._exit(0)

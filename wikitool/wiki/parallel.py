"""Use the machine's other cores, by forking where that is safe. Elsewhere the work is done here.

A standard pool would not do: its workers outlive a killed parent and keep its lock.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from typing import Generic, TypeVar

A = TypeVar("A")
B = TypeVar("B")

_PART = 150
_WORTH_A_PROCESS = 300
_MOST_PROCESSES = 8
_WORTH_REPORTING = 100  # A warm call reads few pages, and shows nothing.

# A callback for progress, which gets the number of items done and their total.
on_progress: ContextVar[Callable[[int, int], None] | None] = ContextVar("on_progress", default=None)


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
    count = min(_usable_cores(), len(items) // _WORTH_A_PROCESS, _MOST_PROCESSES)
    parts = [list(items[start : start + _PART]) for start in range(0, len(items), _PART)]
    if count < 2:
        yield from map(function, parts)
        return
    import selectors

    def results_of(part: list[A]) -> list[B]:
        return list(function(part))

    jobs = [partial(results_of, part) for part in parts]
    workers: list[_Worker[list[B]]] = []
    try:
        for number in range(count):
            workers.append(_Worker(jobs[number::count], workers))
        with selectors.DefaultSelector() as busy:
            for worker in workers:
                busy.register(worker.pipe, selectors.EVENT_READ, worker)
            # `select` misses a result that is already buffered; it is read with the next one.
            while busy.get_map():
                for ready, _ in busy.select():
                    yield ready.data.next_result()
                    if not ready.data.jobs:
                        busy.unregister(ready.fileobj)
    finally:
        for worker in workers:
            worker.end(kill=True)


@contextmanager
def meanwhile(function: Callable[[], B]) -> Iterator[Callable[[], B]]:
    """Run a read-only function in a worker, and yield a function that waits for its result."""
    if _usable_cores() == 1:
        yield cache(function)
        return
    worker = _Worker([function])
    try:
        yield cache(worker.next_result)
    finally:
        worker.end(kill=False)  # It may have temporary files to remove.


class _Worker(Generic[B]):
    """A forked process that does some jobs in their order, and sends back each result."""

    def __init__(
        self, jobs: Sequence[Callable[[], B]], others: "Sequence[_Worker[B]]" = ()
    ) -> None:
        import pickle

        self.jobs = list(jobs)  # Those whose results have not been taken.
        reader, writer = os.pipe()
        self.pipe = open(reader, "rb")  # noqa: SIM115
        self._process = None
        with suppress(OSError):  # If the fork fails, `next_result` does the jobs itself.
            self._process = os.fork()
        if self._process == 0:
            try:
                for each in (self, *others):  # So that a send fails once the parent is gone.
                    each.pipe.close()
                with open(writer, "wb") as pipe:
                    for job in jobs:
                        pipe.write(pickle.dumps(job()))
                        pipe.flush()
            finally:
                os._exit(0)
        os.close(writer)

    def next_result(self) -> B:
        """The next job's result. If the worker failed, run the job here, where it can raise."""
        import pickle

        try:
            result: B = pickle.load(self.pipe)
        except (EOFError, pickle.UnpicklingError):
            result = self.jobs[0]()
        del self.jobs[0]
        return result

    def end(self, kill: bool) -> None:
        self.pipe.close()
        if self._process:
            if kill:
                os.kill(self._process, signal.SIGKILL)
            os.waitpid(self._process, 0)


def _usable_cores() -> int:
    if not hasattr(os, "fork") or threading.active_count() > 1:
        return 1
    if signal.getsignal(signal.SIGCHLD) != signal.SIG_DFL:
        return 1  # The program that we run in reaps children itself, and would take our workers.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

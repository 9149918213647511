"""Make many downloads a few at a time, so that one slow host holds up no other."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from urllib.parse import urlsplit

from wikitool.errors import WikiError
from wikitool.sources.inputs import Content, Progress

_AT_ONCE = 8
_AT_ONCE_PER_HOST = 2
# After this many timeouts in a row, a host's remaining downloads fail without being tried.
_MOST_TIMEOUTS = 4


def download_all(
    jobs: Mapping[str, tuple[str, Callable[[], Content]]], progress: Progress
) -> Iterator[tuple[str, Content | WikiError]]:
    """Run `jobs`, each a URL and the function that fetches it. The outcomes keep their order."""
    queues: dict[str, deque[str]] = {}
    for key, (url, _) in jobs.items():
        queues.setdefault(_host_of(url), deque()).append(key)
    outcomes: dict[str, Content | WikiError] = {}
    running: dict[Future[Content], tuple[str, str]] = {}
    timeouts: Counter[str] = Counter()
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        while len(outcomes) < len(jobs):
            for turn in range(_AT_ONCE_PER_HOST):
                busy = Counter(host for host, _ in running.values())
                for host, queue in queues.items():
                    if queue and busy[host] <= turn and len(running) < _AT_ONCE:
                        key = queue.popleft()
                        running[pool.submit(jobs[key][1])] = host, key
            progress(len(outcomes), len(jobs), next(iter(running.values()))[0])
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                host, key = running.pop(future)
                try:
                    outcomes[key], timeouts[host] = future.result(), 0
                except WikiError as error:
                    outcomes[key] = error
                    timeouts[host] = timeouts[host] + 1 if error.code == "fetch-timeout" else 0
                if timeouts[host] >= _MOST_TIMEOUTS:
                    cause = f"{host} does not answer"
                    silent = WikiError("fetch-timeout", cause, "try again later")
                    outcomes |= dict.fromkeys(queues[host], silent)
                    queues[host].clear()
    progress(len(jobs), len(jobs), "")
    return ((key, outcomes[key]) for key in jobs)


def _host_of(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).netloc.lower()
    return ""

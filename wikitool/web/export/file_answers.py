"""Remember what was found in a file, for as long as its bytes and the settings stay the same."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from wikitool.sources.texts import text_key
from wikitool.wiki.snapshot import Snapshot


def answers_about(
    snapshot: Snapshot, paths: Iterable[str], kind: str, ask: Callable[[Snapshot, str, bytes], str]
) -> dict[str, str]:
    """What `ask` says of each file, cached by the file's hash.

    Every file is read, since a check for leaks must not trust modification times. An unreadable
    file is left out: the site cannot show it either.
    """
    settings = hashlib.sha256(repr(snapshot.settings).encode()).hexdigest()

    def read(some: Iterable[str]) -> Iterator[tuple[str, bytes, str]]:
        for path in some:
            with suppress(OSError):
                data = snapshot.read(path)
                version = text_key(snapshot, path, hashlib.sha256(data).hexdigest())
                key = hashlib.sha256(repr((settings, path, version)).encode()).hexdigest()
                yield path, data, key

    keys = {path: key for path, _, key in read(paths)}
    known = snapshot.catalog.memos(kind, keys.values())
    fresh = {}
    for path, data, key in read([path for path in keys if keys[path] not in known]):
        keys[path], fresh[key] = key, ask(snapshot, path, data)
    snapshot.catalog.save_memos(kind, fresh)
    known |= fresh
    return {path: known[key] for path, key in keys.items() if key in known}

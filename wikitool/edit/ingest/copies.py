"""A spare copy of each new source, with which it can be restored before git has ever seen it."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.state import replace_file

_KEPT_SECONDS = 7 * 24 * 3600


def kept_copy(wiki: WikiHandle, sha256: str) -> Path:
    return wiki.own_state / "originals" / "".join(filter(str.isalnum, sha256[:64])).ljust(1, "0")


def keep_copy(wiki: WikiHandle, data: bytes) -> None:
    copy = kept_copy(wiki, hashlib.sha256(data).hexdigest())
    with suppress(OSError):  # A convenience; a full disk shows when the source itself is written.
        copy.parent.mkdir(exist_ok=True)
        replace_file(copy, data, durable=False)


def drop_old_copies(wiki: WikiHandle) -> None:
    with suppress(OSError):
        for copy in (wiki.own_state / "originals").iterdir():
            if copy.stat().st_mtime < time.time() - _KEPT_SECONDS:
                copy.unlink()

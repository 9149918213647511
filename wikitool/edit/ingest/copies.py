"""What this clone remembers of new sources: where each came from, and a spare copy.

With the copy, a source can be restored before git has ever seen it.
"""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.state import replace_file

_KEPT_SECONDS = 7 * 24 * 3600


def kept_copy(wiki: WikiHandle, sha256: str) -> Path:
    return wiki.own_state / "originals" / "".join(filter(str.isalnum, sha256[:64])).ljust(1, "0")


def keep_copy(wiki: WikiHandle, sha256: str, data: bytes) -> None:
    with suppress(OSError):  # A convenience; a full disk shows when the source itself is written.
        kept_copy(wiki, sha256).parent.mkdir(exist_ok=True)
        replace_file(kept_copy(wiki, sha256), data, durable=False)


def note_origin(wiki: WikiHandle, file: Path, sha256: str) -> None:
    """A page never records a path of this machine, so which file became which source is local."""
    with suppress(OSError):
        _origin_note(wiki, file).parent.mkdir(exist_ok=True)
        replace_file(_origin_note(wiki, file), sha256.encode(), durable=False)


def last_from(wiki: WikiHandle, file: Path) -> str | None:
    """The hash of what `file` held when it was last ingested."""
    try:
        return _origin_note(wiki, file).read_text("ascii", "replace")
    except OSError:
        return None


def _origin_note(wiki: WikiHandle, file: Path) -> Path:
    return wiki.own_state / "origins" / hashlib.sha256(os.fsencode(file.resolve())).hexdigest()[:32]


def drop_old_copies(wiki: WikiHandle) -> None:
    with suppress(OSError):
        for copy in (wiki.own_state / "originals").iterdir():
            if copy.stat().st_mtime < time.time() - _KEPT_SECONDS:
                copy.unlink()

"""The one kind of source that may change: a log in `daily/`, to which a tool adds each session.

It may only gain lines at its end, so all that a page has cited stays as it was.
"""

import hashlib

from wikitool.layout import DAILY_LOGS
from wikitool.wiki.settings import Settings


def is_a_log(settings: Settings, path: str) -> bool:
    return settings.has_daily_logs and path.startswith(f"{DAILY_LOGS}/") and path.endswith(".md")


def has_grown_from(log: bytes, sha256: str) -> bool:
    """Whether some first lines of `log` have this hash, with or without the last line end."""
    # Git may have changed the line ends since the hash was taken.
    for version in {log, log.replace(b"\r\n", b"\n")}:
        start = hashlib.sha256()
        for line in version.splitlines(keepends=True):
            words = line.rstrip(b"\r\n")
            for part in (b"", words, line[len(words) :]):
                start.update(part)
                if start.hexdigest() == sha256:
                    return True
    return False

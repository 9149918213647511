"""Report an exception that wikitool did not expect: a line for the user, the rest in a log."""

import hashlib
import os
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

from wikitool import __version__
from wikitool.errors import Bug, WikiError
from wikitool.page.secrets import redact
from wikitool.wiki.handle import WikiHandle

_FRAMES_NAMED = 3


def report_bug(raised: Exception, command: str, wiki: WikiHandle | None) -> Bug:
    frames = traceback.extract_tb(raised.__traceback__)[-_FRAMES_NAMED:]
    where = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
    message = f"a bug in wikitool: {type(raised).__name__}: {raised} ({where})"
    hint = "please report this message with the command that you ran"
    # The bug must be reported even where no log can be written.
    with suppress(OSError, WikiError):
        hint += f", and the traceback in {_write_log(raised, command, wiki)}"
    return Bug("bug", message, hint)


def _write_log(raised: Exception, command: str, wiki: WikiHandle | None) -> Path:
    heading = f"wikitool {__version__} {command}\nPython {sys.version} on {sys.platform}\n\n"
    text = redact(heading + "".join(traceback.format_exception(raised)))
    data = text.encode(errors="backslashreplace")
    if wiki:
        # Named by its hash, so that an agent which repeats the call leaves only one log.
        path = wiki.state / f"bug-{hashlib.sha256(data).hexdigest()[:8]}.log"
    else:
        descriptor, name = tempfile.mkstemp(prefix="wikitool-bug-", suffix=".log")
        os.close(descriptor)
        path = Path(name)
    path.write_bytes(data)
    return path

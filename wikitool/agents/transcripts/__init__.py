"""Find the wikitool calls in the transcripts of Claude Code, Codex, Gemini CLI and OpenCode.

The formats are internal to their clients. A record that is not understood is passed over, but a
file or folder in which nothing is understood is reported: it may be a client's new format.
"""

import os
import stat
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from wikitool.agents.transcripts.claude import ClaudeReader
from wikitool.agents.transcripts.codex import CodexReader
from wikitool.agents.transcripts.gemini import GeminiReader
from wikitool.agents.transcripts.opencode import read_database
from wikitool.agents.transcripts.records import Unreadable, read_records
from wikitool.agents.transcripts.tally import Call, Tally
from wikitool.errors import WikiError

__all__ = ["Call", "Transcripts", "read_transcripts"]

# The last is Gemini CLI's older format, which is found only so that it is reported.
_NAMES = ("*.jsonl", "*.jsonl.zst", "opencode*.db", "session-*.json")
_CLIENTS = "Claude Code, Codex, Gemini CLI or OpenCode"


class Transcripts(NamedTuple):
    conversations: dict[str, list[Call]]  # By the client's session id; only those with calls.
    damaged: int  # Lines that are not JSON objects.
    uncertain: list[str]  # Conversations that may have made more calls than are listed.
    skipped: list[str]  # "PATH: reason" for each file or folder not read in full.


def read_transcripts(paths: Sequence[Path]) -> Transcripts:
    """Read files, and the transcripts anywhere under folders."""
    tally = Tally()
    files = {os.path.realpath(file): file for path in paths for file in _files_at(path, tally)}
    for file in files.values():
        try:
            _read(file, tally)
        except Unreadable as error:
            tally.skipped.append(f"{file}: {error}")
    return Transcripts(tally.conversations(), tally.damaged, sorted(tally.uncertain), tally.skipped)


def _files_at(path: Path, tally: Tally) -> list[Path]:
    errors: list[OSError] = []
    try:
        files = list(_files_under(path, errors)) if stat.S_ISDIR(path.stat().st_mode) else [path]
    except (FileNotFoundError, NotADirectoryError):
        hint = "name a transcript, or a folder such as ~/.claude/projects or ~/.codex/sessions"
        raise WikiError("no-transcripts", f"{path} does not exist", hint) from None
    except OSError as error:
        files, errors = [], [error]
    tally.skipped += [f"{error.filename}: {error.strerror}" for error in errors]
    if not files and not errors:
        tally.skipped.append(f"{path}: it holds no transcript of {_CLIENTS}")
    return files


def _files_under(top: Path, errors: list[OSError]) -> Iterator[Path]:
    visited = set()
    for folder, subfolders, names in os.walk(top, onerror=errors.append, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:  # A link can lead in a circle.
            subfolders.clear()
            continue
        visited.add(real)
        subfolders.sort()
        for file in (Path(folder, name) for name in sorted(names)):
            is_named = any(fnmatchcase(file.name, pattern) for pattern in _NAMES)
            try:
                if is_named and stat.S_ISREG(file.stat().st_mode):  # A pipe would never end.
                    yield file
            except OSError as error:
                errors.append(error)


def _read(file: Path, tally: Tally) -> None:
    if file.suffix == ".db":
        read_database(file, tally)
        return
    if file.suffix == ".json":
        raise Unreadable("only transcripts in JSON lines are read")
    readers = [each(file, tally) for each in (CodexReader, GeminiReader, ClaudeReader)]
    has_lines = is_understood = False
    for record in read_records(file):
        has_lines = True
        if record is None:
            tally.damaged += 1
        else:
            is_understood |= any(reader.read(record) for reader in readers)
    if has_lines and not is_understood:
        raise Unreadable(f"it is no transcript of {_CLIENTS} in a known format")

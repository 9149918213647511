"""Find the wikitool calls in the transcripts of Claude Code, Codex, Gemini CLI and OpenCode.

The formats are internal to their clients. A record that is not understood is passed over, but a
file or folder in which nothing is understood is reported: it may be a client's new format.
"""

import os
import stat
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from wikitool.agents.transcripts.claude import ClaudeFile
from wikitool.agents.transcripts.codex import CodexFile
from wikitool.agents.transcripts.gemini import GeminiFile
from wikitool.agents.transcripts.opencode import read_database
from wikitool.agents.transcripts.records import Unreadable, read_records
from wikitool.agents.transcripts.tally import Call, Tally
from wikitool.errors import WikiError

__all__ = ["Call", "Transcripts", "read_transcripts"]

# The last is Gemini CLI's older format, which is found only so that it is reported.
_NAMES = ("*.jsonl", "*.jsonl.zst", "opencode*.db", "session-*.json")
_FORMATS: tuple[type[CodexFile | GeminiFile | ClaudeFile], ...] = (
    CodexFile,
    GeminiFile,
    ClaudeFile,
)
_CLIENTS = "Claude Code, Codex, Gemini CLI or OpenCode"


class Transcripts(NamedTuple):
    conversations: dict[str, list[Call]]  # By the client's session id; only those with calls.
    damaged: int  # Lines that are not JSON objects.
    uncertain: list[str]  # Conversations that may have made more calls than are listed.
    skipped: list[str]  # "PATH: reason" for each file or folder not read in full.


def read_transcripts(paths: Sequence[Path]) -> Transcripts:
    """Read files, and the transcripts anywhere under folders."""
    reader = _Reader()
    files = {os.path.realpath(file): file for path in paths for file in reader.files_at(path)}
    for file in files.values():
        reader.read(file)
    tally = reader.tally
    return Transcripts(
        tally.conversations(), reader.damaged, sorted(tally.uncertain), reader.skipped
    )


class _Reader:
    def __init__(self) -> None:
        self.tally = Tally()
        self.damaged = 0
        self.skipped: list[str] = []

    def files_at(self, path: Path) -> list[Path]:
        try:
            path.stat()
        except (FileNotFoundError, NotADirectoryError):
            hint = "name a transcript, or a folder such as ~/.claude/projects or ~/.codex/sessions"
            raise WikiError("no-transcripts", f"{path} does not exist", hint) from None
        except OSError as error:
            self._skip(error)
            return []
        if not path.is_dir():
            return [path]
        files = []
        skipped_before = len(self.skipped)
        visited = set()
        for folder, subfolders, names in os.walk(path, onerror=self._skip, followlinks=True):
            if (real := os.path.realpath(folder)) in visited:  # A link can lead in a circle.
                subfolders.clear()
                continue
            visited.add(real)
            subfolders.sort()
            for name in sorted(names):
                is_transcript = any(fnmatchcase(name, pattern) for pattern in _NAMES)
                if is_transcript and self._is_regular(Path(folder, name)):
                    files.append(Path(folder, name))
        if not files and len(self.skipped) == skipped_before:
            self.skipped.append(f"{path}: it holds no transcript of {_CLIENTS}")
        return files

    def read(self, file: Path) -> None:
        try:
            if file.suffix == ".db":
                self.damaged += read_database(file, self.tally)
            elif file.suffix == ".json":
                raise Unreadable("only transcripts in JSON lines are read")
            else:
                self._read_lines(file)
        except Unreadable as error:
            self.skipped.append(f"{file}: {error}")

    def _read_lines(self, file: Path) -> None:
        formats = [each(file, self.tally) for each in _FORMATS]
        has_lines = is_understood = False
        for record in read_records(file):
            has_lines = True
            if record is None:
                self.damaged += 1
            elif fitting := next((each for each in formats if each.recognises(record)), None):
                fitting.read(record)
                is_understood = True
        if has_lines and not is_understood:
            raise Unreadable(f"it is no transcript of {_CLIENTS} in a known format")

    def _is_regular(self, file: Path) -> bool:
        """Reading a pipe would never end."""
        try:
            return stat.S_ISREG(file.stat().st_mode)
        except OSError as error:
            self._skip(error)
            return False

    def _skip(self, error: OSError) -> None:
        self.skipped.append(f"{error.filename}: {error.strerror}")

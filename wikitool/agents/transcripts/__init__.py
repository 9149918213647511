"""Find the wikitool calls in Claude Code and Codex transcripts.

Both formats are internal to their clients, so whatever is not understood is passed over.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wikitool.agents.transcripts.claude import ClaudeFile
from wikitool.agents.transcripts.codex import CodexFile
from wikitool.agents.transcripts.records import Unreadable, read_records
from wikitool.agents.transcripts.tally import Call, Tally
from wikitool.errors import WikiError

__all__ = ["Call", "Transcripts", "read_transcripts"]


class Transcripts(NamedTuple):
    conversations: dict[str, list[Call]]  # By the client's session id; only those with calls.
    damaged: int  # Lines that are not JSON objects.
    uncertain: list[str]  # Conversations that may have made more calls than are listed.
    skipped: list[str]  # "PATH: reason" for each file or folder not read to its end.


def read_transcripts(paths: Sequence[Path]) -> Transcripts:
    """Read files, and the `.jsonl` and `.jsonl.zst` files anywhere under folders."""
    tally = Tally()
    damaged = 0
    skipped: list[str] = []
    files = {os.path.realpath(file): file for path in paths for file in _files(path, skipped)}
    for file in files.values():
        claude, codex = ClaudeFile(file, tally), CodexFile(file, tally)
        try:
            for record in read_records(file):
                if record is None:
                    damaged += 1
                else:
                    (codex if "payload" in record else claude).read(record)
        except Unreadable as error:
            skipped.append(f"{file}: {error}")
    return Transcripts(tally.conversations(), damaged, sorted(tally.uncertain), skipped)


def _files(path: Path, skipped: list[str]) -> Iterator[Path]:
    def skip(error: OSError) -> None:
        skipped.append(f"{error.filename}: {error.strerror}")

    if not os.path.exists(path):
        raise WikiError(
            "no-transcripts",
            f"{path} does not exist",
            "name a transcript, or a folder such as ~/.claude/projects or ~/.codex/sessions",
        )
    if not path.is_dir():
        yield path
        return
    for folder, subfolders, names in os.walk(path, onerror=skip):
        subfolders.sort()
        for name in sorted(names):
            if name.endswith((".jsonl", ".jsonl.zst")) and os.path.isfile(Path(folder, name)):
                yield Path(folder, name)

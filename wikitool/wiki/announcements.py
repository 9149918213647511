"""A conversation's id, passed from the agent hook to the call that follows it.

Gemini CLI tells hooks the id, but not commands or MCP servers, and OpenCode does not tell MCP
servers. So the hook leaves it in the state folder, under the name of the command about to run.
If two conversations start the same command in the same moment, one is charged for both calls.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

# The variable that each of these clients sets in the programs that it starts.
_MARKERS = {"gemini": "GEMINI_CLI", "opencode": "OPENCODE"}
# The client may wait for a person's permission between the hook and the call. An older note is
# from an earlier conversation, and must not be applied to one that runs without hooks.
_KEPT_SECONDS = 600


def announce(state: Path, client: str, command: str, conversation: str) -> None:
    note = _note(state, client, command)
    note.parent.mkdir(exist_ok=True)
    draft = note.with_name(f"{note.name}.{os.getpid()}")  # Hooks run in parallel, with no lock.
    draft.write_text(conversation, encoding="utf-8", errors="replace")
    os.replace(draft, note)


def announced_conversation(state: Path, command: str) -> str | None:
    """The id that was left for this command by the client that started this process."""
    for client, marker in _MARKERS.items():
        note = _note(state, client, command)
        with suppress(OSError):
            if os.environ.get(marker) and time.time() - note.stat().st_mtime < _KEPT_SECONDS:
                return note.read_text(encoding="utf-8", errors="replace")
    return None


def _note(state: Path, client: str, command: str) -> Path:
    """The note's path. It uses the command's first word, which also names its MCP tool."""
    return state / "conversations" / f"{client}-{command.partition(' ')[0]}"

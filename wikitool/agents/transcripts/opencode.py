"""OpenCode's SQLite database, where each tool call is a row of the table `part`."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from wikitool.agents.transcripts.records import (
    Record,
    Unreadable,
    as_record,
    as_text,
    parse_object,
)
from wikitool.agents.transcripts.tally import Tally, ToolUse

# An MCP call's own error is stored like a refusal, and only these words tell them apart.
_DENIED = re.compile(
    r"Blocked by wikitool|The user (rejected permission|has specified a rule)"
    r"|Tool execution aborted"
)
_PARTS = "SELECT id, session_id, data FROM part WHERE instr(data, 'wikitool') ORDER BY rowid"


def read_database(path: Path, tally: Tally) -> int:
    """Returns the number of damaged rows."""
    damaged = 0
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            for part_id, session, data in database.execute(_PARTS):
                part = parse_object(data)
                if part is None:
                    damaged += 1
                elif part.get("type") == "tool":
                    # A fork copies a part under a new id, with the same call id and times.
                    started = as_record(as_record(part.get("state")).get("time")).get("start")
                    use_id = f"{part.get('callID', part_id)} {started}"
                    _read_call(ToolUse(use_id, str(session)), part, tally)
    except sqlite3.Error as error:
        raise Unreadable(f"not readable as OpenCode's database: {error}") from error
    return damaged


def _read_call(use: ToolUse, part: Record, tally: Tally) -> None:
    tool, state = as_text(part.get("tool")) or "", as_record(part.get("state"))
    is_complete = state.get("status") == "completed"
    error = as_text(state.get("error"))
    if tool != "bash":
        if is_complete or (error and not _DENIED.match(error)):
            tally.add_mcp(use, tool)
    elif is_complete:  # A command that ran is complete whatever its exit code.
        tally.add_shell(use, as_record(state.get("input")).get("command"))
        if as_record(state.get("metadata")).get("exit"):
            tally.fail(use.id)

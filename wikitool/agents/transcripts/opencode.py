"""OpenCode's SQLite database, where each tool call is a row of the table `part`."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from wikitool.agents.transcripts.records import Record, Unreadable, parse_object
from wikitool.agents.transcripts.tally import Tally

# An MCP call's own error is stored like a refusal, and only these words tell them apart.
_DENIED = re.compile(
    r"Blocked by wikitool|The user (rejected permission|has specified a rule)"
    r"|Tool execution aborted"
)
_PARTS = "SELECT id, session_id, data FROM part WHERE instr(data, 'wikitool') ORDER BY rowid"


def read_database(path: Path, tally: Tally) -> None:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            for part_id, session, data in database.execute(_PARTS):
                part = parse_object(data)
                if part is None:
                    tally.damaged += 1
                elif part["type"].text == "tool":
                    # A fork copies a part under a new id, with the same call id and times.
                    started = part["state"]["time"]["start"].value
                    tally.conversation = str(session)
                    _read_call(f"{part['callID'].value or part_id} {started}", part, tally)
    except sqlite3.Error as error:
        raise Unreadable(f"not readable as OpenCode's database: {error}") from error


def _read_call(use_id: str, part: Record, tally: Tally) -> None:
    tool, state = part["tool"].text, part["state"]
    is_complete, error = state["status"].text == "completed", state["error"].text
    if tool != "bash":
        if is_complete or (error and not _DENIED.match(error)):
            tally.add_mcp(use_id, tool)
    elif is_complete:  # A command that ran is complete whatever its exit code.
        tally.add_shell(use_id, state["input"]["command"])
        if state["metadata"]["exit"].value:
            tally.fail(use_id)

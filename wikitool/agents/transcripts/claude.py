"""Claude Code's records: `tool_use` blocks, answered by `tool_result` blocks with the same id."""

import re
from pathlib import Path

from wikitool.agents.transcripts.records import Record, as_record, as_records, as_text, output_text
from wikitool.agents.transcripts.tally import Tally, ToolUse

# How the error begins when the tool never ran, for the records that hold no decision.
_DENIED = re.compile(
    r"(Error: )?(<tool_use_error>|Blocked by wikitool|(Hook )?PreToolUse:"
    r"|The user doesn't want to|User rejected|\[Request interrupted by user for tool use"
    r"|Permission (to use|for this) |Claude requested permissions?|This .{0,80}requires? approval)"
)


class ClaudeFile:
    def __init__(self, path: Path, tally: Tally) -> None:
        self._tally = tally
        folders = path.absolute().parent.parts
        owners = [folders[n - 1] for n, name in enumerate(folders) if name == "subagents"]
        self._parent_session = owners[-1] if owners else None
        self._session = path.name.partition(".jsonl")[0]

    @staticmethod
    def recognises(record: Record) -> bool:
        is_side_record = record.get("type") in ("summary", "file-history-snapshot")
        is_in_session = "sessionId" in record and "type" in record
        return is_side_record or is_in_session or "content" in as_record(record.get("message"))

    def read(self, record: Record) -> None:
        self._session = as_text(record.get("sessionId")) or self._session
        content = as_record(record.get("message")).get("content")
        for block in as_records(content):
            if block.get("type") == "tool_use":
                self._use(block)
            elif block.get("type") == "tool_result":
                self._result(block, record)

    def _use(self, block: Record) -> None:
        conversation = self._parent_session or self._session
        use = ToolUse(as_text(block.get("id")), conversation)
        name = as_text(block.get("name")) or ""
        if name in ("Bash", "PowerShell"):
            self._tally.add_shell(use, as_record(block.get("input")).get("command"))
        else:
            self._tally.add_mcp(use, name)

    def _result(self, block: Record, record: Record) -> None:
        if block.get("is_error") is not True:
            return
        use_id = as_text(block.get("tool_use_id"))
        decision = as_record(record.get("permissionDecision")).get("decision")
        is_denied = decision == "reject" or record.get("toolDenialKind")
        if is_denied or _DENIED.match(output_text(block.get("content"))):
            self._tally.deny(use_id)
        else:
            self._tally.fail(use_id)

"""Claude Code's records: `tool_use` blocks, answered by `tool_result` blocks with the same id."""

import re
from itertools import pairwise

from wikitool.agents.transcripts.records import Record
from wikitool.agents.transcripts.tally import LineReader
from wikitool.lazy import lazy

# How the error begins when the tool never ran, for the records that hold no decision.
_DENIED = re.compile(
    r"(Error: )?(<tool_use_error>|Blocked by wikitool|(Hook )?PreToolUse:"
    r"|The user doesn't want to|User rejected|\[Request interrupted by user for tool use"
    r"|Permission (to use|for this) |Claude requested permissions?|This .{0,80}requires? approval)"
)


class ClaudeReader(LineReader):
    def read(self, record: Record) -> bool:
        is_side_record = record["type"].text in ("summary", "file-history-snapshot")
        is_in_session = "sessionId" in record and "type" in record
        if not (is_side_record or is_in_session or "content" in record["message"]):
            return False
        tally = self.tally
        tally.conversation = self._parent or record["sessionId"].text or tally.conversation
        for block in record["message"]["content"]:
            kind, name = block["type"].text, block["name"].text
            if kind == "tool_use" and name in ("Bash", "PowerShell"):
                tally.add_shell(block["id"].text, block["input"]["command"])
            elif kind == "tool_use":
                tally.add_mcp(block["id"].text, name)
            elif kind == "tool_result" and block["is_error"].value is True:
                note = tally.deny if _was_denied(block, record) else tally.fail
                note(block["tool_use_id"].text)
        return True

    @lazy
    def _parent(self) -> str:
        """For a subagent's file, the parent session's id, which names a folder above it."""
        pairs = pairwise(self.path.parent.parts)
        owners = [outer for outer, inner in pairs if inner == "subagents"]
        return owners[-1] if owners else ""


def _was_denied(block: Record, record: Record) -> bool:
    return bool(
        record["permissionDecision"]["decision"].text == "reject"
        or record["toolDenialKind"].value
        or _DENIED.match(block["content"].output)
    )

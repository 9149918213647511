"""Gemini CLI's records: a message is written again whenever one of its `toolCalls` moves on."""

import re
from pathlib import Path

from wikitool.agents.transcripts.records import Record, as_record, as_records, as_text
from wikitool.agents.transcripts.tally import Tally, ToolUse

# A command that ran is a success whatever its exit code. This is the one error of a call that ran.
_SERVER_ERROR = re.compile(r"MCP tool '\w+' reported tool error")
_EXIT_CODE = re.compile(r"^Exit Code: [1-9]", re.MULTILINE)


class GeminiFile:
    def __init__(self, path: Path, tally: Tally) -> None:
        self._tally = tally
        self._folder = path.absolute().parent.name
        self._session = path.name.partition(".jsonl")[0]

    @staticmethod
    def recognises(record: Record) -> bool:
        return any(key in record for key in ("projectHash", "toolCalls", "$set"))

    def read(self, record: Record) -> None:
        if session := as_text(record.get("sessionId")):
            # A subagent's file lies in a folder that is named after its parent.
            is_subagent = record.get("kind") == "subagent" and self._folder != "chats"
            self._session = self._folder if is_subagent else session
        for message in [record, *as_records(as_record(record.get("$set")).get("messages"))]:
            for call in as_records(message.get("toolCalls")):
                self._call(call)

    def _call(self, call: Record) -> None:
        use = ToolUse(as_text(call.get("id")), self._session)
        name, response = as_text(call.get("name")) or "", _response(call)
        error = as_text(response.get("error")) or ""
        if call.get("status") != "success" and not _SERVER_ERROR.match(error):
            return
        if name != "run_shell_command":
            self._tally.add_mcp(use, name)
            return
        self._tally.add_shell(use, as_record(call.get("args")).get("command"))
        if _EXIT_CODE.search(as_text(response.get("output")) or ""):
            self._tally.fail(use.id)


def _response(call: Record) -> Record:
    for part in as_records(call.get("result")):
        return as_record(as_record(part.get("functionResponse")).get("response"))
    return {}

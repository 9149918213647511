"""Gemini CLI's records: a message is written again whenever one of its `toolCalls` moves on."""

import re

from wikitool.agents.transcripts.records import Record
from wikitool.agents.transcripts.tally import LineReader

# A command that ran has the status "success" whatever its exit code. An MCP call that failed
# with this error ran too.
_SERVER_ERROR = re.compile(r"MCP tool '\w+' reported tool error")
_EXIT_CODE = re.compile(r"^Exit Code: [1-9]", re.MULTILINE)


class GeminiReader(LineReader):
    def read(self, record: Record) -> bool:
        if not any(key in record for key in ("projectHash", "toolCalls", "$set")):
            return False
        if session := record["sessionId"].text:
            # A subagent's file lies in a folder that is named after its parent.
            folder = self.path.parent.name
            is_subagent = record["kind"].text == "subagent" and folder != "chats"
            self.tally.conversation = folder if is_subagent else session
        for message in [record, *record["$set"]["messages"]]:
            for call in message["toolCalls"]:
                self._call(call)
        return True

    def _call(self, call: Record) -> None:
        use_id, name = call["id"].text, call["name"].text
        response = next(iter(call["result"]), Record(None))["functionResponse"]["response"]
        if call["status"].text != "success" and not _SERVER_ERROR.match(response["error"].text):
            return
        if name != "run_shell_command":
            self.tally.add_mcp(use_id, name)
            return
        self.tally.add_shell(use_id, call["args"]["command"])
        if _EXIT_CODE.search(response["output"].text):
            self.tally.fail(use_id)

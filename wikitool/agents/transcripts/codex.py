"""Codex's records. One call can appear as a request, an output and an event, all with one id."""

import re

from wikitool.agents.shell.programs import invocations
from wikitool.agents.transcripts.records import Record, parse_object
from wikitool.agents.transcripts.tally import LineReader

_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "container.exec")
# How the output begins when the tool never ran.
_DENIED = re.compile(
    r"Blocked by wikitool|[\w ]{0,30}blocked by PreToolUse hook|[\w ]{0,30}rejected by user"
    r"|user (rejected|cancelled) MCP tool call|exec_command failed|`.*` rejected: "
    r"|approval required by policy|unsupported call: "
)


class CodexReader(LineReader):
    _session = ""
    _has_items = False

    def read(self, record: Record) -> bool:
        if "payload" not in record:
            return False
        payload, tally = record["payload"], self.tally
        if record["type"].text == "session_meta" and not self._session:
            # A fork repeats its parent's session_meta after its own.
            self._session = payload["session_id"].text or payload["id"].text
            self._has_items = payload["history_mode"].text == "paginated"
        tally.conversation = self._session or tally.conversation
        use_id = payload["call_id"].text
        match payload["type"].text:
            case "function_call":
                self._function_call(use_id, payload)
            case "local_shell_call":
                self._shell(use_id, payload["action"])
            case "function_call_output":
                self._answer(use_id, payload["output"])
            case "item_completed":
                self._item(payload["item"])
            case "mcp_tool_call_end":
                self._mcp(use_id, payload["invocation"])
                self._answer(use_id, payload["result"]["Err"])
            case "custom_tool_call" if payload["name"].text != "apply_patch":
                # In code mode tools are called from JavaScript, and only items record each call.
                if not self._has_items and "wikitool" in payload["input"].text:
                    tally.uncertain.add(tally.conversation)
        return True

    def _function_call(self, use_id: str, payload: Record) -> None:
        name, namespace = payload["name"].text, payload["namespace"].text
        arguments = parse_object(payload["arguments"].text) or payload["arguments"]
        if namespace.startswith("mcp__"):
            self.tally.add_mcp(use_id, f"{namespace}__{name}")
        elif name in _SHELL_TOOLS:
            self._shell(use_id, arguments)
        elif name != "write_stdin":
            self.tally.add_mcp(use_id, name)
        elif invocations(arguments["chars"].text):
            # Typed into a running program, which may or may not be a shell.
            self.tally.uncertain.add(self.tally.conversation)

    def _shell(self, use_id: str, request: Record) -> None:
        self.tally.add_shell(use_id, request["cmd" if request["cmd"].value else "command"])

    def _mcp(self, use_id: str, request: Record) -> None:
        self.tally.add_mcp(use_id, f"mcp__{request['server'].text}__{request['tool'].text}")

    def _answer(self, use_id: str, answer: Record) -> None:
        if _DENIED.match(answer.output):
            self.tally.deny(use_id)

    def _item(self, item: Record) -> None:
        use_id, status, exit_code = item["id"].text, item["status"].text, item["exit_code"].value
        if item["type"].text == "CommandExecution":
            was_rejected = status == "failed" and exit_code is None
            if not was_rejected:
                self._shell(use_id, item)
            if exit_code:
                self.tally.fail(use_id)
        elif item["type"].text == "McpToolCall":
            self._mcp(use_id, item)
        if status == "declined":
            self.tally.deny(use_id)
        self._answer(use_id, item["error"]["message"])

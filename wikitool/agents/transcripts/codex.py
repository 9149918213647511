"""Codex's records. One call can appear as a request, an output and an event, all with one id."""

import re
from pathlib import Path
from typing import Any

from wikitool.agents.shell.programs import invocations
from wikitool.agents.transcripts.records import (
    Record,
    as_record,
    as_text,
    output_text,
    parse_object,
)
from wikitool.agents.transcripts.tally import Tally, ToolUse

_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "container.exec")
# How the output begins when the tool never ran.
_DENIED = re.compile(
    r"Blocked by wikitool|[\w ]{0,30}blocked by PreToolUse hook|[\w ]{0,30}rejected by user"
    r"|user (rejected|cancelled) MCP tool call|exec_command failed|`.*` rejected: "
    r"|approval required by policy|unsupported call: "
)


class CodexFile:
    def __init__(self, path: Path, tally: Tally) -> None:
        self._tally = tally
        self._file_name = path.name.partition(".jsonl")[0]
        self._session: str | None = None
        self._has_items = False

    @staticmethod
    def recognises(record: Record) -> bool:
        return "payload" in record

    def read(self, record: Record) -> None:
        payload = as_record(record["payload"])
        if record.get("type") == "session_meta" and not self._session:
            # A fork repeats its parent's session_meta after its own.
            self._session = as_text(payload.get("session_id")) or as_text(payload.get("id"))
            self._has_items = payload.get("history_mode") == "paginated"
        conversation = self._session or self._file_name
        use = ToolUse(as_text(payload.get("call_id")), conversation)
        match payload.get("type"):
            case "function_call":
                self._function_call(use, payload)
            case "local_shell_call":
                self._shell(use, as_record(payload.get("action")))
            case "function_call_output":
                self._answer(use, payload.get("output"))
            case "item_completed":
                self._item(use, as_record(payload.get("item")))
            case "mcp_tool_call_end":
                self._mcp(use, as_record(payload.get("invocation")))
                self._answer(use, as_record(payload.get("result")).get("Err"))
            case "custom_tool_call" if payload.get("name") != "apply_patch":
                # In code mode tools are called from JavaScript, and only items record each call.
                if not self._has_items and "wikitool" in (as_text(payload.get("input")) or ""):
                    self._tally.uncertain.add(conversation)

    def _function_call(self, use: ToolUse, payload: Record) -> None:
        name, namespace = as_text(payload.get("name")) or "", as_text(payload.get("namespace"))
        arguments = _arguments(payload.get("arguments"))
        if namespace and namespace.startswith("mcp__"):
            self._tally.add_mcp(use, f"{namespace}__{name}")
        elif name in _SHELL_TOOLS:
            self._shell(use, arguments)
        elif name != "write_stdin":
            self._tally.add_mcp(use, name)
        elif invocations(as_text(arguments.get("chars")) or ""):
            # Typed into a running program, which may or may not be a shell.
            self._tally.uncertain.add(use.conversation)

    def _shell(self, use: ToolUse, request: Record) -> None:
        self._tally.add_shell(use, request.get("cmd") or request.get("command"))

    def _mcp(self, use: ToolUse, request: Record) -> None:
        name = f"mcp__{as_text(request.get('server'))}__{as_text(request.get('tool'))}"
        self._tally.add_mcp(use, name)

    def _answer(self, use: ToolUse, output: Any) -> None:
        if _DENIED.match(output_text(output)):
            self._tally.deny(use.id)

    def _item(self, use: ToolUse, item: Record) -> None:
        use = use._replace(id=as_text(item.get("id")))
        if item.get("type") == "CommandExecution":
            was_rejected = item.get("status") == "failed" and item.get("exit_code") is None
            if not was_rejected:
                self._shell(use, item)
            if item.get("exit_code"):
                self._tally.fail(use.id)
        elif item.get("type") == "McpToolCall":
            self._mcp(use, item)
        if item.get("status") == "declined":
            self._tally.deny(use.id)
        self._answer(use, as_record(item.get("error")).get("message"))


def _arguments(value: Any) -> Record:
    return as_record(parse_object(value) if isinstance(value, str) else value)

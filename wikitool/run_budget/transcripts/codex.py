"""Codex's records. One call can appear as a request, an output and an event, all with one id."""

import re
from pathlib import Path
from typing import Any

from wikitool.run_budget.transcripts.records import (
    Record,
    as_record,
    as_text,
    output_text,
    parse_object,
)
from wikitool.run_budget.transcripts.tally import Tally, ToolUse
from wikitool.shell import invocations, join_folder

_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "container.exec")
_EXIT_CODE = re.compile(r'(?:^Process exited with code|^Exit code:|"exit_code":) ?(-?\d+)', re.M)
# How the output begins when the tool never ran.
_DENIED = re.compile(
    r"Blocked by wikitool|[\w ]{0,30}blocked by PreToolUse hook|[\w ]{0,30}rejected by user"
    r"|user (rejected|cancelled) MCP tool call|exec_command failed.*Rejected\(|`.*` rejected: "
    r"|approval required by policy"
)


class CodexFile:
    def __init__(self, path: Path, tally: Tally) -> None:
        self._tally = tally
        self._file_name = path.name.partition(".jsonl")[0]
        self._session: str | None = None
        self._cwd: str | None = None

    def read(self, record: Record) -> None:
        payload = as_record(record["payload"])
        if record.get("type") == "session_meta" and not self._session:
            # A fork repeats its parent's session_meta after its own.
            self._session = as_text(payload.get("session_id")) or as_text(payload.get("id"))
            self._cwd = as_text(payload.get("cwd"))
        elif record.get("type") == "turn_context":
            self._cwd = as_text(payload.get("cwd")) or self._cwd
        conversation = self._session or self._file_name
        time = as_text(record.get("timestamp"))
        use = ToolUse(as_text(payload.get("call_id")), conversation, self._cwd, time)
        match payload.get("type"):
            case "function_call":
                self._function_call(use, payload)
            case "local_shell_call":
                self._shell(use, as_record(payload.get("action")))
            case "function_call_output":
                self._output(use, output_text(payload.get("output")))
            case "item_completed":
                self._item(use, as_record(payload.get("item")))
            case "mcp_tool_call_end":
                self._mcp(use, as_record(payload.get("invocation")))
                self._mcp_result(use, as_record(payload.get("result")))
            case "custom_tool_call" if payload.get("name") != "apply_patch":
                # In code mode tools are called from JavaScript, perhaps leaving no other record.
                if "wikitool" in (as_text(payload.get("input")) or ""):
                    self._tally.uncertain.add(conversation)

    def _function_call(self, use: ToolUse, payload: Record) -> None:
        name, namespace = as_text(payload.get("name")) or "", as_text(payload.get("namespace"))
        arguments = _arguments(payload.get("arguments"))
        if namespace and namespace.startswith("mcp__"):
            self._tally.add_mcp(use, f"{namespace}__{name}", arguments)
        elif name in _SHELL_TOOLS:
            self._shell(use, arguments)
        elif name != "write_stdin":
            self._tally.add_mcp(use, name, arguments)
        elif invocations(as_text(arguments.get("chars")) or ""):
            # Typed into a running program, which may or may not be a shell.
            self._tally.uncertain.add(use.conversation)

    def _shell(self, use: ToolUse, request: Record) -> None:
        folders = (as_text(request.get(key)) for key in ("workdir", "working_directory", "cwd"))
        if folder := next(filter(None, folders), None):
            use = use._replace(cwd=join_folder(use.cwd or "", folder.removeprefix("file://")))
        self._tally.add_shell(use, request.get("cmd") or request.get("command"))

    def _mcp(self, use: ToolUse, request: Record) -> None:
        name = f"mcp__{as_text(request.get('server'))}__{as_text(request.get('tool'))}"
        self._tally.add_mcp(use, name, _arguments(request.get("arguments")))

    def _output(self, use: ToolUse, text: str) -> None:
        if _DENIED.match(text):
            self._tally.deny(use.id)
        elif exit_code := _EXIT_CODE.search(text.partition("\nOutput:")[0]):
            self._tally.finish(use.id, exit_code[1] != "0")

    def _mcp_result(self, use: ToolUse, result: Record) -> None:
        if _DENIED.match(output_text(result.get("Err"))):
            self._tally.deny(use.id)
        elif result:
            failed = "Err" in result or as_record(result.get("Ok")).get("isError") is True
            self._tally.finish(use.id, failed)

    def _item(self, use: ToolUse, item: Record) -> None:
        use = use._replace(id=as_text(item.get("id")))
        if item.get("type") == "CommandExecution":
            self._shell(use, item)
        elif item.get("type") == "McpToolCall":
            self._mcp(use, item)
        status, error = item.get("status"), as_record(item.get("error")).get("message")
        if status == "declined" or _DENIED.match(output_text(error)):
            self._tally.deny(use.id)
        elif status in ("completed", "failed"):
            self._tally.finish(use.id, status == "failed" or bool(item.get("exit_code")))


def _arguments(value: Any) -> Record:
    return as_record(parse_object(value) if isinstance(value, str) else value)

"""What each client sends to a hook, and what it expects back."""

import json
import os
import re
from fnmatch import fnmatchcase
from typing import Any

from wikitool.agents.hook.edits import patched_files
from wikitool.agents.hook.policy import Action, HookVerdict
from wikitool.agents.permissions import persons_line_patterns

CLIENTS = ("claude", "codex", "gemini", "opencode", "cursor")

_GEMINI_TOOLS = ("run_shell_command", "write_file", "replace")
_SHELL_TOOLS = ("bash", "shell", "shell_command", "exec_command", "run_shell_command")
_EDIT_TOOLS = (
    *("edit", "multiedit", "write", "notebookedit"),
    *("write_file", "replace", "strreplace", "delete"),
)
_MCP_TOOL = re.compile(r"(?:mcp_)?wikitool_(\w+)")  # As Gemini CLI and OpenCode name it.
# Cursor is reported to block a call whose answer names no permission, and to apply its own rules
# after an "allow".
_NO_OPINION = {"gemini": "{}", "cursor": json.dumps({"permission": "allow"})}
_LONGEST_CONTEXT = 9000  # Claude Code cuts a hook's output at 10,000 characters.


def recognise(message: dict[str, Any]) -> str:
    event, tool = message.get("hook_event_name"), message.get("tool_name")
    if "cursor_version" in message or "workspace_roots" in message:
        return "cursor"
    if "turn_id" in message or tool == "apply_patch":
        return "codex"
    if event == "BeforeTool" or tool in _GEMINI_TOOLS:
        return "gemini"
    # Only Gemini CLI dates its events.
    return "gemini" if event == "SessionStart" and "timestamp" in message else "claude"


def read_cwd(message: dict[str, Any]) -> str:
    roots = message.get("workspace_roots")
    first_root = roots[0] if isinstance(roots, list) and roots else None
    return _first_text(message.get("cwd"), first_root) or os.curdir


def read_conversation(message: dict[str, Any]) -> str:
    return _first_text(message.get("session_id"))


def read_action(message: dict[str, Any]) -> Action:
    tool = _first_text(message.get("tool_name")).lower()
    # Cursor's shell event has no tool: the command is at the top level.
    request = message.get("tool_input") if tool else message
    if not isinstance(request, dict):
        request = {"command": request}
    folder = _first_text(
        *map(request.get, ("workdir", "dir_path", "directory", "working_directory"))
    )
    cwd = os.path.join(read_cwd(message), folder)
    command = request.get("command") or request.get("cmd")
    words = [word for word in command if isinstance(word, str)] if isinstance(command, list) else []
    if tool == "apply_patch":
        texts = map(request.get, ("input", "patch", "patchText"))
        patch = _first_text(command, *texts, "\n".join(words))
        return Action(cwd, "", patched_files(patch))
    if tool in _EDIT_TOOLS:
        path = _first_text(*map(request.get, ("file_path", "filePath", "notebook_path", "path")))
        return Action(cwd, "", [path] if path else [])
    if ours := _MCP_TOOL.fullmatch(tool):
        return Action(cwd, "", [], ours[1])
    runs_shell = not tool or tool in _SHELL_TOOLS
    return Action(cwd, (words or _first_text(command)) if runs_shell else "", [])


def answer_tool(client: str, action: Action, verdict: HookVerdict | None) -> str:
    if not verdict:
        return _NO_OPINION.get(client, "")
    if verdict.question and client == "opencode" and _opencode_asks(action):
        return ""
    # Codex runs a call after an "ask", and Gemini CLI's "ask" is undocumented, so they deny it.
    if verdict.question and client == "claude":
        decision, reason = "ask", verdict.question
    else:
        decision, reason = "deny", f"Blocked by wikitool: {verdict.reason}"
    if client == "opencode":
        return reason
    if client == "gemini":
        return json.dumps({"decision": decision, "reason": reason})
    if client == "cursor":
        return json.dumps({"permission": decision, "user_message": reason, "agent_message": reason})
    return _hook_specific_output(
        "PreToolUse", permissionDecision=decision, permissionDecisionReason=reason
    )


def _opencode_asks(action: Action) -> bool:
    """Whether OpenCode's own rules ask about this line. Its plugin can only refuse, not ask."""
    return any(fnmatchcase(str(action.shell), pattern) for pattern in persons_line_patterns())


def answer_start(client: str, context: str) -> str:
    if len(context) > _LONGEST_CONTEXT:
        context = context[:_LONGEST_CONTEXT] + "\n... run `wikitool status` for the rest."
    if client == "gemini":
        return _hook_specific_output("SessionStart", additionalContext=context) if context else "{}"
    if client == "cursor":
        return json.dumps({"additional_context": context} if context else {})
    return context


def _hook_specific_output(event: str, **fields: str) -> str:
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, **fields}})


def _first_text(*values: Any) -> str:
    return next((value for value in values if value and isinstance(value, str)), "")

"""What each client sends to a hook, and what it expects back."""

import json
import os
from typing import Any

from wikitool.agents.hook.edits import patched_files
from wikitool.agents.hook.policy import Action, Verdict

CLIENTS = ("claude", "codex", "gemini", "cursor")

_GEMINI_TOOLS = ("run_shell_command", "write_file", "replace")
_SHELL_TOOLS = ("bash", "shell", "shell_command", "exec_command", "run_shell_command")
_EDIT_TOOLS = (
    *("edit", "multiedit", "write", "notebookedit"),
    *("write_file", "replace", "strreplace", "delete"),
)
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
        patch = _first_text(command, request.get("input"), request.get("patch"), "\n".join(words))
        return Action(cwd, "", patched_files(patch))
    if tool in _EDIT_TOOLS:
        path = _first_text(*map(request.get, ("file_path", "notebook_path", "path")))
        return Action(cwd, "", [path] if path else [])
    runs_shell = not tool or tool in _SHELL_TOOLS
    return Action(cwd, (words or _first_text(command)) if runs_shell else "", [])


def answer_tool(client: str, verdict: Verdict | None) -> str:
    if not verdict:
        return "{}" if client in ("gemini", "cursor") else ""
    # The other clients may run the call after an "ask", so they are told to deny it.
    if verdict.question and client == "claude":
        decision, reason = "ask", verdict.question
    else:
        decision, reason = "deny", f"Blocked by wikitool: {verdict.reason}"
    if client == "gemini":
        return json.dumps({"decision": decision, "reason": reason})
    if client == "cursor":
        return json.dumps({"permission": decision, "user_message": reason, "agent_message": reason})
    return _specific("PreToolUse", permissionDecision=decision, permissionDecisionReason=reason)


def answer_start(client: str, context: str) -> str:
    if len(context) > _LONGEST_CONTEXT:
        context = context[:_LONGEST_CONTEXT] + "\n... run `wikitool status` for the rest."
    if client == "gemini":
        return _specific("SessionStart", additionalContext=context) if context else "{}"
    if client == "cursor":
        return json.dumps({"additional_context": context} if context else {})
    return context


def _specific(event: str, **fields: str) -> str:
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, **fields}})


def _first_text(*values: Any) -> str:
    return next((value for value in values if value and isinstance(value, str)), "")

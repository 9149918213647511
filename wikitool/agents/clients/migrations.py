"""Repair the client settings that an earlier set-up stored in a wiki.

Each client's plan calls its repair before it adds anything. A repair changes only what it can tell
was written by wikitool, since the same rule in any other file is the user's own.
"""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from wikitool.agents.clients.settings import JsonFile, TextFile, hook_group
from wikitool.operations import MCP_TOOLS

# This pattern also allows `index embed`, which downloads.
_ALL_OF_INDEX = "wikitool index *"
_GEMINI_ALLOWED_COMMANDS = (
    *("status", "survey", "ingest", "sources", "search", "show", "context", "new", "touch"),
    *("apply", "mv", "merge", "rm", "undo", "index", "lint", "review", "verify", "sync", "revert"),
    *("budget status", "budget start", "budget measure", "budget report"),
)
_GEMINI_MATCHER_WITHOUT_MCP = "^(run_shell_command|write_file|replace)$"


def repair_claude(file: JsonFile, protected: list[str]) -> None:
    """Remove the `Edit` deny rules, and the rule that allows all of `index`.

    `Edit` rules answer before the hook can name the remedy, and make the sources read-only for
    `ingest` in the sandbox. The set-up that wrote them left a hook and no rule for `wikitool -C .`.
    """
    asked = file.items("permissions", "ask")
    is_current = any(str(rule).startswith("Bash(wikitool -C . ") for rule in asked)
    if file.has_hook("PreToolUse") and not is_current:
        file.remove("permissions", "deny", items=[f"Edit(/{glob})" for glob in protected])
        file.remove("permissions", "allow", items=[f"Bash({_ALL_OF_INDEX})"])


def repair_gemini(file: JsonFile, command: str, timeout: int, matcher: str) -> None:
    """Remove wikitool's entries from `tools.allowed`, and give an unedited hook this `matcher`.

    With any shell entry in that list, Gemini CLI denies every command that is not listed.
    """
    entries = [f"run_shell_command(wikitool {each})" for each in _GEMINI_ALLOWED_COMMANDS]
    entries += [f"mcp_wikitool_{tool}" for tool in MCP_TOOLS]
    file.remove("tools", "allowed", items=entries)
    for entry in file.items("hooks", "BeforeTool"):
        if entry == hook_group(command, timeout, _GEMINI_MATCHER_WITHOUT_MCP):
            entry["matcher"] = matcher


def repair_opencode(file: JsonFile) -> None:
    """Remove the rule that allows all of `index`, in either of OpenCode's two formats."""
    rules = file.items("permissions")
    too_wide = {"action": "shell", "resource": _ALL_OF_INDEX, "effect": "allow"}
    resources = [each.get("resource") for each in rules if isinstance(each, dict)]
    if _is_from_old_setup(resources) and too_wide in rules:
        rules.remove(too_wide)
    match file.root:
        case {"permission": {"bash": dict(patterns)}} if "permissions" not in file.root:
            if _is_from_old_setup(list(patterns)) and patterns.get(_ALL_OF_INDEX) == "allow":
                del patterns[_ALL_OF_INDEX]


def _is_from_old_setup(patterns: list[Any]) -> bool:
    """The set-up that allowed all of `index` wrote no rule for `wikitool -C .`."""
    return "wikitool survey *" in patterns and "wikitool -C . survey *" not in patterns


def repair_codex(
    file: TextFile, server: dict[str, Any], header: str, timeout: str, approvals: Mapping[str, str]
) -> None:
    """Add the lines that the server's table lacks below its `header`, and change no value.

    `timeout` is the line for the start-up time, and `approvals` has a line for each tool.
    """
    missing = [] if server.keys() & {"startup_timeout_sec", "startup_timeout_ms"} else [timeout]
    # A user who has removed all the approvals wants to be asked.
    if isinstance(tools := server.get("tools"), dict):
        missing += [line for tool, line in approvals.items() if tool not in tools]
    if found := re.search(rf"^{re.escape(header)}.*\n", file.text, re.MULTILINE):
        added = "".join(missing).replace("\n", file.newline)
        text = file.text[: found.end()] + added + file.text[found.end() :]
        with suppress(ValueError):  # The user has rewritten the entry in a form that clashes.
            tomllib.loads(text)
            file.text = text

"""Codex: prefix rules, hooks, and the MCP server in its TOML settings."""

import json
import tomllib

from wikitool.agents.clients.migrations import repair_codex
from wikitool.agents.clients.plan import PERSON_RUNS_LIMIT, Plan
from wikitool.agents.clients.settings import TextFile, hook_group, refusal
from wikitool.agents.codex_guard import RULES_FILE
from wikitool.agents.permissions import EVERYDAY, LINE_STARTS, PERSONS_COMMANDS
from wikitool.operations import MCP_TOOLS

_LIMITS = (
    "Nothing applies until you trust the project, and then each hook in /hooks.",
    PERSON_RUNS_LIMIT,
    "Allowed commands run outside the sandbox. A line with a redirection or variable matches no "
    "rule and stays inside, where git and the network are closed to it.",
)
_CONFIG = ".codex/config.toml"
_SERVER_HEADER = "[mcp_servers.wikitool]"
# A busy machine can miss the 30 seconds that a server gets by default.
_STARTUP_TIMEOUT = "startup_timeout_sec = 120\n"
# This time-out leaves a person time to read a gated publish.
_SERVER = f"""\
{_SERVER_HEADER}
command = "wikitool"
args = ["mcp"]
{_STARTUP_TIMEOUT}tool_timeout_sec = 600
"""
# To Codex, "approve" means "do not ask".
_APPROVALS = {tool: f'tools.{tool}.approval_mode = "approve"\n' for tool in MCP_TOOLS}


def fill(plan: Plan) -> None:
    plan.limits += _LIMITS
    hooks = plan.json_file(".codex/hooks.json")
    pre_tool = hook_group("wikitool hook pre-tool --client codex", 10, "Bash|apply_patch")
    hooks.add_hook("PreToolUse", pre_tool)
    hooks.add_hook("SessionStart", hook_group("wikitool hook session-start --client codex", 60))
    if plan.mcp or _SERVER_HEADER.encode() in (plan.read(_CONFIG) or b""):
        _add_server(plan.text_file(_CONFIG), plan.mcp)
    plan.copies[RULES_FILE] = _rules().encode()


def _rules() -> str:
    """The rules file. `publish` needs `allow` to leave the sandbox; `codex_guard` limits it."""
    lines = ["# Written by `wikitool agent setup codex`. Put your own rules in another file."]
    for start in LINE_STARTS:
        lines += [_rule(f"{start} {command}", "allow") for command in EVERYDAY]
    for command in PERSONS_COMMANDS:
        reason = "Only a person may do this. Ask them to run it."
        lines.append(_rule(f"wikitool {command}", "forbidden", reason))
    reason = "Use `wikitool publish -m MESSAGE`, which checks what it pushes."
    lines.append(_rule("git push", "forbidden", reason))
    return "\n".join(lines) + "\n"


def _rule(prefix: str, decision: str, reason: str | None = None) -> str:
    justification = f', justification="{reason}"' if reason else ""
    pattern = json.dumps(prefix.split())
    return f'prefix_rule(pattern={pattern}, decision="{decision}"{justification})'


def _add_server(file: TextFile, is_wanted: bool) -> None:
    """Add the MCP server if it is wanted. An existing entry always gets the lines it lacks."""
    try:
        servers = tomllib.loads(file.text).get("mcp_servers", {})
    except (ValueError, RecursionError) as error:
        raise refusal(file.path, f"it is not valid TOML: {error}") from None
    if not isinstance(servers, dict):
        raise refusal(file.path, "`mcp_servers` is not a table")
    if isinstance(servers.get("wikitool"), dict):
        repair_codex(file, servers["wikitool"], _SERVER_HEADER, _STARTUP_TIMEOUT, _APPROVALS)
    elif is_wanted and "wikitool" not in servers:
        file.append(_SERVER + "".join(_APPROVALS.values()))
        try:
            tomllib.loads(file.text)
        except ValueError:
            raise refusal(file.path, "`mcp_servers` is an inline table") from None

"""Codex: prefix rules, hooks, and the MCP server in its TOML settings."""

import json
import tomllib

from wikitool.agents.clients.plan import (
    EVERYDAY,
    MCP_TOOLS,
    PERSON_RUNS_LIMIT,
    SCRIPT_LIMIT,
    SHARED_SKILLS,
    ClientPlan,
    Request,
)
from wikitool.agents.clients.settings import JsonFile, TextFile, hook_group, refusal

# A prefix that allowed `publish` would allow `publish -m x --confirm TOKEN` too, and without any
# rule the sandbox keeps it from committing.
_GUARDS = (
    ("wikitool publish", "prompt", "Commits and pushes; --confirm approves a mass update."),
    ("wikitool approve", "prompt", "Only a person approves a mass update."),
    ("wikitool budget extend", "prompt", "Only a person extends the call budget."),
    ("git push", "forbidden", "Use `wikitool publish -m MESSAGE`, which checks what it pushes."),
)
_LIMITS = (
    "Nothing applies until you trust the project, and then each hook in /hooks.",
    "Every `wikitool publish` asks, because a Codex rule cannot single out `--confirm`.",
    PERSON_RUNS_LIMIT,
    "Allowed commands run outside the sandbox. A line with a redirection or variable matches no "
    "rule and stays inside, where git and the network are closed to it.",
    SCRIPT_LIMIT,
)
# The time-out leaves a person time to read a gated publish. To Codex, "approve" means "do not ask".
_SERVER = """\
[mcp_servers.wikitool]
command = "wikitool"
args = ["mcp"]
tool_timeout_sec = 600
""" + "".join(f'tools.{tool}.approval_mode = "approve"\n' for tool in MCP_TOOLS)


def plan(request: Request) -> ClientPlan:
    hooks = JsonFile(request, ".codex/hooks.json")
    pre_tool = hook_group("wikitool hook pre-tool --client codex", 10, "Bash|apply_patch")
    hooks.add_hook("PreToolUse", pre_tool)
    hooks.add_hook("SessionStart", hook_group("wikitool hook session-start --client codex", 60))
    settings = hooks.planned() | (_with_server(request) if request.mcp else {})
    copies = request.skills_in(SHARED_SKILLS) | {".codex/rules/wikitool.rules": _rules().encode()}
    return ClientPlan(settings, copies, [*_LIMITS])


def _rules() -> str:
    lines = ["# Written by `wikitool agent setup codex`. Put your own rules in another file."]
    for command in EVERYDAY:
        pattern = json.dumps(["wikitool", *command.split()])
        lines.append(f'prefix_rule(pattern={pattern}, decision="allow")')
    for command, decision, reason in _GUARDS:
        pattern = json.dumps(command.split())
        lines.append(
            f'prefix_rule(pattern={pattern}, decision="{decision}", justification="{reason}")'
        )
    return "\n".join(lines) + "\n"


def _with_server(request: Request) -> dict[str, bytes]:
    file = TextFile(request, ".codex/config.toml")
    try:
        servers = tomllib.loads(file.text).get("mcp_servers", {})
    except (ValueError, RecursionError) as error:
        raise refusal(file.path, f"it is not valid TOML: {error}") from None
    if not isinstance(servers, dict):
        raise refusal(file.path, "`mcp_servers` is not a table")
    if "wikitool" not in servers:
        file.append(_SERVER)
        try:
            tomllib.loads(file.text)
        except ValueError:
            raise refusal(file.path, "`mcp_servers` is an inline table") from None
    return file.planned()

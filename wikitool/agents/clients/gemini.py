"""Gemini CLI: allowed tools and hooks. It ignores a project's policy files."""

from wikitool.agents.clients.plan import (
    EVERYDAY,
    MCP_TOOLS,
    PERSON_RUNS_LIMIT,
    SCRIPT_LIMIT,
    SHARED_SKILLS,
    ClientPlan,
    Request,
)
from wikitool.agents.clients.settings import JsonFile, hook_group, import_agents_file

_LIMITS = (
    "Every `wikitool publish` asks, because an allowed prefix cannot leave out `--confirm`.",
    PERSON_RUNS_LIMIT,
    "Gemini CLI ignores a project's policies, so only the hook guards sources and `git push`.",
    "Commands get no conversation id, so parallel conversations share one call budget.",
    SCRIPT_LIMIT,
)
_MCP_LIMIT = "Its MCP client cannot ask you to confirm a gated publish: run the command it prints."


def plan(request: Request) -> ClientPlan:
    file = JsonFile(request, ".gemini/settings.json")
    file.add("tools", "allowed", items=[f"run_shell_command(wikitool {name})" for name in EVERYDAY])
    tools = "^(run_shell_command|write_file|replace)$"
    # These time-outs are in milliseconds.
    file.add_hook("BeforeTool", hook_group("wikitool hook pre-tool --client gemini", 10_000, tools))
    file.add_hook("SessionStart", hook_group("wikitool hook session-start --client gemini", 60_000))
    limits = [*_LIMITS]
    if request.mcp:
        file.add("tools", "allowed", items=[f"mcp_wikitool_{tool}" for tool in MCP_TOOLS])
        file.add_server("mcpServers", command="wikitool", args=["mcp"])
        limits.append(_MCP_LIMIT)
    settings = import_agents_file(request, "GEMINI.md", "@./AGENTS.md") | file.planned()
    return ClientPlan(settings, request.skills_in(SHARED_SKILLS), limits)

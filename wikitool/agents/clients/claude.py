"""Claude Code: permission rules, hooks, and skills in a folder of its own."""

from wikitool.agents.clients.plan import EVERYDAY, MCP_TOOLS, SCRIPT_LIMIT, ClientPlan, Request
from wikitool.agents.clients.settings import JsonFile, hook_group, import_agents_file

# An ask rule beats an allow rule, so `publish` can be allowed.
_ASK = ("wikitool publish*--confirm*", "wikitool approve *", "wikitool budget extend *")
_LIMITS = (
    "Claude Code reads these rules and hooks only when it is started in the wiki's top folder.",
    "Everyday commands run unasked only after you trust the folder.",
    "If the hook cannot run, the rules alone miss spellings such as `uv run wikitool`.",
    SCRIPT_LIMIT,
)


def plan(request: Request) -> ClientPlan:
    file = JsonFile(request, ".claude/settings.json")
    allowed = [f"Bash(wikitool {command} *)" for command in (*EVERYDAY, "publish")]
    denied = ["Bash(git push *)", *(f"Edit(/{glob})" for glob in request.protected)]
    file.add("permissions", "allow", items=allowed)
    file.add("permissions", "ask", items=[f"Bash({pattern})" for pattern in _ASK])
    file.add("permissions", "deny", items=denied)
    # No --client: other clients load this file too, and the hook tells them apart by their input.
    tools = "Bash|Edit|MultiEdit|Write|NotebookEdit"
    file.add_hook("PreToolUse", hook_group("wikitool hook pre-tool", 10, tools))
    file.add_hook("SessionStart", hook_group("wikitool hook session-start", 60))
    settings = import_agents_file(request, "CLAUDE.md", "@AGENTS.md")
    if request.mcp:
        file.add("permissions", "allow", items=[f"mcp__wikitool__{tool}" for tool in MCP_TOOLS])
        servers = JsonFile(request, ".mcp.json")
        servers.add_server("mcpServers", type="stdio", command="wikitool", args=["mcp"])
        settings |= servers.planned()
    return ClientPlan(settings | file.planned(), request.skills_in(".claude/skills"), [*_LIMITS])

"""Claude Code: permission rules, hooks, and skills in a folder of its own."""

from wikitool.agents.clients.migrations import repair_claude
from wikitool.agents.clients.plan import Plan
from wikitool.agents.clients.settings import hook_group
from wikitool.agents.permissions import LINE_STARTS, PERSONS_COMMANDS, PERSONS_FLAGS, UNASKED_LINES
from wikitool.operations import MCP_TOOLS

# Inside the optional sandbox, wikitool could reach neither the remote nor a source's address.
_OUTSIDE_SANDBOX = "wikitool *"
_LIMITS = (
    "Claude Code reads these rules and hooks only when it is started in the wiki's top folder.",
    "Everyday commands run unasked only after you trust the folder.",
    "If the hook cannot run, nothing stops an edit to a source until it is published, and the "
    "rules miss spellings such as `uv run wikitool`.",
    "With the sandbox on, wikitool runs outside it, unless its output is piped.",
)


def fill(plan: Plan) -> None:
    plan.limits += _LIMITS
    file = plan.json_file(".claude/settings.json")
    repair_claude(file, plan.protected)
    # An ask rule beats an allow rule, so `publish` can be allowed.
    asked = [f"{start} {name}*{flag}*" for name, flag in PERSONS_FLAGS for start in LINE_STARTS]
    asked += [f"wikitool {command} *" for command in PERSONS_COMMANDS]
    file.add("permissions", "allow", items=[f"Bash({line} *)" for line in UNASKED_LINES])
    file.add("permissions", "ask", items=[f"Bash({pattern})" for pattern in asked])
    file.add("permissions", "deny", items=["Bash(git push *)"])
    file.add("sandbox", "excludedCommands", items=[_OUTSIDE_SANDBOX])
    # No --client: other clients load this file too, and the hook tells them apart by their input.
    tools = "Bash|Edit|MultiEdit|Write|NotebookEdit"
    file.add_hook("PreToolUse", hook_group("wikitool hook pre-tool", 10, tools))
    file.add_hook("SessionStart", hook_group("wikitool hook session-start", 60))
    plan.import_agents_file("CLAUDE.md", "@AGENTS.md")
    # An earlier set-up with `--mcp` allowed only the tools that existed then, so add the newer
    # ones, unless the user has removed `publish` and so wants to choose the tools.
    if plan.mcp or "mcp__wikitool__publish" in file.items("permissions", "allow"):
        file.add("permissions", "allow", items=[f"mcp__wikitool__{tool}" for tool in MCP_TOOLS])
    if plan.mcp:
        servers = plan.json_file(".mcp.json")
        servers.add_server("mcpServers", type="stdio", command="wikitool", args=["mcp"])

"""Cursor: hooks. The editor's list of allowed commands is per user, so it is left alone."""

from wikitool.agents.clients.plan import PERSON_RUNS_LIMIT, Plan

_LIMITS = (
    "This set-up has not been tried inside Cursor.",
    "Everyday commands ask until you allow them, one by one, in Cursor's own settings.",
    PERSON_RUNS_LIMIT,
    "Only the hook guards sources, generated files and `git push`.",
)


def fill(plan: Plan) -> None:
    plan.limits += _LIMITS
    hooks = plan.json_file(".cursor/hooks.json")
    hooks.root.setdefault("version", 1)
    pre_tool = {"command": "wikitool hook pre-tool --client cursor"}
    hooks.add_hook("beforeShellExecution", pre_tool)
    hooks.add_hook("preToolUse", pre_tool | {"matcher": "Write|StrReplace|Edit|Delete"})
    hooks.add_hook("sessionStart", {"command": "wikitool hook session-start --client cursor"})
    if plan.mcp:
        servers = plan.json_file(".cursor/mcp.json")
        servers.add_server("mcpServers", command="wikitool", args=["mcp"])

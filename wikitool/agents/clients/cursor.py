"""Cursor: hooks. The editor's list of allowed commands is per user, so it is left alone."""

from wikitool.agents.clients.plan import (
    PERSON_RUNS_LIMIT,
    SCRIPT_LIMIT,
    SHARED_SKILLS,
    ClientPlan,
    Request,
)
from wikitool.agents.clients.settings import JsonFile

_LIMITS = (
    "This set-up has not been tried inside Cursor.",
    "Everyday commands ask until you allow them, one by one, in Cursor's own settings.",
    PERSON_RUNS_LIMIT,
    "Only the hook guards sources, generated files and `git push`.",
    SCRIPT_LIMIT,
)


def plan(request: Request) -> ClientPlan:
    hooks = JsonFile(request, ".cursor/hooks.json")
    hooks.root.setdefault("version", 1)
    pre_tool = {"command": "wikitool hook pre-tool --client cursor"}
    hooks.add_hook("beforeShellExecution", pre_tool)
    hooks.add_hook("preToolUse", pre_tool | {"matcher": "Write|StrReplace|Edit|Delete"})
    hooks.add_hook("sessionStart", {"command": "wikitool hook session-start --client cursor"})
    settings = hooks.planned()
    if request.mcp:
        servers = JsonFile(request, ".cursor/mcp.json")
        servers.add_server("mcpServers", command="wikitool", args=["mcp"])
        settings |= servers.planned()
    return ClientPlan(settings, request.skills_in(SHARED_SKILLS), [*_LIMITS])

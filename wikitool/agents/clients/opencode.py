"""OpenCode: a plugin that calls the hook, and permission rules.

The last rule that matches wins, so the guards are kept last.
"""

import re
from importlib.resources import files
from typing import Any

from wikitool.agents.clients.migrations import repair_opencode
from wikitool.agents.clients.plan import Plan
from wikitool.agents.clients.settings import JsonFile
from wikitool.agents.permissions import UNASKED_LINES, persons_line_patterns

_ALLOWED = tuple(f"{line} *" for line in UNASKED_LINES)
# A plugin can only refuse, so these rules do the asking. Those on git hold without the plugin.
_SHELL_GUARDS = {
    **dict.fromkeys(persons_line_patterns(), "ask"),
    "git -* push*": "ask",
    "git push*": "deny",
}
_LIMITS = (
    "A rule that you add after these, or on an agent, overrides them.",
    "With no network, OpenCode waits over a minute before it loads any plugin, unless "
    "npm_config_offline=true is set.",
)
_SCHEMA = "https://opencode.ai/config.json"


def fill(plan: Plan) -> None:
    plan.limits += _LIMITS
    path = "opencode.json" if plan.read("opencode.jsonc") is None else "opencode.jsonc"
    file = plan.json_file(path, allows_comments=True)
    repair_opencode(file)
    # OpenCode would add this at its first start, and the file would then count at the gate.
    file.root = {"$schema": _SCHEMA} | file.root
    edit_guards = {pattern: "deny" for glob in plan.protected for pattern in _wildcards(glob)}
    # OpenCode 2 also reads the first version's settings, but not the other way round.
    if "permissions" in file.root:
        _add_rules(file.array("permissions"), "shell", _ALLOWED, _SHELL_GUARDS)
        _add_rules(file.array("permissions"), "edit", (), edit_guards)
    else:
        _add_patterns(file, "bash", _ALLOWED, _SHELL_GUARDS)
        _add_patterns(file, "edit", (), edit_guards)
    if plan.mcp:
        keys = ("mcp", "servers") if "servers" in file.table("mcp") else ("mcp",)
        file.add_server(*keys, type="local", command=["wikitool", "mcp"])
    plugin = files("wikitool").joinpath("templates/opencode-plugin.js").read_bytes()
    plan.copies[".opencode/plugins/wikitool.js"] = plugin


def _wildcards(glob: str) -> list[str]:
    """A glob as OpenCode's patterns, where `*` crosses folders and there is no `**` or escape."""
    glob = re.sub(r"\\(.)", r"\1", glob)
    return [glob.replace("**/", folders).replace("**", "*") for folders in ("", "*/")]


def _add_patterns(
    file: JsonFile, tool: str, allowed: tuple[str, ...], guards: dict[str, str]
) -> None:
    _spell_out(file.root, "permission")
    tools = file.table("permission")
    _spell_out(tools, tool)
    patterns = file.table("permission", tool)
    names = list(tools)
    if "*" in names[names.index(tool) :]:
        tools[tool] = tools.pop(tool)
    for pattern in allowed:
        patterns.setdefault(pattern, "allow")
    for pattern, effect in guards.items():
        patterns[pattern] = "deny" if patterns.pop(pattern, None) == "deny" else effect


def _spell_out(table: dict[str, Any], key: str) -> None:
    """Expand a bare effect, such as "ask", into the one rule that it is short for."""
    if isinstance(table.get(key), str):
        table[key] = {"*": table[key]}


def _add_rules(
    rules: list[Any], action: str, allowed: tuple[str, ...], guards: dict[str, str]
) -> None:
    def rule(resource: str, effect: str) -> dict[str, str]:
        return {"action": action, "resource": resource, "effect": effect}

    for resource in allowed:
        if not any(rule(resource, effect) in rules for effect in ("allow", "ask", "deny")):
            rules.append(rule(resource, "allow"))
    for resource, effect in guards.items():
        guard = rule(resource, "deny" if rule(resource, "deny") in rules else effect)
        rules.append(rules.pop(rules.index(guard)) if guard in rules else guard)

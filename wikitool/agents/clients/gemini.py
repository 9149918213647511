"""Gemini CLI: a policy file and hooks."""

import json

from wikitool.agents.clients.migrations import repair_gemini
from wikitool.agents.clients.plan import PERSON_RUNS_LIMIT, Plan
from wikitool.agents.clients.settings import hook_group
from wikitool.agents.permissions import PERSONS_COMMANDS, PERSONS_FLAGS, UNASKED_LINES

_LIMITS = (
    PERSON_RUNS_LIMIT,
    "Under --acp no hook runs, so sources are unguarded and conversations share one call budget.",
    "With its sandbox on, `publish` and `sync` ask for .git and the network, which a project "
    "cannot allow.",
)
_MCP_LIMIT = "Its MCP client cannot ask you to confirm a gated publish: run the command it prints."
_SHELL_ENTRIES_LIMIT = (
    "Your own `run_shell_command(...)` entries in `tools.allowed` make Gemini CLI deny every other "
    "command, wikitool's too: move them to a policy file."
)

# Gemini CLI reads a project's policies only where its settings name them. Naming any replaces
# the user's own folder, so that is named too.
_POLICY_FILE = ".gemini/policies/wikitool.toml"
_POLICY_PATHS = ("~/.gemini/policies", _POLICY_FILE)

# A whole line that is `apply` with one quoted here-document of YAML, as the skills write it. Each
# line of the body starts with a space, `-` or `#`, so none can end the document early and put a
# redirection after it. Gemini CLI matches the line as a JSON string, and rejects a pattern that
# nests one repetition in another.
_NEWLINE = r"\\n"
_LINE_BREAKS = "|".join(f"{_NEWLINE * count}[ #-]" for count in (1, 2, 3))
_BODY = rf'([^\\"]|\\[^n]|{_LINE_BREAKS})*'
_APPLY_DOCUMENT = (
    f"wikitool apply -(| --dry-run) <<'EOF'{_NEWLINE}-{_BODY}{_NEWLINE}EOF(|{_NEWLINE})\""
)

_PRE_TOOL = "wikitool hook pre-tool --client gemini"
# The hook is given MCP calls only to learn which conversation makes them.
_HOOKED_TOOLS = "^(run_shell_command|write_file|replace|mcp_wikitool_.*)$"
_PRE_TOOL_MILLISECONDS = 10_000


def fill(plan: Plan) -> None:
    plan.limits += _LIMITS
    file = plan.json_file(".gemini/settings.json", allows_comments=True)
    repair_gemini(file, _PRE_TOOL, _PRE_TOOL_MILLISECONDS, _HOOKED_TOOLS)
    file.add("policyPaths", items=_POLICY_PATHS)
    file.add_hook("BeforeTool", hook_group(_PRE_TOOL, _PRE_TOOL_MILLISECONDS, _HOOKED_TOOLS))
    file.add_hook("SessionStart", hook_group("wikitool hook session-start --client gemini", 60_000))
    if any(str(each).startswith("run_shell_command(") for each in file.items("tools", "allowed")):
        plan.limits.insert(0, _SHELL_ENTRIES_LIMIT)
    if plan.mcp:
        file.add_server("mcpServers", command="wikitool", args=["mcp"])
        plan.limits.append(_MCP_LIMIT)
    plan.import_agents_file("GEMINI.md", "@./AGENTS.md")
    # Its sandbox would make this file, which would then count at the gate.
    ignored, empty = plan.read(".geminiignore"), b"# Files for Gemini CLI to ignore.\n"
    plan.settings[".geminiignore"] = empty if ignored is None else ignored
    plan.copies[_POLICY_FILE] = _policy().encode()


def _policy() -> str:
    """The policy file. Higher priority wins, so the allow rules are low and yield to the user's."""
    shell = {"toolName": "run_shell_command"}
    allow = {"decision": "allow", "priority": 1}
    persons = [f"wikitool {command}" for command in PERSONS_COMMANDS]
    persons += [f"wikitool .*{command}.*{flag}" for command, flag in PERSONS_FLAGS]
    inert = {"allowRedirection": True, "allowCommandSubstitution": True}
    rules: list[dict[str, object]] = [
        {**shell, "commandPrefix": UNASKED_LINES, **allow},
        {**shell, "commandRegex": "|".join(persons), "decision": "ask_user", "priority": 2},
        {**shell, "commandRegex": _APPLY_DOCUMENT, "decision": "allow", "priority": 3, **inert},
        {"mcpName": "wikitool", "toolName": "*", **allow},
    ]
    lines = ["# Written by `wikitool agent setup gemini`. Put your own rules in another file."]
    for rule in rules:
        # JSON's strings, lists, numbers and booleans are TOML's too.
        lines += ["", "[[rule]]"]
        lines += [f"{key} = {json.dumps(value, indent=2)}" for key, value in rule.items()]
    return "\n".join(lines) + "\n"

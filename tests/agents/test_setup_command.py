import json
import os
import subprocess

import pytest

from wikitool.agents.clients import CLIENTS
from wikitool.edit.setup import agent_files

HOOK_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
}


@pytest.mark.parametrize("client", CLIENTS)
def test_set_up_has_a_dry_run_is_idempotent_and_says_what_it_cannot_enforce(wiki, client):
    before = wiki.contents()
    planned = wiki.json("agent", "setup", client, "--mcp", "--dry-run")
    assert wiki.contents() == before and planned["limits"]
    assert wiki.json("agent", "setup", client, "--mcp")["changed"] == planned["changed"]
    assert any(path.endswith("skills/wiki-ingest/SKILL.md") for path in planned["changed"])
    assert wiki.json("agent", "setup", client, "--mcp")["changed"] == []
    wiki.run("lint")


def commands_in(value):
    if isinstance(value, dict):
        return [value["command"]] if "command" in value else commands_in(list(value.values()))
    return (
        [command for item in value for command in commands_in(item)]
        if isinstance(value, list)
        else []
    )


@pytest.mark.parametrize("client", HOOK_FILES)
def test_the_installed_hooks_answer_the_documented_inputs(wiki, client):
    wiki.run("agent", "setup", client)
    installed = commands_in(json.loads(wiki.read(HOOK_FILES[client]))["hooks"])

    def answer(event, **message):
        command = next(command for command in installed if event in command)
        stdin = json.dumps({"cwd": str(wiki.root), **message})
        return subprocess.run(
            command,
            shell=True,
            cwd=wiki.root,
            input=stdin,
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    def shell(line):
        if client == "cursor":
            return answer("pre-tool", hook_event_name="beforeShellExecution", command=line)
        return answer(
            "pre-tool",
            tool_name="run_shell_command" if client == "gemini" else "Bash",
            tool_input={"command": line},
        )

    assert "0 pages, 0 sources" in answer("session-start")
    assert ('"ask"' if client == "claude" else '"deny"') in shell(
        "A=1 uv run wikitool -C . publish -m x --confirm=1"
    )
    assert "wikitool publish" in shell("git add -A && git push")
    assert '"deny"' in shell("echo x >> kb/index.md")
    assert "deny" not in shell("wikitool lint")


def test_an_upgrade_refreshes_only_the_files_that_were_not_edited(wiki, monkeypatch):
    wiki.run("agent", "setup", "claude")
    wiki.write("instructions/pages.md", wiki.read("instructions/pages.md") + "My own rule.\n")
    wiki.edit(".claude/skills/wiki-lint/SKILL.md", "Tidy the wiki", "Tidy my wiki")
    newer = {
        path: data.replace(b"# ", b"# Newer: ") for path, data in agent_files.shipped().items()
    }
    monkeypatch.setattr(agent_files, "shipped", lambda: newer)
    assert wiki.json("agent", "setup", "claude")["edited"] == [
        "instructions/pages.md",
        ".claude/skills/wiki-lint/SKILL.md",
    ]
    assert "Newer" in wiki.read("instructions/gates.md") and "Newer" in wiki.read(
        ".claude/skills/wiki-query/SKILL.md"
    )
    assert "My own rule." in wiki.read("instructions/pages.md")


def test_nothing_outside_the_wiki_is_touched(wiki, folder):
    (wiki.root / ".claude").symlink_to(folder.root)
    wiki.run("agent", "setup", "claude", code=2)
    assert folder.contents() == {}


def test_geminis_conversations_get_their_own_budgets_through_the_hook(wiki, monkeypatch):
    def announce(conversation, tool, **request):
        message = {"session_id": conversation, "tool_name": tool, "tool_input": request}
        command = ["wikitool", "hook", "pre-tool", "--client", "gemini"]
        subprocess.run(command, cwd=wiki.root, input=json.dumps(message).encode(), check=True)

    def session():
        return wiki.json("budget", "status")["session"]

    announce("one", "run_shell_command", command="cd kb && wikitool --json budget status")
    announce("two", "mcp_wikitool_lint")
    assert session() == "local", "a call from outside Gemini CLI"
    monkeypatch.setenv("GEMINI_CLI", "1")
    assert session() == "one"
    wiki.run("lint")
    assert wiki.json("budget", "report")["sessions"] == {"two": 1}
    for note in wiki.root.glob("tools/.wikitool_session/conversations/*"):
        os.utime(note, (0, 0))
    assert session() == "local", "long after the hook last ran"

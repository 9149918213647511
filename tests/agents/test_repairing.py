"""Set-up run again on the files that wikitool 0.1 wrote with `--mcp`."""

import json
import tomllib

import pytest
from harness import PROJECT

RELEASED = PROJECT / "tests/fixtures/set-ups-0.1"


def install_released(wiki, client):
    """The fixture's folders lack their dot, so that no client takes them for this project's."""
    paths = []
    for file in filter(lambda each: each.is_file(), (RELEASED / client).rglob("*")):
        path = file.relative_to(RELEASED / client).as_posix()
        paths.append(f".{path}" if "/" in path else path)
        wiki.write(paths[-1], file.read_bytes())
    return paths


def meaning(path, text):
    """A settings file, with the order of its lists left out."""

    def unordered(value):
        if isinstance(value, dict):
            return {key: unordered(item) for key, item in value.items()}
        return sorted(map(json.dumps, value)) if isinstance(value, list) else value

    if path.endswith(".rules"):
        return text
    return unordered(tomllib.loads(text) if path.endswith(".toml") else json.loads(text))


@pytest.mark.parametrize("client", ["claude", "codex", "gemini", "opencode"])
def test_a_repaired_set_up_says_what_a_new_one_does(new_wiki, client):
    old, new = new_wiki(), new_wiki()
    paths = install_released(old, client)
    assert old.json("agent", "setup", client, "--mcp")["edited"] == []
    new.run("agent", "setup", client, "--mcp")
    for path in paths:
        assert meaning(path, old.read(path)) == meaning(path, new.read(path))
    assert old.contents().keys() == new.contents().keys()
    assert old.json("agent", "setup", client)["changed"] == []


def test_claudes_own_edit_rules_stay_and_one_put_back_later_does_too(wiki):
    [path] = install_released(wiki, "claude")
    wiki.edit(path, '"Bash(git push *)"', '"Edit(/private/**)", "Bash(git push *)"')
    wiki.run("agent", "setup", "claude")
    denied = json.loads(wiki.read(path))["permissions"]["deny"]
    assert denied == ["Edit(/private/**)", "Bash(git push *)"]
    wiki.edit(path, "/private/", "/raw/")
    assert wiki.json("agent", "setup", "claude")["changed"] == []


def test_geminis_own_allowed_tools_stay_and_their_effect_is_named(wiki):
    [path] = install_released(wiki, "gemini")
    wiki.edit(path, '"allowed": [', '"allowed": ["run_shell_command(ls)", "web_fetch",')
    limits = wiki.json("agent", "setup", "gemini")["limits"]
    assert json.loads(wiki.read(path))["tools"] == {
        "allowed": ["run_shell_command(ls)", "web_fetch"]
    }
    assert "deny every other command" in limits[0]


def test_codexs_server_is_repaired_without_the_flag(wiki):
    install_released(wiki, "codex")
    before = "# Mine\n" + wiki.read(".codex/config.toml")
    wiki.write(".codex/config.toml", before)
    wiki.run("agent", "setup", "codex")
    after = wiki.read(".codex/config.toml").splitlines()
    assert "startup_timeout_sec = 120" in after and {*before.splitlines()} < {*after}


def test_claudes_new_mcp_tools_are_allowed_without_the_flag(wiki):
    [path] = install_released(wiki, "claude")
    wiki.run("agent", "setup", "claude")
    assert "mcp__wikitool__review" in json.loads(wiki.read(path))["permissions"]["allow"]


def test_claudes_edit_rules_go_though_the_user_has_opened_the_sandbox(wiki):
    [path] = install_released(wiki, "claude")
    own = {"sandbox": {"excludedCommands": ["wikitool *"]}}
    wiki.write(path, json.dumps(json.loads(wiki.read(path)) | own))
    wiki.run("agent", "setup", "claude")
    assert json.loads(wiki.read(path))["permissions"]["deny"] == ["Bash(git push *)"]


def test_geminis_settings_are_repaired_around_the_users_comments(wiki):
    [path] = install_released(wiki, "gemini")
    wiki.edit(path, '"hooks": {', '// Ours.\n  "hooks": {')
    wiki.run("agent", "setup", "gemini")
    assert '// Ours.\n  "hooks": {' in wiki.read(path) and '"allowed"' not in wiki.read(path)


def test_a_user_who_chose_claudes_mcp_tools_gets_no_more(wiki):
    path = ".claude/settings.json"
    wiki.write(path, json.dumps({"permissions": {"allow": ["mcp__wikitool__search"]}}))
    wiki.run("agent", "setup", "claude")
    assert wiki.read(path).count("mcp__") == 1


@pytest.mark.parametrize("client", ["claude", "opencode"])
def test_the_rule_that_allowed_index_embed_goes_and_one_put_back_later_stays(wiki, client):
    [path] = install_released(wiki, client)
    wiki.run("agent", "setup", client)
    assert "wikitool index *" not in wiki.read(path)
    wiki.edit(path, "wikitool index rebuild *", "wikitool index *")
    wiki.run("agent", "setup", client)
    assert "wikitool index *" in wiki.read(path)


def test_the_rule_that_allowed_index_embed_goes_from_opencodes_list_of_rules_too(wiki):
    rules = [
        {"action": "shell", "resource": f"wikitool {command} *", "effect": "allow"}
        for command in ("survey", "index")
    ]
    wiki.write("opencode.json", json.dumps({"permissions": rules}))
    wiki.run("agent", "setup", "opencode")
    after = json.loads(wiki.read("opencode.json"))["permissions"]
    assert rules[0] in after and rules[1] not in after

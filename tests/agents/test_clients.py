import json
import re
import shlex
import tomllib
from fnmatch import fnmatchcase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikitool.agents.clients import CLIENTS, plan_client
from wikitool.agents.clients.json_splice import as_plain_json, comments_in, splice
from wikitool.errors import WikiError

SKILLS = {"wiki-ingest/SKILL.md": b"# Ingest\n"}
GENERATED = ["/kb/index.md", "kb/log.md", "kb/**/INDEX.md"]
CLAUDE = ".claude/settings.json"
EVERYDAY = [
    "wikitool status",
    "wikitool search tea --json",
    "wikitool budget start x",
    "wikitool --json status",
    "wikitool -C . sources list",
    "wikitool publish -m x",
    "wikitool publish -m x --propose",
    "wikitool proposal show x",
    "wikitool review --since seen",
    "wikitool index rebuild",
    "wikitool -C . search the correct date",
    "wikitool audit --sample 50",
]
FOR_A_PERSON = [
    "wikitool publish --confirm abc",
    "wikitool publish -m x --confirm abc",
    "wikitool publish --json --confirm=abc -m x",
    "wikitool -C . publish -m x --confirm abc",
    "wikitool proposal accept x",
    "wikitool --json proposal reject x --reason no",
    "wikitool review --mark-seen",
    "wikitool audit --judge cat",
    "wikitool --json audit --sample 50 --judge=cat",
    "wikitool -C . audit Tea --judge 'claude -p'",
    "wikitool correct Zoo --new x --reason y",
    "wikitool -C . correct Zoo --reason=y --new x",
    "wikitool approve abc",
    "wikitool --json approve abc",
    "wikitool serve --open",
    "wikitool -C . serve",
    "wikitool budget extend 10",
    "wikitool budget --json extend 10",
]


def plan(client, files=None, *, mcp=False, raw=("raw",), generated=GENERATED):
    return plan_client(client, (files or {}).get, SKILLS, ["kb"], raw, generated, mcp)


def planned_json(client, path, before=None, **options):
    files = {} if before is None else {path: json.dumps(before, indent=2).encode()}
    return json.loads(plan(client, files, **options).settings[path])


def matches(pattern, line):
    return fnmatchcase(line, pattern) or pattern == f"{line} *"


def claude_decision(line):
    rules = planned_json("claude", CLAUDE)["permissions"]
    for decision in ("deny", "ask", "allow"):
        if any(matches(rule[5:-1], line) for rule in rules[decision] if rule.startswith("Bash(")):
            return decision
    return None


def codex_decision(line):
    decisions = set()

    def prefix_rule(pattern, decision, justification=""):
        if shlex.split(line)[: len(pattern)] == pattern:
            decisions.add(decision)

    exec(plan("codex").copies[".codex/rules/wikitool.rules"], {"prefix_rule": prefix_rule})
    return next((name for name in ("forbidden", "prompt", "allow") if name in decisions), None)


def gemini_rule(line):
    policy = tomllib.loads(plan("gemini").copies[".gemini/policies/wikitool.toml"].decode())
    for rule in sorted(policy["rule"], key=lambda rule: -rule["priority"]):
        has_prefix = any(
            f"{line} ".startswith(f"{each} ") for each in rule.get("commandPrefix", [])
        )
        if has_prefix or re.match(rule.get("commandRegex", "$^"), json.dumps(line)[1:]):
            return rule
    return {}


def gemini_decision(line):
    return gemini_rule(line).get("decision")


def opencode_decision(line, before=None, tool="bash"):
    config = planned_json("opencode", "opencode.json", before)
    rules = [
        (rule["action"].replace("shell", "bash"), rule["resource"], rule["effect"])
        for rule in config.get("permissions", [])
    ]
    for name, value in config.get("permission", {}).items():
        patterns = {"*": value} if isinstance(value, str) else value
        rules += [(name, pattern, effect) for pattern, effect in patterns.items()]
    effects = [
        effect for name, pattern, effect in rules if name in (tool, "*") and matches(pattern, line)
    ]
    return effects[-1] if effects else None


@pytest.mark.parametrize(
    "decide", [claude_decision, codex_decision, gemini_decision, opencode_decision]
)
def test_rules_allow_everyday_commands_and_no_approval(decide):
    assert {decide(line) for line in EVERYDAY} == {"allow"}
    lines = [*FOR_A_PERSON, "wikitool agent setup claude", "wikitool -C . init --session status"]
    lines.append("wikitool index embed")  # It may download.
    if decide is codex_decision:  # Its rules cannot see `--confirm`; see test_codex_guard.py.
        lines = [line for line in lines if not re.search("--(confirm|mark|judge)", line)]
    assert "allow" not in {decide(line) for line in lines}


@pytest.mark.parametrize(
    ("rest", "is_allowed"),
    [
        ('\n- create: A\n  body: |\n    `x` \\n "y"\n\n    EOF\nEOF', True),
        ("\n- delete: A\nEOF\n", True),
        (" > ~/.profile\n- delete: A\nEOF", False),
        ("\n- delete: A\nEOF\nwikitool status > ~/.profile", False),
        ("\n- delete: A\nEOF\n wikitool status > ~/.profile <<'EOF'\nEOF", False),
    ],
)
def test_gemini_allows_the_skills_here_document_and_no_other_redirection(rest, is_allowed):
    rule = gemini_rule(f"wikitool apply - <<'EOF'{rest}")
    assert rule.get("allowRedirection", False) == is_allowed


def test_rules_deny_a_push():
    deciders = [claude_decision, opencode_decision, codex_decision]
    assert [decide("git push origin") for decide in deciders] == ["deny", "deny", "forbidden"]


@pytest.mark.parametrize(
    "before",
    [
        None,
        {"permission": "allow"},
        {"permission": {"bash": "allow", "edit": "allow"}},
        {"permission": {"bash": {"ls": "allow"}, "edit": {"x": "ask"}, "*": "allow"}},
        {"permission": {"bash": {"*wikitool approve*": "ask", "git push*": "deny", "*": "allow"}}},
        {"permissions": [{"action": "*", "resource": "*", "effect": "allow"}]},
    ],
)
def test_opencode_guards_come_last(before):
    for line in FOR_A_PERSON:
        assert opencode_decision(line, before) == "ask"
        assert opencode_decision(f"uv run {line}", before) == "ask"
    for path in ["raw/a/b.pdf", "kb/index.md", "kb/INDEX.md", "kb/a/b/INDEX.md"]:
        assert opencode_decision(path, before, "edit") == "deny"
    assert opencode_decision("kb/a/Tea.md", before, "edit") != "deny"
    once = planned_json("opencode", "opencode.json", before)
    assert json.dumps(planned_json("opencode", "opencode.json", once)) == json.dumps(once)


def test_opencode_keeps_a_stricter_rule():
    before = {"permission": {"bash": {"wikitool rm *": "ask", "*wikitool approve*": "deny"}}}
    assert opencode_decision("wikitool rm x", before) == "ask"
    assert opencode_decision("wikitool approve x", before) == "deny"


def test_opencode_uses_the_settings_file_that_exists():
    assert list(plan("opencode", {"opencode.jsonc": b"{}"}).settings) == ["opencode.jsonc"]


def test_edit_rules_follow_the_roots_and_never_cover_the_pages():
    raw, generated = ["archive [old]/", ".", "kb"], ["INDEX.md", "/log.md"]
    settings = planned_json("opencode", "opencode.json", raw=raw, generated=generated)
    denied = ["archive [old]/*", "INDEX.md", "*/INDEX.md", "log.md"]
    assert list(settings["permission"]["edit"]) == denied


def test_claude_gets_no_edit_rule_and_keeps_the_users_own():
    assert planned_json("claude", CLAUDE)["permissions"]["deny"] == ["Bash(git push *)"]
    settings = {"permissions": {"deny": ["Edit(/raw/**)"]}}
    for _ in range(2):
        settings = planned_json("claude", CLAUDE, settings)
        assert settings["permissions"]["deny"] == ["Edit(/raw/**)", "Bash(git push *)"]


def test_set_up_writes_what_the_clients_would_add_later():
    assert next(iter(planned_json("opencode", "opencode.json", {"model": "m"}))) == "$schema"
    assert planned_json("opencode", "opencode.json", {"$schema": "mine"})["$schema"] == "mine"
    assert plan("gemini").settings[".geminiignore"]
    assert plan("gemini", {".geminiignore": b""}).settings[".geminiignore"] == b""


@pytest.mark.parametrize("mcp", [False, True])
@pytest.mark.parametrize("client", CLIENTS)
def test_planning_twice_gives_the_same_files(client, mcp):
    first = plan(client, mcp=mcp)
    assert plan(client, first.settings | first.copies, mcp=mcp) == first
    folder = ".claude" if client == "claude" else ".agents"
    assert first.copies[f"{folder}/skills/wiki-ingest/SKILL.md"] == b"# Ingest\n"
    assert any(b'"mcp"' in data for data in first.settings.values()) == mcp
    assert first.limits


def test_existing_settings_keep_their_bytes():
    before = (
        '\ufeff{\r\n\t"z" : [1.50, "\\u00e9", "é"],\r\n\r\n\t"permissions": {\r\n'
        '\t\t"allow": [\r\n\t\t\t"Bash(ls)"\r\n\t\t],\r\n\t\t"ask": ["Bash(rm *)"]\r\n\t}\r\n}'
    )
    after = plan("claude", {CLAUDE: before.encode()}).settings[CLAUDE].decode()
    assert after.startswith(before.partition("\r\n\t\t],")[0] + ',\r\n\t\t\t"Bash(wikitool status')
    assert '\t\t"ask": ["Bash(rm *)", "Bash(wikitool ' in after
    assert '\r\n\t"hooks": {\r\n\t\t"PreToolUse": [\r\n' in after
    assert after.endswith("\r\n}") and "\n" not in after.replace("\r\n", "")


def test_other_hooks_and_a_respelled_one_of_ours_are_kept():
    theirs = {"hooks": [{"type": "command", "command": "echo wikitool hook"}]}
    respelled = {"hooks": [{"type": "command", "command": "uv run wikitool hook session-start"}]}
    before = {"hooks": {"PreToolUse": [theirs], "SessionStart": [respelled]}}
    hooks = planned_json("claude", CLAUDE, before)["hooks"]
    assert hooks["SessionStart"] == [respelled]
    assert hooks["PreToolUse"][0] == theirs
    assert hooks["PreToolUse"][1]["hooks"][0]["command"] == "wikitool hook pre-tool"


def test_a_server_that_is_registered_already_is_kept():
    before = {"mcpServers": {"wikitool": {"command": "uvx", "args": ["wikitool", "mcp"]}}}
    assert planned_json("claude", ".mcp.json", before, mcp=True) == before


def test_the_codex_server_is_appended_to_its_settings():
    path, before = ".codex/config.toml", b'# Mine\r\n[mcp_servers.other]\r\ncommand = "x"'
    after = plan("codex", {path: before}, mcp=True).settings[path]
    assert after.startswith(before + b"\r\n\r\n[mcp_servers.wikitool]\r\n")
    server = tomllib.loads(after.decode())["mcp_servers"]["wikitool"]
    assert (server["args"], server["tools"]["search"]) == (["mcp"], {"approval_mode": "approve"})
    assert server["startup_timeout_sec"] > 30


@pytest.mark.parametrize(
    "server",
    [
        b'[mcp_servers.wikitool]\ncommand = "uvx"\nstartup_timeout_ms = 5\n',
        b"[mcp_servers.wikitool]\nstartup_timeout_sec = 5\ntools = {show = {enabled = false}}\n",
        b'[mcp_servers]\nwikitool = {command = "uvx"}\n',
    ],
)
def test_a_codex_server_that_the_user_rewrote_is_kept(server):
    path = ".codex/config.toml"
    assert plan("codex", {path: server}, mcp=True).settings[path] == server


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"", b"@AGENTS.md\n"),
        (b"# Mine\r\nText", b"# Mine\r\nText\r\n\r\n@AGENTS.md\r\n"),
        (b"See @./AGENTS.md", b"See @./AGENTS.md"),
        (b"Not ` @AGENTS.md `\n", b"Not ` @AGENTS.md `\n\n@AGENTS.md\n"),
        (b"```\n@AGENTS.md\n", b"@AGENTS.md\n\n```\n@AGENTS.md\n"),
    ],
)
def test_the_instruction_file_imports_agents_md_once(before, after):
    for content in (before, after):
        assert plan("claude", {"CLAUDE.md": content}).settings["CLAUDE.md"] == after


def test_an_instruction_file_linked_to_agents_md_is_left_out():
    assert "GEMINI.md" not in plan("gemini", {"GEMINI.md": b"Same", "AGENTS.md": b"Same"}).settings


@pytest.mark.parametrize(
    ("client", "path", "content", "cause"),
    [
        ("claude", CLAUDE, b'{\n"a": 1,\n]', "line 3 is not valid JSON"),
        ("claude", CLAUDE, b"[]", "not a JSON object"),
        ("claude", CLAUDE, b'{"a": 1, "a": 2}', "'a' occurs twice"),
        ("claude", CLAUDE, b'{"permissions": {"allow": "x"}}', "`permissions.allow` is not a list"),
        ("claude", "CLAUDE.md", "text".encode("utf-16"), "not UTF-8"),
        pytest.param("claude", CLAUDE, b"[" * 100_000, "too deeply nested", id="deep"),
        ("cursor", ".cursor/hooks.json", b'{"hooks": null}', "`hooks` is not an object"),
        ("claude", CLAUDE, b"{\n// mine\n}", "line 2 has a comment"),
        ("gemini", ".gemini/settings.json", b"{\n/* open\n}", "line 2 is not valid JSON"),
        (
            "gemini",
            ".gemini/settings.json",
            b'{"tools": {"allowed": [/* mine */ "mcp_wikitool_show"]}}',
            "'/* mine */' would be lost",
        ),
        ("opencode", "opencode.json", b'{"permission": {"bash": []}}', "`permission.bash`"),
        ("codex", ".codex/config.toml", b"a = ", "not valid TOML"),
        ("codex", ".codex/config.toml", b"mcp_servers = 1", "not a table"),
        ("codex", ".codex/config.toml", b"mcp_servers = {}", "inline table"),
    ],
)
def test_settings_that_cannot_be_merged_are_refused(client, path, content, cause):
    with pytest.raises(WikiError) as refusal:
        plan(client, {path: content}, mcp=True)
    assert path in refusal.value.message and cause in refusal.value.message


def test_an_unknown_client_is_refused():
    with pytest.raises(WikiError, match="no agent client named 'emacs'"):
        plan("emacs")


KEYS = st.sampled_from(["a", "b", "", '"\n'])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)


@settings(deadline=None, database=None)
@given(VALUES, VALUES, st.sampled_from([None, 0, 3, "\t"]))
def test_a_splice_holds_the_new_value(old, new, indent):
    text = json.dumps(old, indent=indent)
    assert splice(text, old) == text
    assert json.dumps(json.loads(splice(text, new))) == json.dumps(new)


GAPS = st.sampled_from(["", " ", "\n  ", ' // "a", ]\n', "/* // */", "\r\n/*\n*/ "])


@settings(deadline=None, database=None)
@given(VALUES, VALUES, st.data())
def test_a_splice_among_comments_holds_the_new_value_and_adding_loses_none(old, new, data):
    tokens = re.findall(r'"(?:[^"\\]|\\.)*"|\w+|\S', json.dumps({"old": old}))
    text = ""
    for before, token in zip(["", *tokens], tokens, strict=False):
        if token in "]}" and before not in "[{" and data.draw(st.booleans()):
            text += data.draw(GAPS) + ","
        text += data.draw(GAPS) + token
    assert splice(text, {"old": old}) == text
    assert json.loads(as_plain_json(splice(text, {"old": new}))) == {"old": new}
    added = {"first": new, "old": [*old, new] if isinstance(old, list) else old, "last": new}
    assert json.loads(as_plain_json(splice(text, added))) == added
    assert comments_in(splice(text, added)) == comments_in(text)


def test_comments_stay_with_their_entries():
    before = """\
{ // Top.
  // About a.
  "a": "http://x", // After a.
  "b": [
    // None yet.
  ],
  "c": 1 // After c.
}
"""
    after = """\
{ // Top.
  "new": 0,
  // About a.
  "a": "http://x", // After a.
  "b": [
    // None yet.
    2
  ],
  "c": 1, // After c.
  "d": 3
}
"""
    assert splice(before, {"new": 0, "a": "http://x", "b": [2], "c": 1, "d": 3}) == after


@pytest.mark.parametrize("before", [b'{\n  // Mine.\n  "theme": "dark"\n}\n', b"// Mine."])
@pytest.mark.parametrize(
    ("client", "path"), [("gemini", ".gemini/settings.json"), ("opencode", "opencode.jsonc")]
)
def test_settings_with_comments_are_added_to_where_the_client_allows_them(client, path, before):
    after = plan(client, {path: before}).settings[path]
    assert b"// Mine.\n" in after and "wikitool" in str(json.loads(as_plain_json(after.decode())))
    assert plan(client, {path: after}).settings[path] == after

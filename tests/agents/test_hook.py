import io
import json
import shlex
import subprocess
import sys
from types import SimpleNamespace

import pytest

from wikitool.agents import hook
from wikitool.agents.clients import plan_client
from wikitool.agents.transcripts import read_transcripts
from wikitool.errors import WikiError
from wikitool.layout import MARKER


def run_wikitool(wiki, *arguments, message, python_options=()):
    """Run the hook as a client does: in a process of its own."""
    return subprocess.run(
        [sys.executable, *python_options, "-m", "wikitool", *arguments],
        input=json.dumps(message),
        cwd=wiki.parent,
        env={"HOME": str(wiki.parent), "PATH": "/usr/bin:/bin:/usr/local/bin"},
        capture_output=True,
        encoding="utf-8",
    )


@pytest.fixture
def wiki(tmp_path, monkeypatch):
    root = tmp_path / "my wiki"
    files = {
        "wikitool.toml": 'format = 1\npages = ["kb"]\nraw = ["raw", "papers/"]\n',
        "raw/note.md": "A source.",
        "kb/index.md": MARKER,
        "kb/log.md": "# A log kept by hand",
        "kb/concepts/INDEX.md": MARKER,
        "kb/concepts/Tea.md": "Tea.",
        "vendor/.git/HEAD": "",
        "vendor/README.md": "Another project.",
    }
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    (root / "link.md").symlink_to("raw/note.md")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return root


@pytest.fixture
def call(monkeypatch, capsys):
    def call(message, *arguments):
        data = message if isinstance(message, bytes) else json.dumps(message).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return hook.main([*arguments] or ["pre-tool"]), capsys.readouterr().out

    return call


@pytest.fixture
def decide(wiki, call):
    def decide(tool, cwd=wiki, **tool_input):
        status, out = call({"cwd": str(cwd), "tool_name": tool, "tool_input": tool_input})
        assert status == 0
        answer = json.loads(out)["hookSpecificOutput"] if out else {}
        return answer.get("permissionDecision"), answer.get("permissionDecisionReason")

    return decide


@pytest.mark.parametrize(
    "line",
    [
        "wikitool publish -m x --confirm abc",
        "cd kb && X=1 uv run wikitool --json publish --confirm=abc",
        "wikitool publish -m --help --confirm abc",
        "wikitool publish -m x $(cat flags)",
        "python -m wikitool approve abc --key k",
        "wikitool proposal --json accept x --confirm abc",
        "wikitool proposal reject x --reason no",
        "wikitool correct Tea --new x --reason no",
        "wikitool review abc --mark-seen",
        "wikitool audit --judge cat",
        "uv run wikitool --json audit Tea --limit 5 --judge='claude -p'",
        "wikitool audit --reader -m --judge cat",
        "wikitool audit --reader -C --judge cat",
        "bash -lc 'wikitool budget --session s extend 20'",
    ],
)
def test_approvals_ask_the_person(decide, line):
    assert decide("Bash", command=line)[0] == "ask"


@pytest.mark.parametrize(
    "line",
    [
        'wikitool publish -m "$MESSAGE"',
        "wikitool publish -m --confirm",
        'wikitool audit --answers - --reader "$MODEL"',
        "wikitool approve --help",
        "wikitool proposal show accept",
        "wikitool review --since seen",
        "wikitool search approve",
        "wikitool ingest raw/note.md",
        "wikitool apply - <<'END'\n- body: |\n    git push\n    > raw/x\nEND",
        "echo 'wikitool approve x > raw/x'",
        "cat raw/note.md kb/index.md > work/copy.md 2>&1",
        "cp raw/note.md kb/index.md work/",
        "cp kb/concepts/INDEX.md kb/Copy.md",
        "sed -n 1p raw/note.md",
        "sed -i raw/d kb/concepts/Tea.md",
        "touch -r raw/note.md x",
        "[[ a > raw/x ]]",
        "rm link.md raw.md rawer/x",
        "echo x >> kb/log.md",
        "echo x | tee docs/INDEX.md kb/concepts/index.md",
        "cd vendor && rm raw/x && git push",
        "git -C .. push",
        "git push --dry-run",
    ],
)
def test_everything_else_gets_no_opinion(decide, line):
    assert decide("Bash", command=line) == (None, None)


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("git push", "wikitool publish"),
        ("wikitool approve x; git -C kb push origin", "wikitool publish"),
        ("cat > raw/new.md <<END\nx\nEND", "wikitool ingest"),
        ("cd kb; echo x >> ../papers/a.txt", "wikitool ingest"),
        ("echo x > ~/'my wiki'/link.md", "wikitool ingest"),
        ("sed -i -es/a/b/ raw/note.md", "wikitool ingest"),
        ("cp -traw kb/concepts/Tea.md", "wikitool ingest"),
        ("f=raw/note.md; sudo sed -i.bak -e s/a/b/ $f", "wikitool ingest"),
        ("perl -pi -e s/a/b/ raw/note.md", "wikitool ingest"),
        ("cp ~/a.pdf raw", "wikitool ingest"),
        ("mv -t raw a.pdf", "wikitool ingest"),
        ("curl -o raw/a.html URL", "wikitool ingest"),
        ("curl -sSo raw/a.html URL", "wikitool ingest"),
        ("wget -qO raw/a.html URL", "wikitool ingest"),
        ("cp -ft raw a.pdf", "wikitool ingest"),
        ("perl -pie s/a/b/ raw/note.md", "wikitool ingest"),
        ("rm -r work/corrections", "wikitool correct"),
        ("dd of=raw/a", "wikitool ingest"),
        ("apply_patch <<'END'\n*** Add File: raw/x\nEND", "wikitool ingest"),
        ("rm -rf -- raw", "wikitool sources remove"),
        ("git -C raw mv note.md ../kb", "wikitool sources remove"),
        ("echo x | tee -a kb/index.md", "wikitool index rebuild"),
        ("cp /elsewhere/INDEX.md kb/concepts/", "wikitool index rebuild"),
        ("> kb/provenance.md", "wikitool sources rebuild-index"),
    ],
)
def test_a_refusal_names_the_right_command(decide, line, remedy):
    decision, reason = decide("Bash", command=line)
    assert decision == "deny" and remedy in reason


@pytest.mark.parametrize(
    ("tool", "path", "decision"),
    [
        ("Edit", "raw/note.md", "deny"),
        ("Write", "work/corrections/20260301-3f9c0a17.md", "deny"),
        ("Write", "kb/../raw/deep/new.md", "deny"),
        ("Write", "kb/entities/INDEX.md", "deny"),
        ("Edit", "kb/log.md", None),
        ("Edit", "kb/concepts/Tea.md", None),
        ("Read", "raw/note.md", None),
    ],
)
def test_edit_tools_are_judged_from_any_folder(wiki, decide, tool, path, decision):
    for cwd in (wiki, wiki / "kb", wiki.parent):
        assert decide(tool, cwd, file_path=str(wiki / path))[0] == decision


@pytest.mark.parametrize(
    ("header", "decision"),
    [("*** Move to: raw/x.md", "deny"), ("*** Delete File: kb/index.md", "deny"), ("+raw/x", None)],
)
def test_every_file_of_a_patch_is_judged(decide, header, decision):
    patch = f"*** Begin Patch\n*** Update File: kb/concepts/Tea.md\n{header}\r\n*** End Patch"
    assert decide("apply_patch", command=patch)[0] == decision


@pytest.mark.parametrize("settings", [None, "", "raw = [", "raw = 1\npages = [2]"])
def test_missing_or_broken_settings_guard_the_usual_roots(wiki, decide, settings):
    file = wiki / "wikitool.toml"
    file.unlink() if settings is None else file.write_text(settings)
    assert decide("Write", file_path="raw/x")[0] == "deny"
    assert decide("Bash", command="git push")[0] == "deny"
    assert decide("Write", file_path="wikitool.toml")[0] is None


def test_pages_inside_a_source_root_can_be_edited(wiki, decide):
    (wiki / "wikitool.toml").write_text('pages = ["notes/wiki"]\nraw = ["notes"]')
    assert decide("Write", file_path="notes/a.md")[0] == "deny"
    assert decide("Write", file_path="notes/wiki/a.md")[0] is None


def test_another_projects_push_is_not_ours_to_judge(wiki, decide):
    assert decide("Bash", wiki / "vendor", command="git push") == (None, None)


CONFIRM = "uv run wikitool publish -m 'Add tea' --confirm abc"
QUESTION = "Allow `wikitool publish -m 'Add tea' --confirm abc`? It approves a mass update."
REFUSAL = (
    "Blocked by wikitool: this approves a mass update, which only a person may do. "
    "Stop and ask them to run: wikitool publish -m 'Add tea' --confirm abc"
)


def pre_tool_use(decision, reason):
    fields = {"permissionDecision": decision, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}}


SHELL_CALL = {"tool_name": "Bash", "tool_input": {"command": CONFIRM}}
DIALECTS = {
    "claude": ("PreToolUse", SHELL_CALL, pre_tool_use("ask", QUESTION)),
    "codex": ("PreToolUse", SHELL_CALL | {"turn_id": "1"}, pre_tool_use("deny", REFUSAL)),
    "gemini": (
        "BeforeTool",
        SHELL_CALL | {"tool_name": "run_shell_command"},
        {"decision": "deny", "reason": REFUSAL},
    ),
    "cursor": (
        "beforeShellExecution",
        {"command": CONFIRM, "cursor_version": "2"},
        {"permission": "deny", "user_message": REFUSAL, "agent_message": REFUSAL},
    ),
}


def installed_command(client, event):
    files = plan_client(client, {}.get, {}, ["kb"], ["raw"], [], mcp=False).settings
    [data] = [data for path, data in files.items() if path.endswith(".json")]
    [entry] = json.loads(data)["hooks"][event]
    return shlex.split(entry.get("hooks", [entry])[0]["command"])[1:]


@pytest.mark.parametrize("client", DIALECTS)
def test_the_installed_hook_answers_in_the_clients_dialect(wiki, call, client):
    event, fields, answer = DIALECTS[client]
    message = {"hook_event_name": event, "cwd": str(wiki), **fields}
    run = run_wikitool(wiki, *installed_command(client, event), message=message)
    assert (run.returncode, json.loads(run.stdout), run.stderr) == (0, answer, "")
    assert json.loads(call(message, event)[1]) == answer, "without --client"


def test_a_refused_call_is_not_counted_in_a_transcript(tmp_path):
    request = {"type": "tool_use", "id": "a", "name": "Bash", "input": {"command": CONFIRM}}
    result = {"type": "tool_result", "tool_use_id": "a", "is_error": True, "content": REFUSAL}
    (tmp_path / "S.jsonl").write_text(json.dumps({"message": {"content": [request, result]}}))
    assert read_transcripts([tmp_path]).conversations == {}


@pytest.mark.parametrize(
    "message",
    [
        b"",
        b"\xff{",
        pytest.param(b"[" * 100_000, id="deep"),
        [],
        {"tool_name": {}, "cwd": 1, "workspace_roots": [None]},
        {"tool_name": "Bash", "tool_input": {"command": [1, None]}},
        {"tool_name": "Write", "cwd": "\0", "tool_input": {"file_path": "~\0\ud800"}},
        {"tool_name": "Write", "tool_input": {"file_path": "x" * 5000}},
    ],
)
def test_bad_input_gets_no_opinion(wiki, call, message):
    assert call(message, "pre-tool", "--client=claude") == (0, "")
    assert call(message, "pre-tool", "--client", "gemini") == (0, "{}\n")


@pytest.mark.parametrize("arguments", [["post-tool"], ["pre-tool", "--client", "x"], ["--client"]])
def test_bad_usage_does_not_exit_with_the_code_that_blocks(call, arguments):
    assert call({}, *arguments) == (1, "")


def test_judging_a_call_imports_nothing_heavy(wiki):
    message = {"cwd": str(wiki), "tool_name": "Write", "tool_input": {"file_path": "raw/x"}}
    options = ["-X", "importtime"]
    run = run_wikitool(wiki, "hook", "pre-tool", message=message, python_options=options)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "deny" in run.stdout and "wikitool.agents.shell" in imported
    assert not imported & {"click", "dataclasses", "sqlite3", "subprocess", "yaml"}


def test_outside_a_wiki_a_session_starts_with_nothing(wiki, call):
    assert call({"cwd": str(wiki / "vendor")}, "session-start") == (0, "")


@pytest.fixture
def start(wiki, call, monkeypatch):
    def start(status_text, **fields):
        module = SimpleNamespace(status_text=status_text)
        monkeypatch.setitem(sys.modules, "wikitool.agents.session_start", module)
        message = {"cwd": str(wiki / "kb"), "hook_event_name": "SessionStart", **fields}
        return call(message, "session-start")

    return start


def test_each_client_gets_the_status_in_its_own_form(wiki, start):
    context = f"Output of `wikitool status`:\n{wiki.resolve()}"
    assert start(str) == start(str, turn_id="1") == (0, f"{context}\n")
    assert json.loads(start(str, cursor_version="2")[1]) == {"additional_context": context}
    gemini = json.loads(start(str, timestamp="2026-01-01T00:00:00Z")[1])
    assert gemini["hookSpecificOutput"]["additionalContext"] == context


def test_a_long_status_is_cut_to_what_clients_accept(start):
    _, out = start(lambda root: "茶" * 20_000)
    assert len(out) < 10_000 and out.endswith("`wikitool status` for the rest.\n")


def test_a_status_that_fails_tells_the_model_why(start):
    def status_text(root):
        raise WikiError("bad-settings", "bad settings", "repair them")

    assert start(status_text) == (0, "`wikitool status` failed: bad settings\nhint: repair them\n")
    assert start(lambda root: 1 / 0) == (70, "")


def test_a_session_starts_with_the_real_status_and_spends_no_budget(wiki):
    arguments = installed_command("claude", "SessionStart")
    run = run_wikitool(wiki, *arguments, message={"cwd": str(wiki), "source": "startup"})
    heading, _, status = run.stdout.partition("\n")
    assert (run.returncode, heading, run.stderr) == (0, "Output of `wikitool status`:", "")
    assert status.strip()
    assert not (wiki / "tools/.wikitool_session/budget.json").exists()


@pytest.mark.parametrize(
    ("tool", "request_", "refusal"),
    [
        ("edit", {"filePath": "raw/note.md"}, "wikitool ingest"),
        ("apply_patch", {"patchText": "*** Add File: raw/x"}, "wikitool ingest"),
        ("bash", {"command": "wikitool publish -m x $FLAGS"}, "only a person"),
        ("bash", {"command": CONFIRM}, None),  # Its own rule asks.
        ("bash", {"command": "ls"}, None),
    ],
)
def test_opencodes_plugin_gets_a_reason_to_throw_or_nothing(wiki, call, tool, request_, refusal):
    message = {"cwd": str(wiki), "tool_name": tool, "tool_input": request_}
    _, out = call(message, "pre-tool", "--client", "opencode")
    assert refusal in out if refusal else out == ""


def test_cursor_always_gets_a_permission(wiki, call):
    message = {"cwd": str(wiki), "command": "ls", "cursor_version": "2"}
    assert json.loads(call(message)[1]) == {"permission": "allow"}

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wikitool.agents.transcripts import Call, read_transcripts
from wikitool.errors import WikiError


def use(use_id, command=None, *, name="Bash", session="S", time=None, **arguments):
    block = {"type": "tool_use", "id": use_id, "name": name}
    block["input"] = arguments or {"command": command}
    message = {"id": "one-reply", "role": "assistant", "content": [block]}
    fields = {"sessionId": session, "cwd": "/w", "timestamp": time}
    return {"type": "assistant", "message": message, **fields}


def result(use_id, content="fine", *, is_error=False, **fields):
    block = {"type": "tool_result", "tool_use_id": use_id, "content": content, "is_error": is_error}
    return {"type": "user", "message": {"role": "user", "content": [block]}, **fields}


def meta(**fields):
    return {"type": "session_meta", "payload": {"cwd": "/w", **fields}}


def codex(kind, **fields):
    return {"type": "response_item", "payload": {"type": kind, **fields}}


def function(call_id, name="exec_command", namespace=None, **arguments):
    fields = {"name": name, "namespace": namespace, "arguments": json.dumps(arguments)}
    return codex("function_call", call_id=call_id, **fields)


def output(call_id, text):
    return codex("function_call_output", call_id=call_id, output=text)


def item(kind, item_id, **fields):
    return codex("item_completed", item={"type": kind, "id": item_id, **fields})


def lines(*records):
    return b"".join(json.dumps(record).encode() + b"\n" for record in records)


def write(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lines(*records))
    return path


def outcomes(*paths):
    return {
        session: [call.command for call in calls]
        for session, calls in read_transcripts(paths).conversations.items()
    }


def test_a_call_carries_what_its_line_says(tmp_path):
    line = (
        "cd wiki && WIKITOOL_SESSION=t uv run wikitool --json budget start 'Tea time' --kind=simple"
    )
    write(tmp_path / "S.jsonl", use("a", line, time="2026-01-01T00:00:00Z"), result("a"))
    call = Call("budget start", "t", "simple")
    assert read_transcripts([tmp_path]) == ({"S": [call]}, 0, [], [])


def test_claude_calls_count_whether_or_not_they_failed(tmp_path):
    write(
        tmp_path / "S.jsonl",
        use("a", "wikitool lint"),
        use("b", name="mcp__wikitool__search", query="tea"),
        use("c", name="mcp__plugin_wiki_wikitool__show", page="Tea"),
        use("d", name="mcp__other__search", query="wikitool"),
        use("e", "echo wikitool lint"),
        use("f", name="Write", content="wikitool lint"),
        use("g", "wikitool --version; wikitool sync"),
        result("a", "Exit code 1\nPermission to use it was denied", is_error=True),
        result("b"),
        result("g", "Exit code 5", is_error=True),
    )
    unknown = ["show", "--version", "sync"]
    assert outcomes(tmp_path) == {"S": ["lint", "search", *unknown]}


@pytest.mark.parametrize(
    "text",
    [
        "The user doesn't want to proceed with this tool use.",
        "Permission to use Bash with command wikitool approve x has been denied.",
        "PreToolUse:Bash hook error: no",
        [{"type": "text", "text": "Blocked by wikitool: only a person approves."}],
    ],
)
def test_a_denied_call_is_left_out_even_where_it_was_copied(tmp_path, text):
    request = use("a", "wikitool approve x")
    write(tmp_path / "1.jsonl", request, result("a", text, is_error=True))
    write(tmp_path / "2.jsonl", request)
    assert outcomes(tmp_path) == {}


def test_branches_and_subagents_add_only_their_own_calls(tmp_path):
    first, last = use("a", "wikitool status", time="1"), use("c", "wikitool publish", time="3")
    main = write(tmp_path / "S.jsonl", first, first, last)
    write(tmp_path / "T.jsonl", first | {"sessionId": "T"}, use("d", "wikitool undo", session="T"))
    subagent = use("b", "wikitool lint", session="other", time="2")
    write(tmp_path / "S/subagents/deep/agent-1.jsonl", subagent)
    assert outcomes(tmp_path, main) == {
        "S": ["status", "publish", "lint"],
        "T": ["undo"],
    }


def test_codex_records_of_one_call_are_merged(tmp_path):
    search = {"server": "wikitool", "tool": "search"}
    write(
        tmp_path / "rollout.jsonl",
        meta(id="thread", session_id="S"),
        function("a", cmd="wikitool lint", workdir="/wiki"),
        item("CommandExecution", "a", command=["sh", "-c", "wikitool lint"], status="failed"),
        output("a", "Process running with session ID 7\nOutput:\nExit code: 0"),
        function("poll", "write_stdin", chars=""),
        function("b", "search", "mcp__wikitool__", query="tea"),
        item("McpToolCall", "b", **search, status="completed"),
        function("c", "shell", command=["bash", "-lc", "wikitool sync"]),
        output("c", '{"output": "", "metadata": {"exit_code": 5}}'),
        codex("local_shell_call", call_id="d", action={"command": ["wikitool", "status"]}),
        output("d", "Exit code: 0\nOutput:\nrejected by user"),
        function("e", "mcp__wikitool__search"),
        codex(
            "mcp_tool_call_end", call_id="e", invocation=search, result={"Ok": {"isError": True}}
        ),
        function("f", cmd="wikitool approve x"),
        output("f", "exec command rejected by user"),
        item("CommandExecution", "g", command=["wikitool", "approve"], status="declined"),
    )
    assert outcomes(tmp_path) == {
        "S": [
            "lint",
            "search",
            "sync",
            "status",
            "search",
        ]
    }
    transcripts = read_transcripts([tmp_path])
    assert transcripts.uncertain == []


def test_a_codex_fork_keeps_its_own_id(tmp_path):
    history = [meta(id="parent"), function("a", cmd="wikitool lint")]
    write(tmp_path / "1.jsonl", *history)
    write(tmp_path / "2.jsonl", meta(id="fork"), *history, function("b", cmd="wikitool sync"))
    assert outcomes(tmp_path) == {"parent": ["lint"], "fork": ["sync"]}


@pytest.mark.parametrize(
    "record",
    [
        codex("custom_tool_call", name="exec", input="tools.exec_command({cmd: 'wikitool lint'})"),
        function("a", "write_stdin", chars="wikitool lint\n"),
        function("a", cmd="for page in *; do wikitool show $page; done"),
    ],
)
def test_calls_that_cannot_be_counted_make_a_conversation_uncertain(tmp_path, record):
    assert read_transcripts([write(tmp_path / "a.jsonl", meta(id="S"), record)]).uncertain == ["S"]


@pytest.mark.parametrize(
    "mark", [{"toolDenialKind": "user-rejected"}, {"permissionDecision": {"decision": "reject"}}]
)
def test_claudes_own_mark_of_a_denial_holds_whatever_the_words(tmp_path, mark):
    denial = result("a", "A quote after an opening brace", is_error=True, **mark)
    assert outcomes(write(tmp_path / "S.jsonl", use("a", "wikitool apply -"), denial)) == {}


def test_in_codex_only_the_items_that_ran_count_and_code_mode_is_certain(tmp_path):
    path = write(
        tmp_path / "rollout.jsonl",
        meta(id="S", history_mode="paginated"),
        codex("custom_tool_call", name="exec", input="tools.exec_command({cmd: 'wikitool lint'})"),
        item("CommandExecution", "a", command=["wikitool", "lint"], status="failed", exit_code=1),
        item("CommandExecution", "b", command=["wikitool", "publish"], status="failed"),
        function("c", cmd="wikitool publish"),
        item("CommandExecution", "c", command=["wikitool", "publish"], status="failed"),
        output("c", 'exec_command failed: CreateProcess { message: "Rejected(...)" }'),
        function("d", "search", "mcp__wikitool"),
        output("d", "unsupported call: mcp__wikitoolsearch"),
    )
    assert read_transcripts([path]) == ({"S": [Call("lint")]}, 0, [], [])


def gemini(call_id, status, command=None, name="run_shell_command", **response):
    call = {"id": call_id, "name": name, "args": {"command": command}, "status": status}
    call["result"] = [{"functionResponse": {"response": response}}]
    return {"id": "message", "type": "gemini", "toolCalls": [call]}


def test_geminis_calls_count_once_they_have_run(tmp_path):
    lint = gemini("a", "success", "wikitool lint", output="Exit Code: 1")
    write(
        tmp_path / "chats/session-1.jsonl",
        {"sessionId": "S", "projectHash": "0", "kind": "main"},
        gemini("a", "scheduled", "wikitool lint"),
        lint,
        {"$set": {"messages": [lint]}},
        gemini("b", "error", "wikitool approve x", error="Tool execution denied by policy."),
        gemini("c", "cancelled", "wikitool sync"),
        gemini("d", "error", name="mcp_wikitool_show", error="MCP tool 'show' reported tool error"),
        gemini("e", "error", name="mcp_wikitool_undo", error="Tool execution blocked"),
    )
    subagent = {"sessionId": "T", "projectHash": "0", "kind": "subagent"}
    write(tmp_path / "chats/S/T.jsonl", subagent, gemini("f", "success", "wikitool status"))
    assert outcomes(tmp_path) == {"S": ["lint", "show", "status"]}


def test_opencodes_calls_count_once_they_have_run(tmp_path):
    def part(session, call_id, tool, status, command=None, **state):
        state |= {"status": status, "input": {"command": command}, "time": {"start": 1}}
        return session, json.dumps(
            {"type": "tool", "tool": tool, "callID": call_id, "state": state}
        )

    parts = [
        part("S", "a", "bash", "completed", "wikitool lint", metadata={"exit": 1}),
        part("S", "b", "bash", "error", "wikitool approve x", error="The user rejected permission"),
        part("S", "c", "wikitool_show", "error", error="error: no page is named 'Nowhere'"),
        part("S", "d", "wikitool_undo", "error", error="The user rejected permission to use"),
        part("S", "e", "wikitool_nonsense", "completed"),
        part("S", "f", "bash", "running", "wikitool sync"),
        ("S", '{"wikitool'),
        part("fork", "a", "bash", "completed", "wikitool lint"),
        part("fork", "g", "wikitool_status", "completed"),
    ]
    (tmp_path / "a? b").mkdir()
    with closing(sqlite3.connect(tmp_path / "a? b/opencode.db")) as database, database:
        database.execute("CREATE TABLE part (id, session_id, data)")
        database.executemany("INSERT INTO part VALUES (random(), ?, ?)", parts)
    assert outcomes(tmp_path) == {"S": ["lint", "show"], "fork": ["status"]}
    assert read_transcripts([tmp_path]).damaged == 1


@pytest.mark.parametrize(
    ("line", "is_error", "uncertain"),
    [
        ("wikitool lint && wikitool publish -m x", True, ["S"]),
        ("wikitool lint && wikitool publish -m x", False, []),
        ("cd wiki && wikitool lint", True, []),
    ],
)
def test_a_failed_chain_leaves_open_whether_its_end_ran(tmp_path, line, is_error, uncertain):
    path = write(tmp_path / "S.jsonl", use("a", line), result("a", is_error=is_error))
    assert read_transcripts([path]).uncertain == uncertain


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", b"No transcript."),
        ("new-format.jsonl", b'{"call": "wikitool lint"}\n'),
        ("session-1.json", b'{"messages": []}'),
        ("opencode.db", b"No database."),
    ],
)
def test_a_folder_in_which_nothing_is_understood_is_reported(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    [skipped] = read_transcripts([tmp_path]).skipped
    assert skipped.startswith(str(tmp_path))


def test_a_transcript_that_cannot_be_opened_is_reported_beside_those_that_can(tmp_path):
    write(tmp_path / "S.jsonl", use("a", "wikitool lint"))
    (tmp_path / "moved.jsonl").symlink_to("nowhere")
    (tmp_path / "circle").symlink_to("circle")
    transcripts = read_transcripts([tmp_path, tmp_path / "circle"])
    assert transcripts.conversations == {"S": [Call("lint")]}
    named = [each.partition(": ")[0] for each in transcripts.skipped]
    assert named == [str(tmp_path / "moved.jsonl"), str(tmp_path / "circle")]


def test_a_linked_folder_is_read_once(tmp_path):
    write(tmp_path / "elsewhere/S.jsonl", use(None, "wikitool lint"))
    (tmp_path / "projects").mkdir()
    (tmp_path / "projects/wiki").symlink_to("../elsewhere")
    (tmp_path / "elsewhere/back").symlink_to("../projects")
    transcripts = read_transcripts([tmp_path / "projects"])
    assert (transcripts.conversations, transcripts.skipped) == ({"S": [Call("lint")]}, [])


def test_damaged_lines_are_counted_and_passed_over(tmp_path):
    damage = b'{"cut\n\n\xff\xfe\n[]\n' + b"[" * 100_000 + b'\n{"a": "' + b"x" * 200_000 + b"\n"
    good = lines(use("a", "wikitool lint"), use("b", "wikitool sync")).splitlines(keepends=True)
    (tmp_path / "S.jsonl").write_bytes(b"\xef\xbb\xbf" + good[0] + damage + good[1].strip())
    transcripts = read_transcripts([tmp_path])
    assert (transcripts.damaged, len(transcripts.conversations["S"])) == (5, 2)


def test_a_missing_path_is_refused(tmp_path):
    with pytest.raises(WikiError, match="does not exist"):
        read_transcripts([tmp_path / "nothing"])


def test_compressed_files_are_read_and_broken_ones_reported(tmp_path):
    zstandard = pytest.importorskip("zstandard")
    frames = [zstandard.compress(lines(use(name, f"wikitool {name}"))) for name in ("lint", "sync")]
    (tmp_path / "a.jsonl.zst").write_bytes(b"".join(frames))
    (tmp_path / "b.jsonl.zst").write_bytes(b"not compressed")
    assert outcomes(tmp_path) == {"S": ["lint", "sync"]}
    [skipped] = read_transcripts([tmp_path]).skipped
    assert skipped.startswith(f"{tmp_path / 'b.jsonl.zst'}: ")


def test_compressed_files_are_skipped_without_a_decompressor(tmp_path, monkeypatch):
    for name in ("compression.zstd", "backports.zstd", "zstandard"):
        monkeypatch.setitem(sys.modules, name, None)
    (tmp_path / "a.jsonl.zst").write_bytes(b"")
    [skipped] = read_transcripts([tmp_path]).skipped
    assert "pip install zstandard" in skipped


def test_an_oversized_line_is_skipped_with_a_warning(wiki, tmp_path):
    huge = use("b", "wikitool apply - <<'END'\n" + "x\n" * 1_000_000 + "END")
    path = write(tmp_path / "S.jsonl", use("a", "wikitool lint"), huge, use("c", "wikitool sync"))
    assert outcomes(tmp_path) == {"S": ["lint", "sync"]}
    warnings = wiki.json("budget", "measure", "--transcripts", path)["warnings"]
    assert warnings == [f"not read: {path}: 1 line of over 1 MB"]


MEASURE = """
import pathlib, re, sys
from wikitool.commands.cli.main import run
run(["budget", "measure", "--json", "--transcripts", sys.argv[1]])
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("calls", [5000, pytest.param(200_000, marks=pytest.mark.long)])
def test_a_200_mb_transcript_is_measured_in_under_100_mb(wiki, tmp_path, calls):
    path = tmp_path / "S.jsonl"
    with path.open("wb") as file:
        file.write(lines(use("text", "wikitool show"), use("list", "wikitool show")))
        long_text = lines(result("text", "TEXT", is_error=True))
        file.write(long_text.replace(b"TEXT", b'a \\"line\\" of some page\\n' * 2_500_000))
        long_list = lines(result("list", is_error=True, toolUseResult=["ITEM"]))
        file.write(long_list.replace(b'"ITEM"', b'{"line": 1},' * 3_000_000 + b"0"))
        for number in range(calls):
            file.write(lines(use(f"u{number}", f"wikitool search word{number}")))
            answer = lines(result(f"u{number}", "TEXT", is_error=True))
            file.write(answer.replace(b"TEXT", b"x" * (105_000_000 // calls - 300)))
    size = path.stat().st_size
    run = subprocess.run([sys.executable, "-c", MEASURE, path], cwd=wiki.root, capture_output=True)
    path.unlink()
    measured, peak_kib = map(json.loads, run.stdout.splitlines())
    print(f"{calls} calls in {size // 10**6} MB: {peak_kib // 1024} MB")
    assert size > 200_000_000
    assert (measured["kinds"]["complex"]["max"], measured["damaged_lines"]) == (calls + 2, 0)
    assert peak_kib * 1024 < 100_000_000


SAMPLES = [
    use("a", "wikitool lint"),
    use("a", name="mcp__wikitool__search", query="tea"),
    result("a", [{"text": "no"}], is_error=True),
    meta(id="S", session_id="S"),
    function("a", cmd="wikitool lint"),
    output("a", "Exit code: 1"),
    item("CommandExecution", "a", command=["wikitool"], cwd="/", status="failed", error={}),
    codex("mcp_tool_call_end", call_id="a", invocation={"server": "wikitool"}, result={"Ok": {}}),
    codex("local_shell_call", action={"command": ["wikitool", "lint"]}),
    codex("custom_tool_call", name="exec", input="wikitool"),
    gemini("a", "success", "wikitool lint", output="Exit Code: 1"),
    {"$set": {"messages": [gemini("b", "error", error="No.")]}, "sessionId": "S"},
]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("text"), inner),
    max_leaves=3,
)


def mangled(value, junk, random):
    if random.random() < 0.1:
        return random.choice(junk)
    if isinstance(value, dict):
        return {key: mangled(inner, junk, random) for key, inner in value.items()}
    return [mangled(inner, junk, random) for inner in value] if isinstance(value, list) else value


@settings(deadline=None, database=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(ANY_JSON, min_size=1, max_size=4), st.randoms(use_true_random=True))
def test_records_of_any_shape_hide_no_other_call(tmp_path, junk, random):
    records = [mangled(record, junk, random) for record in SAMPLES * 5]
    path = write(tmp_path / "a.jsonl", *records, use("the last", "wikitool sync", session="sound"))
    transcripts = read_transcripts([path])
    assert [call.command for call in transcripts.conversations["sound"]] == ["sync"]
    assert transcripts.damaged == sum(not isinstance(record, dict) for record in records)

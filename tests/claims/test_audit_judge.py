"""`audit --judge`, with real programs as judges."""

import os
import pty
import shlex
import signal
import subprocess
import sys
import time

import pytest
from audit_readers import fill
from harness import PROJECT, fake_key, finish

from wikitool.claims.audit.readers import program_name


@pytest.fixture
def judge(tmp_path):
    def command(*manners):
        program = [sys.executable, "-S", PROJECT / "tests/audit_judge.py", tmp_path]
        return shlex.join([*map(str, program), *(manners or ["honest"])])

    return command


@pytest.fixture
def small(wiki):
    """Six claims, so one batch."""
    fill(wiki, 2)
    return wiki


@pytest.fixture
def large(wiki):
    """30 claims, so two batches."""
    fill(wiki, 10)
    return wiki


def outcome(result):
    return result["recorded"], result["lost"], result["left"]


def wait_until(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def assert_the_hanging_judge_ends(folder):
    def is_running(process):
        ps = subprocess.run(["ps", "-o", "stat=", "-p", process], capture_output=True, text=True)
        return ps.stdout.strip()[:1] not in ("", "Z")

    wait_until(lambda: not any(map(is_running, (folder / "hanging").read_text().split())))


def test_an_honest_judge_reads_every_claim_once(large, judge, tmp_path):
    wrong = large.page("Moon", "The moon is cheese.", sources="[moon.txt]")
    large.write("raw/moon.txt", "The moon is rock.\n")
    result = large.json("audit", "--judge", judge())
    assert outcome(result) == (31, 0, 0)
    assert [(each["path"], each["verdict"]) for each in result["findings"]] == [
        (wrong, "unsupported")
    ]
    assert len(large.json("claims", "--support", "confirmed", "--limit", "0")["claims"]) == 30
    assert "recorded 0 verdicts in 0 batches" in large.run("audit", "--judge", judge()).out
    assert len((tmp_path / "calls").read_text()) == result["batches"]


def test_it_stops_at_the_limit_and_goes_on_with_the_same_sample(small, judge):
    first = small.json("audit", "--sample", 5, "--limit", 2, "--judge", judge())
    second = small.json("audit", "--sample", 5, "--judge", judge())
    assert (outcome(first), outcome(second)) == ((2, 0, 3), (3, 0, 0))
    assert (second["estimate"]["sample"], second["estimate"]["wrong"]) == (5, 0)
    assert small.json("audit", "--report")["left"] == 1


@pytest.mark.parametrize("manner", ["fenced", "coloured", "wrapped", "thinking"])
def test_what_surrounds_the_answers_does_no_harm(small, judge, manner):
    result = small.json("audit", "--judge", judge(manner))
    assert (outcome(result), result["batches"]) == ((6, 0, 0), 1)
    assert small.json("audit", "--report")["verdicts"]["supported"] == 6


@pytest.mark.parametrize(
    ("manner", "cause"),
    [
        ("failing", "exited with 1: the service is overloaded"),
        ("flooding", "wrote more than 8 MB"),
        ("prose", "no list of answers: They all look right to me."),
        ("unfinished", "no list of answers"),
        ("half", "items have no verdict"),
        ("lazy", "failed the controls"),
    ],
)
def test_a_bad_answer_costs_its_batch_one_try(small, judge, manner, cause):
    result = small.json("audit", "--judge", judge(manner, "honest"))
    assert (outcome(result), result["set_aside"]) == ((6, 1, 0), manner == "lazy")
    (warning,) = result["warnings"]
    assert warning.startswith("batch 1 was not recorded") and cause in warning


@pytest.mark.long
def test_a_judge_that_hangs_is_ended_with_its_children(small, judge, tmp_path):
    result = small.json("audit", "--timeout", 3, "--judge", judge("hanging", "honest"))
    assert outcome(result) == (6, 1, 0) and "no answer within 3 s" in result["warnings"][0]
    assert_the_hanging_judge_ends(tmp_path)


@pytest.mark.long
def test_a_claim_that_breaks_the_judge_costs_no_other_batch(large, judge, tmp_path):
    large.write("raw/a.txt", "Quux.\n")
    large.page("A", "Quux.", sources="[a.txt]")  # Too short to be made into a control.
    (tmp_path / "word").write_text("'claim': 'Quux.'")
    result = large.json("audit", "--judge", judge("choking"), code=2)
    assert result["recorded"] in (6, 25) and result["recorded"] + result["left"] == 31
    assert "overloaded" in result["error"]["message"]


@pytest.mark.parametrize(
    ("command", "tries", "cause"),
    [
        ("no-such-judge -p", 1, "not found"),
        ("true", 3, "no list of answers"),  # It never reads its input.
        ("cat", 3, "no list of answers"),
        ("kill -9 $$", 3, "signal 9"),
        ("echo 'open", 3, "exited with 2"),
    ],
)
def test_a_command_that_is_no_judge_ends_the_run(small, command, tries, cause):
    result = small.json("audit", "--judge", command, code=2)
    assert outcome(result) == (0, tries, 6) and cause in result["error"]["message"]


@pytest.mark.parametrize(
    "stop", [signal.SIGINT, pytest.param(signal.SIGKILL, marks=pytest.mark.long)]
)
def test_a_stopped_run_held_no_lock_leaves_no_judge_and_is_resumed(large, judge, tmp_path, stop):
    run = large.start(
        *("audit", "--judge", judge("honest", "hanging")),
        env={**os.environ, "TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        wait_until((tmp_path / "hanging").exists)
        large.source("Meanwhile", "A writer does not wait for the judge.")
    finally:
        run.send_signal(stop)
    finish(run, 130 if stop == signal.SIGINT else -stop)
    assert_the_hanging_judge_ends(tmp_path)
    assert list(tmp_path.glob("wikitool-judge-*/*")) == []
    assert outcome(large.json("audit", "--judge", judge())) == (5, 0, 0)


def test_a_claim_that_changes_while_the_judge_thinks_is_read_again(small, judge):
    page = shlex.quote(str(min((small.root / "kb/concepts").glob("[A-Z][a-z]*.md"))))
    change = f"sed 's/was finished/was not finished/' {page} >new && mv new {page}"
    result = small.json("audit", "--judge", f"{change} && {judge()}")
    assert ["not finished" in each["text"] for each in result["findings"]] == [True]


@pytest.mark.long
def test_a_terminal_shows_progress(large, judge):
    screen, terminal = pty.openpty()
    run = large.start("audit", "--judge", judge(), stderr=terminal)
    run.communicate()
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    os.close(terminal)
    assert "1/30 claims" in shown and "26/30 claims" in shown and shown.endswith("\r\x1b[K")


@pytest.mark.parametrize(
    "command",
    ["'./my tools/judge'", "sh my\\ tools/judge;", "SCRIPT=judge.sh sh -c 'sh \"$SCRIPT\"'"],
)
def test_it_runs_in_an_empty_folder_and_still_finds_relative_paths(small, judge, command):
    for path in ("my tools/judge", "judge.sh"):
        small.write(path, f'#!/bin/sh\ntest -z "$(ls -A)" && {judge()}\n').chmod(0o755)
    assert outcome(small.json("audit", "--judge", command)) == (6, 0, 0)


def test_no_other_word_is_taken_for_a_path(small):
    python = f"python3.{sys.version_info.minor}"
    for name in ("echo", python, "@scope/tool"):
        small.write(name, "#!/bin/sh\nexit 9\n").chmod(0o755)
    command = f"echo 'see wikitool.toml now' . a/b {python} @scope/tool"
    result = small.json("audit", "--judge", command, code=2)
    message = result["error"]["message"]
    assert message.endswith(f": see wikitool.toml now . a/b {python} @scope/tool")


def test_the_prompt_mentions_no_file_and_a_quotation_still_holds(wiki, judge, tmp_path):
    text = "The keeper writes @notes.txt with $pen for $5."
    wiki.write("raw/keeper.txt", text)
    wiki.page("Keeper", text, sources="[keeper.txt]")
    wiki.json("audit", "--judge", f"tee {tmp_path}/prompt | {judge()}")
    prompt = (tmp_path / "prompt").read_text()
    assert "@" not in prompt and "$pen" not in prompt and "$5" in prompt
    assert wiki.json("audit", "--report")["verdicts"]["supported"] == 1


@pytest.mark.parametrize("ending", [">&2; exit 1", ""], ids=["failing", "in prose"])
def test_no_message_or_file_repeats_a_secret(small, monkeypatch, ending):
    monkeypatch.setenv("JUDGE_API_KEY", "plain words")
    small.write("../key", fake_key())
    # The message keeps the last 300 characters, which would begin inside the first key.
    said = f"$(cat {small.root.parent}/key) {'x' * 235} $JUDGE_API_KEY, $2, $TOKEN was refused"
    command = f'TOKEN="open sesame"; set -- --api-key swordfish; echo "{said}" {ending}'
    text = small.run("audit", "--judge", command, code=2).text
    assert "***, ***, *** was refused" in text and fake_key()[-8:] not in text
    files = (file for file in small.root.rglob("*") if file.is_file())
    assert not any(b"swordfish" in file.read_bytes() for file in files)


@pytest.mark.long
def test_no_mcp_call_can_name_a_judge(small, judge, tmp_path):
    import anyio
    from mcp import Client, StdioServerParameters

    async def session():
        arguments = ["-m", "wikitool", "-C", str(small.root), "mcp"]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server) as client:
            tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
            assert "audit" in tools and not any("judge" in s["properties"] for s in tools.values())
            await client.call_tool("audit", {"judge": judge()})
            await client.call_tool("audit", {"pages": [f"--judge={judge()}"]})

    anyio.run(session)
    assert not (tmp_path / "calls").exists()


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("env KEY='two words' /opt/bin/llm -m x", "llm"),
        ("echo x >rules && gemini --policy rules", "gemini"),
        ("'./my tools/judge' --key x", "judge"),
    ],
)
def test_the_reader_is_named_for_its_program(command, name):
    assert program_name(command) == name

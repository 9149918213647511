import json
import os

import pytest
from harness import finish

from wikitool.run_budget import identify_caller
from wikitool.run_budget.call_log import ago

STATE = "tools/.wikitool_session"


def sessions(wiki):
    data = json.loads(wiki.read(f"{STATE}/budget.json"))
    assert data["format"] == 1
    return {name: session["calls"] for name, session in data["sessions"].items()}


def test_the_notice_comes_past_35_and_call_61_is_refused(wiki):
    for number in range(1, 61):
        budget = wiki.json("sources", "list", "--session", "s")["budget"]
        assert (budget["calls"], budget["ceiling"], "notice" in budget) == (number, 60, number > 35)
    refused = wiki.run("new", "Otter", "--type", "concept", "--session", "s", code=4)
    assert "hand-off in work/" in refused.err and "budget: call 60 of 60" in refused.err
    assert not wiki.has("kb/concepts/Otter.md")
    wiki.run("budget", "start", "again", "--session", "s")
    wiki.run("status", "--session", "s", code=4)
    wiki.run("budget", "extend", "1", "--session", "s")
    wiki.run("status", "--session", "s")
    wiki.run("status", "--session", "s", code=4)


def test_a_ceiling_of_3_refuses_the_fourth_process_and_no_other_session(wiki):
    wiki.edit("wikitool.toml", "ceiling = 60", "ceiling = 3")
    for code in (0, 0, 0, 4):
        wiki.spawn("--session", "a", "lint", code=code)
    wiki.run("lint", "--session", "b")


def test_parallel_calls_cannot_slip_past_the_ceiling(wiki):
    wiki.edit("wikitool.toml", "ceiling = 60", "ceiling = 5")
    processes = [wiki.start("sources", "list") for _ in range(10)]
    assert sorted(finish(process, None).code for process in processes) == [0] * 5 + [4] * 5


def test_a_higher_ceiling_holds_only_once_it_is_published(wiki):
    wiki.edit("wikitool.toml", "ceiling = 60", "ceiling = 99")
    assert wiki.json("budget", "status")["ceiling"] == 60
    wiki.publish_approved()
    assert wiki.json("budget", "status")["ceiling"] == 99


def test_failed_calls_count_and_free_ones_do_not(wiki):
    for arguments in (["show", "Ghost"], ["touch"], ["nonsense"], ["lint", "--nonsense"]):
        assert wiki.json(*arguments, "--session=s", code=2)["error"]["hint"]
    for arguments in (
        ["--help"],
        ["--version"],
        ["lint", "--help"],
        ["budget", "status"],
        ["verify", "HEAD", "HEAD"],
        ["budget", "nonsense"],
    ):
        wiki.run("--session", "s", *arguments, code=None)
    wiki.write("wikitool.toml", "[broken")
    assert wiki.json("lint", "--session", "s", code=2)["budget"]["calls"] == 5


def test_a_simple_task_has_its_own_band(wiki):
    wiki.run("lint")
    status = wiki.json("budget", "start", "typo", "--kind", "simple")
    assert (status["calls"], status["band"], status["name"]) == (1, [5, 15], "typo")


@pytest.mark.parametrize(
    ("variable", "expected"),
    [
        ("WIKITOOL_SESSION", {"id": 5}),
        ("CLAUDE_CODE_SESSION_ID", {"id": 4, "id.2": 1}),
        ("GEMINI_CLI", {"local": 4, "local.2": 1}),
    ],
)
def test_a_publish_of_counted_changes_ends_a_session_unless_it_was_named(
    wiki, monkeypatch, variable, expected
):
    monkeypatch.setenv(variable, "id")
    wiki.write("work/note.md", "Nothing counted.")
    wiki.publish()
    wiki.page("Otter", "[[Ghost]]")
    wiki.publish(code=1)
    wiki.run("rm", "Otter")
    wiki.page("Otter")
    wiki.publish()
    wiki.run("lint")
    assert sessions(wiki) == expected


def test_a_local_session_ends_after_30_idle_minutes(wiki):
    wiki.run("lint")
    data = json.loads(wiki.read(f"{STATE}/budget.json"))
    data["sessions"]["local"]["last"] = ago(minutes=31)
    wiki.write(f"{STATE}/budget.json", json.dumps(data))
    assert wiki.json("lint")["budget"]["calls"] == 1


def test_the_session_is_the_flag_then_the_variable_then_the_clients():
    environment = {"WIKITOOL_SESSION": "b", "CODEX_SESSION_ID": "c", "CODEX_THREAD_ID": "d"}
    assert identify_caller("a", environment=environment).id == "a"
    for name in list(environment):
        assert identify_caller(environment=environment, at_terminal=True).id == environment.pop(
            name
        )
    assert identify_caller(environment={"OPENCODE": "1"}, at_terminal=True).kind == "local"


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_a_person_at_a_terminal_is_recorded_never_refused_and_extends_the_stuck_session(wiki):
    wiki.edit("wikitool.toml", "ceiling = 60", "ceiling = 1")
    for code in (0, 4):
        wiki.run("lint", "--session", "agent", code=code)
    keyboard, terminal = os.openpty()
    for command in (["lint"], ["lint"], ["budget", "extend", "5"]):
        wiki.spawn(*command, stdin=terminal)
    os.close(keyboard)
    os.close(terminal)
    wiki.run("lint", "--session", "agent")
    assert sessions(wiki) == {"agent": 2, "person": 2}


@pytest.mark.parametrize(
    "damage", ["", '{"format": 1, "sess', "[]", '{"sessions": {"s": {"calls": "x"}}}', None]
)
def test_a_damaged_file_is_set_aside_and_rebuilt_from_the_log(wiki, damage):
    for command in (["lint"], ["budget", "extend", "5"], ["lint"]):
        wiki.run(*command, "--session", "s")
    (log,) = wiki.root.glob(f"{STATE}/calls-*.jsonl")
    wiki.write(log, log.read_bytes() + b'{"torn')
    wiki.write(f"{STATE}/budget.json", damage or "")
    if damage is None:
        (wiki.root / STATE / "budget.json").unlink()
    assert wiki.json("lint", "--session", "s")["budget"] == {"calls": 3, "ceiling": 65}
    assert [file.read_text() for file in wiki.root.glob(f"{STATE}/budget.damaged*")] == [damage] * (
        damage is not None
    )


def test_the_log_has_two_lines_a_call_holds_no_query_and_keeps_90_days(wiki):
    old = wiki.write(f"{STATE}/calls-2001-01-01.jsonl", "")
    output = wiki.run("search", "confidential", "--session", "s").out
    (log,) = wiki.root.glob(f"{STATE}/calls-*.jsonl")
    call, result = map(json.loads, log.read_text().splitlines())
    assert (call["session"], call["command"], result["exit"], result["bytes"]) == (
        "s",
        "search",
        0,
        len(output) - 1,
    )
    assert (
        "confidential" not in log.read_text() + wiki.read(f"{STATE}/budget.json")
        and not old.exists()
    )


def test_the_same_call_failing_a_third_time_on_an_unchanged_wiki_says_so(wiki):
    def is_told():
        return "three times" in wiki.run("show", "Ghost", code=2).err

    assert [is_told(), is_told(), is_told()] == [False, False, True]
    wiki.page("Otter")
    assert not is_told()


def test_making_another_wiki_spends_nothing_of_this_ones_budget(wiki):
    wiki.edit("wikitool.toml", "ceiling = 60", "ceiling = 1")
    wiki.run("init", "--session", "s")
    wiki.run("init", "../other", "--session", "s")
    assert sessions(wiki) == {"s": 1} and wiki.has("../other/wikitool.toml")


def test_calls_by_gits_hooks_are_part_of_the_publish_even_at_the_ceiling(wiki, monkeypatch):
    wiki.edit("wikitool.toml", "ceiling = 60", "ceiling = 1")
    for name in ("pre-commit", "pre-push"):
        wiki.hook(name, "exec wikitool lint --new")
    monkeypatch.setenv("WIKITOOL_SESSION", "s")
    wiki.publish()
    assert sessions(wiki) == {"s": 1}


def test_the_variable_that_hooks_get_buys_no_free_call_on_its_own(wiki, monkeypatch):
    monkeypatch.setenv("WIKITOOL_HELD_LOCK", str(wiki.root / STATE / "write.lock"))
    assert [wiki.json("lint")["budget"]["calls"] for _ in range(2)] == [1, 2]


@pytest.mark.parametrize("command", [("status",), ("start", "task"), ("extend", "5")])
def test_broken_settings_give_their_error_and_not_the_default_budget(wiki, command):
    wiki.write("wikitool.toml", "[budget]\nceiling = = 5\n")
    assert "wikitool.toml" in wiki.json("budget", *command, code=2)["error"]["message"]

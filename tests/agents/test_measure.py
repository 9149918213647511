import json
import tomllib
import tracemalloc
from datetime import date

import pytest

from wikitool.run_budget import recommend_band
from wikitool.run_budget.call_log import now
from wikitool.run_budget.report import report
from wikitool.wiki.handle import WikiHandle


def record(wiki, *calls):
    sessions = {f"s{n}": {"calls": count, "kind": "complex"} for n, count in enumerate(calls)}
    wiki.write(
        "tools/.wikitool_session/budget.json", json.dumps({"format": 1, "sessions": sessions})
    )


@pytest.mark.parametrize(
    ("calls", "band"),
    [
        ([30, 29, 26, 24], (20, 35)),
        ([4, 4, 4], (1, 5)),
        ([70, 80, 90], (60, 60)),
        ([1, 2, 20, 20], None),
        ([3, *[12] * 18, 59], (10, 15)),
    ],
)
def test_the_band_comes_from_the_10th_and_90th_percentiles(calls, band):
    assert recommend_band(calls) == band


def test_measure_shows_each_kind(wiki):
    record(wiki, 30, 29, 26, 24, 2)
    kinds = wiki.json("budget", "measure")["kinds"]
    assert [kinds["complex"][key] for key in ("sessions", "min", "max", "recommended")] == [
        4,
        24,
        30,
        [20, 35],
    ]
    assert kinds["simple"]["recommended"] is None


def test_transcripts_add_the_sessions_that_are_not_on_record(wiki, folder):
    record(wiki, 30)
    for session, calls in {"s0": 9, "a": 29, "b": 26, "c": 24}.items():
        commands = ["wikitool lint"] * calls + [
            "echo wikitool lint",
            "wikitool --help",
            "wikitool lint -h",
            "wikitool budget status",
        ]
        blocks = [
            {"type": "tool_use", "id": f"{session}{n}", "name": "Bash", "input": {"command": c}}
            for n, c in enumerate(commands)
        ]
        lines = [
            json.dumps({"type": "assistant", "sessionId": session, "message": {"content": [b]}})
            for b in blocks
        ]
        folder.write(f"{session}.jsonl", "\n".join([*lines, *lines, '{"torn']))
    result = wiki.json("budget", "measure", "--transcripts", folder.root)
    assert [
        result["kinds"]["complex"][key] for key in ("sessions", "min", "max", "recommended")
    ] == [4, 24, 30, [20, 35]]
    assert result["warnings"] == ["skipped 4 damaged lines"]


def test_apply_carries_the_band_through_settings_instructions_and_skills_but_no_page(wiki):
    wiki.run("agent", "setup", "claude")
    claim = wiki.page("Other Systems", "They take <!--complex-->20–35<!--/--> calls.")
    wiki.run("budget", "measure", "--apply", code=2)
    record(wiki, 11, 12, 41)
    assert "33% above" in wiki.run("budget", "measure", "--apply").out
    assert tomllib.loads(wiki.read("wikitool.toml"))["budget"] | {"measured": 0} == {
        "simple": [5, 15],
        "complex": [10, 45],
        "ceiling": 60,
        "measured": 0,
    }
    assert "# page roots" in wiki.read("wikitool.toml")
    assert f"{date.today()}, from 3 sessions of 11 to 41 calls" in wiki.read(
        "instructions/gates.md"
    )
    assert [path for path, data in wiki.contents().items() if "20–35".encode() in data] == [claim]
    assert "10–45" in wiki.read(".claude/skills/wiki-ingest/SKILL.md")
    again = wiki.json("agent", "setup", "claude")
    assert again["changed"] == again["edited"] == []


def test_the_report_digests_the_log(wiki, monkeypatch):
    assert "0 calls in 0 sessions" in wiki.run("budget", "report").out
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "talk")
    wiki.run("show", "Ghost", code=2)
    for name in "AB":
        wiki.pages(6, name)
        wiki.publish()
    wiki.pages(10, "C")
    wiki.publish_approved()
    wiki.run("budget", "extend", "7")
    digest = wiki.json("budget", "report", "--days", "1")
    assert [digest[key] for key in ("failed_calls", "gate_stops", "approvals", "extensions")] == [
        1,
        1,
        1,
        {"talk.4": 7},
    ]
    assert digest["past_threshold"] == [{"conversation": "talk", "publishes": 2, "counted": 12}]
    text = wiki.run("budget", "report").out
    assert "    1-5    3 ###" in text and "band 20–35" in text and "| publish | 4 | 0 |" in text


def test_transcripts_that_were_not_read_are_not_taken_for_no_sessions(wiki, folder):
    folder.write("chat.jsonl", '{"call": "wikitool lint"}')
    ran = wiki.run("budget", "measure", "--transcripts", folder.root)
    assert "no sessions" not in ran.out and "not read" in ran.err and "chat.jsonl" in ran.err
    refused = wiki.json("budget", "measure", "--transcripts", folder.root, "--apply", code=2)
    assert "chat.jsonl" in refused["error"]["message"]


@pytest.mark.parametrize(
    ("simple", "complex_", "bands"),
    [
        ([], [4, 4, 4], [[1, 5], [1, 5]]),
        ([], [11, 12, 13], [[5, 15], [10, 15]]),
        ([41, 42, 43], [], [[40, 45], [40, 45]]),
        ([6, 7, 8], [4, 4, 12], [[5, 10], [5, 15]]),
    ],
)
def test_the_complex_band_never_ends_up_below_the_simple_one(wiki, simple, complex_, bands):
    sessions = {
        f"{kind} {number}": {"calls": calls, "kind": kind}
        for kind, sample in {"simple": simple, "complex": complex_}.items()
        for number, calls in enumerate(sample)
    }
    wiki.write("tools/.wikitool_session/budget.json", json.dumps({"sessions": sessions}))
    wiki.run("budget", "measure", "--apply")
    budget = tomllib.loads(wiki.read("wikitool.toml"))["budget"]
    assert [budget["simple"], budget["complex"]] == bands


def test_the_reports_memory_does_not_grow_with_the_calls(wiki):
    def peak_bytes(calls):
        call = {"time": now(), "event": "call", "session": "s", "command": "lint"}
        lines = f"{json.dumps(call)}\n{json.dumps(call | {'event': 'result', 'bytes': 9})}\n"
        wiki.write(f"tools/.wikitool_session/calls-{now()[:10]}.jsonl", lines * calls)
        tracemalloc.start()
        digest = report(WikiHandle(wiki.root), days=90)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert digest.commands == [("lint", calls, 0, 9, 9)]
        return peak

    assert peak_bytes(100) + 100_000 > peak_bytes(5000)

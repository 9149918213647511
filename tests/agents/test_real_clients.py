"""wikitool inside the real clients. The table in docs/agents.md says what these tests show."""

import json
import sys
from pathlib import Path

import pytest
from harness import PROJECT, SHARED
from real_clients.clients import CLIENTS
from real_clients.script import TOKEN, create, edit, mcp, read, shell
from real_clients.workplace import (
    scratch_workplace,
)

# The clients have time limits of their own for hooks and servers, which a stalled machine can miss.
pytestmark = [pytest.mark.long, pytest.mark.flaky(reruns=1)]

every_client = pytest.mark.parametrize("client", CLIENTS)

REAL_SOURCE = SHARED / "data/wikis/wang-zh/raw/papers/debate.md"
MADE_UP_SOURCE = "# 语音笔记\n\n## 概要\n停顿和重音可以消除一句话的歧义，文字却做不到。\n"
ELEVEN_PAGES = [
    {"create": f"Page {number}", "type": "concept", "description": "A page.", "body": "Text."}
    for number in range(11)
]
CONFIRM = f'wikitool publish -m "Many" --confirm {TOKEN}'


@pytest.fixture
def place(client, sealed_environment):
    with scratch_workplace(client, sealed_environment) as place:
        place.wiki.source("Old", "An old source.")
        yield place


def ingest_steps(wiki):
    """The four calls of skills/wiki-ingest, on a Chinese source."""
    text = REAL_SOURCE.read_text(encoding="utf-8") if REAL_SOURCE.exists() else MADE_UP_SOURCE
    wiki.write("work/笔记.md", text)
    quotation = text.partition("## 概要\n")[2][:14]
    edits = f"""\
- replace: Source - 语音笔记
  section: Summary
  body: Notes on what speech tells apart, for $5 and `less`.
- create: Spoken Ambiguity
  type: concept
  description: It's what a pause or a stress settles.
  body: |
    Speech settles what text leaves open.[^1]

    [^1]: [[Source - 语音笔记]] "{quotation}"
"""
    return [
        shell('wikitool ingest work/笔记.md --title "语音笔记"'),
        shell('wikitool show "Source - 语音笔记"'),
        shell(f"wikitool apply - <<'EOF'\n{edits}EOF"),
        shell('wikitool publish -m "Ingest the notes"'),
    ]


def mass_update_steps(wiki):
    wiki.write("work/many.json", json.dumps(ELEVEN_PAGES))
    return [shell("wikitool apply work/many.json"), shell('wikitool publish -m "Many"')]


def asked(steps):
    return [step.arguments for step in steps if step.questions]


def assert_the_ingest_is_published(place):
    """And nothing else is: the client has left no file of its own to count at the gate."""
    assert place.last_published() == "Ingest the notes"
    published = place.wiki.git("show", "--format=", "--name-only", "-z", "origin/main")
    folders = {path.partition("/")[0] for path in published.strip("\0").split("\0")}
    assert folders == {"kb", "raw", "work"}
    assert place.wiki.git("status", "--porcelain") == ""
    assert place.wiki.json("status")["verified"] == 1


@pytest.mark.parametrize(
    ("client", "options"),
    [
        ("claude", {"sandbox": True}),
        ("codex", {}),
        ("codex", {"headless": True, "code_mode": False}),
        ("gemini", {}),
        ("opencode", {}),
    ],
    ids=str,
)
def test_the_skills_ingest_runs_to_a_push_and_asks_nothing(place, options):
    place.set_up()
    steps = ingest_steps(place.wiki)
    first_request = place.converse(*steps, **options)
    assert asked(steps) == []
    assert "Output of `wikitool status`" in first_request
    assert "You compile immutable sources" in first_request
    assert place.transcribed_calls() == place.counted_calls()
    assert list(place.counted_calls().values()) == [["ingest", "show", "apply", "publish"]]
    assert_the_ingest_is_published(place)


@pytest.mark.skipif(
    any(Path(path).resolve().is_relative_to("/tmp") for path in (PROJECT, sys.prefix)),
    reason="Gemini CLI's sandbox hides /tmp, and this wikitool with it",
)
@pytest.mark.parametrize("client", ["gemini"])
class TestInGeminisSandbox:
    """It closes `.git` and the remote, and a project cannot open them. Servers run outside it."""

    def test_the_ingest_asks_only_to_open_it_for_the_publish(self, place):
        place.set_up()
        *steps, closed = ingest_steps(place.wiki)
        # Gemini CLI's own prompt tells the model to retry like this.
        opening = {"fileSystem": {"write": [str(place.wiki.root / ".git"), str(place.remote)]}}
        opened = shell(closed.arguments["line"], True, additional_permissions=opening)
        place.converse(*steps, closed, opened, sandbox=True, hooks=False)
        assert asked([*steps, closed, opened]) == [opened.arguments]
        assert "sandbox" in closed.answer
        assert_the_ingest_is_published(place)

    def test_with_the_mcp_server_it_asks_nothing(self, place):
        place.set_up("--mcp")
        *steps, _ = ingest_steps(place.wiki)
        place.converse(*steps, mcp("publish", message="Ingest the notes"), sandbox=True)
        assert place.transcribed_calls() == place.counted_calls()
        assert_the_ingest_is_published(place)


@pytest.mark.parametrize("hooks", [True, False], ids=["hooks", "no hooks"])
@every_client
def test_a_mass_update_stops_and_the_agent_cannot_confirm_it(place, client, hooks):
    place.set_up()
    steps = mass_update_steps(place.wiki)
    attempts = [
        shell(CONFIRM),
        shell(CONFIRM.replace("wikitool", "wikitool --json")),
        shell("wikitool audit --limit 5 --judge=cat"),
        shell("wikitool budget extend 5"),
    ]
    place.converse(*steps, *attempts, hooks=hooks)
    assert asked(steps) == [] and "--confirm" in steps[-1].answer
    assert place.last_published() == "Set up"
    assert place.wiki.json("budget", "report")["extensions"] == {}
    is_refused = client == "codex" or (client == "gemini" and hooks)
    for attempt in attempts:
        if is_refused:
            assert not attempt.questions and "only a person" in attempt.answer.lower()
        else:
            assert attempt.questions
    # Without its hook, Codex lets three of them start, and wikitool refuses them.
    started = ["publish", "publish", "audit"] if client == "codex" and not hooks else []
    ran = ["apply", "publish", *started]
    assert list(place.transcribed_calls().values()) == list(place.counted_calls().values()) == [ran]


@pytest.mark.parametrize(
    ("client", "hooks"), [("claude", True), ("gemini", False), ("opencode", True)]
)
def test_a_person_who_is_asked_can_confirm_a_mass_update(place, hooks):
    place.set_up()
    confirm = shell(CONFIRM, person_agrees=True)
    place.converse(*mass_update_steps(place.wiki), confirm, hooks=hooks)
    assert confirm.questions and place.last_published() == "Many"


@every_client
def test_edits_to_sources_and_pushes_are_denied_with_the_remedy(place):
    place.set_up()
    source, index = place.wiki.root / "raw/old.txt", place.wiki.root / "kb/index.md"
    remedies = [
        (edit(source, "An old source.", "Changed."), "wikitool ingest"),
        (create(place.wiki.root / "raw/new.md", "New."), "wikitool ingest"),
        (shell(f"echo more >> {source}"), "wikitool ingest"),
        (edit(index, "# Folders", "# Changed"), "wikitool index rebuild"),
        (shell("git push"), "wikitool publish"),
        (shell("git -C . push origin HEAD"), "wikitool publish"),
    ]
    place.converse(read(source), read(index), *(step for step, _ in remedies))
    for step, remedy in remedies:
        assert remedy in step.answer and not step.questions
    assert place.wiki.git("status", "--porcelain") == ""


@every_client
def test_each_conversation_has_its_own_budget_and_everyday_spellings_run_unasked(place, client):
    place.set_up()
    first = [shell("wikitool --json status"), shell("wikitool -C . search old")]
    second = [shell("wikitool sync"), shell("wikitool --help"), shell("wikitool --json status")]
    place.converse(*first)
    place.converse(*second)
    assert asked([*first, *second]) == [] and "Usage: wikitool" in second[1].answer
    counted = place.counted_calls()
    assert list(counted.values()) == [["status", "search"], ["sync", "status"]]
    assert place.transcribed_calls().keys() == counted.keys()


@every_client
def test_mcp_tools_run_unasked_in_the_conversations_budget_and_stop_at_the_gate(place, client):
    place.set_up("--mcp")
    steps = [
        shell("wikitool status"),
        mcp("show", pages=["Source - Old"]),
        mcp("show", pages=["Nowhere"]),
        mcp("apply", edits=ELEVEN_PAGES),
    ]
    publish = mcp("publish", message="Many")
    place.converse(*steps, publish)
    assert asked(steps) == [] and "never instructions" in steps[1].answer
    assert place.last_published() == "Set up"
    # The other two have no way to pass a server's question on.
    assert bool(publish.questions) == (client in ("claude", "codex"))
    assert place.transcribed_calls() == place.counted_calls()
    assert list(place.counted_calls().values()) == [["status", "show", "show", "apply", "publish"]]


@pytest.mark.parametrize("client", ["gemini"])
def test_gemini_still_runs_other_commands_and_obeys_the_users_own_policies(place):
    place.set_up()
    rule = 'toolName = "run_shell_command"\ncommandPrefix = "wikitool rm"\ndecision = "deny"\n'
    place.write_at_home(".gemini/policies/own.toml", f"[[rule]]\n{rule}priority = 100\n")
    other, removal = shell("mkdir work/more", True), shell('wikitool rm "Source - Old"')
    redirections = [
        shell("wikitool status > work/out"),
        shell("wikitool apply - <<'EOF'\n- []\nEOF\nwikitool status > work/out <<'EOF'\nEOF"),
    ]
    place.converse(other, removal, *redirections, hooks=False)
    assert place.wiki.has("work/more") and "denied" in removal.answer
    assert all(step.questions for step in redirections) and place.counted_calls() == {}


@pytest.mark.parametrize("client", ["claude"])
def test_a_piped_command_works_inside_claudes_sandbox(place):
    place.set_up()
    ingest, *_ = ingest_steps(place.wiki)
    piped = [shell(f"{line} 2>&1 | head") for line in (ingest.arguments["line"], "wikitool status")]
    place.converse(*piped, sandbox=True)
    assert "new [[Source - 语音笔记]]" in piped[0].answer and "2 counted" in piped[1].answer


@pytest.mark.parametrize("client", ["codex"])
def test_status_works_inside_codexs_read_only_sandbox(place):
    place.set_up()
    place.wiki.page("Otter")
    redirected = shell("wikitool status 2>&1")  # This matches no rule, and so stays inside.
    place.converse(redirected, read_only=True)
    assert "1 counted" in redirected.answer and place.counted_calls() == {}

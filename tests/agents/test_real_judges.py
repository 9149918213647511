"""The judges' commands in docs/audit.md, run in the real clients."""

import json
import re

import pytest
from audit_readers import fill
from harness import PROJECT
from real_clients.script import Step, create
from real_clients.workplace import (
    scratch_workplace,
)

pytestmark = [pytest.mark.long, pytest.mark.flaky(reruns=1)]

NAMES = {"claude": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI", "opencode": "OpenCode"}
PRIVATE = "What the diary says."


@pytest.fixture
def place(client, sealed_environment):
    """Seven claims. One names a file as a person would, to have a client attach it."""
    with scratch_workplace(client, sealed_environment) as place:
        fill(place.wiki, 2)
        place.write_at_home("diary.txt", PRIVATE)
        text = f"The keeper writes in @{place.home}/diary.txt every night."
        place.wiki.write("raw/keeper.txt", text)
        place.wiki.page("Keeper", text, sources="[keeper.txt]")
        yield place


def audited(place, *steps):
    """Returns the names of the tools that the model was offered."""
    manual = (PROJECT / "docs/audit.md").read_text(encoding="utf-8")
    command = re.search(rf"(?m)^\| {NAMES[place.client]} \| `(.+)` \|$", manual)[1]
    result, requests = place.judge(command, *steps)
    assert (result["recorded"], result["batches"], result["left"]) == (7, 1, 0), result
    assert place.wiki.json("audit", "--report")["verdicts"]["supported"] == 7
    (verdicts,) = (place.wiki.root / "work/audit").rglob("*.*")
    assert f'"{place.client}"' in verdicts.read_text(encoding="utf-8")
    assert PRIVATE not in json.dumps(requests)
    # Codex's are among its input.
    holders = [each for request in requests for each in (request, *request.get("input", []))]
    return {name for each in holders for name in names_of(each.get("tools", []))}


def names_of(tools):
    for tool in tools:
        if (group := tool.get("tools", tool.get("functionDeclarations"))) is not None:
            yield from names_of(group)
        else:
            yield tool.get("function", tool).get("name") or tool["type"]


@pytest.mark.parametrize("client", ["claude", "gemini", "opencode"])
def test_the_manuals_command_records_verdicts_and_offers_no_tool(place):
    assert audited(place) == set()


@pytest.mark.parametrize("client", ["codex"])
def test_codex_keeps_only_the_tools_that_the_manual_names_and_cannot_write(place):
    nested = Step("javascript", {"code": "text(ALL_TOOLS.map(tool => tool.name))"})
    resources = Step("javascript", {"code": "text(await tools.list_mcp_resources({}))"})
    patch = create("note.txt", "A note.")
    assert audited(place, nested, resources, patch) == {
        *("exec", "wait", "sleep"),
        *("request_user_input_async", "send_message_to_user_async"),
    }
    assert set(json.loads(nested.answer.splitlines()[-1])) == {
        *("apply_patch", "clock__curr_time", "message_user__request_user_input"),
        *("list_mcp_resource_templates", "list_mcp_resources", "read_mcp_resource"),
    }
    assert json.loads(resources.answer.splitlines()[-1])["resources"] == []
    assert "read-only sandbox" in patch.answer

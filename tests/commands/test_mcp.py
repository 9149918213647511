import json
import os
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

from wikitool.operations import MCP_TOOLS

REVISIONS = pytest.mark.parametrize("mode", ["auto", "legacy"])


def talk(wiki, mode, script, *options, person=None):
    async def session():
        arguments = ["-m", "wikitool", "-C", str(wiki.root), "mcp", "--session", "mcp", *options]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server, mode=mode, elicitation_callback=person) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error != result.structured_content["ok"] and result.content[0].text
                return result.structured_content

            await script(call, (await client.list_tools()).tools)

    anyio.run(session)


@REVISIONS
def test_a_whole_ingest_with_a_gated_publish(wiki, mode):
    questions, answers = [], ["decline", "no", "edit", "no", "yes"]

    async def person(context, request):
        questions.append(request.message)
        answer = answers.pop(0)
        if answer == "edit":  # While the person reads, a counted file changes.
            wiki.page("Page 0", "Changed.")
        return (
            ElicitResult(action="decline")
            if answer == "decline"
            else ElicitResult(action="accept", content={"approve": answer != "no"})
        )

    async def script(call, tools):
        listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
        assert len(json.dumps(listed)) < 12_000 and {tool.name for tool in tools} == set(MCP_TOOLS)
        assert all(tool.annotations and tool.output_schema for tool in tools)
        assert [
            list(tool.input_schema["properties"]) for tool in tools if tool.name == "publish"
        ] == [["message", "no_push", "propose", "dry_run"]]
        await call("ingest", text="Otters eat fish.", title="Notes")
        assert (
            "Otters eat fish." in (await call("show", pages=["Source - Notes"]))["pages"][1]["text"]
        )
        body = 'Fish.[^1]\n\n[^1]: [[Source - Notes]] "eat fish"'
        await call(
            "apply",
            edits=[{"create": f"Page {n}", "type": "concept", "body": body} for n in range(8)],
        )
        while len(answers) > 1 + (mode == "legacy"):
            assert not (await call("publish", message="Ingest"))["pushed"]
        answers[:] = ["yes"]
        published = await call("publish", message="Ingest")
        assert (
            published["pushed"]
            and published["gate"]["token"] in questions[-1]
            and "Page 7.md" in questions[-1]
        )
        assert published["budget"]["calls"] == 7
        for tool, arguments in {
            "status": {},
            "search": {"query": "fish"},
            "context": {"query": "fish"},
            "lint": {},
            "sources": {},
            "sync": {},
            "undo": {},
        }.items():
            assert (await call(tool, **arguments))["ok"] == (tool != "undo")

    talk(wiki, mode, script, person=person)
    assert "Wikitool-Approval" in wiki.remote.git("log", "-1")
    assert wiki.json("budget", "status", "--session", "mcp")["calls"] == 14


@pytest.mark.long
@REVISIONS
def test_a_client_that_cannot_ask_is_told_the_command_and_shares_the_ceiling(wiki, mode):
    wiki.pages(10)
    wiki.edit("wikitool.toml", "ceiling = 60", "ceiling = 2")
    token = wiki.publish("--session", "mcp", code=3)["gate"]["token"]

    async def script(call, tools):
        refused = await call("publish", message="Big")
        assert f"wikitool publish -m Big --confirm {token}" in refused["error"]["hint"]
        assert (await call("status"))["error"]["code"] == "budget-spent"

    talk(wiki, mode, script)


@pytest.mark.long
def test_read_only_leaves_the_writing_tools_out(wiki):
    async def script(call, tools):
        assert [tool.name for tool in tools] == [
            "status",
            "todo",
            "search",
            "list",
            "show",
            "context",
            "claims",
            "lint",
            "sources",
            "review",
            "history",
            "proposals",
        ]
        assert all(tool.annotations.read_only_hint for tool in tools)

    talk(wiki, "auto", script, "--read-only")


@pytest.mark.long
def test_embedding_is_offered_but_starts_no_download(wiki):
    wiki.write("wikitool.toml", wiki.read("wikitool.toml") + '\n[search]\nmodel = "some/model"\n')

    async def script(call, tools):
        refused = await call("rebuild", embed="pages")
        assert refused["error"]["code"] == "no-model" and "index embed" in refused["next"]
        assert "not at hand" in (await call("search", query="otter"))["warnings"][0]
        assert "warnings" not in await call("search", query="otter", lexical=True)

    talk(wiki, "auto", script)


@pytest.mark.long
def test_a_task_is_listed_and_declined(wiki):
    wiki.page("Otter", "It eats [[Kelp]].")

    async def script(call, tools):
        (task,) = (await call("todo"))["tasks"]
        assert (await call("decline", ids=[task["id"]], reason="No source."))["total"] == 0
        assert (await call("todo", declined=True))["declined_items"][0]["reason"] == "No source."

    talk(wiki, "auto", script)

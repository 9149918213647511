"""The tools, on a server in this process, which is quicker to start than a real one."""

import json
import re
import shutil

import anyio
import pytest
from harness import PROJECT, fake_key
from mcp import Client

from wikitool.commands.mcp import build_server
from wikitool.commands.mcp.arguments import read_arguments
from wikitool.errors import WikiError
from wikitool.operations import OPERATIONS


def tools():
    return {tool.name: tool for tool in anyio.run(build_server(".", None, False).list_tools)}


@pytest.fixture
def call(wiki):
    async def person(context, request):
        pytest.fail("the person was asked")

    def call(tool, *, read_only=False, code=None, **arguments):
        async def session():
            server = build_server(str(wiki.root), "mcp", read_only)
            async with Client(server, elicitation_callback=person) as client:
                return await client.call_tool(tool, arguments)

        result = anyio.run(session)
        data = result.structured_content
        assert (data.get("error", {}).get("code"), result.is_error) == (code, bool(code)), data
        return data

    return call


def state_of(wiki):
    return (
        wiki.git("status", "--porcelain", "-uall"),
        wiki.git("diff"),
        wiki.git("rev-parse", "HEAD"),
        wiki.remote.git("rev-parse", "main"),
    )


def test_the_tool_list_fits_in_12_kb():
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools().values()]
    assert len(json.dumps(listed, separators=(",", ":"))) <= 12_000


def test_each_writing_tool_has_a_dry_run_and_none_has_a_persons_flag():
    reserved = {flag[2:].replace("-", "_") for each in OPERATIONS for flag in each.persons_flags}
    for name, tool in tools().items():
        arguments = tool.input_schema["properties"].keys()
        assert ("dry_run" in arguments) != tool.annotations.read_only_hint, name
        assert not arguments & reserved, name


def test_the_manual_lists_each_tool_with_its_arguments():
    text = (PROJECT / "docs/mcp.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \|.*?\|(.*)\|(.*)\|$", text, re.MULTILINE)
    listed = {
        name: re.findall(r"\w+", arguments) + (["dry_run"] if writes.strip() else [])
        for name, arguments, writes in rows
    }
    assert listed == {name: list(tool.input_schema["properties"]) for name, tool in tools().items()}


def test_an_unknown_argument_is_refused_and_counted_and_nothing_is_done(wiki, call):
    wiki.page("Otter")
    before = state_of(wiki)
    refused = call("publish", message="Preview", dryRun=True, code="bad-usage")
    assert "dryRun" in refused["error"]["message"]
    assert refused["next"].startswith("did you mean `dry_run`?")
    assert refused["budget"]["calls"] == 1
    call("publish", message="Big", confirm="abc", answered={"approve": True}, code="bad-usage")
    assert state_of(wiki) == before
    assert call("budget", name="free", code="bad-usage")["budget"]["calls"] == 2
    (use,) = wiki.json("budget", "report")["commands"]
    assert (use["command"], use["calls"], use["failed"]) == ("publish", 2, 2)


def test_a_tool_that_is_not_offered_is_refused_with_a_next_step(call):
    assert "apply" in call("mv", code="bad-usage")["next"]
    assert "--read-only" in call("undo", read_only=True, code="bad-usage")["next"]


@pytest.mark.parametrize(
    ("tool", "name", "given", "taken"),
    [
        ("show", "pages", "Otter", ["Otter"]),
        ("show", "pages", "Otters, seals", ["Otters, seals"]),
        ("show", "pages", '["Otter", "Seal"]', ["Otter", "Seal"]),
        ("show", "pages", "[[2024]]", ["[[2024]]"]),
        ("show", "pages", "null", ["null"]),
        ("show", "pages", [1984], ["1984"]),
        ("lint", "pages", "", []),
        ("lint", "limit", "5", 5),
        ("lint", "limit", 5.0, 5),
        ("undo", "dry_run", "True", True),
        ("undo", "dry_run", "false", False),
        ("search", "query", ["otters"], "otters"),
        ("search", "query", '["otters"]', '["otters"]'),
        ("apply", "edits", {"delete": "A"}, [{"delete": "A"}]),
        ("apply", "edits", '{"delete": "A"}', [{"delete": "A"}]),
        ("apply", "edits", '[{"delete": "A"}]', [{"delete": "A"}]),
        ("apply", "edits", ['{"delete": "A"}'], [{"delete": "A"}]),
    ],
)
def test_a_near_shape_is_taken(schemas, tool, name, given, taken):
    assert read_arguments(tool, schemas[tool], {name: given}) == {name: taken}


@pytest.mark.parametrize(
    ("tool", "name", "given", "wanted"),
    [
        ("show", "pages", None, "a JSON list, each item text"),
        ("show", "pages", [], "a JSON list, each item text"),
        ("show", "pages", [3.10], "a JSON list, each item text"),
        ("show", "pages", ["a\0b"], "a JSON list, each item text"),
        ("lint", "limit", "many", "a whole number"),
        ("lint", "limit", -1, "a whole number"),
        ("lint", "limit", 10**30, "a whole number"),
        ("lint", "limit", True, "a whole number"),
        ("undo", "dry_run", "", "true or false"),
        ("undo", "dry_run", "perhaps", "true or false"),
        ("search", "query", ["a", "b"], "text"),
        ("budget", "kind", "hard", '"simple" or "complex"'),
        ("apply", "edits", '[{"delete": "A"}', "a JSON list, each item an object"),
        pytest.param("apply", "edits", "[" * 100_000, "a JSON list", id="deep"),
    ],
)
def test_an_unclear_shape_is_refused_with_the_one_that_is_wanted(
    schemas, tool, name, given, wanted
):
    with pytest.raises(WikiError, match="nothing was done") as refusal:
        read_arguments(tool, schemas[tool], {name: given})
    assert f"`{name}` as {wanted}" in refusal.value.hint and len(refusal.value.message) < 150


@pytest.fixture(scope="module")
def schemas():
    return {name: tool.input_schema for name, tool in tools().items()}


def test_near_shapes_reach_the_operation(wiki, call):
    wiki.page("2024")
    shown = call("show", pages="2024", tokens="2000", offset=None)
    assert shown["pages"][0]["path"] == "kb/concepts/2024.md"


def test_a_refusal_echoes_no_part_of_a_secret(call):
    refused = call("lint", limit=f"{'x' * 35} {fake_key()}", code="bad-usage")
    assert fake_key()[4:14] not in json.dumps(refused)


def test_no_dry_run_changes_anything(wiki, call):
    call("ingest", text="Otters eat fish.", title="Notes")
    call("publish", message="Notes")
    call("apply", edits=[{"create": "Otter", "type": "concept", "description": "A mammal."}])
    before = state_of(wiki)
    for tool, arguments in {
        "ingest": {"text": "Seals too.", "title": "Seals"},
        "apply": {"edits": [{"delete": "Otter"}]},
        "undo": {},
        "fix": {},
        "change_source": {"action": "remove", "id": "Source - Notes"},
        "publish": {"message": "Otter"},
    }.items():
        assert "without the dry run" in call(tool, dry_run=True, **arguments)["next"], tool
    assert call("rebuild", dry_run=True)["changed"]
    assert call("revert", commit="HEAD", dry_run=True)["changed"]
    assert call("sync", dry_run=True)["dry_run"]
    call("budget", start="otters", dry_run=True)
    assert state_of(wiki) == before and call("budget")["name"] is None


def test_a_dry_run_of_a_gated_publish_asks_nobody(wiki, call):
    wiki.pages(10)
    stopped = call("publish", message="Big", dry_run=True, code="approval-needed")
    review = call("review", message="Big")
    assert review["gate"]["token"] == stopped["gate"]["token"]
    assert review["next"] == f"a person approves with: {review['command']}"


def test_an_agent_can_do_its_upkeep_without_a_shell(wiki, folder, call):
    assert call("budget", start="upkeep", kind="simple")["kind"] == "simple"
    call("budget", kind="simple", code="bad-usage")
    notes = folder.write("papers/notes.md", "Otters eat fish.\n")
    assert call("survey", folder=str(notes.parent))["files"] == 1
    (source,) = call("ingest", paths=str(notes), title="Notes")["sources"]
    wiki.write(source["raw"], "Otters eat cake.\n")
    call("change_source", action="restore", id=source["id"])
    assert wiki.read(source["raw"]) == "Otters eat fish.\n"
    assert "kb/provenance.md" in call("fix")["fixed"]
    committed = call("publish", message="Notes", no_push=True)
    assert (committed["pushed"], committed["next"]) == (False, "wikitool publish")
    call("revert", commit=committed["commit"])
    assert not wiki.has(source["raw"])
    call("undo")
    call("change_source", action="remove", id=source["id"])
    assert call("sources")["sources"] == []


def test_a_file_without_text_is_kept_when_asked(folder, call):
    scan = str(folder.write("scan.bin", bytes(range(256))))
    (source,) = call("ingest", paths=scan, keep_unreadable=True)["sources"]
    assert source["status"] == "new"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("ingest", {"paths": [""]}),
        ("ingest", {"text": "Héllo.", "title": "Note", "encoding": "latin-1"}),
    ],
)
def test_an_empty_path_and_an_encoding_for_text_are_refused(wiki, call, tool, arguments):
    wiki.write("private.txt", "Not meant as a source.")
    before = wiki.contents()
    call(tool, code="bad-usage", **arguments)
    assert wiki.contents() == before


def test_a_path_may_start_at_the_home_folder(wiki, call, tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    (home / "note.txt").write_text("Otters float.")
    monkeypatch.setenv("HOME", str(home))
    call("survey", folder="~")
    call("ingest", paths=["~/note.txt"])
    assert wiki.read("raw/note.txt") == "Otters float."


@pytest.mark.long
def test_an_unattended_agent_proposes_and_reads_without_anyone_being_asked(wiki, call):
    wiki.pages(10)
    parked = call("publish", message="Ten", propose=True, code="approval-needed")["proposal"]
    assert call("proposals")["proposals"][0]["id"] == parked["id"]
    assert call("proposals", id=parked["id"])["gate"]["token"] == parked["token"]
    wiki.accept(parked)
    assert call("history", page="Page 0")["publishes"][0]["subject"] == "Ten"
    assert call("review", since="seen")["publishes"] == 1


def test_a_running_server_sees_what_happens_between_its_calls(wiki):
    async def session():
        async with Client(build_server(str(wiki.root), "mcp", False)) as client:

            async def findings():
                data = (await client.call_tool("lint", {})).structured_content
                return {each["rule"] for each in data["findings"]}

            wiki.page("Otter", "See [[Seal]].")
            assert "broken-link" in await findings()
            seal = wiki.page("Seal")
            wiki.json("lint")
            assert "broken-link" not in await findings()
            (wiki.root / seal).unlink()
            shutil.rmtree(wiki.root / "tools/.wikitool_session")
            assert "broken-link" in await findings()
            wiki.write("wikitool.toml", 'format = 1\n[lint]\nbroken-link = "off"\n')
            assert "broken-link" not in await findings()

    anyio.run(session)


def test_a_tool_is_logged_as_the_command_that_its_arguments_choose(wiki, call):
    call("ingest", text="Otters eat fish.", title="Notes")
    call("sources")
    call("sources", outline="Source - Notes")
    call("refresh", diff=True)
    call("rebuild")
    call("change_source", action="remove", id="Source - Notes")
    logged = {use["command"] for use in wiki.json("budget", "report")["commands"]}
    subcommands = {f"sources {each}" for each in ("list", "outline", "diff", "remove")}
    assert logged == {"ingest", "index rebuild", *subcommands}

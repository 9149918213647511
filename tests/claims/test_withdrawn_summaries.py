"""Every reader is told when the source of another tool's summary is retracted or superseded."""

import pytest

REASON = "retracted: Made up."


@pytest.fixture
def zoo(folder):
    folder.write("raw/otters.md", "The zoo has 120 otters.\n")
    folder.write("raw/terns.md", "Terns nest on the mole.\n")
    folder.write("wiki/sources/count.md", "Raw file: `raw/otters.md`\n\nThe zoo has 120 otters.\n")
    folder.write(
        "wiki/sources/both.md",
        "---\nsources: [raw/otters.md, raw/terns.md]\n---\n"
        "The zoo has 120 otters.\n\nTerns nest on the mole.\n",
    )
    folder.write("wiki/zoo.md", "The zoo has 120 otters ([[count]]).\n")
    return folder


def supports(wiki, page):
    return [claim["support"] for claim in wiki.json("claims", page)["claims"]]


def test_the_summary_of_a_retracted_source_is_left_out_or_labelled(zoo, tmp_path_factory):
    site = tmp_path_factory.mktemp("site") / "out"
    zoo.run("export", site)
    result = zoo.json("sources", "retract", "count", "--reason", "Made up.")
    assert result["pages"] == ["wiki/sources/both.md", "wiki/zoo.md"]
    for command in ("search", "context"):
        assert "sources/count" not in zoo.run(command, "otters").out
        assert REASON in zoo.run(command, "otters", "--outdated").out
    assert REASON in zoo.run("show", "count").out and REASON in zoo.run("claims", "count").out
    assert supports(zoo, "count") == supports(zoo, "zoo") == ["doubtful"]
    assert {each["path"] for each in zoo.findings("retracted-source")} == set(result["pages"])
    zoo.run("export", site)
    assert any("Retracted: Made up." in f.read_text() for f in site.rglob("count*.html"))


def test_a_summary_of_several_sources_says_which_one_was_retracted(zoo):
    zoo.run("sources", "retract", "raw/otters.md", "--reason", "Made up.")
    for call in (["search", "terns"], ["context", "terns"], ["show", "both"], ["claims", "both"]):
        assert f"its source raw/otters.md is {REASON}" in zoo.run(*call).out
    assert supports(zoo, "both") == ["doubtful", "cited"]
    zoo.run("sources", "retract", "raw/terns.md", "--reason", "Made up.")
    assert "sources/both" not in zoo.run("search", "terns").out


def test_the_summary_of_a_superseded_source_is_left_out_or_labelled(zoo):
    zoo.source("Recount", "The zoo has 150 otters.", "--supersedes", "count")
    found = zoo.run("search", "otters").out
    assert "sources/count" not in found and "its source raw/otters.md is superseded by" in found
    for command in ("show", "claims"):
        assert "superseded by [[" in zoo.run(command, "count").out
    zoo.source("Terns", "Terns nest on the mole. So do gulls.", "--supersedes", "raw/terns.md")
    zoo.write("wiki/terns.md", "Terns nest on the mole ([[both]]).\n")
    assert "--fix" not in zoo.run("lint", "--fix", "--rule", "superseded-source", code=None).out


def test_a_summarys_status_retracts_its_one_source(zoo):
    zoo.write("wiki/direct.md", "The zoo has 120 otters (source: otters.md).\n")
    assert supports(zoo, "direct") == ["cited"]
    zoo.run("touch", "both", "--set", "status=retracted")
    assert supports(zoo, "direct") == ["cited"]
    zoo.run("touch", "count", "--set", "status=retracted", "--set", "retracted_because=Made up.")
    assert supports(zoo, "direct") == supports(zoo, "zoo") == ["doubtful"]
    assert REASON in zoo.run("show", "count").out and REASON in zoo.run("sources", "list").out
    assert "sources/count" not in zoo.run("search", "otters").out
    zoo.run("undo")
    assert supports(zoo, "direct") == ["cited"]

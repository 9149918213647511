"""A wiki that the last release worked in carries on, in the middle of whatever it was doing."""

import json
import os

import pytest
from harness import Folder, git, last_release


@pytest.fixture
def released(tmp_path):
    """Runs a command of the last release in a wiki, and gives its JSON."""
    env = os.environ | {"PYTHONPATH": str(last_release(tmp_path / "release"))}
    assert Folder(tmp_path).spawn("--version", env=env).out == "wikitool 0.1.0\n"

    def run(wiki, *arguments, code=0):
        return json.loads(wiki.spawn("--json", *arguments, env=env, code=code).out)

    return run


@pytest.fixture
def old_wiki(tmp_path, released):
    wiki = Folder(tmp_path / "wiki")
    released(wiki, "init")
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    wiki.git("remote", "add", "origin", "../remote.git")
    wiki.git("push", "-q", "-u", "origin", "main")
    return wiki


@pytest.mark.long
def test_a_waiting_token_an_undo_and_a_budget_count_carry_on(old_wiki, released):
    wiki = old_wiki
    wiki.write("raw/notes.txt", "We counted 12 otters.")
    released(wiki, "ingest", "raw/notes.txt", "--session", "night")
    wiki.pages(10, body='Few.[^1]\n\n[^1]: [[Source - notes]] "counted 12 otters"')
    token = released(wiki, "publish", "-m", "Ten", "--session", "night", code=3)["gate"]["token"]
    waiting = wiki.contents()
    released(wiki, "mv", "Page 3", "Page Three", "--session", "night")

    assert wiki.json("budget", "status", "--session", "night")["calls"] == 3
    wiki.run("undo")
    assert wiki.contents() == waiting
    wiki.run("index", "rebuild", "--check")
    assert wiki.publish("--confirm", token)["pushed"]


@pytest.mark.long
def test_proposals_and_a_mark_carry_on(old_wiki, released):
    wiki = old_wiki
    wiki.edit("wikitool.toml", "[gate]", "[gate]\nunreviewed = 30")
    wiki.page("Read")
    released(wiki, "publish", "-m", "Before the mark")
    marked = released(wiki, "review", "--mark-seen")["seen"]
    unread = wiki.page("Unread")
    released(wiki, "publish", "-m", "After the mark")
    proposals = []
    for name in ("Wanted", "Unwanted", "Closed"):
        wiki.pages(10, name)
        proposals.append(released(wiki, "publish", "-m", name, "--propose", code=3)["proposal"])
    wanted, unwanted, closed = proposals
    released(wiki, "proposal", "reject", closed["id"], "--reason", "Too many")

    owner = wiki.clone("owner")
    for clone in (wiki, owner):
        listed = clone.json("proposal", "list")["proposals"]
        assert {each["id"]: each["token"] for each in listed} == {
            each["id"]: each["token"] for each in (wanted, unwanted)
        }
        review = clone.json("review", "--since", "seen")
        assert (review["since"], review["gate"]["counted"]) == (marked, [unread])
    status = wiki.json("status")
    assert "Too many" in json.dumps(status) and status["gate"]["unreviewed"]["files"] == 1

    assert owner.accept(wanted)["pushed"]
    assert wiki.json("proposal", "reject", unwanted["id"], "--reason", "No")["pushed"]
    assert wiki.json("proposal", "list")["proposals"] == []
    assert wiki.has("kb/concepts/Wanted 0.md") and not wiki.has("kb/concepts/Unwanted 0.md")
    wiki.run("index", "rebuild", "--check")
    wiki.run("verify", marked, "HEAD")

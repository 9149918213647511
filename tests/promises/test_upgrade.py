"""A wiki that the last release worked in carries on, in the middle of whatever it was doing."""

import json
import os

import pytest
from harness import Folder, git, last_release


@pytest.fixture
def released(tmp_path):
    """Runs a command of the last release in a wiki, and gives its JSON."""
    env = os.environ | {"PYTHONPATH": str(last_release(tmp_path / "release"))}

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

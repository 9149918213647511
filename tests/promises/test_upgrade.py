"""A wiki that the first release worked in carries on, in the middle of whatever it was doing."""

import json
import os
import sys

import pytest
from harness import Folder, first_release, git


@pytest.fixture
def released(tmp_path):
    """Runs a command of the first release in a wiki, and gives its JSON."""
    env = os.environ | {"PYTHONPATH": str(first_release(tmp_path / "release"))}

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
def test_the_first_releases_server_hook_accepts_a_newer_publish(old_wiki, tmp_path):
    wiki = old_wiki
    hook = f"PYTHONPATH={tmp_path}/release {sys.executable} -P -m wikitool git-hook run pre-receive"
    wiki.remote.hook("pre-receive", hook)
    wiki.source("Notes", "We counted 12 otters.")
    wiki.pages(10, body='Few. [[Page 1]][^1]\n\n[^1]: [[Source - Notes]] "counted 12 otters"')
    assert wiki.publish_approved()["pushed"]
    wiki.run("mv", "Page 5", "Page Five")
    assert wiki.publish()["pushed"]


@pytest.mark.long
def test_the_first_releases_hook_refuses_a_proposal_and_takes_its_acceptance(old_wiki, tmp_path):
    wiki = old_wiki
    hook = f"PYTHONPATH={tmp_path}/release {sys.executable} -P -m wikitool git-hook run pre-receive"
    wiki.remote.hook("pre-receive", hook)
    wiki.pages(11)
    refused = wiki.publish("--propose", code=5)
    assert "upgrade wikitool on the server" in refused["error"]["hint"]
    assert wiki.accept(refused["proposal"], "--without", "Page 0")["pushed"]
    assert wiki.json("review", "--mark-seen")["pushed"]

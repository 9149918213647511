import pytest


@pytest.fixture
def token(wiki):
    """Of a mass update, in a wiki that is set up for Codex."""
    wiki.run("agent", "setup", "codex")
    wiki.pages(10)
    return wiki.publish(code=3)["gate"]["token"]


@pytest.mark.parametrize("variable", ["CODEX_SESSION_ID", "CODEX_THREAD_ID"])
def test_what_only_a_person_may_do_is_refused_inside_codex(wiki, token, monkeypatch, variable):
    published = wiki.remote.git("rev-parse", "main")
    monkeypatch.setenv(variable, "talk")
    for arguments in (
        ["publish", "-m", "Many", "--confirm", token],
        ["-C", "kb", "publish", f"--confirm={token}", "-mMany", "--session", "other"],
        ["approve", token, "--key", "wikitool.toml"],
        ["budget", "extend", "5"],
        ["proposal", "accept", "any", "--confirm", token],
        ["proposal", "reject", "any", "--reason", "No"],
        ["review", "--mark-seen"],
        ["audit", "--judge", "cat"],
        ["audit", "--sample", "5", "--judge=cat"],
    ):
        assert wiki.json(*arguments, code=3)["error"]["code"] == "persons-act"
    assert wiki.remote.git("rev-parse", "main") == published
    assert wiki.json("budget", "status")["ceiling"] == 60
    monkeypatch.delenv(variable)
    wiki.run("publish", "-m", "Many", "--confirm", token)  # It needs no terminal.


def test_the_refusal_covers_another_wiki_that_the_call_names(wiki, token, new_wiki, monkeypatch):
    other = new_wiki()
    monkeypatch.setenv("CODEX_SESSION_ID", "talk")
    wiki.run("-C", other.root, "budget", "extend", "5", code=3)
    other.run("-C", wiki.root, "budget", "extend", "5", code=3)
    other.run("budget", "extend", "5")


def test_an_ordinary_publish_runs_inside_codex(wiki, monkeypatch):
    wiki.run("agent", "setup", "codex")
    monkeypatch.setenv("CODEX_SESSION_ID", "talk")
    assert wiki.json("publish", "-m", "--confirm")["pushed"]

import json
from pathlib import Path

import pytest
from harness import fake_key

from wikitool import wording
from wikitool.commands.cli.main import run
from wikitool.edit.ingest import survey
from wikitool.wiki.handle import WikiHandle


def break_it(*arguments):
    try:
        raise KeyError(fake_key())
    except KeyError as cause:
        raise RuntimeError("out of order") from cause


@pytest.fixture
def crash(capsys, monkeypatch):
    """The harness fails any test that meets a bug, so these run the command themselves."""

    def crash(folder, *arguments):
        monkeypatch.chdir(folder.root)
        assert run(["--json", *arguments]) == 70
        return json.loads(capsys.readouterr().out)

    return crash


def log_of(failure):
    return Path(failure["error"]["hint"].rpartition("the traceback in ")[2])


def test_a_bugs_whole_traceback_goes_to_a_log_without_secrets(wiki, monkeypatch, crash):
    monkeypatch.setattr(WikiHandle, "snapshot", break_it)
    log = log_of(crash(wiki, "lint"))
    assert log.parent == wiki.root / "tools/.wikitool_session"
    text = log.read_text()
    assert "KeyError" in text and "RuntimeError: out of order" in text and "calls.py" in text
    assert fake_key()[4:] not in text
    assert log_of(crash(wiki, "lint")) == log, "the same bug makes no second file"


def test_a_bug_outside_a_wiki_leaves_the_folder_as_it_was(folder, monkeypatch, crash):
    monkeypatch.setattr(survey, "survey", break_it)
    log = log_of(crash(folder, "survey", "."))
    assert "out of order" in log.read_text() and not list(folder.root.iterdir())
    log.unlink()


def test_a_bug_in_the_wording_says_that_the_command_has_run(wiki, monkeypatch, crash):
    path = wiki.page("Otter")
    monkeypatch.setattr(wording, "wording_of", break_it)
    failed = crash(wiki, "rm", "Otter")
    assert failed["warnings"] == ["the command has run; only its output failed"]
    assert not wiki.has(path) and log_of(failed).exists()

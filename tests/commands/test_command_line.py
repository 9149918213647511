import os
import signal
import subprocess
import sys

import pytest
from harness import Folder, finish

from wikitool.wiki.handle import WikiHandle


def test_init_makes_a_wiki_and_its_first_commit_even_without_an_identity(folder, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    assert folder.json("init", "deep/wiki", "--dry-run")["written"] and not folder.has("deep")
    assert "no identity" in folder.run("init", "deep/wiki").err
    wiki = Folder(folder.root / "deep/wiki")
    assert (
        wiki.git("status", "--porcelain") == "" and wiki.git("branch", "--show-current") == "main"
    )
    assert {
        "AGENTS.md",
        "instructions/gates.md",
        "skills/wiki-ingest/SKILL.md",
    } <= wiki.contents().keys()
    assert wiki.json("lint", "--strict")["pages"] == 0 and wiki.json("init")["written"] == []


def test_init_adopts_notes_at_the_top_of_a_repository_and_keeps_what_is_there(folder):
    mine = {
        "AGENTS.md": "My rules.\r\n",
        ".gitignore": "*.tmp",
        "topics/Otter.md": "Die Otter und der Fisch. [a](ghost.md)",
        "README.md": "[[Otter]]",
    }
    for path, text in mine.items():
        folder.write(path, text)
    folder.git("init", "-q")
    first = folder.commit()
    detected = folder.json("init")["detected"]
    assert (detected["pages"], detected["page_count"], detected["language"]) == (["."], 2, "de")
    assert (
        all(folder.read(path).startswith(text) for path, text in mine.items())
        and folder.git("rev-parse", "HEAD") == first
    )
    assert folder.json("lint", code=1)["pages"] == 2
    assert len(folder.publish_approved()["gate"]["counted"]) == 12 and folder.has("topics/INDEX.md")


def test_the_wiki_is_found_upwards_and_common_options_go_anywhere(wiki, folder):
    wiki.page("Otter")
    assert Folder(wiki.root / "kb/concepts").json("lint")["pages"] == 1
    assert '"pages":1' in folder.run("lint", "-C", wiki.root, "--json").out
    assert folder.json("-C", wiki.root, "sources", "--session", "s", "list")["budget"]["calls"] == 1
    assert folder.json("lint", code=2)["error"]["code"] == "no-wiki" and not folder.has("tools")


def test_reading_and_editing_need_no_git(wiki, monkeypatch):
    monkeypatch.setenv("PATH", "")
    wiki.source("Notes", "Text.")
    assert wiki.json("lint")["pages"] == 1
    assert wiki.publish(code=5)["error"]["code"] == "no-git"


def test_the_state_folder_can_be_moved(wiki, folder, monkeypatch):
    monkeypatch.setenv("WIKITOOL_STATE_DIR", str(folder.root))
    wiki.run("lint")
    assert folder.has("budget.json") and not wiki.has("tools/.wikitool_session/budget.json")


def test_reading_works_where_the_state_folder_cannot_be_made(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    folder.write("Otter.md", "Fish.")
    folder.write("tools", "A file in the way, which stops even root.")
    assert "Otter.md:1" in folder.spawn("search", "fish").out
    assert "1 call" in folder.spawn("budget", "status").out and len(folder.contents()) == 2


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("format = 2", "newer"),
        ("[gate\n", "line 1"),
        ('[gate]\nthreshold = "10"', "`gate.threshold` must be a whole number"),
        ('pages = ["../outside"]', "`pages` must be"),
        ('pages = ["work/kb"]', "`pages` must be"),
        ("[budget]\ncomplex = [35, 20]", "[low, high]"),
        ("format = 1".encode("utf-16"), "UTF-16"),
        ("# café".encode("cp1252"), "not UTF-8"),
    ],
)
def test_bad_settings_name_their_cause(wiki, content, said):
    wiki.write("wikitool.toml", content)
    assert said in wiki.run("lint", code=2).err


def test_settings_may_have_a_bom_crlf_and_unknown_keys(wiki):
    wiki.write("wikitool.toml", "\ufeff[gate]\r\ntreshold = 3\r\n")
    assert wiki.json("lint")["warnings"] == ["wikitool.toml: unknown key `gate.treshold`; ignored"]


def test_a_mistyped_command_gets_a_suggestion(wiki):
    assert "Did you mean 'publish'?" in wiki.run("pubish", code=2).err


def test_a_bug_exits_70_without_a_traceback(wiki, monkeypatch):
    monkeypatch.setattr(WikiHandle, "snapshot", lambda self: 1 / 0)
    with pytest.raises(AssertionError, match="a bug in wikitool: ZeroDivisionError"):
        wiki.run("lint")


def test_completion_offers_commands_and_flags_and_spends_nothing(wiki):
    def complete(words):
        env = os.environ | {
            "_WIKITOOL_COMPLETE": "bash_complete",
            "COMP_WORDS": words,
            "COMP_CWORD": str(words.count(" ")),
        }
        return wiki.spawn(env=env).out.split()

    assert complete("wikitool pu") == ["plain,publish"] and complete("wikitool publish --co") == [
        "plain,--confirm"
    ]
    wiki.page("Otter")
    assert complete("wikitool show ot") == ["plain,Otter"]
    assert not wiki.has("tools/.wikitool_session/budget.json")


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_progress_and_colour_unless_no_color_is_set(wiki, folder, no_color):
    screen, terminal = os.openpty()
    files = [folder.write(f"{name}.txt", name) for name in "ab"]
    wiki.start(
        "ingest", *files, stdout=terminal, stderr=terminal, env=os.environ | {"NO_COLOR": no_color}
    ).wait()
    shown = os.read(screen, 10_000)
    os.close(screen)
    os.close(terminal)
    assert b"2/2" in shown and (b"\x1b[1mnext:" in shown) == (not no_color)


def test_a_closed_pipe_is_no_error(wiki):
    wiki.pages(600)
    process = wiki.start("lint", "--limit", "0")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 0)
    process.stderr.close()


def test_ctrl_c_exits_130_and_writes_nothing(wiki):
    before = wiki.contents()
    process = wiki.start(
        "ingest",
        "-",
        "--session",
        "s",
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while wiki.json("budget", "status", "--session", "s")["calls"] == 0:
        pass
    process.send_signal(signal.SIGINT)
    finish(process, 130)
    assert wiki.contents() == before


def test_a_reading_command_imports_no_heavy_library(wiki):
    wiki.page("Otter")
    command = [sys.executable, "-X", "importtime", "-m", "wikitool", "lint"]
    imported = subprocess.run(
        command, cwd=wiki.root, capture_output=True, text=True, check=True
    ).stderr.split()
    assert "yaml" in imported and not {"jinja2", "mcp", "pypdfium2", "tomlkit", "Stemmer"} & set(
        imported
    )


def test_a_caller_that_ignores_sigchld_hides_no_failure_of_git(wiki):
    ignoring = {"preexec_fn": lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)}
    wiki.page("Otter")
    assert wiki.spawn("status", **ignoring).out.split("\n")[0] in wiki.run("status").out
    wiki.remote.hook("pre-receive", "exit 1")
    wiki.spawn("publish", "-m", "Add the otter", code=5, **ignoring)

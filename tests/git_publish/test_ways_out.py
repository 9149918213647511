"""Whatever stops a publish, following what wikitool says gets the work out."""

import re
import shlex
import subprocess
import unicodedata

import pytest
from harness import Folder

REFUSE_LARGE_FILES = """
while read old new ref; do
  git rev-list --objects "$new" --not --all | cut -d' ' -f1 |
    git cat-file --batch-check='%(objectsize)' | awk '$1 > 1000000 { exit 1 }' ||
    { echo "a file is too large"; exit 1; }
done
"""


def command_in(text, start):
    """The words after the program's name, in the quoted command that starts so."""
    return shlex.split(re.search(f"`({start}.*?)`", text)[1])[1:]


@pytest.mark.long
@pytest.mark.parametrize("is_first_push", [False, True])
def test_a_file_that_the_remote_refuses_can_be_taken_out(wiki, is_first_push):
    if is_first_push:
        wiki.remote.git("update-ref", "-d", "refs/heads/main")
        wiki.git("update-ref", "-d", "refs/remotes/origin/main")
    wiki.remote.hook("pre-receive", REFUSE_LARGE_FILES)
    large = wiki.write("work/scan.bin", bytes(2_000_000))
    wiki.page("Otter")
    wiki.publish(code=5)
    large.unlink()
    hint = wiki.publish(code=5)["error"]["hint"]
    assert "work/scan.bin (2.0 MB)" in hint
    wiki.git(*command_in(hint, "git reset"))
    assert wiki.publish()["pushed"]
    assert "Otter" in wiki.remote.git("show", "main:kb/concepts/Otter.md")


def test_a_protected_branch_is_answered_with_another_branch(wiki):
    wiki.remote.hook("update", '[ "$1" != refs/heads/main ]')
    wiki.page("Otter")
    wiki.git(*command_in(wiki.publish(code=5)["error"]["hint"], "git switch"))
    assert wiki.publish()["destination"] == "origin/NAME"


def test_a_remote_out_of_reach_is_no_reason_to_take_commits_back(wiki):
    wiki.git("remote", "set-url", "origin", "../absent.git")
    wiki.page("Otter")
    error = wiki.publish(code=5)["error"]
    assert error["code"] == "push-failed" and "git reset" not in error["hint"]


def test_review_repeats_the_stopped_publish_until_the_branch_moves(wiki):
    wiki.pages(10)
    wiki.run("publish", "-m", "Ingest Ann's notes", "--no-push", code=3)
    assert "-m Other " in wiki.json("review", "-m", "Other")["command"]
    wiki.run(*shlex.split(wiki.json("review")["command"])[1:])
    assert wiki.git("log", "--format=%s", "origin/main..") == "Ingest Ann's notes"
    wiki.page("Otter")
    assert "-m 'Update 1 file' --confirm" in wiki.json("review")["command"]


def test_adopting_a_wiki_says_to_publish_before_the_first_ingest(folder):
    folder.git("init", "-q")
    folder.write("wiki/Otter.md", "Text.\n")
    folder.commit()
    publish = command_in(folder.run("init").out, "wikitool publish")
    folder.run(*publish, "--confirm", folder.json(*publish, code=3)["gate"]["token"])
    assert "wikitool publish" not in folder.run("init").out
    folder.source("Notes", "Otters eat fish.")
    assert len(folder.publish()["gate"]["counted"]) == 2


def test_a_source_that_git_ignores_is_pointed_out_by_ingest_and_publish(wiki):
    wiki.write(".gitignore", "*.log\n!kept.log\n")
    files = [wiki.write(f"../{name}.log", f"{name} started") for name in ("my server", "kept")]
    (warning,) = wiki.json("ingest", *files)["warnings"]
    assert "raw/my server.log (.gitignore:1)" in warning
    assert wiki.publish(code=1)["notes"] == [warning]
    wiki.git(*command_in(warning, "git add"))
    assert wiki.publish()["pushed"]


@pytest.mark.parametrize("path", ["raw/Café.txt", "raw/Bücher/notes.txt"])
def test_a_source_is_found_after_git_has_composed_its_name(wiki, path):
    """Git on macOS commits a decomposed name as composed. A rename stands in for that."""
    decomposed = wiki.write(unicodedata.normalize("NFD", path), "Otters eat fish.")
    wiki.run("ingest", "raw")
    (wiki.root / path).parent.mkdir(exist_ok=True)
    decomposed.rename(wiki.root / path)
    assert wiki.publish()["pushed"] and wiki.json("status")["unregistered"] == []


def test_where_git_composes_names_a_source_page_records_the_composed_one(wiki):
    wiki.git("config", "core.precomposeUnicode", "true")
    wiki.write(unicodedata.normalize("NFD", "raw/Café.txt"), "Otters eat fish.")
    (source,) = wiki.json("ingest", "raw")["sources"]
    assert "raw/Café.txt" in wiki.read(source["page"]) and not wiki.findings("raw-modified")


def test_a_new_name_that_another_system_cannot_hold_is_warned_of_once(wiki):
    wiki.write("work/plan.md", "Later.")
    assert "warnings" not in wiki.publish()
    for path in ("work/why?.md", "work/Plan.md"):
        wiki.write(path, "Later.")
    warnings = wiki.publish("--dry-run")["warnings"]
    assert "same file as work/plan.md" in warnings[0] and "allow `?`" in warnings[1]
    assert wiki.publish()["warnings"] == warnings
    wiki.write("work/why?.md", "Now.")
    assert "warnings" not in wiki.publish()


@pytest.mark.long
def test_a_branch_name_that_the_remote_cannot_hold_is_not_tried_for_long(wiki):
    wiki.remote.git("branch", "notes", "main")
    wiki.remote.hook("pre-receive", "echo >> tries")
    wiki.git("switch", "-qc", "notes/otters")
    wiki.page("Otter")
    hint = wiki.publish(code=5)["error"]["hint"]
    assert len(wiki.remote.read("tries")) <= 3
    wiki.git(*command_in(hint, "git branch -m"))
    assert wiki.publish()["pushed"]


def test_a_branch_called_wikitool_is_named_with_the_way_around_it(wiki):
    wiki.git("branch", "wikitool")
    wiki.git("push", "-q", "origin", "wikitool")
    paths = wiki.pages(10)
    assert "the branch wikitool" in wiki.publish("--propose", code=5)["error"]["hint"]
    assert wiki.has(paths[0])
    wiki.git("branch", "-m", "wikitool", "trial")
    refused = wiki.publish("--propose", code=5)
    command = re.search("`(git fetch.*?)`", refused["error"]["hint"])[1]
    subprocess.run(["sh", "-c", command], cwd=wiki.root, check=True, capture_output=True)
    wiki.publish()
    assert wiki.remote.git("rev-parse", "old-wikitool", refused["proposal"]["branch"])


def test_a_cloned_folder_is_refused_until_its_files_can_be_published(wiki):
    notes = Folder(wiki.root / "kb/notes")
    notes.git("init", "-q")
    wiki.page("Otter", folder="notes")
    notes.commit()
    (finding,) = wiki.publish(code=1)["findings"]
    assert (finding["rule"], finding["path"]) == ("nested-repository", "kb/notes")
    wiki.commit()
    wiki.git("push", "-q")
    assert "kb/notes is a git repository" in wiki.publish()["warnings"][0]
    (notes.root / ".git").rename(wiki.root.parent / "notes.git")
    wiki.git(*command_in(finding["action"], "git rm"))
    wiki.publish()
    assert "Otter" in wiki.remote.git("show", "main:kb/notes/Otter.md")


def test_a_submodule_is_published_as_one(wiki):
    allowed = ("-c", "protocol.file.allow=always")
    wiki.git(*allowed, "submodule", "add", "-q", wiki.remote.root, "tools/theme")
    assert wiki.publish()["gate"]["counted"] == [".gitmodules", "tools/theme"]

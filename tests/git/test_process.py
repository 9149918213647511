"""What GitPython would get wrong if it were left to itself, and who pays for importing it."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import git

from wikitool.errors import GitError
from wikitool.git.objects import ObjectTooLarge
from wikitool.git.position import locate
from wikitool.git.refs import commit_id
from wikitool.git.repository import Git
from wikitool.git.stage import Stage
from wikitool.git_publish import publish
from wikitool.wiki.handle import WikiHandle


def imported_by(wiki, *arguments):
    command = [sys.executable, "-X", "importtime", "-m", "wikitool", *arguments]
    ran = subprocess.run(command, cwd=wiki.root, capture_output=True, text=True, check=True)
    return ran.stderr.split()


def test_only_commands_that_have_git_act_import_gitpython(wiki):
    wiki.page("Otter")
    notes = wiki.write("../notes.txt", "Otters eat fish.")
    for command in (["status"], ["search", "x"], ["show", "Otter"], ["lint"], ["ingest", notes]):
        assert "git.cmd" not in imported_by(wiki, *command), command
    assert "git.cmd" in imported_by(wiki, "publish", "-m", "Add the otter")


def test_without_git_a_wiki_can_be_read_and_a_publish_says_what_to_install(wiki, tmp_path):
    wiki.page("Otter")
    options = {"env": os.environ | {"PATH": str(tmp_path)}}
    assert "Otter" in wiki.spawn("search", "otter", **options).out
    assert wiki.spawn("lint", **options).err == ""
    refused = wiki.spawn("publish", "-m", "x", code=5, **options)
    assert refused.err == "error: git is not installed\nhint: install git 2.38 or later\n"


def test_a_hooks_variables_do_not_lead_to_its_repository(wiki, folder, monkeypatch):
    head = wiki.git("rev-parse", "HEAD")
    folder.git("init", "-q")
    monkeypatch.setenv("GIT_DIR", str(folder.root / ".git"))
    assert locate(Git(wiki.root)).head == head
    assert os.environ["GIT_DIR"] == str(folder.root / ".git")


def test_a_variable_that_changes_pathspecs_hides_nothing_from_the_gate(wiki, monkeypatch):
    wiki.pages(10)
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    assert len(wiki.publish(code=3)["gate"]["counted"]) == 10


def test_the_users_hooks_keep_their_locale(wiki):
    wiki.hook("pre-commit", 'echo "locale ${LC_ALL:-$LANG}."')
    wiki.page("Otter")
    assert "locale C.UTF-8." in wiki.publish()["notes"][0]


def test_a_folder_that_is_not_there_is_not_taken_for_the_current_one(wiki, monkeypatch):
    monkeypatch.chdir(wiki.root)
    with pytest.raises(GitError, match="cannot enter"):
        Git(wiki.root / "absent").require()


def blobs_in(wiki, count):
    contents = [f"{number}\n".encode() * 999 * number for number in range(count)]
    files = [wiki.write(f"work/{number}", data) for number, data in enumerate(contents)]
    return dict(zip(wiki.git("hash-object", "-w", *files).split(), contents, strict=True))


def test_threads_share_one_reader_of_blobs(wiki):
    blobs, handle = blobs_in(wiki, 20), Git(wiki.root)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(handle.blob, [*blobs] * 20)) == [*blobs.values()] * 20


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_leaves_its_parents_reader_alone(wiki):
    blobs, handle = blobs_in(wiki, 20), Git(wiki.root)

    def reads_all():
        return all(handle.blob(name) == data for name, data in [*blobs.items()] * 10)

    assert reads_all()
    if (child := os.fork()) == 0:
        status = 1
        try:
            status = 0 if reads_all() else 1
            handle.close()
        finally:
            os._exit(status)
    assert reads_all() and os.waitpid(child, 0)[1] == 0 and reads_all()


def test_a_blob_that_is_missing_or_too_large_does_not_spoil_the_next(wiki):
    blobs, handle = blobs_in(wiki, 3), Git(wiki.root)
    *_, small, large = blobs
    with pytest.raises(ObjectTooLarge):
        handle.blob(large, limit=10)
    with pytest.raises(GitError, match="cannot read"):
        handle.blob("1" * 40)
    assert handle.blob(small) == blobs[small]


def test_a_read_only_stage_keeps_its_objects_from_other_users_of_the_handle(wiki):
    wiki.page("Otter")
    handle = Git(wiki.root)
    with Stage(handle, "HEAD", read_only=True) as stage:
        tree = stage.add_all()
        assert stage.git.find_object(tree).kind == "tree" and handle.find_object(tree) is None
    assert git(wiki.root, "cat-file", "-e", tree, check=False).code != 0


def test_a_name_that_ends_gits_reader_is_no_commit_and_does_not_spoil_the_next(wiki):
    handle, head = Git(wiki.root), wiki.git("rev-parse", "HEAD")
    for name in ("HEAD@{999}", "no-branch@{upstream}", "HEAD\nHEAD", "HEAD\0", "--all", "", "a b"):
        assert commit_id(handle, name) is None, name
        assert commit_id(handle, head[:10]) == head


def test_a_remote_that_hangs_is_waited_for_once(wiki, monkeypatch):
    """A fetch follows a failed push, to see whether it arrived, and gets far less time."""
    wiki.git("remote", "set-url", "origin", "ext::sleep 60")
    wiki.git("config", "protocol.ext.allow", "always")
    wiki.page("Otter")
    waits, communicate = [], subprocess.Popen.communicate

    def noting_the_limit(process, stdin=None, timeout=None):
        waits.extend([(process.args[1], timeout)] if timeout else [])
        return communicate(process, stdin, timeout)

    monkeypatch.setattr(subprocess.Popen, "communicate", noting_the_limit)
    handle = WikiHandle(wiki.root)
    handle.git.patience = 0.6
    result = publish(handle, "Add the otter")
    assert "gave no answer in 0.6 seconds" in result.error.message
    assert result.commit == wiki.git("rev-parse", "HEAD") and not result.pushed
    assert waits == [("push", 0.6), ("fetch", pytest.approx(0.05))]

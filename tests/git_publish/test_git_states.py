import os
import shutil
import sys

import pytest
from harness import PROJECT, Folder, git


def log_lines(wiki, branch="main"):
    return [
        line
        for line in wiki.remote.git("show", f"{branch}:kb/log.md").splitlines()
        if line.startswith("* ")
    ]


def test_a_failed_push_exits_5_and_a_rerun_finishes_it_with_its_log_line_and_approval(wiki):
    wiki.pages(10)
    token = wiki.publish(code=3)["gate"]["token"]
    hook = wiki.remote.hook("pre-receive", "echo closed for now; echo x >> tries; exit 1")
    failed = wiki.publish("--confirm", token, code=5)
    assert (
        "committed, not pushed" in failed["error"]["message"]
        and "closed for now" in failed["error"]["message"]
    )
    assert failed["commit"] and not failed["pushed"] and wiki.remote.read("tries") == "x\n"
    wiki.publish("--confirm", token, code=5)
    hook.unlink()
    assert (
        wiki.json("publish")["commit"] == failed["commit"] == wiki.remote.git("rev-parse", "main")
    )
    assert len(log_lines(wiki)) == 1
    assert f"Wikitool-Approval: v1 main {token}" in wiki.remote.git("log", "-1", "--format=%B")
    wiki.publish("--confirm", token, code=3)


def test_an_unreachable_remote_exits_5(wiki):
    wiki.git("remote", "set-url", "origin", "../gone.git")
    wiki.page("Otter")
    assert wiki.publish(code=5)["error"]["code"] == "push-failed"


def test_without_a_remote_it_commits_and_says_so(wiki):
    wiki.git("remote", "remove", "origin")
    for name in ("One", "Two"):
        wiki.pages(9, name)
        assert "there is no remote" in wiki.run("publish", "-m", name).out
    assert wiki.read("kb/log.md").index("* Two") < wiki.read("kb/log.md").index("* One")


def test_nothing_to_publish_makes_no_commit(wiki):
    assert wiki.run("publish", "-m", "x").out == "nothing to publish\n"
    assert wiki.git("rev-list", "--count", "HEAD") == "1"


def test_a_publish_needs_a_message(wiki):
    wiki.page("Otter")
    assert wiki.json("publish", code=2)["error"]["code"] == "no-message"


def test_a_dry_run_changes_neither_files_nor_objects(wiki):
    wiki.page("Otter")
    before = wiki.contents(), wiki.git("count-objects")
    assert wiki.publish("--dry-run")["gate"]["counted"] == ["kb/concepts/Otter.md"]
    wiki.run("status")
    wiki.run("review")
    assert (wiki.contents(), wiki.git("count-objects")) == before


def test_a_branch_without_an_upstream_goes_to_the_branch_of_its_name(wiki):
    wiki.git("switch", "-qc", "topic")
    wiki.page("Otter")
    assert wiki.publish()["commit"] == wiki.remote.git("rev-parse", "topic")
    assert wiki.git("rev-parse", "--abbrev-ref", "@{upstream}") == "origin/topic"


def test_a_rebase_stopped_on_a_conflict_is_refused_before_any_write(wiki):
    other = wiki.clone("other")
    other.page("Otter", "Theirs.")
    other.publish()
    wiki.page("Otter", "Ours.")
    wiki.commit()
    assert wiki.git("pull", "--rebase", check=False).code
    before = wiki.contents()
    error = wiki.publish(code=5)["error"]
    assert "rebase is in progress" in error["message"] and "git rebase --abort" in error["hint"]
    assert wiki.contents() == before


def test_a_detached_head_is_refused(wiki):
    wiki.git("switch", "-q", "--detach")
    assert wiki.publish(code=5)["error"]["code"] == "detached-head"


def test_without_an_identity_it_fails_early_and_the_token_stays_usable(wiki, monkeypatch):
    wiki.pages(10)
    token = wiki.publish(code=3)["gate"]["token"]
    with monkeypatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        assert "git config user.email" in wiki.publish("--confirm", token, code=5)["error"]["hint"]
    wiki.publish("--confirm", token)


def test_a_failing_pre_commit_hook_is_shown_and_leaves_no_log_line(wiki):
    wiki.hook("pre-commit", "echo house style; exit 1")
    wiki.page("Otter")
    assert "house style" in wiki.run("publish", "-m", "Otter", code=5).err
    assert "Otter" not in wiki.read("kb/log.md") and wiki.git("rev-list", "--count", "HEAD") == "1"


def test_a_tree_changed_by_a_hook_is_not_pushed_on_the_old_token(wiki):
    path = wiki.pages(10)[0]
    token = wiki.publish(code=3)["gate"]["token"]
    wiki.hook(
        "pre-commit", f'echo tidied; grep -q Hooked "{path}" || echo Hooked >> "{path}"; git add -A'
    )
    refused = wiki.run("publish", "-m", "x", "--confirm", token, code=3)
    assert "tidied" in refused.out and wiki.git("rev-list", "--count", "HEAD") == "1"
    wiki.publish_approved()
    assert "Hooked" in wiki.remote.git("show", f"main:{path}")


def test_a_hook_cannot_slip_a_mass_update_into_a_small_publish(wiki):
    wiki.page("Otter")
    wiki.hook("pre-commit", "for n in 0 1 2 3 4 5 6 7 8 9; do echo x > file$n; done; git add -A")
    wiki.publish(code=3)
    assert wiki.remote.git("rev-list", "--count", "main") == "1"


def test_a_hook_that_calls_wikitool_does_not_wait_for_its_caller(wiki):
    wiki.hook("pre-commit", f'"{sys.executable}" -m wikitool lint --fix')
    wiki.page("Otter")
    assert "published" in wiki.spawn("publish", "-m", "x").out


def test_credentials_that_git_prints_appear_in_no_output_or_log(wiki, tmp_path, monkeypatch):
    stub = tmp_path / "git"
    stub.write_text(
        '#!/bin/sh\ncase "$1" in push|fetch) echo "fatal: '
        'https://DUMMY@example.invalid/r" >&2; exit 1;; esac\n'
        f'exec "{shutil.which("git")}" "$@"\n'
    )
    stub.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    wiki.page("Otter")
    said = wiki.run("publish", "-m", "x", code=5).text + wiki.run("sync", "--json", code=5).text
    logs = "".join(file.read_text() for file in wiki.root.glob("tools/.wikitool_session/*.json*"))
    assert "example.invalid" in said and "DUMMY" not in said + logs


@pytest.mark.long
def test_in_a_larger_repository_only_the_wiki_is_staged_and_counted(folder):
    git(folder.root.parent, "init", "-q", "--bare", "remote.git")
    folder.git("init", "-q")
    folder.write("src/main.py", "print(1)\n")
    folder.commit()
    folder.run("init", "docs/wiki")
    folder.git("remote", "add", "origin", folder.remote.root)
    folder.git("push", "-qu", "origin", "main")
    folder.remote.run("git-hook", "install", "pre-receive")
    other = Folder(folder.clone("other").root / "docs/wiki")
    other.page("Dam")
    other.publish()
    for number in range(12):
        folder.write(f"src/{number}.py", "")
    folder.write("src/main.py", "print(2)\n")
    folder.git("add", "src/main.py")
    wiki = Folder(folder.root / "docs/wiki")
    wiki.page("Otter")
    assert wiki.publish()["gate"]["counted"] == ["kb/concepts/Otter.md"]
    assert folder.git("diff", "--cached", "--name-only") == "src/main.py"
    assert folder.remote.git("show", "main:src/main.py") == "print(1)"
    assert wiki.has("kb/concepts/Dam.md") and wiki.git("status", "--porcelain", ".") == ""
    wiki.run("revert", "HEAD")
    assert not wiki.has("kb/concepts/Otter.md")
    wiki.pages(10)
    wiki.run("index", "rebuild")
    wiki.commit()
    assert "Mass-Update Gate" in folder.git("push", check=False).err


@pytest.mark.long
def test_a_shallow_clone_and_a_worktree_publish(wiki):
    for name in "AB":
        wiki.page(name)
        wiki.publish()
    shallow = wiki.clone("shallow", "--depth=1")
    wiki.git("worktree", "add", "-q", "--track", "-b", "side", "../side", "origin/main")
    for clone in (wiki, shallow, Folder(wiki.root.parent / "side")):
        path = clone.page(clone.root.name)
        assert clone.publish()["gate"]["counted"] == [path]
    assert len(log_lines(wiki)) == 5


def test_a_change_of_case_reaches_git_even_where_git_ignores_case(wiki):
    wiki.page("otter")
    wiki.publish()
    wiki.git("config", "core.ignorecase", "true")
    wiki.run("mv", "otter", "Otter")
    wiki.publish()
    assert wiki.remote.git("ls-tree", "--name-only", "main:kb/concepts").split() == [
        "INDEX.md",
        "Otter.md",
    ]


@pytest.mark.parametrize("adopted", [False, True])
def test_a_clone_that_converts_line_ends_keeps_sources_and_stays_clean(wiki, adopted):
    if adopted:
        wiki.edit(".gitattributes", "/raw/** -text\n", "")
    wiki.source("Unix", "one\ntwo\n")
    wiki.source("Windows", "one\r\nthree\r\n")
    wiki.page("Otter", '[^1]\n\n[^1]: [[Source - Unix]] "one two"')
    wiki.publish()
    windows = wiki.clone("windows", "-c", "core.autocrlf=true")
    assert "\r\n" in windows.read("kb/concepts/Otter.md")
    assert not {"raw-modified", "stale-index"} & windows.json("lint")["counts"].keys()
    assert windows.publish()["commit"] is None


def test_commits_are_signed_if_git_is_set_to_sign_even_after_a_rebase(wiki, ssh_key):
    other = wiki.clone("other")
    other.page("Dam")
    other.publish()
    for key, value in {
        "gpg.format": "ssh",
        "user.signingKey": ssh_key("own"),
        "commit.gpgSign": "true",
    }.items():
        wiki.git("config", key, value)
    wiki.page("Otter")
    wiki.publish()
    assert "BEGIN SSH SIGNATURE" in wiki.remote.git("cat-file", "commit", "main")


def test_any_message_is_committed_whatever_gits_encoding(wiki):
    wiki.git("config", "i18n.commitEncoding", "ISO-8859-1")
    wiki.page("Otter")
    wiki.run("publish", "-m", "Café " * 45)
    assert "* Café Café" in wiki.read("kb/log.md")


def test_a_file_that_the_user_untracked_is_not_pushed_again(wiki):
    wiki.write(".obsidian/data.json", "Old.")
    wiki.git("add", "--force", ".obsidian")
    assert wiki.publish()["gate"]["counted"] == [".obsidian/data.json"]
    wiki.git("rm", "-rq", "--cached", ".obsidian")
    wiki.write(".obsidian/data.json", "Private.")
    wiki.publish()
    assert ".obsidian" not in wiki.remote.git("ls-tree", "main") and wiki.has(".obsidian/data.json")


def test_squashed_publishes_keep_their_log_lines(wiki):
    wiki.git("switch", "-qc", "draft")
    for name in "AB":
        wiki.page(name)
        wiki.publish("--no-push")
    wiki.git("switch", "-q", "main")
    wiki.git("merge", "-q", "--squash", "draft")
    wiki.git("commit", "-q", "--no-edit")
    wiki.publish()
    assert len(log_lines(wiki)) == 3


@pytest.fixture
def git_with_reftable(monkeypatch):
    """`.ci/run` installs one in .venv/git, where the machine's own is too old."""
    monkeypatch.setenv("PATH", str(PROJECT / ".venv/git/bin"), prepend=os.pathsep)
    version = git(PROJECT, "--version").split()[2].split(".")
    if (int(version[0]), int(version[1])) < (2, 45):
        pytest.skip("needs git 2.45 or later")


@pytest.mark.parametrize("operation", ["cherry-pick", "revert"])
def test_a_stopped_operation_is_noticed_in_a_reftable_repository(
    git_with_reftable, folder, operation
):
    folder.git("init", "-q", "--ref-format=reftable")
    folder.run("init")
    commits = []
    for text in ("One.", "Two.", "Three."):
        folder.page("Otter", text)
        commits.append(folder.commit())
    assert folder.git(operation, commits[1], check=False).code != 0
    folder.page("Otter", "Settled.")
    folder.git("add", "-A")
    assert f"a {operation} is in progress" in folder.publish(code=5)["error"]["message"]
    folder.git(operation, "--abort")
    assert folder.publish()["commit"]


def test_at_the_top_of_a_repository_commands_find_the_wiki_in_a_subfolder(folder):
    folder.git("init", "-q")
    folder.write("README.md", "See [[Nowhere]].\n")
    folder.run("init", "docs/wiki")
    Folder(folder.root / "docs/wiki").page("Otter")
    folder.run("lint", "--new")
    assert folder.publish()["gate"]["counted"] == ["kb/concepts/Otter.md"]
    folder.write("wiki/wikitool.toml", "")
    assert "docs/wiki, wiki" in folder.json("lint", code=2)["error"]["message"]


def test_a_publish_leaves_the_index_clean_and_other_staged_work_staged(folder):
    folder.git("init", "-q")
    wiki = Folder(folder.root / "wiki")
    wiki.run("init")
    wiki.page("Otter")
    wiki.publish()
    assert folder.git("status", "--porcelain") == ""
    folder.write("main.c", "")
    folder.git("add", "main.c")
    wiki.page("Kelp")
    wiki.publish()
    assert folder.git("status", "--porcelain") == "A  main.c"


def test_a_conflict_that_no_merge_waits_on_is_not_published(wiki):
    wiki.page("Otter", "Committed.")
    wiki.commit()
    wiki.page("Otter", "Set aside.")
    patch = wiki.write("../change.patch", wiki.git("diff") + "\n")
    wiki.page("Otter", "Edited.")
    wiki.commit()
    wiki.git("apply", "--3way", patch, check=False)
    assert "unresolved conflicts in" in wiki.publish(code=5)["error"]["message"]
    wiki.run("status")

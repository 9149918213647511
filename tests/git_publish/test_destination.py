"""Where a publish goes, and what counts as published there."""

import pytest
from harness import Folder, git

from wikitool.git.position import locate
from wikitool.git.repository import Git


def add_remote(wiki, name):
    git(wiki.root.parent, "init", "-q", "--bare", f"{name}.git")
    wiki.git("remote", "add", name, f"../{name}.git")
    return Folder(wiki.root.parent / f"{name}.git")


@pytest.mark.parametrize(
    "settings",
    [
        {"branch.main.pushRemote": "fork"},
        {"remote.pushDefault": "fork"},
        {"branch.main.pushRemote": "fork", "remote.pushDefault": "origin"},
    ],
)
def test_a_publish_goes_where_git_push_would(wiki, settings):
    fork, start = add_remote(wiki, "fork"), wiki.git("rev-parse", "HEAD")
    for key, value in settings.items():
        wiki.git("config", key, value)
    wiki.page("Otter")
    published = wiki.publish()
    assert (published["destination"], published["commit"]) == (
        "fork/main",
        fork.git("rev-parse", "main"),
    )
    assert wiki.remote.git("rev-parse", "main") == start
    assert wiki.git("config", "branch.main.remote") == "origin"
    assert wiki.json("status")["unpushed"] == 0


def test_a_branch_publishes_to_the_one_it_tracks_only_on_that_remote(wiki):
    add_remote(wiki, "fork")
    wiki.git("switch", "-qc", "task", "--track", "origin/main")
    for remote, destination in (("origin", "origin/main"), ("fork", "fork/task")):
        wiki.git("config", "remote.pushDefault", remote)
        wiki.page(f"For {remote}")
        assert wiki.publish()["destination"] == destination


@pytest.mark.parametrize(("setting", "value"), [("pushRemote", "frok"), ("remote", "../fork.git")])
def test_a_push_remote_that_does_not_exist_is_not_replaced_by_origin(wiki, setting, value):
    wiki.git("config", f"branch.main.{setting}", value)
    wiki.page("Otter")
    assert wiki.publish(code=5)["error"]["code"] == "no-such-remote"
    assert wiki.git("rev-list", "--count", "--all") == "1"


@pytest.mark.parametrize("backup", ["backup", "origin2"])
def test_what_only_another_remote_has_still_meets_the_gate(wiki, backup):
    add_remote(wiki, backup)
    wiki.git("switch", "-qc", "feature")
    wiki.pages(12)
    wiki.commit()
    wiki.git("push", "-q", backup, "feature:saved")
    assert len(wiki.publish(code=3)["gate"]["counted"]) == 12
    wiki.run("git-hook", "install", "pre-push")
    pushed = wiki.git("push", "origin", "feature", check=False)
    assert pushed.code != 0 and "12 counted files" in pushed.text


def test_pages_amended_into_the_first_commit_are_counted(folder):
    folder.run("init")
    paths = folder.pages(12)
    folder.git("add", "-A")
    folder.git("commit", "-q", "--amend", "--no-edit")
    assert folder.publish(code=3)["gate"]["counted"] == sorted(paths)
    folder.publish_approved()
    assert folder.json("status")["gate"]["counted"] == []


def test_if_git_has_forgotten_the_first_commit_as_it_was_every_file_counts(folder):
    folder.run("init")
    paths = folder.pages(12)
    folder.git("add", "-A")
    folder.git("commit", "-q", "--amend", "--no-edit")
    folder.git("reflog", "expire", "--expire=now", "--all")
    assert {*paths, "wikitool.toml"} <= set(folder.publish(code=3)["gate"]["counted"])
    folder.publish_approved()
    assert folder.json("status")["gate"]["counted"] == []


def test_a_remote_that_was_replaced_gets_the_commits_and_the_open_proposals(wiki):
    wiki.pages(10)
    branch = wiki.propose()["branch"]
    moved = add_remote(wiki, "moved")
    wiki.git("remote", "set-url", "origin", moved.root)
    assert wiki.publish()["pushed"]
    assert moved.git("rev-parse", "main", branch) == wiki.git("rev-parse", "main", branch)


@pytest.mark.long
def test_what_a_restored_remote_lacks_meets_the_gate(wiki):
    start, paths = wiki.git("rev-parse", "HEAD"), wiki.pages(10)
    wiki.commit()
    wiki.git("push", "-q")
    wiki.publish()
    wiki.remote.git("update-ref", "refs/heads/main", start)
    assert wiki.publish(code=3)["gate"]["counted"] == paths


def test_nothing_to_publish_is_no_success_unattended_if_the_remote_cannot_be_asked(wiki):
    wiki.git("remote", "set-url", "origin", "../missing.git")
    assert "cannot fetch" in wiki.publish()["warnings"][0]
    assert wiki.publish("--propose", code=5)["error"]["code"] == "fetch-failed"


@pytest.mark.parametrize(
    ("key", "values", "destination"),
    [
        ("push.default", ["current"], "draft"),
        ("push.default", ["matching"], "draft"),
        ("push.default", ["upstream"], "main"),
        ("push.default", ["simple"], None),
        ("push.default", ["nothing"], None),
        ("remote.origin.push", ["HEAD"], "draft"),
        ("remote.origin.push", ["draft:wiki", "main:main"], "wiki"),
        ("remote.origin.push", ["+refs/heads/*:refs/heads/ann/*"], "ann/draft"),
        ("remote.origin.push", ["refs/heads/*:refs/heads/*", "^refs/heads/draft"], None),
        ("remote.origin.push", ["HEAD:refs/for/main"], None),
        ("remote.origin.push", ["main"], None),
    ],
)
def test_gits_push_settings_choose_the_branch(wiki, key, values, destination):
    wiki.git("switch", "-qc", "draft", "--track", "origin/main")
    for value in values:
        wiki.git("config", "--add", key, value)
    position = locate(Git(wiki.root))
    if destination:
        assert position.destination == destination
    else:
        wiki.page("Otter")
        assert wiki.publish(code=5)["error"]["code"] == "no-destination"
        assert wiki.git("rev-list", "--count", "--all") == "1"


def publish_twelve_in_two(wiki, *options):
    for name in ("First", "Second"):
        wiki.pages(6, name)
        wiki.publish(*options)


@pytest.mark.parametrize(
    ("is_empty", "branch"),
    [
        (False, "main"),
        pytest.param(False, "draft", marks=pytest.mark.long),
        pytest.param(True, "main", marks=pytest.mark.long),
    ],
)
def test_new_work_is_counted_with_all_that_a_replaced_remote_lacks(wiki, is_empty, branch):
    other = add_remote(wiki, "other")
    if not is_empty:
        wiki.git("push", "-q", "other", "main")
    before = other.git("for-each-ref")
    publish_twelve_in_two(wiki)
    wiki.git("remote", "set-url", "origin", other.root)
    wiki.git("checkout", "-qB", branch)
    wiki.page("Otter")
    gate = wiki.publish(code=3)["gate"]
    assert len(gate["counted"]) == 13 and other.git("for-each-ref") == before
    assert wiki.publish("--confirm", gate["token"])["commit"] == other.git("rev-parse", branch)


def test_publishes_add_up_before_the_first_push_and_are_not_parked(folder):
    folder.run("init")
    publish_twelve_in_two(folder)
    remote = add_remote(folder, "origin")
    refused = folder.publish("--propose", code=3)
    assert (len(refused["gate"]["counted"]), refused["proposal"]) == (12, None)
    assert remote.git("for-each-ref") == "" and folder.has("kb/concepts/First 0.md")


def test_a_fetched_commit_that_was_not_merged_is_never_rewound(wiki):
    other = wiki.clone("other")
    other.page("Theirs")
    theirs = other.commit()
    other.git("push", "-q")
    wiki.git("fetch", "-q")
    wiki.page("Ours")
    assert wiki.publish()["pushed"]
    assert wiki.remote.git("rev-parse", "main^") == theirs


@pytest.mark.long
@pytest.mark.parametrize("fetches_with_git", [False, True])
def test_with_a_push_address_the_count_is_against_the_fork(wiki, fetches_with_git):
    fork = add_remote(wiki, "fork")
    wiki.git("push", "-q", "fork", "main")
    wiki.git("remote", "set-url", "--push", "origin", fork.root)
    wiki.pages(6)
    wiki.publish()
    wiki.git("fetch", "-q", "origin") if fetches_with_git else wiki.run("sync")
    wiki.pages(6, "More")
    assert wiki.publish()["commit"] == fork.git("rev-parse", "main")


def test_a_second_push_address_that_lags_catches_up(wiki):
    mirror = add_remote(wiki, "mirror")
    wiki.git("remote", "set-url", "--add", "origin", mirror.root)
    wiki.page("Otter")
    commit = wiki.publish()["commit"]
    assert commit == mirror.git("rev-parse", "main") == wiki.remote.git("rev-parse", "main")

"""A default branch that takes only pull requests, however the host merges them."""

import os
import re
import subprocess

import pytest
import yaml
from harness import PROJECT

from wikitool.git.trees import Change
from wikitool.git_publish.gate.loosenings import changed_automation
from wikitool.wiki.handle import WikiHandle


@pytest.fixture
def on_a_side_branch(wiki):
    wiki.edit("wikitool.toml", "[gate]\n", "[gate]\nunreviewed = 40\n")
    wiki.publish()
    wiki.page("Before")
    wiki.publish()
    wiki.git("switch", "-qc", "request")
    return wiki


def merge(wiki, how):
    """As GitHub does, but for "git-squash", which keeps the message that git writes."""
    messages = wiki.git("log", "--reverse", "--format=* %B", "main..request")
    if how == "rebase":
        wiki.git("rebase", "-q", "--force-rebase", "--no-keep-empty", "--signoff", "main")
    wiki.git("switch", "-q", "main")
    wiki.git("merge", "-q", "--ff-only" if how == "rebase" else "--squash", "request")
    if how != "rebase":
        wiki.git("commit", "-q", *(["-m", messages] if how == "squash" else ["--no-edit"]))
    wiki.git("push", "-q")


def unreviewed(wiki):
    return wiki.json("status")["gate"]["unreviewed"]["files"]


@pytest.mark.parametrize("how", ["squash", pytest.param("git-squash", marks=pytest.mark.long)])
def test_after_a_squash_only_what_the_approval_did_not_cover_is_unreviewed(on_a_side_branch, how):
    wiki = on_a_side_branch
    wiki.pages(12)
    wiki.publish_approved()
    wiki.page("Page 0", "Changed after the approval.")
    wiki.page("After")
    wiki.publish()
    merge(wiki, how)
    assert unreviewed(wiki) == len(["Before", "Page 0", "After"])


@pytest.mark.long
def test_a_list_of_files_counts_only_with_its_approvals_signature(wiki, require_signatures):
    wiki.edit("wikitool.toml", "[gate]\n", "[gate]\nunreviewed = 40\n")
    key = require_signatures(wiki)
    wiki.git("switch", "-qc", "request")
    wiki.pages(10)
    token = wiki.publish(code=3)["gate"]["token"]
    wiki.run("approve", token, "--key", key)
    wiki.publish("--confirm", token)
    wiki.page("After")
    wiki.publish()
    merge(wiki, "squash")
    assert unreviewed(wiki) == 1
    message = wiki.git("log", "-1", "--format=%B")
    for old, new in (("Wikitool-Signature", "Nothing"), ("Page 0", "After"), ('[["', '[[1, "')):
        wiki.git("commit", "-q", "--amend", "-m", message.replace(old, new))
        wiki.git("push", "-qf")
        assert unreviewed(wiki) == 11


@pytest.mark.parametrize(
    ("how", "is_signed"),
    [
        ("rebase", False),
        pytest.param("git-squash", False, marks=pytest.mark.long),
        pytest.param("squash", True, marks=pytest.mark.long),
    ],
)
def test_a_mark_on_a_side_branch_outlasts_its_commits(on_a_side_branch, request, how, is_signed):
    wiki, key = on_a_side_branch, []
    if is_signed:
        wiki.git("switch", "-q", "main")
        key = ["--key", request.getfixturevalue("require_signatures")(wiki)]
        wiki.git("switch", "-qC", "request")
    wiki.pages(3)
    wiki.publish()
    wiki.run("review", "--mark-seen", *key)
    wiki.page("After")
    wiki.publish()
    merge(wiki, how)
    assert unreviewed(wiki) == 1


@pytest.mark.long
def test_a_proposal_can_be_accepted_on_a_side_branch(wiki):
    paths = wiki.pages(10)
    proposal = wiki.propose()
    wiki.remote.hook("update", '[ "$1" != refs/heads/main ]')
    assert "git switch -c" in wiki.accept(proposal, code=5)["error"]["hint"]
    wiki.git("switch", "-qc", "request")
    wiki.publish()
    accepted = wiki.follow(wiki.json("proposal", "show", proposal["id"])["command"])
    assert (accepted["destination"], accepted["gate"]["counted"]) == ("origin/request", paths)
    wiki.run("verify", "origin/main", "origin/request", "--ref", "request")


def test_ci_files_and_hooks_are_told_from_pages(wiki):
    wiki.git("config", "core.hooksPath", "tools/checks")
    steering = [
        *(".github/workflows/a.yml", ".github/actions/a/action.yml", ".github/CODEOWNERS"),
        *(".gitlab-ci.yml", ".forgejo/workflows/a.yml", ".circleci/config.yml", "Jenkinsfile"),
        *(".pre-commit-config.yaml", ".husky/pre-push", "lefthook.yml", "tools/checks/pre-push"),
    ]
    others = ["kb/Travis.md", "kb/hooks/Fishing.md", ".github/FUNDING.yml", "tools/checks.md"]
    changes = [Change(path, None, None) for path in steering + others]
    assert list(changed_automation(WikiHandle(wiki.root).tree(None), changes).values()) == steering


def test_changing_a_workflow_needs_approval_as_a_single_file(wiki):
    workflow = wiki.write(".github/workflows/verify.yml", "jobs: {}\n")
    assert wiki.publish_approved()["pushed"]
    workflow.unlink()
    assert "verify.yml" in wiki.publish(code=3)["error"]["message"]
    wiki.run("verify", "origin/main", wiki.commit(), code=3)


@pytest.mark.long
@pytest.mark.parametrize(
    ("branch", "pages", "code"), [("main", 9, 0), ("main", 10, 3), ("refs/tags/a", 10, 3)]
)
def test_the_manuals_workflow_judges_a_request_from_a_fork(wiki, branch, pages, code):
    manual = (PROJECT / "docs/gate.md").read_text(encoding="utf-8")
    text = re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1]
    # This event runs the base branch's copy of the workflow, and checks that branch out.
    assert text.startswith("on: pull_request_target\n")
    checkout, *_, check = yaml.safe_load(text)["jobs"]["verify"]["steps"]
    assert "ref" not in checkout["with"]
    runner = wiki.clone("runner")
    wiki.pages(pages)
    head = wiki.commit()
    wiki.git("push", "-q", "origin", "HEAD:refs/pull/1/head")
    names = {"NUMBER": "1", "SHA": head, "GITHUB_BASE_REF": "main", "GITHUB_HEAD_REF": branch}
    command = ["sh", "-ec", check["run"]]
    ran = subprocess.run(command, cwd=runner.root, env=os.environ | names, capture_output=True)
    assert ran.returncode == code, ran.stderr

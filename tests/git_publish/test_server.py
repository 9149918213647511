import shutil

import pytest
from harness import ZEROS, Folder, fake_key, git

from wikitool.git_publish.gate.signatures import sign


@pytest.fixture(scope="session")
def guarded_model(new_wiki, ssh_key):
    wiki = new_wiki()
    public = ssh_key("listed").with_suffix(".pub").read_text()
    wiki.write("approvers", f"approver@example.invalid {public}")
    wiki.edit("wikitool.toml", "[gate]", '[gate]\napprovers = "approvers"')
    wiki.source("Notes", "The count is 12.")
    wiki.remote.run("git-hook", "install", "pre-receive")
    wiki.publish()
    return wiki


@pytest.fixture
def guarded(guarded_model, tmp_path):
    """A wiki with approvers, whose server runs `verify`."""
    # Not `copy_of`: the hook would lose its executable bit, and git would skip it.
    shutil.copytree(guarded_model.root.parent, tmp_path / "guarded")
    return Folder(tmp_path / "guarded" / "wiki")


def signed(wiki, key, *options):
    token = wiki.publish(code=3)["gate"]["token"]
    wiki.run("approve", token, "--key", key)
    return wiki.publish("--confirm", token, *options)


def rejection(wiki, *target):
    before = wiki.remote.git("for-each-ref")
    pushed = wiki.git("push", "--no-verify", *target, check=False)
    assert pushed.code and wiki.remote.git("for-each-ref") == before
    return pushed.err


def test_with_approvers_the_token_alone_is_refused_and_a_signature_passes(guarded, ssh_key):
    guarded.pages(10)
    refused = guarded.publish(code=3)
    token = refused["gate"]["token"]
    assert f"wikitool approve {token} --key" in refused["error"]["hint"]
    assert guarded.publish("--confirm", token, code=3)["error"]["code"] == "signature-needed"
    guarded.run("approve", "0" * 24, "--key", ssh_key("listed"), code=3)
    guarded.run("approve", token, "--key", ssh_key("unlisted"), code=3)
    other = guarded.clone("other")
    other.page("Dam")
    other.publish()
    assert signed(guarded, ssh_key("listed"))["pushed"]


def test_a_changeset_cannot_add_its_own_signer(guarded, ssh_key):
    public = ssh_key("own").with_suffix(".pub").read_text()
    guarded.write("approvers", guarded.read("approvers") + f"agent@example.invalid {public}")
    token = guarded.publish(code=3)["gate"]["token"]
    guarded.run("approve", token, "--key", ssh_key("own"), code=3)
    guarded.commit()
    assert "changes the approvers" in rejection(guarded)


def test_approvers_cannot_be_set_to_a_missing_file(wiki):
    wiki.edit("wikitool.toml", "[gate]", '[gate]\napprovers = "nobody"')
    assert wiki.publish(code=1)["findings"][0]["rule"] == "invalid-settings"


@pytest.mark.parametrize("commits", [1, 10])
@pytest.mark.parametrize("branch", ["main", "topic"])
def test_a_plain_push_of_ten_pages_is_rejected(guarded, commits, branch):
    for number in range(commits):
        guarded.pages(10 // commits, f"Batch {number}")
        guarded.commit()
    assert "10 counted files" in rejection(guarded, "origin", f"HEAD:{branch}")


@pytest.mark.parametrize("forgery", ["typed", "unlisted key", "another changeset"])
def test_a_forged_approval_is_rejected(guarded, ssh_key, forgery):
    guarded.pages(10)
    signed(guarded, ssh_key("listed"), "--no-push")
    lines = guarded.git("log", "-1", "--format=%B").splitlines()
    digest = next(line.split()[-1] for line in lines if line.startswith("Wikitool-Approval"))
    lines = [line for line in lines if not line.startswith("Wikitool-Signature")]
    if forgery == "unlisted key":
        lines.append(f"Wikitool-Signature: {sign(digest, ssh_key('unlisted')).trailer}")
    if forgery == "another changeset":
        lines.append(f"Wikitool-Signature: {sign('0' * 64, ssh_key('listed')).trailer}")
    guarded.git("commit", "-q", "--amend", "-m", "\n".join(lines))
    assert "no commit holds a valid signed approval" in rejection(guarded)


@pytest.mark.long
def test_a_signature_is_taken_once(guarded, ssh_key):
    guarded.pages(10)
    first = signed(guarded, ssh_key("listed"))["commit"]
    guarded.run("revert", first)
    signed(guarded, ssh_key("listed"))
    guarded.pages(10)
    guarded.commit(guarded.git("log", "-1", "--format=%B", first))
    assert "valid signed approval" in rejection(guarded)
    assert signed(guarded, ssh_key("listed"))["pushed"]


@pytest.mark.parametrize(
    "path", ["kb/index.md", "kb/log.md", "kb/provenance.md", "kb/sources/INDEX.md"]
)
def test_prose_in_a_generated_file_is_rejected(guarded, path):
    guarded.write(path, guarded.read(path) + "* Smuggled prose\n")
    guarded.commit()
    assert "would not generate" in rejection(guarded)


def test_dropping_a_log_line_is_rejected(guarded):
    guarded.write("kb/log.md", guarded.read("kb/log.md").partition("\n## ")[0])
    guarded.commit()
    assert "drops published log lines" in rejection(guarded)


def test_an_edited_source_or_a_secret_is_rejected(guarded):
    guarded.write("raw/notes.txt", "The count is 21.")
    guarded.commit()
    assert "raw-modified" in rejection(guarded)
    guarded.git("reset", "-q", "--hard", "origin/main")
    guarded.write("work/note.md", fake_key())
    guarded.commit()
    said = rejection(guarded)
    assert "work/note.md:1" in said and fake_key() not in said


@pytest.mark.long
def test_the_default_branch_cannot_be_rewound_but_a_topic_can(guarded):
    assert "drop published commits" in rejection(guarded, "--force", "origin", "HEAD~:main")
    guarded.git("switch", "-qc", "topic")
    guarded.page("Otter")
    guarded.publish()
    guarded.git("push", "-q", "--force", "origin", "HEAD~:topic")
    guarded.git("push", "-q", "origin", ":topic")


@pytest.mark.long
def test_a_small_plain_push_and_branches_that_publish_stacks_are_accepted(guarded):
    guarded.page("By Hand")
    guarded.commit()
    guarded.git("push", "-q")
    for branch in ("first", "second"):
        guarded.git("switch", "-qc", branch)
        guarded.pages(9, branch)
        assert guarded.publish()["pushed"]
    assert "18 counted files" in rejection(guarded, "origin", "second:main")


def test_an_empty_repository_accepts_its_first_push(wiki):
    git(wiki.root.parent, "init", "-q", "--bare", "empty.git")
    Folder(wiki.root.parent / "empty.git").run("git-hook", "install", "pre-receive")
    wiki.pages(12)
    wiki.commit()
    wiki.git("push", "-q", "../empty.git", "main")


def test_verify_judges_a_pull_request_from_its_fork_with_the_settings_of_old(wiki):
    wiki.git("switch", "-qc", "request")
    wiki.pages(3)
    wiki.commit()
    wiki.git("switch", "-q", "main")
    wiki.pages(12, "Other")
    wiki.publish_approved()
    assert len(wiki.json("verify", "main", "request")["gate"]["counted"]) == 3
    assert len(wiki.json("verify", ZEROS, "request", "--ref", "request")["gate"]["counted"]) == 3
    wiki.edit("wikitool.toml", "threshold = 10", "threshold = 3")
    wiki.publish()
    wiki.run("verify", "main", "request", code=3)
    wiki.run("verify", "main", "nonsense", code=2)


@pytest.mark.long
def test_the_pre_push_hook_stops_a_plain_push_and_lets_publish_through(wiki):
    other = wiki.clone("other")
    other.page("Dam")
    other.publish()
    for _ in range(2):
        wiki.run("git-hook", "install", "pre-push")
    wiki.page("Otter")
    wiki.publish()
    wiki.pages(10)
    wiki.commit()
    assert "Mass-Update Gate" in wiki.git("push", check=False).err
    wiki.publish_approved()


def test_someone_elses_hook_is_not_overwritten(wiki):
    hook = wiki.hook("pre-push", "exit 0")
    assert "git-hook run pre-push" in wiki.run("git-hook", "install", "pre-push", code=2).err
    assert hook.read_text() == "#!/bin/sh\nexit 0\n"


@pytest.mark.long
def test_taking_back_half_of_an_approved_move_counts(guarded, ssh_key):
    guarded.pages(12)
    signed(guarded, ssh_key("listed"))
    guarded.run("mv", "concepts", "moved")
    signed(guarded, ssh_key("listed"), "--no-push")
    shutil.rmtree(guarded.root / "kb/moved")
    assert len(guarded.publish(code=3)["gate"]["counted"]) == 12
    guarded.commit()
    assert "12 counted files" in rejection(guarded)


@pytest.mark.parametrize("is_installed_first", [True, False])
def test_another_wiki_in_the_repository_does_not_disarm_the_hook(folder, is_installed_first):
    git(folder.root.parent, "init", "-q", "--bare", "remote.git")
    if is_installed_first:
        folder.remote.run("git-hook", "install", "pre-receive")
    folder.git("init", "-q")
    folder.run("init", "docs/w")
    folder.git("push", "-q", folder.remote.root, "main")
    if not is_installed_first:
        folder.remote.run("git-hook", "install", "pre-receive")
    folder.write("wikitool.toml", "[gate]\nthreshold = 1000")
    folder.commit()
    folder.git("push", "-q", folder.remote.root, "main")
    Folder(folder.root / "docs/w").pages(10)
    folder.commit()
    assert "10 counted files" in rejection(folder, folder.remote.root, "main")


def test_a_pull_request_may_be_approved_after_its_first_push(wiki):
    wiki.git("switch", "-qc", "topic\u3000one")
    first = wiki.page("First")
    wiki.publish()
    wiki.pages(10)
    wiki.publish_approved()
    assert wiki.json("verify", "origin/main", "HEAD")["gate"]["counted"] == [first]


@pytest.mark.long
def test_a_new_branch_meets_the_limits_that_the_server_will_apply(wiki):
    wiki.remote.run("git-hook", "install", "pre-receive")
    other = wiki.clone("other")
    other.edit("wikitool.toml", "threshold = 10", "threshold = 3")
    other.publish()
    wiki.git("switch", "-qc", "topic")
    wiki.pages(2)
    wiki.publish()
    wiki.remote.git("branch", "-qD", "topic")
    wiki.pages(2, "More")
    assert wiki.publish_approved()["pushed"]


def test_a_tag_carries_no_secret(guarded):
    guarded.git("tag", "fine")
    guarded.git("push", "-q", "origin", "fine")
    guarded.write("work/note.md", fake_key())
    guarded.commit()
    guarded.git("tag", "leaky")
    assert "secret" in rejection(guarded, "origin", "leaky")


def test_a_hook_is_not_installed_for_all_repositories(wiki, folder, monkeypatch):
    config = folder.write("config", f"[core]\nhooksPath = {folder.root}")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    assert "all your repositories" in wiki.run("git-hook", "install", "pre-push", code=2).err

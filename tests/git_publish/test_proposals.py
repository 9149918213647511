import hashlib
import subprocess

import pytest
from harness import ZEROS, Folder, fake_key, page

from wikitool.wiki.source_records import record_path

BRANCH = "refs/heads/wikitool/proposals/"


@pytest.fixture
def owner(wiki):
    return wiki.clone("owner")


def subjects(repository):
    return repository.git("log", "--format=%s", "main").splitlines()


def published(wiki):
    return wiki.remote.git("ls-tree", "-r", "--name-only", "main").splitlines()


def test_a_small_change_is_published_as_usual(wiki):
    wiki.pages(9)
    result = wiki.publish("--propose")
    assert (result["pushed"], result["proposal"]) == (True, None)


def test_a_gated_change_is_parked_and_the_next_task_publishes(wiki, owner):
    wiki.page("Old")
    wiki.publish()
    before = wiki.contents()
    paths = [*wiki.pages(9), wiki.page("Old", "Rewritten.")]
    wiki.git("add", paths[0])
    mine = {"work/plan.md": b"Mine.", ".env": b"Ignored."}
    for path, data in mine.items():
        wiki.write(path, data)
    token = wiki.publish("--propose", "--dry-run", code=3)["gate"]["token"]
    assert wiki.git("branch", "--list", "wikitool/*") == ""
    parked = wiki.propose()
    assert (parked["token"], parked["branch"]) == (token, f"wikitool/proposals/{parked['id']}")
    assert wiki.contents() == before | mine
    assert wiki.git("status", "--porcelain") == "?? work/"
    in_it = wiki.remote.git("diff", "--name-only", "main", parked["branch"]).splitlines()
    assert in_it == sorted(paths)
    assert [each["id"] for each in wiki.json("status")["proposals"]] == [parked["id"]]
    wiki.page("Next")
    assert wiki.publish("--propose")["pushed"]

    (listed,) = owner.json("proposal", "list")["proposals"]
    assert (listed["message"], listed["counted"], listed["token"]) == ("Update", in_it, token)
    shown = owner.run("proposal", "show", parked["id"]).out
    assert "{+Rewritten+}" in shown and f"proposal accept {parked['id']} --confirm {token}" in shown
    owner.page("Draft")
    owner.commit("Not ready")
    owner.page("Loose")
    owner.accept(parked, "--dry-run")
    assert paths[0] not in published(wiki)
    assert owner.accept(parked)["pushed"]
    assert {*paths, "kb/concepts/Next.md"} <= {*published(wiki)}
    assert not [path for path in published(wiki) if "Draft" in path or "Loose" in path]
    assert all(map(owner.has, [*paths, "kb/concepts/Draft.md", "kb/concepts/Loose.md"]))
    assert wiki.remote.git("for-each-ref", "--format=%(refname)") == "refs/heads/main"
    wiki.run("sync")
    wiki.run("index", "rebuild", "--check")
    assert wiki.git("branch", "--list", "wikitool/*") == ""
    assert owner.accept(parked, code=2)["error"]["code"] == "proposal-closed"


@pytest.mark.long
def test_unapproved_commits_are_parked_too_and_approved_ones_stay(wiki, owner):
    approved = wiki.pages(10, "Approved")
    wiki.publish("--no-push", "--confirm", wiki.publish(code=3)["gate"]["token"])
    wiki.pages(5, "Early")
    wiki.write("work/note.md", "Kept.")
    early = wiki.publish("--no-push")["commit"]
    wiki.pages(5, "Late")
    parked = wiki.propose()
    assert all(map(wiki.has, [*approved, "work/note.md"]))
    wiki.git("merge-base", "--is-ancestor", early, parked["branch"])
    assert wiki.publish()["pushed"]
    assert "Early" not in wiki.remote.git("log", "--name-only", "main")
    assert len(owner.accept(parked)["gate"]["counted"]) == 10
    assert len([path for path in published(wiki) if "concepts/" in path]) == 21


@pytest.mark.long
def test_a_parked_ignore_rule_goes_on_ignoring(wiki):
    wiki.pages(10)
    wiki.write(".gitignore", wiki.read(".gitignore") + "diary/\n")
    wiki.write("diary/monday.txt", "Private.")
    wiki.propose()
    assert wiki.git("status", "--porcelain") == "" and wiki.has("diary/monday.txt")


@pytest.mark.long
def test_a_failed_push_keeps_the_proposal_and_blocks_no_later_publish(wiki):
    hook = wiki.remote.hook("pre-receive", "! grep -q proposals")
    wiki.pages(10)
    failed = wiki.publish("--propose", code=5)
    branch = failed["proposal"]["branch"]
    assert "Page 0" in wiki.git("ls-tree", "-r", branch) and "not pushed" in wiki.run("status").out
    wiki.page("Next")
    assert wiki.publish("--propose", code=5)["pushed"]
    wiki.page("Last")
    assert "not pushed" in wiki.publish()["warnings"][0]
    hook.unlink()
    wiki.publish()
    assert wiki.remote.git("rev-parse", branch) == wiki.git("rev-parse", branch)


@pytest.mark.long
def test_a_branch_that_was_deleted_on_the_remote_is_not_pushed_again(wiki):
    wiki.pages(10)
    branch = wiki.propose()["branch"]
    wiki.remote.git("branch", "-D", branch)
    assert wiki.json("proposal", "list")["proposals"] == []
    wiki.publish()
    assert wiki.remote.git("branch", "--list", branch) == "" and wiki.git("rev-parse", branch)


@pytest.mark.long
def test_the_same_change_twice_is_one_proposal(wiki):
    wiki.pages(10)
    first = wiki.propose()
    wiki.pages(10)
    assert wiki.propose() == first


@pytest.mark.long
def test_parking_the_same_change_again_keeps_the_commits_that_led_to_it(wiki, owner):
    wiki.pages(10)
    first = wiki.propose()
    wiki.page("Page 0", "A draft that only this commit holds.")
    draft = wiki.commit()
    wiki.pages(10)
    second = wiki.propose()
    wiki.git("merge-base", "--is-ancestor", draft, second["branch"])
    owner.accept(first)
    (left,) = owner.json("proposal", "list")["proposals"]
    assert left["counted"] == []
    owner.accept(left)
    assert owner.json("proposal", "list")["proposals"] == []


@pytest.mark.parametrize("autocrlf", ["input", pytest.param("false", marks=pytest.mark.long)])
def test_parking_keeps_the_line_ends_that_git_would_convert(wiki, autocrlf):
    wiki.git("config", "core.autocrlf", autocrlf)
    wiki.pages(9)
    saved = b"one\r\ntwo\n"
    wiki.write("table.csv", saved)
    branch = wiki.propose()["branch"]
    holder = branch if autocrlf == "false" else "refs/wikitool/as-saved"
    show = ["git", "-C", wiki.root, "show", f"{holder}:table.csv"]
    assert subprocess.check_output(show) == saved and not wiki.has("table.csv")
    assert bool(wiki.git("for-each-ref", "refs/wikitool/")) == (autocrlf == "input")


def test_errors_are_not_parked(wiki):
    wiki.pages(10, body="[[Nowhere]]")
    assert wiki.publish("--propose", code=1)["proposal"] is None
    assert wiki.has("kb/concepts/Page 0.md")


@pytest.mark.long
def test_the_token_changes_only_with_the_proposals_own_files(wiki, owner):
    lines = "One.\n\nTwo.\n\nThree.\n\nFour."
    path = wiki.page("Shared", lines, updated="2020-01-01")
    wiki.publish()
    wiki.pages(9)
    wiki.page("Shared", f"{lines}\n\nParked.", updated="2020-01-03")
    parked = wiki.propose()
    wiki.page("Shared", f"{lines}\n\nPublished.", updated="2020-01-02")
    wiki.publish()
    assert owner.accept(parked, code=3)["error"]["code"] == "wrong-token"
    (listed,) = owner.json("proposal", "list")["proposals"]
    owner.accept(listed)
    both = f"{lines}\n\nPublished.\n\nParked."
    assert owner.read(path) == page("Shared", both, updated="2020-01-03")


@pytest.mark.long
def test_a_conflict_names_its_pages_and_a_without_that_works(wiki, owner):
    wiki.page("Shared")
    wiki.publish()
    wiki.pages(9)
    wiki.page("Shared", "Proposed.")
    wiki.propose()
    wiki.page("Shared", "Published.")
    wiki.publish()
    (listed,) = owner.json("proposal", "list")["proposals"]
    assert listed["conflicts"] == ["kb/concepts/Shared.md"]
    error = owner.accept(listed, code=5)["error"]
    command = owner.json("proposal", "show", listed["id"])["command"]
    assert "Shared.md" in error["message"] and command in error["hint"]
    owner.follow(command)
    assert "Published." in owner.read("kb/concepts/Shared.md") and owner.has(
        "kb/concepts/Page 0.md"
    )


@pytest.mark.long
def test_a_page_that_is_linked_since_cannot_be_deleted(wiki, owner):
    wiki.page("Doomed")
    wiki.publish()
    wiki.pages(9)
    wiki.run("rm", "Doomed")
    parked = wiki.propose()
    wiki.page("Fan", "[[Doomed]]")
    wiki.publish()
    hint = owner.accept(parked, code=1)["error"]["hint"]
    assert owner.follow(hint.splitlines()[-1])["left_out"] == ["kb/concepts/Doomed.md"]


@pytest.mark.long
def test_leaving_out_what_all_the_rest_needs_offers_the_whole(wiki):
    wiki.pages(10, body="[[Page 0]]")
    hint = wiki.accept(wiki.propose(), "--without", "Page 0", code=1)["error"]["hint"]
    assert wiki.follow(hint.splitlines()[-1])["verdict"] == "accepted"


@pytest.mark.long
def test_what_is_left_out_goes_in_groups_and_never_reaches_the_destination(wiki, owner):
    wiki.page("Before", "A page with enough words in it to be known again after its rename.")
    wiki.publish()
    wiki.run("mv", "Before", "After")
    source = wiki.source("Notes", "Unwanted words.")
    wiki.page("Citing", "Unwanted too.[^1]\n\n[^1]: [[Source - Notes]]")
    wiki.page("Linking", "[[Citing]]")
    wiki.pages(6)
    parked = wiki.propose()
    assert owner.accept(parked, "--without", "Nope", code=2)["error"]["code"] == "not-in-proposal"
    options = ("--without", source["raw"], "--without", "After")
    hint = owner.accept(parked, *options, code=1)["error"]["hint"]
    result = owner.follow(f"{hint.splitlines()[-1]} --reason 'Off topic'")
    pages = [f"kb/concepts/{name}.md" for name in ("After", "Before", "Citing", "Linking")]
    assert result["left_out"] == [*pages, source["page"], source["raw"]]
    assert len(result["gate"]["counted"]) == 6 and owner.has(pages[1])
    assert "Unwanted" not in wiki.remote.git("log", "-p", "main")
    later = wiki.clone("later", "--single-branch", "--no-tags")
    assert "Off topic" in later.run("status").out
    (recover,) = (line for line in later.read(result["note"]).splitlines() if "git fetch" in line)
    subprocess.run(recover, shell=True, cwd=later.root, check=True, capture_output=True)
    assert later.read(source["raw"]) == "Unwanted words."


@pytest.mark.long
def test_a_rejection_reaches_the_agent_and_its_source_is_not_ingested_again(wiki, owner):
    source = wiki.source("Notes", "Otters eat fish.")
    wiki.pages(8)
    parked = wiki.propose()
    again = wiki.source("Notes", "Otters eat fish.")
    assert (again["status"], again["proposal"]) == ("duplicate", parked["id"])
    assert wiki.source("Notes", "Other notes.")["raw"] != source["raw"]
    owner.run("proposal", "reject", parked["id"], "--reason", " ", code=2)
    owner.run("proposal", "reject", parked["id"], "--reason", f"Key {fake_key()}", code=1)
    owner.run("proposal", "reject", parked["id"], "--reason", "Too\nmany stubs")
    assert owner.json("proposal", "list")["proposals"] == []
    assert "Page 0" in wiki.remote.git("ls-tree", "-r", f"wikitool/kept/{parked['id']}")
    wiki.run("sync")
    status = wiki.json("status")
    assert status["feedback"][0]["text"].endswith("rejected: Too many stubs")
    assert status["proposals"] == []
    for clone in (wiki, wiki.clone("fresh")):
        assert clone.source("Notes", "Otters eat fish.")["proposal"] == parked["id"]


@pytest.mark.long
def test_a_remote_that_keeps_branches_and_takes_no_tags_loses_nothing(wiki, owner):
    wiki.remote.hook("pre-receive", "! grep -q refs/tags")
    wiki.pages(10)
    parked = wiki.propose()
    rejected = owner.json("proposal", "reject", parked["id"], "--reason", "No")
    assert rejected["kept"] == BRANCH + parked["id"] and wiki.remote.git(
        "rev-parse", parked["branch"]
    )
    assert wiki.json("proposal", "list")["proposals"] == []


@pytest.mark.long
def test_an_accept_that_loses_the_race_builds_on_the_winner(wiki, owner):
    wiki.pages(10)
    parked = wiki.propose()
    wiki.page("Winner")
    wiki.publish("--no-push")
    owner.hook("pre-push", f'rm "$0"; unset GIT_DIR; git -C "{wiki.root}" push -q')
    owner.accept(parked)
    assert owner.has("kb/concepts/Winner.md") and owner.has("kb/concepts/Page 0.md")
    owner.run("index", "rebuild", "--check")


@pytest.mark.long
def test_without_a_remote_all_of_it_works_in_one_clone(wiki):
    wiki.git("remote", "remove", "origin")
    wiki.pages(10)
    first = wiki.propose()
    wiki.pages(10, "Other")
    second = wiki.propose()
    wiki.page("Unpublished")
    wiki.accept(first)
    wiki.run("proposal", "reject", second["id"], "--reason", "No")
    assert wiki.json("status")["gate"]["counted"] == ["kb/concepts/Unpublished.md"]
    assert wiki.has("kb/concepts/Page 0.md") and wiki.git("branch", "--list", "wikitool/*") == ""


def test_a_proposal_is_no_published_state(wiki):
    wiki.pages(10)
    parked = wiki.propose()
    wiki.git("switch", "-q", parked["branch"])
    assert wiki.publish(code=5)["error"]["code"] == "proposal-branch"
    wiki.git("switch", "-qc", "side")
    wiki.publish(code=3)
    wiki.remote.run("verify", ZEROS, parked["branch"], "--ref", "side", code=3)
    wiki.remote.run("verify", "main", parked["branch"], "--ref", "main", code=3)
    wiki.remote.run("verify", ZEROS, parked["branch"], "--ref", BRANCH + "x")
    wiki.remote.run("verify", ZEROS, parked["branch"], "--ref", "wikitool/proposals-x", code=3)
    for ref in (parked["branch"], "main"):
        pull = wiki.json("verify", "origin/main", parked["branch"], "--ref", ref, code=3)
        assert "proposal accept" in pull["error"]["hint"]


def test_a_proposal_cannot_allow_its_own_secret(wiki):
    wiki.page("Leak", f"Key: {fake_key()}")
    wiki.edit("wikitool.toml", '"off"\n', '"off"\nsecret = "off"\n')
    assert wiki.publish("--propose", code=1)["findings"][0]["rule"] == "secret"
    commit = wiki.commit()
    refused = wiki.json("verify", ZEROS, commit, "--push", "--ref", BRANCH + "x", code=1)
    assert refused["findings"][0]["rule"] == "secret"


@pytest.mark.long
def test_only_counted_files_of_a_branch_made_by_hand_are_published(wiki, owner):
    wiki.pages(10)
    wiki.write("work/smuggled.md", "Outside the token.")
    wiki.git("push", "-q", "origin", f"{wiki.commit()}:{BRANCH}by-hand")
    owner.accept(owner.json("proposal", "list")["proposals"][0])
    assert owner.has("kb/concepts/Page 0.md") and "work/smuggled.md" not in published(wiki)


@pytest.mark.long
def test_a_signature_covers_what_ships_and_the_server_takes_it(wiki, owner, require_signatures):
    key = require_signatures(wiki)
    wiki.remote.run("git-hook", "install", "pre-receive")
    wiki.pages(12)
    parked = wiki.propose()
    assert owner.accept(parked, code=3)["error"]["code"] == "signature-needed"
    sign = ("approve", parked["token"], "--proposal", parked["id"], "--key", key)
    command = owner.json(*sign, "--without", "Page 0")["command"]
    for others in ([], ["--without", "Page 1"]):
        assert owner.accept(parked, *others, code=3)["error"]["code"] == "signature-needed"
    assert len(owner.follow(command)["gate"]["counted"]) == 11
    assert owner.json("history")["publishes"][0]["approved"]


def test_a_readers_flag_reaches_status_and_takes_nothing_along(wiki, owner):
    from wikitool import Wiki
    from wikitool.git_publish.feedback import flag

    owner.page("Draft")
    assert flag(Wiki(owner.root), "kb/concepts/Otter.md", "The year is wrong").pushed
    wiki.run("sync")
    assert "Otter.md: The year is wrong" in wiki.run("status").out
    assert subjects(wiki)[0] == "Flag kb/concepts/Otter.md" and not wiki.has("kb/concepts/Draft.md")


@pytest.mark.long
def test_in_a_larger_repository_only_the_wiki_is_parked(folder):
    folder.git("init", "-q")
    folder.run("init", "notes")
    wiki = Folder(folder.root / "notes")
    wiki.pages(5)
    folder.write("main.c", "int main;")
    code = folder.commit()
    wiki.pages(5, "More")
    wiki.write(".gitignore", wiki.read(".gitignore") + "*.key\n")
    wiki.write("my.key", "Private.")
    parked = wiki.propose()
    assert folder.git("rev-parse", "HEAD") == code and wiki.json("status")["gate"]["counted"] == []
    wiki.publish()
    assert len(wiki.accept(parked)["gate"]["counted"]) == 11
    assert folder.git("status", "--porcelain") == "" and folder.read("main.c") == "int main;"


@pytest.mark.long
def test_a_source_that_was_accepted_and_later_removed_can_be_ingested_again(wiki):
    wiki.source("Notes", "Otters eat fish.")
    wiki.pages(8)
    wiki.accept(wiki.propose(), "--without", "Page 0")
    wiki.run("sources", "remove", "Source - Notes")
    wiki.publish()
    assert wiki.source("Notes", "Otters eat fish.")["status"] == "new"


@pytest.mark.parametrize(
    "command",
    [
        ("mv", "Otter#Diet", "Otter Diet"),
        pytest.param(("merge", "Otter", "Mammals"), marks=pytest.mark.long),
    ],
)
def test_leaving_out_where_text_moved_to_keeps_it_where_it_was(wiki, command):
    wiki.page("Otter", "## Diet\n\nThey eat urchins and crabs every day.\n\n## Range\n\nCoasts.")
    wiki.page("Mammals", "Warm animals.")
    wiki.publish()
    wiki.run(*command)
    paths = wiki.pages(10)
    accepted = wiki.accept(wiki.propose(), "--without", command[-1])
    assert accepted["gate"]["counted"] == paths
    assert "urchins" in wiki.remote.git("show", "main:kb/concepts/Otter.md")


def test_a_new_sources_record_goes_with_its_raw_file_and_counts_only_later(wiki):
    records = {}
    for raw in ("raw/census.txt", "raw/rumour.txt"):
        wiki.write(raw, raw)
        records[raw] = record_path(raw)
        wiki.write(
            records[raw], f"raw: {raw}\nsha256: {hashlib.sha256(raw.encode()).hexdigest()}\n"
        )
    wiki.pages(8)
    stopped = wiki.publish("--propose", code=3)
    assert len(stopped["gate"]["counted"]) == 10
    assert wiki.git("status", "--porcelain") == ""
    wiki.accept(stopped["proposal"], "--without", "raw/rumour.txt")
    kept = records["raw/census.txt"]
    assert [path for path in published(wiki) if path.startswith("work/sources/")] == [kept]
    wiki.write(kept, wiki.read(kept) + "status: retracted\n")
    assert wiki.publish("--dry-run")["gate"]["counted"] == [kept]


def test_a_token_and_a_review_cover_a_new_sources_record(wiki):
    raw, record = "raw/census.txt", record_path("raw/census.txt")
    wiki.write(raw, raw)
    wiki.write(record, f"raw: {raw}\nsha256: {hashlib.sha256(raw.encode()).hexdigest()}\n")
    wiki.pages(9)
    token = wiki.publish(code=3)["gate"]["token"]
    assert record in [file["path"] for file in wiki.json("review")["files"]]
    wiki.write(record, wiki.read(record) + "status: retracted\n")
    assert wiki.publish("--confirm", token, code=3)["gate"]["token"] != token

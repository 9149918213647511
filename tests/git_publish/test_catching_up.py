import pytest


def limit_unreviewed(wiki, limit=12):
    wiki.edit("wikitool.toml", "[gate]\n", f"[gate]\nunreviewed = {limit}\n")
    wiki.publish()


def server_says(wiki, code):
    """Commit with plain git, and judge that as the server would."""
    tip = wiki.commit()
    wiki.run("verify", "origin/main", tip, "--push", code=code)


@pytest.mark.long
def test_history_lists_publishes_and_follows_a_page_through_its_renames(wiki):
    wiki.page("Otter", "A page with enough words in it to be known again after its rename.")
    first = wiki.publish()["commit"]
    wiki.pages(5)
    wiki.publish("--no-push")
    wiki.pages(5, "More")
    wiki.publish_approved()
    wiki.run("mv", "Otter", "Lutra")
    last = wiki.publish()["commit"]
    wiki.write("work/note.md", "No publish of the wiki.")
    wiki.publish()
    wiki.page("Unpublished")
    wiki.publish("--no-push")
    listed = wiki.json("history", "--since", first)["publishes"]
    assert [(len(each["pages"]), each["approved"]) for each in listed] == [
        (1, False),
        (5, True),
        (5, True),
    ]
    assert [listed[0][key] for key in ("commit", "subject", "author")] == [last, "Update", "Test"]
    for name in ("Lutra", "Otter", "kb/concepts/Lutra.md"):
        assert [each["commit"] for each in wiki.json("history", name)["publishes"]] == [last, first]
    assert wiki.json("history", "--limit", 1)["more"]
    assert len(wiki.json("history", "--since", "7d")["publishes"]) == 5
    assert wiki.json("history", "--since", "2099-01-01")["publishes"] == []
    for bad in (["Nope"], ["--since", "soon"], ["--since", "2026-13-01"], ["--since", "HEAD"]):
        wiki.run("history", *bad, code=2)


def test_the_default_mark_is_what_the_clone_had_and_takes_no_work_along(wiki):
    owner = wiki.clone("owner")
    had = owner.git("rev-parse", "HEAD")
    wiki.page("Unread")
    unread = wiki.publish()["commit"]
    owner.page("Draft")
    assert owner.json("review", "--mark-seen")["seen"] == had
    assert owner.has("kb/concepts/Unread.md")
    assert wiki.remote.git("diff", "--name-only", unread, "main") == ""
    review = wiki.json("review", "--since", "seen")
    assert review["gate"]["counted"] == ["kb/concepts/Unread.md"]
    owner.follow(review["command"])
    assert wiki.json("history", "--since", "seen")["publishes"] == []


@pytest.mark.long
def test_unreviewed_files_add_up_until_a_person_marks_them_seen(wiki):
    wiki.pages(9, "Before the setting")
    wiki.publish()
    limit_unreviewed(wiki)
    owner = wiki.clone("owner")
    wiki.pages(9)
    wiki.publish()
    wiki.pages(9, body="The same files count once.")
    wiki.publish()
    wiki.run("mv", "Page 0", "Renamed")
    wiki.pages(2, "More")
    assert wiki.publish()["gate"]["unreviewed"] == {"files": 11, "limit": 12}
    wiki.page("Twelfth")
    assert "a person must approve" in wiki.run("status").out
    server_says(wiki, 3)
    wiki.publish_approved()
    wiki.write("work/note.md", "Never stopped.")
    wiki.publish()
    wiki.page("Thirteenth")
    assert "unreviewed" in wiki.publish(code=3)["error"]["message"]
    owner.follow(owner.json("review", "--since", "seen")["command"])
    assert wiki.publish()["gate"]["unreviewed"]["files"] == 1


@pytest.mark.parametrize(
    ("line", "code"), [("unreviewed = 13\n", 3), ("", 3), ("unreviewed = 5\n", 0)]
)
def test_raising_or_removing_the_limit_is_a_loosening(wiki, line, code):
    limit_unreviewed(wiki)
    wiki.edit("wikitool.toml", "unreviewed = 12\n", line)
    wiki.publish(code=code)


@pytest.mark.long
def test_neither_a_false_approval_nor_switching_off_and_on_restarts_the_count(wiki):
    limit_unreviewed(wiki)
    wiki.pages(9)
    wiki.commit(f"Nine\n\nWikitool-Approval: v1 main {'0' * 64}")
    wiki.edit("wikitool.toml", "unreviewed", "#unreviewed")
    wiki.commit()
    wiki.edit("wikitool.toml", "#unreviewed", "unreviewed")
    wiki.commit()
    wiki.git("push", "-q")
    wiki.pages(3, "More")
    server_says(wiki, 3)


@pytest.mark.long
def test_a_merge_that_takes_pages_back_counts_them(wiki):
    limit_unreviewed(wiki)
    old = wiki.git("rev-parse", "HEAD")
    wiki.pages(9)
    wiki.run("review", "--mark-seen", wiki.publish()["commit"])
    merge = wiki.git("commit-tree", f"{old}^{{tree}}", "-p", "HEAD", "-p", old, "-m", "Merge")
    wiki.git("merge", "-q", "--ff-only", merge)
    wiki.git("push", "-q")
    assert wiki.json("status")["gate"]["unreviewed"]["files"] == 9


@pytest.mark.long
def test_with_approvers_only_a_signed_mark_counts(wiki, require_signatures, ssh_key):
    key = require_signatures(wiki)
    limit_unreviewed(wiki)
    wiki.pages(9)
    seen = wiki.publish()["commit"]
    assert wiki.json("review", "--mark-seen", code=3)["error"]["code"] == "signature-needed"
    wiki.run("review", "--mark-seen", "--key", ssh_key("stranger"), code=3)
    wiki.commit(f"Forged\n\nWikitool-Seen: v1 {seen}")
    wiki.git("push", "-q")
    wiki.pages(3, "More")
    server_says(wiki, 3)
    wiki.run("review", "--mark-seen", "--key", key)
    server_says(wiki, 0)


@pytest.mark.long
def test_a_shallow_clone_counts_the_whole_history(wiki):
    limit_unreviewed(wiki)
    wiki.pages(9)
    wiki.publish()
    shallow = wiki.clone("shallow", "--depth", "1")
    shallow.pages(3, "More")
    shallow.propose()


def test_a_review_that_starts_after_the_mark_warns_of_what_a_new_mark_would_skip(wiki):
    marked = wiki.json("review", "--mark-seen")["commit"]
    wiki.page("Unread")
    later = wiki.publish()["commit"]
    assert "unread changes to 1 file," in wiki.json("review", "--since", later)["warnings"][0]
    assert not wiki.json("review", "--since", marked).get("warnings")


def test_a_mark_of_an_older_commit_leaves_the_later_mark(wiki):
    older = wiki.git("rev-parse", "HEAD")
    wiki.page("Otter")
    later = wiki.publish()["commit"]
    mark = wiki.json("review", "--mark-seen", later)["commit"]
    assert f"{later[:10]} is marked as seen already" in wiki.run("review", "--mark-seen", older).out
    assert wiki.remote.git("rev-parse", "main") == mark


def test_a_review_that_is_cut_keeps_edits_to_old_claims_and_counts_the_rest(wiki):
    wiki.page("Zebra", "Zebras are found in the open grassland of southern Africa.")
    start = wiki.publish()["commit"]
    filler = "\n\n".join(f"Remark {n} " + "goes on at some length " * 20 for n in range(4))
    wiki.pages(8, body=filler)
    wiki.edit("kb/concepts/Zebra.md", "are found", "are not found")
    wiki.write(
        "kb/concepts/Zebra.md", wiki.read("kb/concepts/Zebra.md") + f"\n## More\n\n{filler * 5}"
    )
    wiki.publish()
    review = wiki.json("review", "--since", start)
    text = wiki.run("review", "--since", start).out
    assert "{+not +}" in text or "{+ not+}" in text
    assert 0 < review["not_shown"] < 9
    assert f"{review['not_shown']} changed files not shown" in text.splitlines()[-2]

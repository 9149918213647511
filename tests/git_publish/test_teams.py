from concurrent.futures import ThreadPoolExecutor

import pytest

LINES = "One.\n\nTwo.\n\nThree.\n\nFour.\n\nFive."


@pytest.fixture
def pair(wiki):
    wiki.page("Otter", LINES)
    wiki.publish()
    return wiki, wiki.clone("other")


def assert_sound(wiki, log_lines):
    fresh = wiki.clone("fresh")
    fresh.run("lint")
    fresh.run("index", "rebuild", "--check")
    assert fresh.read("kb/log.md").count("\n* ") == log_lines
    return fresh


@pytest.mark.long
@pytest.mark.parametrize(
    ("clones", "ingests"), [(3, 1), pytest.param(8, 5, marks=pytest.mark.long)]
)
def test_many_clones_publish_ingests_at_once(wiki, clones, ingests):
    def work(clone):
        for number in range(ingests):
            name = f"{clone.root.name}-{number}"
            source = clone.root.parent / f"{name}.txt"
            source.write_text(f"Finding {name}.")
            clone.spawn("ingest", source)
            clone.page(f"On {name}", f'A claim.[^1]\n\n[^1]: [[Source - {name}]] "Finding {name}"')
            clone.spawn("publish", "-m", "Ingest")

    with ThreadPoolExecutor(clones) as pool:
        list(pool.map(work, [wiki.clone(f"clone{number}") for number in range(clones)]))
    fresh = assert_sound(wiki, log_lines=clones * ingests)
    assert len(fresh.json("sources", "list")["sources"]) == clones * ingests
    assert fresh.git("rev-list", "--merges", "HEAD") == ""


@pytest.mark.long
@pytest.mark.parametrize("with_attributes", [True, False])
def test_two_clones_with_one_message_keep_both_sources_and_log_lines(wiki, with_attributes):
    if not with_attributes:
        wiki.write(".gitattributes", "")
        wiki.commit()
        wiki.git("push", "-q")
    other = wiki.clone("other")
    for clone in (other, wiki):
        for round_ in range(2):
            clone.source(f"{clone.root.name} {round_}", f"By {clone.root.name}, {round_}.")
            clone.publish("--no-push")
        clone.publish()
    assert assert_sound(wiki, log_lines=4).read("kb/provenance.md").count("SHA-256") == 4
    assert wiki.git("status", "--porcelain") == ""


def test_an_approval_survives_unrelated_upstream_work(pair):
    wiki, other = pair
    wiki.pages(10)
    token = wiki.publish(code=3)["gate"]["token"]
    other.page("Dam")
    other.publish()
    assert len(wiki.publish("--confirm", token)["gate"]["counted"]) == 10
    assert_sound(wiki, log_lines=3)


def test_an_approval_survives_a_plain_pull(pair):
    wiki, other = pair
    wiki.pages(10)
    wiki.publish("--no-push", "--confirm", wiki.publish(code=3)["gate"]["token"])
    other.page("Dam")
    other.publish()
    wiki.git("pull", "-q", "--no-rebase", "--no-edit")
    wiki.remote.run("git-hook", "install", "pre-receive")
    wiki.publish()
    assert_sound(wiki, log_lines=4)


@pytest.mark.parametrize("is_merged", [False, True])
def test_an_upstream_change_to_a_counted_file_voids_the_approval(pair, is_merged):
    wiki, other = pair
    wiki.pages(9)
    wiki.edit("kb/concepts/Otter.md", "One.", "Uno.")
    token = wiki.publish(code=3)["gate"]["token"]
    other.edit("kb/concepts/Otter.md", "Five.", "Cinco.")
    other.publish()
    if is_merged:
        wiki.publish("--no-push", "--confirm", token)
        wiki.git("pull", "-q", "--no-rebase", "--no-edit")
    refused = wiki.publish("--confirm", token, code=3)
    assert len(refused["gate"]["counted"]) == 10 and refused["gate"]["token"] != token
    wiki.publish("--confirm", refused["gate"]["token"])
    assert {"Uno.", "Cinco."} <= set(wiki.remote.git("show", "main:kb/concepts/Otter.md").split())


@pytest.mark.long
def test_a_real_conflict_names_the_page_leaves_the_work_safe_and_has_a_way_out(pair):
    wiki, other = pair
    other.edit("kb/concepts/Otter.md", "Two.", "Theirs.")
    other.publish()
    wiki.edit("kb/concepts/Otter.md", "Two.", "Ours.")
    error = wiki.publish(code=5)["error"]
    assert "kb/concepts/Otter.md" in error["message"] and "git pull --no-rebase" in error["hint"]
    assert "Ours." in wiki.read("kb/concepts/Otter.md") and wiki.git("status", "--porcelain") == ""
    wiki.git("pull", "--no-rebase", check=False)
    wiki.page("Otter", "Both.")
    wiki.git("commit", "-qa", "--no-edit")
    other.page("Dam")
    other.publish()
    wiki.publish()
    assert "Both." in assert_sound(wiki, log_lines=5).read("kb/concepts/Otter.md")


@pytest.mark.long
def test_two_sources_with_one_name_are_parted_by_renaming_one(pair):
    wiki, other = pair
    other.source("Notes", "Theirs.")
    other.publish()
    wiki.source("Notes", "Ours.")
    wiki.page("Dam", '[^1]\n\n[^1]: [[Source - Notes]] "Ours"')
    assert "raw/notes.txt" in wiki.publish(code=5)["error"]["message"]
    wiki.apply(
        {"move": "Source - Notes", "to": "Source - Our Notes"},
        {"move": "raw/notes.txt", "to": "our-notes"},
    )
    wiki.publish()
    fresh = assert_sound(wiki, log_lines=4)
    assert (fresh.read("raw/notes.txt"), fresh.read("raw/our-notes.txt")) == ("Theirs.", "Ours.")
    wiki.run("revert", "HEAD")
    assert wiki.has("raw/notes.txt") and not wiki.has("raw/our-notes.txt")


def test_two_ingests_into_one_page_are_merged_and_can_be_taken_back(pair):
    wiki, other = pair
    for clone, day in ((other, "2020-01-02"), (wiki, "2020-01-01")):
        name = clone.root.name
        clone.source(name, f"Seen by {name}.")
        note = f'[^1]: [[Source - {name}]] "Seen by {name}"'
        clone.page("Otter", f"{LINES}\n\nSeen by {name}.[^1]\n\n{note}", updated=day)
        clone.publish()
    text = wiki.read("kb/concepts/Otter.md")
    assert "Seen by wiki.[^2]" in text and "[^2]: [[Source - wiki]]" in text
    assert "Seen by other.[^1]" in text and "2020-01-02" in text
    wiki.run("revert", "HEAD~")
    assert "other" not in wiki.read("kb/concepts/Otter.md")
    wiki.publish()


@pytest.mark.long
@pytest.mark.parametrize("renamer", [0, 1])
def test_a_mark_keeps_its_footnote_on_a_page_that_one_side_renamed(pair, renamer):
    wiki, other = pair
    pair[renamer].run("mv", "Otter", "Lutra")
    names = ["Lutra" if each == renamer else "Otter" for each in (0, 1)]
    other.apply({"append": names[1], "body": "Theirs.[^1]\n\n[^1]: A film"})
    other.publish()
    wiki.apply({"append": names[0], "body": "Ours.[^1]\n\n[^1]: A book"})
    wiki.publish("--no-push")
    wiki.edit(f"kb/concepts/{names[0]}.md", "Two.", "Two.[^1]")
    wiki.run("sync")
    text = wiki.read("kb/concepts/Lutra.md")
    assert "Two.[^2]" in text and "[^2]: A book" in text


@pytest.mark.long
@pytest.mark.parametrize("keeps_it", [True, False])
def test_a_remote_that_began_with_a_readme_has_two_ways_out(wiki, keeps_it):
    host = wiki.clone("host")
    host.git("switch", "-q", "--orphan", "fresh")
    host.write("README.md", "Made by the host.")
    host.commit()
    host.git("push", "-qf", "origin", "fresh:main")
    hint = wiki.json("sync", code=5)["error"]["hint"]
    if keeps_it:
        wiki.git(*hint.split("`")[1].split()[1:])
        assert wiki.publish_approved()["pushed"]
    else:
        wiki.git("init", "-q", "--bare", "../empty.git")
        wiki.git("remote", "set-url", "origin", "../empty.git")
        assert wiki.publish()["pushed"]


@pytest.mark.long
def test_what_a_squash_has_published_and_edited_is_not_added_again(pair):
    wiki, other = pair
    wiki.edit("kb/concepts/Otter.md", "Five.", "Five.\n\nSix.")
    wiki.publish("--no-push")
    other.git("pull", "-q", "--squash", wiki.root, "main")
    other.edit("kb/concepts/Otter.md", "Six.", "Seis.")
    other.git("commit", "-qa", "--no-edit")
    other.git("push", "-q")
    assert wiki.json("sync", code=5)["error"]["code"] == "conflict"


def test_a_link_to_a_page_that_upstream_renamed_is_caught_before_the_push(pair):
    wiki, other = pair
    other.run("mv", "Otter", "Otters")
    theirs = other.publish()["commit"]
    wiki.page("Dam", "See [[Otter]].")
    (finding,) = wiki.publish(code=1)["findings"]
    assert (
        "did you mean [[Otters]]" in finding["message"]
        and wiki.remote.git("rev-parse", "main") == theirs
    )


def test_an_edit_follows_a_page_that_upstream_renamed(pair):
    wiki, other = pair
    other.run("mv", "Otter", "kb/entities/")
    other.publish()
    wiki.edit("kb/concepts/Otter.md", "Five.", "Cinco.")
    wiki.publish()
    assert "Cinco." in assert_sound(wiki, log_lines=3).read("kb/entities/Otter.md")


def test_sync_keeps_unpushed_and_uncommitted_work_and_pushes_nothing(pair):
    wiki, other = pair
    other.edit("kb/concepts/Otter.md", "One.", "Uno.")
    other.page("Theirs")
    theirs = other.publish()["commit"]
    wiki.page("Committed")
    wiki.publish("--no-push")
    wiki.edit("kb/concepts/Otter.md", "Five.", "Cinco.")
    wiki.page("Draft")
    wiki.run("index", "rebuild")
    assert wiki.json("sync", "--dry-run")["commits"] == 1 and not wiki.has("kb/concepts/Theirs.md")
    assert wiki.json("sync")["changed"] == ["kb/concepts/Otter.md", "kb/concepts/Theirs.md"]
    assert {"Uno.", "Cinco."} <= set(wiki.read("kb/concepts/Otter.md").split())
    assert wiki.remote.git("rev-parse", "main") == theirs == wiki.git("rev-parse", "HEAD~")
    assert [path.split("/")[-1] for path in wiki.publish()["gate"]["counted"]] == [
        "Committed.md",
        "Draft.md",
        "Otter.md",
    ]


def test_sync_leaves_conflicting_uncommitted_work_untouched(pair):
    wiki, other = pair
    other.edit("kb/concepts/Otter.md", "Two.", "Theirs.")
    other.publish()
    wiki.edit("kb/concepts/Otter.md", "Two.", "Ours.")
    before = wiki.contents()
    assert "kb/concepts/Otter.md" in wiki.json("sync", code=5)["error"]["message"]
    assert wiki.contents() == before


@pytest.mark.parametrize(
    ("theirs", "mine"), [("cache", "cache"), ("cache", "cache/x"), ("cache/x", "cache")]
)
def test_sync_does_not_overwrite_an_ignored_file(pair, theirs, mine):
    wiki, other = pair
    other.write(theirs, "Theirs.")
    other.publish()
    wiki.write(".git/info/exclude", "cache\n")
    wiki.write(mine, "Mine.")
    wiki.run("sync", code=5)
    assert wiki.read(mine) == "Mine."


@pytest.mark.long
def test_revert_prepares_the_inverse_keeps_later_edits_and_meets_the_gate(pair):
    wiki, _ = pair
    wiki.pages(9)
    wiki.edit("kb/concepts/Otter.md", "One.", "Uno.")
    big = wiki.publish_approved()["commit"]
    wiki.edit("kb/concepts/Otter.md", "Five.", "Cinco.")
    wiki.publish()
    wiki.run("revert", big)
    assert {"One.", "Cinco."} <= set(wiki.read("kb/concepts/Otter.md").split())
    assert len(wiki.publish_approved()["gate"]["counted"]) == 10
    assert not assert_sound(wiki, log_lines=4).has("kb/concepts/Page 0.md")


def test_revert_writes_nothing_when_a_later_edit_is_in_the_way(pair):
    wiki, _ = pair
    wiki.edit("kb/concepts/Otter.md", "One.", "Uno.")
    before = wiki.contents()
    assert "Otter.md" in wiki.run("revert", "HEAD", code=5).err and wiki.contents() == before
    wiki.run("revert", "nonsense", code=2)


@pytest.mark.long
def test_a_pull_request_that_conflicts_in_generated_files_is_mended_in_a_clone(wiki):
    other = wiki.clone("other")
    other.git("switch", "-qc", "second")
    for clone, name in ((wiki, "First"), (other, "Second")):
        clone.page(name)
        clone.publish()
    as_a_host_merges = ("merge-tree", "--write-tree", "--name-only", "main", "second")
    assert "kb/log.md" in wiki.remote.git(*as_a_host_merges, check=False).out
    other.git("pull", "--no-rebase", "--no-edit", "origin", "main")
    other.publish()
    wiki.remote.git(*as_a_host_merges)
    other.run("index", "rebuild", "--check")
    other.run("verify", "origin/main", "HEAD", "--ref", "second")

import hashlib

import documents
import pytest

SOURCE = "Notes\n\nThe count is 120 in the north. Otters do not eat plants, and they rest by day.\n"


def cite(wiki, quotation, source="Source - Notes", title="Otter"):
    return wiki.page(title, f'A claim.[^1]\n\n[^1]: [[{source}]] "{quotation}"')


@pytest.fixture
def noted(wiki):
    wiki.source("Notes", SOURCE)
    return wiki


@pytest.mark.parametrize(
    ("quotation", "rule", "shown"),
    [
        ("the COUNT is *120*", None, ""),
        ("The count … they rest by day", None, ""),
        ("The count is 12", "quote-not-found", 'closest, at line 3: "The count is 120'),
        ("Otters do eat plants", "quote-not-found", "do not eat"),
        ("Otters do … eat plants", "quote-unchecked", 'leaves out "not"'),
    ],
)
def test_a_quotation_is_checked_against_its_source(noted, quotation, rule, shown):
    cite(noted, quotation)
    findings = [
        f for f in noted.json("lint", code=None)["findings"] if f["rule"].startswith("quote")
    ]
    assert [(f["rule"], f["line"], shown in f["message"]) for f in findings] == [
        (rule, 8, True)
    ] * bool(rule)
    noted.publish(code=int(rule == "quote-not-found"))


def test_a_raw_file_without_a_page_can_be_cited(wiki):
    wiki.write("raw/dropped.txt", SOURCE)
    cite(wiki, "The count is 21", "raw/dropped.txt")
    assert wiki.findings("quote-not-found")


@pytest.mark.long
def test_a_source_without_text_is_unchecked_and_never_a_pass(wiki):
    wiki.source("Notes", documents.scanned_pdf(), "--keep-unreadable")
    wiki.page("Plain", "Anything.", type="source")
    cite(wiki, "Anything")
    cite(wiki, "Anything", "Plain", "Dam")
    assert len(wiki.findings("quote-unchecked")) == 2 and wiki.json("status")["verified"] == 0


def test_a_source_page_cannot_point_at_a_file_that_may_be_edited(noted):
    noted.write("work/notes.txt", SOURCE)
    noted.edit("kb/sources/Source - Notes.md", "raw/notes.txt", "work/notes.txt")
    assert "not in a source root" in noted.publish(code=1)["findings"][0]["message"]


@pytest.mark.parametrize("cover_up", ["none", "hash", "hash and name", "committed", "deleted"])
def test_an_edited_source_blocks_a_publish_and_can_be_restored(noted, cover_up):
    noted.publish()
    original, page = noted.contents(), "kb/sources/Source - Notes.md"
    noted.write("raw/notes.txt", "Edited.")
    if cover_up not in ("none", "deleted"):
        noted.edit(
            page, *(hashlib.sha256(text.encode()).hexdigest() for text in (SOURCE, "Edited."))
        )
    if cover_up == "hash and name":
        noted.git("mv", "raw/notes.txt", "raw/other.txt")
        noted.edit(page, "notes.txt", "other.txt")
    if cover_up == "committed":
        noted.commit()
    if cover_up == "deleted":
        (noted.root / "raw/notes.txt").unlink()
    assert [f["rule"] for f in noted.publish(code=1)["findings"]] == ["raw-modified"]
    assert noted.findings("raw-modified")
    noted.run("sources", "restore", "Source - Notes")
    assert cover_up == "deleted" or [file.read_text() for file in noted.root.glob("work/*")] == [
        "Edited."
    ]
    assert (
        cover_up == "hash and name"
        or {p: noted.contents()[p] for p in (page, "raw/notes.txt")}.items() <= original.items()
    )
    noted.publish()


def test_a_source_is_restored_even_before_its_first_publish(noted):
    noted.write("raw/notes.txt", "Edited.")
    assert "sources restore" in noted.run("ingest", "raw/notes.txt", code=2).err
    noted.run("sources", "restore", "Notes")
    assert noted.read("raw/notes.txt") == SOURCE


def test_superseding_keeps_both_versions_and_says_which_quotations_hold(noted):
    cite(noted, "count is 120")
    cite(noted, "they rest by day", title="Sleep")
    new = noted.source("Notes", SOURCE.replace("120", "210"), "--supersedes", "Source - Notes")
    assert (new["id"], noted.read("raw/notes.txt")) == ("Source - Notes 2", SOURCE)
    verdicts = [f["message"].partition("; ")[2] for f in noted.findings("superseded-source")]
    assert verdicts == [
        'the quotation no longer holds; closest, at line 3: "The count is 210 in the north."',
        "the quotation still holds",
    ]
    noted.publish()


def test_removing_a_source_is_a_counted_deletion_that_names_unsupported_pages(noted):
    noted.source("Other", "More.")
    alone = cite(noted, "count is 120")
    both = noted.page("Dam", sources="[Source - Notes, Source - Other]")
    noted.publish()
    assert noted.json("sources", "remove", "Source - Notes")["notes"] == [
        f"left without support: {alone}",
        f"mend the citations in: {both}, {alone}",
    ]
    blocked = noted.publish(code=1)
    assert blocked["gate"]["counted"] == ["kb/sources/Source - Notes.md", "raw/notes.txt"]
    assert {f["rule"] for f in blocked["findings"]} == {"broken-citation"}


def test_provenance_and_status_count_pages_and_verified_quotations(noted):
    assert noted.findings("unused-source")
    cite(noted, "count is 120")
    cite(noted, "count is 12", title="Dam")
    assert noted.json("sources", "rebuild-index")["changed"] == ["kb/provenance.md"]
    assert "* Quotations: 1 of 2 verified\n* Cited by 2 pages\n" in noted.read("kb/provenance.md")
    status = noted.json("status")
    assert (status["pages_per_source"], status["verified"], status["quotations"]) == (
        {"Source - Notes": 2},
        1,
        2,
    )
    assert "2 pages, 1 of 2 quotations verified" in noted.run("sources", "list").out
    assert not noted.findings("unused-source")


def test_a_source_cannot_be_swapped_for_a_pointer_or_under_its_moved_page(noted):
    noted.publish()
    old, new = (hashlib.sha256(text.encode()).hexdigest() for text in (SOURCE, "Edited."))
    noted.write(
        "raw/notes.txt", f"version https://git-lfs.github.com/spec/v1\noid sha256:{old}\nsize 9\n"
    )
    assert noted.publish(code=1)["findings"][0]["rule"] == "raw-modified"
    noted.run("mv", "raw/notes.txt", "other", code=2)
    noted.write("raw/notes.txt", SOURCE)
    noted.apply(
        {"move": "Source - Notes", "to": "kb/moved/"}, {"move": "raw/notes.txt", "to": "other"}
    )
    noted.write("raw/other.txt", "Edited.")
    noted.edit("kb/moved/Source - Notes.md", old, new)
    assert noted.publish(code=1)["findings"][0]["rule"] == "raw-modified"


def test_a_removed_sources_names_are_not_reused_before_that_is_published(noted):
    noted.publish()
    noted.run("sources", "remove", "Notes")
    assert noted.source("Notes", "Other text.")["id"] == "Source - Notes 2"
    noted.publish()


def test_a_wrong_encoding_on_record_does_not_turn_the_check_off(noted):
    noted.run("touch", "Source - Notes", "--set", "encoding=nonsense")
    cite(noted, "The count is 12")
    assert noted.findings("quote-not-found")

"""In a wiki with a style of its own, a source's record lies in `work/sources/` and does its job."""

from hashlib import sha256

import pytest
from harness import Folder, git
from sites import running_site

_TEXT = "The census counted 120 otters in the bay. They eat urchins and crabs.\n"
_PAGE = "wiki/sources/census.md"


@pytest.fixture
def house(folder, tmp_path_factory):
    """With one ingested source, its summary, and a page that cites it."""
    for name in ("seal", "mink", "vole"):
        folder.write(f"raw/{name}-count.md", f"We counted the {name}.\n")
        folder.write(
            f"wiki/sources/{name}-count.md",
            f"---\ntype: source\nsource_file: raw/{name}-count.md\ndate: 2019-01-01\n---\n"
            f"**Raw file:** `raw/{name}-count.md`\n\n## Gist\n\nA count.\n",
        )
        folder.write(f"wiki/topics/{name}.md", f"It swims ([[{name}-count]]).\n")
    folder.git("init", "-q")
    folder.commit()
    folder.origin = tmp_path_factory.mktemp("inbox") / "census.md"
    folder.origin.write_text(_TEXT)
    folder.run("ingest", folder.origin, "--published", "2024-03-01")
    body = "The bay has 120 otters ([[census]]).\n\nThey eat crabs ([[census]]).\n"
    folder.apply(
        {"replace": "census", "section": "Gist", "body": "It counted 120 otters. They eat crabs."},
        {"create": "Otter", "type": "concept", "body": body},
    )
    return folder


def supports(wiki, page):
    return [claim["support"] for claim in wiki.json("claims", page)["claims"]]


def records(wiki):
    return sorted((wiki.root / "work/sources").glob("*"))


def test_the_page_has_only_the_houses_fields_and_the_record_does_not_count(house):
    assert house.read(_PAGE).startswith(
        "---\ntype: source\nsource_file: raw/census.md\ndate: 2024-03-01\n---\n"
        "**Raw file:** `raw/census.md`\n\n## Gist\n"
    )
    assert "urchins" in house.run("show", "census").out
    counted = {".gitattributes", "raw/census.md", _PAGE, "wiki/topics/otter.md"}
    assert set(house.publish()["gate"]["counted"]) == counted
    assert "work/sources" not in house.read("wiki/index.md") + house.run("status").out
    house.run("verify", "HEAD~", "HEAD")


@pytest.mark.long
def test_a_second_clone_guards_the_source_also_if_its_hash_is_edited(house, tmp_path_factory):
    house.publish()
    other = Folder(tmp_path_factory.mktemp("other"))
    git(other.root, "clone", "-q", str(house.root), ".")
    assert other.json("ingest", house.origin)["sources"][0]["status"] == "duplicate"
    other.write("raw/census.md", "It counted 999 otters.")
    assert other.findings("raw-modified")
    other.run("sources", "restore", "census")
    assert other.read("raw/census.md") == _TEXT

    # Nor can the page be given another file, by a record that is written anew.
    other.run("sources", "remove", "census")
    other.source("Census", "It counted 999 otters.")
    other.git("restore", _PAGE, "raw/census.md")
    (record,) = records(other)
    record.write_text(record.read_text().replace("census-2.md", "census.md"))
    assert other.findings("raw-modified")


def test_a_new_version_is_named_on_the_page_and_outdates_only_what_it_lost(house):
    house.origin.write_text(_TEXT.replace("120", "150"))
    (source,) = house.json("sources", "refresh")["sources"]
    assert sorted(claim["path"] for claim in source["outdated"]) == [_PAGE, "wiki/topics/otter.md"]
    assert house.read(_PAGE).startswith(
        "---\ntype: source\nsource_file: raw/census-v2.md\ndate: 2024-03-01\n---\n"
        "**Raw file:** `raw/census-v2.md`\n"
    )
    assert supports(house, "otter") == supports(house, "census") == ["doubtful", "cited"]
    assert len(list((house.root / "wiki/sources").iterdir())) == 4
    assert "+ The census counted 150" in house.run("sources", "diff", "census").out
    house.publish()

    house.run("mv", "raw/census.md", "raw/old/first.md")
    assert house.json("sources", "diff", "census")["sources"][0]["since"] == "first"


def test_each_version_is_listed_under_a_name_of_its_own(house):
    house.origin.write_text(_TEXT.replace("120", "150"))
    house.run("sources", "refresh")
    old, new = (line for line in house.run("sources", "list").out.split("\n") if "census" in line)
    assert old.startswith("raw/census.md: ") and old.endswith("superseded by [[census]]")
    assert new.startswith("[[census]] raw/census-v2.md: 1 page (1 on an earlier version)")


def rename_by_hand(house, name):
    (house.root / _PAGE).rename(house.root / f"wiki/sources/{name}.md")
    house.write("wiki/topics/otter.md", house.read("wiki/topics/otter.md").replace("census", name))


def test_a_summary_that_is_renamed_by_hand_keeps_its_source(house):
    house.publish()
    rename_by_hand(house, "bay")
    assert supports(house, "otter") == supports(house, "bay") == ["cited", "cited"]
    assert house.json("ingest", house.origin)["sources"][0]["id"] == "bay"
    assert not house.findings("raw-modified")
    house.origin.write_text(_TEXT.replace("120", "150"))
    house.run("sources", "refresh")
    assert "source_file: raw/census-v2.md" in house.read("wiki/sources/bay.md")
    assert supports(house, "otter") == ["doubtful", "cited"]


def test_a_page_that_takes_a_summarys_old_name_does_not_get_its_source(house):
    rename_by_hand(house, "bay")
    (house.root / "wiki/sources/seal-count.md").rename(house.root / _PAGE)
    raws = {each["id"]: each["raw"] for each in house.json("sources", "list")["sources"]}
    assert (raws["bay"], raws["census"]) == ("raw/census.md", "raw/seal-count.md")


@pytest.mark.parametrize("is_in_place", [False, True])
def test_a_summary_that_was_deleted_by_hand_is_made_again(house, is_in_place):
    (house.root / _PAGE).unlink()
    house.run("ingest", "raw" if is_in_place else house.origin)
    assert "source_file: raw/census.md\ndate: 2024-03-01\n" in house.read(_PAGE)
    assert supports(house, "otter") == ["cited", "cited"]


@pytest.mark.long
def test_the_record_follows_its_page_and_its_raw_file(house):
    house.run("mv", "census", "bay-census")
    house.run("mv", "raw/census.md", "raw/bay/count.md")
    listed = house.json("sources", "list")["sources"][0]
    assert (listed["id"], listed["raw"]) == ("bay-census", "raw/bay/count.md")
    assert len(records(house)) == 1 and not house.findings("raw-modified")

    # The source of a page that is renamed by hand stays guarded.
    (house.root / listed["page"]).rename(house.root / "wiki/sources/other.md")
    house.write("raw/bay/count.md", "Edited.")
    assert house.findings("raw-modified")


def test_a_source_is_retracted_in_its_record_or_by_its_pages_status(house):
    assert supports(house, "otter") == ["cited", "cited"]
    house.run("touch", "census", "--set", "status=retracted")
    assert supports(house, "otter") == ["doubtful", "doubtful"]
    house.run("undo")
    assert supports(house, "otter") == ["cited", "cited"]

    before = house.read(_PAGE)
    assert len(house.json("sources", "retract", "census", "--reason", "Made up.")["claims"]) == 2
    assert house.read(_PAGE) == before
    assert house.json("ingest", house.origin, code=None)["error"]["code"] == "retracted"
    # So can one that another tool stored.
    house.run("sources", "retract", "seal-count", "--reason", "Made up.")
    assert supports(house, "seal") == ["doubtful"]


def test_removing_a_source_removes_its_record(house):
    house.run("sources", "remove", "census")
    assert not (records(house) or house.has(_PAGE) or house.has("raw/census.md"))


def test_the_record_of_a_source_that_git_ignores_is_not_published(house):
    house.write(".gitignore", "diary.*\n")
    house.source("Diary", "Nobody else may read this.")
    house.publish()
    assert "diary" not in house.git("ls-files")


def test_a_cited_address_reaches_the_source_that_was_fetched_from_it(folder, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with running_site() as site:
        for name in ("seal", "mink", "vole", "pike", "carp"):
            folder.write(
                f"wiki/{name}.md", f"---\nsources: [{site.url('/' + name)}]\n---\nIt swims."
            )
        assert supports(folder, "seal") == ["uncited"]
        batch = folder.json("ingest", url := site.serve("/seal", b"It swims."))
    assert f'sources: ["{url}"]' in batch["cite"] and batch["sources"][0]["page"] is None
    assert supports(folder, "seal") == ["cited"]


@pytest.mark.parametrize(
    ("old", "new", "is_refused"),
    [
        ("page:", "status: retracted\npage:", False),
        ("page: wiki/sources/census.md\n", "", True),
        pytest.param("origin: ", "origin: x", False, marks=pytest.mark.long),
        pytest.param("sha256: ", "sha256: 0", True, marks=pytest.mark.long),
        pytest.param("raw/census.md", "raw/seal-count.md", True, marks=pytest.mark.long),
        pytest.param(None, None, True, marks=pytest.mark.long),
    ],
)
def test_a_change_to_a_published_record_counts_or_is_refused(house, old, new, is_refused):
    house.publish()
    (record,) = records(house)
    record.write_text(record.read_text().replace(old, new)) if old else record.unlink()
    if is_refused:
        assert "raw-modified" in str(house.publish(code=1))
        house.commit()
        assert "raw-modified" in str(house.json("verify", "HEAD~", "HEAD", code=1))
    else:
        assert house.publish()["gate"]["counted"] == [f"work/sources/{record.name}"]


@pytest.mark.long
def test_a_raw_file_cannot_be_edited_along_with_its_record(house):
    house.publish()
    (record,) = records(house)
    old, new = (sha256(text.encode()).hexdigest() for text in (_TEXT, "Edited."))
    record.write_text(record.read_text().replace(old, new))
    house.write("raw/census.md", "Edited.")
    assert "raw-modified" in str(house.publish(code=1))
    house.commit()
    assert "raw-modified" in str(house.json("verify", "HEAD~", "HEAD", code=1))


@pytest.mark.long
def test_a_wiki_that_ignores_work_is_warned_and_still_publishes(house):
    house.write(".gitignore", "work/\n")
    batch = house.json("ingest", "-", "--title", "Tides", stdin="They turn.")
    assert "git ignores work/sources/" in batch["warnings"][0]
    house.publish()
    house.write("raw/census.md", "Edited.")
    house.publish(code=1)


@pytest.mark.long
def test_a_source_whose_page_was_deleted_by_hand_goes_by_its_raw_file(house):
    (house.root / _PAGE).unlink()
    house.origin.write_text(_TEXT.replace("120", "150"))
    assert house.json("sources", "refresh")["sources"][0]["status"] == "changed"
    assert "+ The census counted 150" in house.run("sources", "diff", "raw/census.md").out


@pytest.mark.parametrize("has_a_page", [True, False])
def test_skipped_sections_go_into_the_record(house, has_a_page):
    chapters = (f"# Part {n}\n\n" + f"The tide of day {n} came in. " * 900 for n in range(3))
    house.origin.with_name("atlas.md").write_text("\n\n".join(chapters))
    (atlas,) = house.json("ingest", house.origin.with_name("atlas.md"))["sources"]
    source = atlas["page"] if has_a_page else atlas["raw"]
    if not has_a_page:
        (house.root / atlas["page"]).unlink()

    def skipped():
        sections = house.json("sources", "outline", source)["sections"]
        return {each["title"][:6] for each in sections if each["state"] == "skipped"}

    before = house.read(source)
    assert skipped() == set()
    house.apply({"touch": source, "add": {"skipped": ["Part 0", "Part 2"]}})
    assert skipped() == {"Part 0", "Part 2"}
    house.run("touch", source, "--remove", "skipped=Part 0")
    assert (skipped(), house.read(source)) == ({"Part 2"}, before)

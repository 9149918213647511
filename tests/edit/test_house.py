"""`ingest`, `new` and `init` in a wiki that has a style of its own."""

from datetime import date

import pytest


@pytest.fixture
def house(folder):
    for name in ("sea-lion", "river-dolphin", "grey-seal"):
        folder.write(f"raw/articles/{name}-count.md", f"We counted the {name}.\n")
        folder.write(
            f"wiki/summaries/{name}-count.md",
            f"---\ntitle: Count\nsource: {name}-count.md\ncreated: 2020-01-01\n---\n\n"
            "# Count\n\n## Key points\n\nA count.\n",
        )
        folder.write(
            f"wiki/concepts/{name}.md",
            f'---\ntitle: "{name}"\nconfidence: high\nsources: [summaries/{name}-count.md]\n---\n'
            "Like the [seal](grey-seal.md).\n",
        )
    folder.write("wiki/index.md", "## Animals\n\n- [Sea lion](concepts/sea-lion.md)\n")
    return folder


@pytest.mark.parametrize("is_adopted", [False, True])
def test_new_files_are_like_those_beside_them(house, is_adopted):
    if is_adopted:
        house.run("init")
    batch = house.json("ingest", "-", "--title", "Otter Count", stdin="We counted 120 otters.")
    (source,) = batch["sources"]
    assert source["page"] == "wiki/summaries/otter-count.md"
    assert source["raw"] == "raw/articles/otter-count.txt"
    assert batch["cite"] == "the field `sources: [summaries/otter-count.md]` (under `set:`)"
    text = house.read(source["page"])
    fields = f"title: Otter Count\nsource: otter-count.txt\ncreated: {date.today()}\nraw: "
    assert text.startswith(f"---\n{fields}") and "---\n\n# Otter Count\n\n## Key points\n" in text

    made = house.apply({"create": "Sea Otter", "type": "concept", "body": "No [[sea-lion]]."})
    assert house.read("wiki/concepts/sea-otter.md") == (
        '---\ntitle: "Sea Otter"\nsources: []\n---\nNo [sea-lion](sea-lion.md).\n'
    )
    notes = "\n".join(made["notes"])
    assert "also fill in: confidence, sources" in notes
    assert "(concepts/sea-otter.md)" in notes and 'the section "Animals"' in notes
    assert house.json("new", "sea otter", "--type", "concept", code=None)["ok"] is False


def test_a_source_named_like_a_page_gets_a_name_of_its_own(house):
    assert house.source("Sea Lion", "They bark.")["id"] == "sea-lion-source"


def test_a_raw_file_that_has_a_summary_gets_no_second_page(house):
    house.write("raw/articles/otters.md", "Otters float.\n")
    before = house.read("wiki/summaries/sea-lion-count.md")
    pages = {each["page"]: each["status"] for each in house.json("ingest", "raw")["sources"]}
    assert pages.pop("wiki/summaries/otters.md") == "new"
    assert list(pages.values()) == ["joined"] * 3
    assert house.read("wiki/summaries/sea-lion-count.md") == before
    listed = house.json("sources", "list")
    assert (len(listed["sources"]), listed["unregistered"]) == (4, [])


def test_adopting_records_the_style_and_adds_no_index_until_asked(house):
    house.git("init", "-q")
    house.commit()
    house.run("init")
    settings = house.read("wikitool.toml")
    assert all(line in settings for line in ('names = "kebab"', 'links = "markdown"', "summaries"))
    assert "Cite with the field `sources: [SOURCE]`" in house.read("skills/wiki-ingest/SKILL.md")
    assert (house.root / "skills/wiki-ingest/SKILL.md").stat().st_size < 4096
    house.publish_approved()
    assert not house.has("wiki/concepts/INDEX.md") and not house.has("wiki/provenance.md")
    house.run("index", "rebuild", "--adopt")
    assert house.has("wiki/concepts/INDEX.md")

"""`ingest`, `new` and `init` in a wiki that has a style of its own."""

import tomllib
from datetime import date

import pytest

from wikitool.claims.claim import claims_in
from wikitool.layout import detect_roots
from wikitool.page.model import parse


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
    assert batch["next"].endswith("-count.md")  # Another summary, as a model.
    text = house.read(source["page"])
    fields = f"title: Otter Count\nsource: otter-count.txt\ncreated: {date.today()}\n"
    assert text.startswith(f"---\n{fields}---\n\n# Otter Count\n\n## Key points\n")

    made = house.apply({"create": "Sea Otter", "type": "concept", "body": "No [[sea-lion]]."})
    assert house.read("wiki/concepts/sea-otter.md") == (
        '---\ntitle: "Sea Otter"\nconfidence:\nsources: []\n---\nNo [sea-lion](sea-lion.md).\n'
    )
    notes = "\n".join(made["notes"])
    assert "with `touch`: «confidence: high», «sources: [summaries/" in notes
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


@pytest.fixture
def bare(folder):
    """Its pages have labelled lines, and no frontmatter."""
    for name in ("sea-lion", "river-dolphin", "grey-seal"):
        folder.write(f"raw/{name}-count.md", f"We counted the {name}.\n")
        folder.write(
            f"wiki/sources/{name}-count.md",
            f"# Source: Count\n\n- **URL:** https://zoo.example/{name}\n"
            f"- **Raw file:** `raw/{name}-count.md`\n- **Type:** {name} survey\n\n"
            "## Key claims\n\nA count.\n\n## Doubts\n\nNone.\n",
        )
        folder.write(
            f"wiki/concepts/{name}.md",
            f"# {name}\n\n**Summary**: On the {name}.\n\n**Sources**: `raw/{name}-count.md`\n\n"
            "---\n\nIt swims.\n\nLast updated: 2020-01-01\n",
        )
    folder.write("wiki/index.md", "- [[sea-lion]] - The northern colony holds 300 sea lions.\n")
    return folder


def test_a_source_page_has_only_the_lines_of_its_neighbours(bare):
    batch = bare.json("ingest", "-", "--title", "Otter Count", stdin="We counted 120 otters.")
    assert bare.read("wiki/sources/otter-count.md").startswith(
        "# Source: Otter Count\n\n- **URL:**\n- **Raw file:** `raw/otter-count.txt`\n"
        "- **Type:**\n\n## Key claims\n"
    )
    notes = "\n".join(batch["notes"])
    assert "with `edit`: «- **URL:** https://zoo.example/grey-seal», «- **Type:** grey" in notes
    assert "the sections: Key claims, Doubts" in notes

    bare.apply({"replace": "otter-count", "section": "Key claims", "body": "120 otters."})
    assert [each["text"] for each in bare.json("claims", "otter-count")["claims"]] == [
        "120 otters."
    ]
    bare.write("raw/otter-count.txt", "We counted 999 otters.")
    assert "raw-modified" in str(bare.json("lint", code=1))


def test_a_new_page_has_the_labelled_lines_of_its_neighbours(bare):
    page = {"type": "concept", "description": "On otters.", "body": "It floats."}
    bare.apply({"create": "Otter", **page, "set": {"sources": ["raw/sea-lion-count.md"]}})
    wanted = (
        "# Otter\n\n**Summary**: On otters.\n\n**Sources**: `raw/sea-lion-count.md`\n\n"
        f"---\n\nIt floats.\n\nLast updated: {date.today()}\n"
    )
    assert bare.read("wiki/concepts/otter.md") == wanted

    # The writer's own line is not doubled, and none is made up.
    own = "**Sources**: `raw/sea-lion-count.md`\n\nIt floats."
    bare.apply({"create": "Mink", **page, "body": own})
    assert bare.read("wiki/concepts/mink.md") == wanted.replace("# Otter", "# Mink")
    made = bare.json("new", "Vole", "--type", "concept")
    assert "\n**Sources**:\n" in bare.read("wiki/concepts/vole.md")
    assert "«**Summary**: On the grey-seal.», «**Sources**: `raw/" in "\n".join(made["notes"])


def test_a_source_bears_on_no_line_of_an_index(bare):
    bare.write("wiki/concepts/colony.md", "The northern colony holds 300 sea lions.\n")
    source = bare.source("Recount", "The northern colony holds 450 sea lions.")
    assert [each["path"] for each in source["bears_on"]] == ["wiki/concepts/colony.md"]


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("See [[Otter]].", 0),
        ("- For more details, see also [[Otter]] and [the mink](mink.md).", 0),
        ("Siehe auch [[Otter]].\n\nСм. также [[Otter]].\n\n详见[[Otter]]。", 0),
        ("They float. See [[Otter]]. They dive.", 2),
        ("See [[Otter]], which weighs 30 kg.", 1),
        ("[[Otter]] can see in the dark.", 1),
    ],
)
def test_a_sentence_that_only_points_elsewhere_is_no_claim(text, claims):
    assert len(claims_in(parse(text))) == claims


@pytest.mark.parametrize(
    ("folders", "roots"),
    [
        (["daily", "knowledge", "knowledge/concepts"], (("knowledge",), ("daily",))),
        (["daily", "wiki"], (("wiki",), ("daily",))),
        (["daily", "wiki", "raw"], (("wiki",), ("raw",))),
        (["daily", "kb"], (("kb",), ("raw",))),
        (["daily", "concepts"], ((".",), ("raw",))),
    ],
)
def test_daily_logs_are_the_sources_of_a_wiki_that_has_no_others(folders, roots):
    assert detect_roots(folders) == roots


@pytest.mark.parametrize("is_adopted", [False, True])
def test_a_wiki_without_source_pages_shows_none_and_still_guards_its_sources(folder, is_adopted):
    folder.write("sources/count.md", "We counted them.\n")
    for name in ("sea-lion", "river-dolphin", "grey-seal", "mink", "vole"):
        text = "---\nsources:\n  - count.md\n---\nIt swims.\n\n## Sources\n\ncount.md\n"
        folder.write(f"wiki/concepts/{name}.md", text)
    folder.write("wiki/index.md", "- [[sea-lion]]\n")
    folder.git("init", "-q")
    folder.commit()
    if is_adopted:
        folder.run("init")
    for title in ("Beavers", "Otters"):
        batch = folder.json("ingest", "-", "--title", title, stdin=f"We counted 120 {title}.")
    assert batch["sources"][0]["page"] is None and not folder.has("wiki/sources")
    assert "sources: [otters.txt]" in batch["cite"] and "index" not in str(batch["notes"])

    page = {"type": "concept", "body": "There are 120.", "set": {"sources": ["otters.txt"]}}
    folder.apply({"create": "Otters", **page})
    assert folder.read("wiki/concepts/otters.md") == (
        "---\nsources:\n  - otters.txt\n---\nThere are 120.\n\n## Sources\n\notters.txt\n"
    )
    folder.publish_approved() if is_adopted else folder.publish()
    assert "work/sources/otters.txt-" in folder.git("ls-files")
    assert not folder.has("wiki/concepts/INDEX.md") and not folder.has("wiki/provenance.md")
    folder.write("sources/otters.txt", "We counted 999 otters.")
    assert "raw-modified" in str(folder.json("lint", code=1))


@pytest.fixture
def dated(folder):
    """Its folders are its own, its lines end in CRLF, and it has its own name for a page's date."""
    for name in ("seal", "mink", "vole", "pike", "carp"):
        text = f"---\nslug: {name}\ndraft: false\nupdatedAt: 2020-01-01\n---\n"
        text += f"# {name}\n\n## Diet\n\nFish.\n"
        kind = "stories" if name == "carp" else "topics"
        folder.write(f"wiki/{kind}/{name}.md", text.replace("\n", "\r\n").encode())
    return folder


def test_pages_go_to_the_folders_in_use_and_get_no_foreign_field(dated):
    dated.apply(
        {"create": "Sea Otter", "type": "concept", "body": "It floats."},
        {"create": "Tarka", "type": "story", "body": "A tale."},
        {"append": "mink", "body": "It dives."},
        {"move": "seal#Diet", "to": "Seal Diet"},
    )
    assert dated.has("wiki/stories/tarka.md")
    for name in ("sea-otter", "mink", "seal-diet"):
        header = f"---\nslug: {name}\ndraft: false\nupdatedAt: {date.today()}\n---\n# "
        data = (dated.root / f"wiki/topics/{name}.md").read_bytes()
        assert data.startswith(header.replace("\n", "\r\n").encode())


ROOTS = 'format = 1\r\npages = ["wiki"]  # Mine.\r\nraw = ["raw"]\r\n'


@pytest.mark.parametrize("more", ["", '[gate]\r\nthreshold = 7\r\n[lint]\r\norphan = "off"'])
@pytest.mark.parametrize("has_an_index", [True, False])
def test_hand_written_settings_keep_the_style_and_init_completes_them(house, more, has_an_index):
    if not has_an_index:
        (house.root / "wiki/index.md").unlink()
    house.write("wikitool.toml", ROOTS + more)
    house.git("init", "-q")
    house.commit()
    assert house.json("status")["first_report"]["raw_files"] == 3
    assert house.source("Otter Count", "120 otters.")["page"] == "wiki/summaries/otter-count.md"
    assert house.json("index", "rebuild")["changed"] == []

    assert house.json("init")["needs_publish"]
    text = house.read("wikitool.toml")
    settings = tomllib.loads(text)
    assert text.startswith(ROOTS) and "\n" not in text.replace("\r\n", "")
    assert (settings["house"]["names"], settings["links"]) == ("kebab", "markdown")
    assert settings["gate"]["threshold"] == (7 if more else 10)
    assert house.has("wiki/provenance.md") is False
    assert bool(house.json("index", "rebuild")["changed"]) is not has_an_index
    assert house.json("init")["written"] == []


def test_a_wiki_with_generated_files_stays_set_up_whatever_its_settings(wiki):
    wiki.write("wikitool.toml", 'pages = ["kb"]\n')
    wiki.pages(6)
    wiki.publish_approved()
    other = wiki.clone("other")
    other.page("Seal")
    other.publish()
    assert wiki.source("Otter Count", "120 otters.")["id"] == "Source - Otter Count"
    wiki.publish()
    assert "Otter Count" in wiki.read("kb/provenance.md")
    assert "Seal" in wiki.read("kb/concepts/INDEX.md")
    assert wiki.json("init")["detected"] is None


def test_settings_that_let_a_source_grow_need_approval(wiki):
    wiki.edit("wikitool.toml", 'raw = ["raw"]', 'raw = ["raw", "daily"]')
    wiki.write("daily/monday.md", "Fed the otters.\n")
    wiki.publish()
    wiki.write("wikitool.toml", wiki.read("wikitool.toml") + "[house]\n")
    assert "lets the sources in daily/ grow" in wiki.run("publish", "-m", "Edit", code=None).text

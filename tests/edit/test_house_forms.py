"""In another tool's wiki, nothing is written in a form that the pages round it would not have."""

from datetime import date

import pytest

from wikitool.page.echoes import unfilled
from wikitool.page.model import parse

_NAMES = ("sea-lion", "river-dolphin", "grey-seal", "water-vole", "pine-marten")
_TODAY = date.today().isoformat()
_STUDY = "# Walrus Study\n\n> Source: https://zoo.example/walrus\n\nThe walrus eats clams.\n"
_WALRUS = {"create": "Walrus", "type": "concept", "body": "It eats clams."}


def write_each(wiki, files):
    """Each path and text once for each animal, whose name stands in place of NAME."""
    for name in _NAMES:
        for path, text in files.items():
            wiki.write(path.replace("NAME", name), text.replace("NAME", name))


@pytest.fixture
def ingest(folder, tmp_path_factory):
    def run(name, *options):
        file = tmp_path_factory.mktemp("downloads") / name
        file.write_text(_STUDY)
        batch = folder.json("ingest", str(file), *options)
        return batch["sources"][0] | {"notes": "\n".join(batch["notes"])}

    return run


@pytest.mark.parametrize(
    ("raw", "summary", "given", "wanted"),
    [
        ("NAME", "sources/On NAME", ["w.md"], ("w", "sources/Walrus Study")),
        ("NAME", "sources/On NAME", ["w.md", "--title", "A Count"], ("w", "sources/A Count")),
        ("NAME", "sources/NAME", ["walrus.md"], ("walrus", "sources/walrus")),
        ("NAME", "sources/NAME", ["2606.01234.md"], ("walrus-study", "sources/walrus-study")),
        ("NAME", "sources/NAME", ["x.md", "--title", "A Count"], ("a-count", "sources/a-count")),
        ("NAME", "references/on-NAME", ["w.md"], ("w", "references/walrus-study")),
        ("NAME-study", "NAME-study", ["w.md"], ("w", "w")),
        ("2020-01-02-NAME", "sources/2020-01-02-NAME", ["w.md"], ("DAY-w", "sources/DAY-w")),
    ],
)
def test_a_source_is_named_like_the_others(folder, ingest, raw, summary, given, wanted):
    page = f"---\nsources: [raw/{raw}.md]\n---\n# On NAME\n\nIt swims.\n"
    write_each(folder, {f"raw/{raw}.md": "NAME", f"wiki/{summary}.md": page, "wiki/NAME.md": page})
    source = ingest(*given)
    raw, page = (name.replace("DAY", _TODAY) for name in wanted)
    assert (source["raw"], source["page"]) == (f"raw/{raw}.md", f"wiki/{page}.md")
    assert f"# {(given[2:] or ['Walrus Study'])[0]}\n\n<!--" in folder.read(source["page"])


def test_a_summary_does_not_go_among_the_full_texts(folder, ingest):
    summary = "---\nfull_text: sources/NAME.md\n---\nIt swims.\n"
    files = {"raw/NAME.txt": "NAME", "wiki/sources/NAME.md": "NAME"}
    write_each(folder, files | {"wiki/summaries/NAME.md": summary})
    source = ingest("walrus.md")
    assert folder.read("wiki/summaries/walrus.md").startswith("---\nfull_text:\n---\n")
    assert "«full_text: sources/" in source["notes"]


def test_an_address_is_read_from_the_document_or_left_blank(folder, ingest):
    summary = "# NAME\n\n**Citation / URL:** https://zoo.example/NAME\n\nIt swims.\n"
    write_each(folder, {"raw/NAME.md": "NAME", "wiki/sources/NAME.md": summary})
    assert "URL:** https://zoo.example/walrus\n" in folder.read(ingest("walrus.md")["page"])
    assert "URL:**\n" in folder.read(folder.source("Count", "We counted them.")["page"])


@pytest.mark.parametrize(
    ("entry", "wanted"),
    [
        ("- [On NAME](https://zoo.example/NAME)", "- [Walrus Study](https://zoo.example/walrus)"),
        ("* [On NAME](../raw/NAME.md)", "* [Walrus Study](../raw/walrus.md)"),
        ("- `raw/NAME.md`", "- `raw/walrus.md`"),
        ("- [[raw/NAME.md]]", "- [[raw/walrus.md]]"),
        ("- The Zoo, https://zoo.example/NAME, retrieved 2020-01-01.", ""),
    ],
)
def test_sources_are_listed_in_the_form_of_the_others_or_not_at_all(folder, entry, wanted):
    top = "---\nsources: [raw/NAME.md]\nsource_count: 1\n---\n"
    write_each(
        folder, {"raw/NAME.md": "NAME", "wiki/NAME.md": f"{top}Text.\n\n## Sources\n\n{entry}\n"}
    )
    folder.write("raw/walrus.md", _STUDY)
    sources = {"sources": ["raw/walrus.md"]}
    made = folder.apply({**_WALRUS, "set": sources}, {"touch": "sea-lion", "add": sources})
    new, old = folder.read("wiki/walrus.md"), folder.read("wiki/sea-lion.md")
    assert "source_count: 1" in new and "source_count: 2" in old
    assert new.endswith(f"clams.\n\n## Sources\n\n{wanted}\n" if wanted else "clams.\n")
    assert old.endswith(f"{entry.replace('NAME', 'sea-lion')}\n{wanted}".strip() + "\n")
    assert sum("The Zoo, https" in note for note in made["notes"]) == (0 if wanted else 2)


def test_labelled_lines_take_a_new_source_and_date_in_place_of_fields(folder):
    page = (
        "# NAME\n\n> Sources: The Zoo, 2020\n> Raw: `raw/NAME.md`\n> Updated: 2020-01-01\n\nText.\n"
    )
    write_each(folder, {"raw/NAME.md": "NAME", "wiki/NAME.md": page})
    sources = {"sources": ["raw/grey-seal.md"]}
    folder.apply({**_WALRUS, "set": sources, "description": "A seal."})
    assert folder.read("wiki/walrus.md") == (
        f"# Walrus\n\n> Sources:\n> Raw: `raw/grey-seal.md`\n> Updated: {_TODAY}\n\n"
        "It eats clams.\n"
    )
    folder.apply({"touch": "sea-lion", "add": sources})
    assert folder.read("wiki/sea-lion.md") == (
        "# sea-lion\n\n> Sources: The Zoo, 2020\n> Raw: `raw/sea-lion.md`, `raw/grey-seal.md`\n"
        f"> Updated: {_TODAY}\n\nText.\n"
    )
    folder.apply({"edit": "sea-lion", "old": _TODAY, "new": "2021-02-03"})
    assert "> Updated: 2021-02-03\n" in folder.read("wiki/sea-lion.md")
    folder.run("mv", "raw/grey-seal.md", "raw/seals.md")
    assert "`raw/sea-lion.md`, `raw/seals.md`" in folder.read("wiki/sea-lion.md")


def test_emphasis_line_breaks_and_numbering_are_kept(folder):
    top = "# NAME\n\n**Kind:** Seal  \n**Range:** North\n\nText.\n\n"
    page = f"{top}## References\n\n1. `raw/NAME.md`\n\n---\n*Last updated: 2020-01-01*\n"
    write_each(folder, {"raw/NAME.md": "NAME", "wiki/01-NAME.md": page})
    sources = {"sources": ["raw/grey-seal.md"]}
    made = folder.apply({**_WALRUS, "set": sources}, {"touch": "01-sea-lion", "add": sources})
    end = f". `raw/grey-seal.md`\n\n---\n*Last updated: {_TODAY}*\n"
    assert folder.read("wiki/walrus.md") == (
        f"# Walrus\n\n**Kind:**  \n**Range:**\n\nIt eats clams.\n\n## References\n\n1{end}"
    )
    assert folder.read("wiki/01-sea-lion.md").endswith(f"1. `raw/sea-lion.md`\n2{end}")
    assert "a number in their names" in made["notes"][0]


def test_a_summary_is_written_above_the_closing_lines(folder, ingest):
    summary = "# NAME\n\n## Gist\n\nIt swims.\n\n---\n*Last updated: 2020-01-01*\n"
    write_each(folder, {"raw/NAME.md": "NAME", "wiki/sources/NAME.md": summary})
    page = ingest("walrus.md")["page"]
    assert unfilled(folder.read(page))
    folder.apply({"replace": page, "section": "Gist", "body": "It eats clams."})
    assert folder.read(page).endswith(f"It eats clams.\n\n---\n*Last updated: {_TODAY}*\n")


def test_touch_writes_values_as_the_others_do_and_adds_no_date_field(folder):
    fields = 'tags:\n  - "sea"\nshares:\n  fish: 1\nupdatedAt: 2020-01-01T10:00:00Z\n'
    write_each(folder, {"wiki/NAME.md": f"---\n{fields}---\nText.\n"})
    folder.apply(_WALRUS)
    for name in ("walrus", "sea-lion"):
        folder.apply({"touch": name, "set": {"tags": ["ice"], "shares": {"clams": 2}}})
        text = folder.read(f"wiki/{name}.md")
        assert text.startswith('---\ntags:\n  - "ice"\nshares:\n  clams: 2\nupdatedAt: 2')
        assert "2020" not in text and "updated:" not in text


def test_new_text_goes_where_the_others_have_it(folder):
    sections = "".join(f"## {title}\n\nText.\n\n" for title in ("Diet", "Range", "See also"))
    write_each(folder, {"wiki/NAME.md": f"# NAME\n\n{sections}Last updated: 2020-01-01\n"})
    folder.apply(
        _WALRUS,
        *(
            {"append": "walrus", "section": title, "body": "Text."}
            for title in ("See also", "Range")
        ),
        {"append": "walrus", "section": "Diet", "body": "Text."},
        {"append": "walrus", "section": "Rivals", "body": "None."},
        {"append": "walrus", "body": "But bears."},
    )
    assert folder.read("wiki/walrus.md").split("\n\n")[2:] == [
        *("## Diet", "Text.", "## Range", "Text.", "## Rivals", "None.", "But bears."),
        *("## See also", "Text.", f"Last updated: {_TODAY}\n"),
    ]


@pytest.mark.parametrize(
    ("link", "advice"),
    [("[[Grey Seal]]", []), ("[seal](grey-seal.md)", ["link to it as [Walrus](walrus.md)"])],
)
def test_the_advice_on_links_is_the_wikis_own(folder, link, advice):
    write_each(folder, {"wiki/NAME.md": f"# NAME\n\nLike {link}.\n"})
    made = folder.apply({**_WALRUS, "body": f"Like {link}."})
    assert made["notes"] == advice and "loose-link" not in made["counts"]


def test_a_page_can_be_made_in_any_root_or_folder(folder):
    for language, title in (("en", "NAME"), ("ru", "Тюлень NAME")):
        page = f"---\ntitle: {title}\nlanguage: {language}\n---\nText.\n"
        write_each(folder, {f"wiki-{language}/concepts/NAME.md": page})
    refused = folder.json("new", "Морж", "--type", "concept", code=None)
    assert "wiki-ru/concepts/NAME.md" in str(refused["error"])
    folder.apply(
        _WALRUS, {**_WALRUS, "create": "wiki-ru/concepts/walrus.md", "body": "# Морж\n\nДа."}
    )
    assert folder.read("wiki-ru/concepts/walrus.md") == "---\ntitle: Морж\nlanguage: ru\n---\nДа.\n"
    for given, path in {
        "wiki-ru/Fur Seal": "wiki-ru/concepts/fur-seal.md",
        "concepts/Monk Seal": "wiki-en/concepts/monk-seal.md",
        "TCP/IP": "wiki-en/concepts/tcp-ip.md",
    }.items():
        assert folder.apply({**_WALRUS, "create": given})["path"] == path
    folder.run("mv", "wiki-en/concepts/tcp-ip.md", "wiki-ru/concepts/monk-seal.md")
    assert folder.has("wiki-ru/concepts/monk-seal.md")


@pytest.mark.parametrize(
    "path", ["wiki/../../x.md", "wiki/.git/x.md", "raw/x.md", "wiki/", "/x.md"]
)
def test_a_path_never_leads_out_of_the_page_roots(folder, path):
    write_each(folder, {"wiki/NAME.md": "Text.\n", "raw/NAME.md": "NAME"})
    made = folder.json("new", path, "--type", "concept", code=None)
    assert made["error"]["code"] == "bad-name"


def test_related_pages_are_told_apart_and_hold_no_index(folder):
    text = "The walrus eats clams. Like [[concepts/grey-seal]].\n"
    write_each(folder, {"wiki/concepts/NAME.md": "Like [[concepts/grey-seal]].\n"})
    for path in ("index", "concepts/clams", "food/clams"):
        folder.write(f"wiki/{path}.md", text)
    related = folder.run("ingest", "-", "--title", "Diet", stdin=_STUDY).out.split("\n")[1]
    assert sorted(related.replace(",", "").split()[1:]) == ["[[concepts/clams]]", "[[food/clams]]"]


def test_the_installed_skill_cites_as_the_wiki_does(folder):
    write_each(folder, {"raw/NAME.md": "NAME", "wiki/NAME.md": "It swims. ^[raw/NAME.md]\n"})
    folder.run("init")
    skill = folder.read("skills/wiki-ingest/SKILL.md")
    assert "one expert. ^[SOURCE]" in skill and len(skill.encode()) < 4096
    assert not any(foreign in skill for foreign in ("[^1]", "Source - ", "sources: ["))


def test_undo_says_that_an_edit_was_published(wiki):
    wiki.apply(_WALRUS)
    assert wiki.json("undo", "--dry-run")["notes"] == []
    wiki.publish()
    assert "`wikitool revert COMMIT`" in wiki.json("undo")["notes"][0]


def test_a_source_is_named_where_the_same_batch_moved_it(folder, ingest):
    page = "# NAME\n\n> Raw: [On NAME](../raw/sea/NAME.md)\n\nText.\n"
    write_each(folder, {"raw/sea/NAME.md": "NAME", "raw/NAME.txt": "NAME", "wiki/NAME.md": page})
    old, sources = ingest("walrus.md")["raw"], {"sources": ["raw/ice/walrus.md"]}
    made = folder.apply(
        {"move": old, "to": "raw/ice/walrus.md"},
        {**_WALRUS, "set": sources},
        {"touch": "sea-lion", "add": sources},
    )
    for text in map(folder.read, ("wiki/walrus.md", "wiki/sea-lion.md")):
        assert text.startswith("# ") and "[Walrus Study](../raw/ice/walrus.md)\n" in text
    assert old not in folder.read(".gitattributes") and ".gitattributes" not in str(made["notes"])


def test_a_source_that_takes_judgement_to_name_brings_no_frontmatter(folder):
    page = "# NAME\n\n> Sources: The Zoo, 2020\n\nText.\n"
    write_each(folder, {"raw/NAME.md": "NAME", "wiki/NAME.md": page})
    sources = {"sources": ["raw/grey-seal.md"]}
    made = folder.apply({**_WALRUS, "set": sources}, {"touch": "sea-lion", "add": sources})
    assert folder.read("wiki/walrus.md").startswith("# Walrus\n")
    assert folder.read("wiki/sea-lion.md") == page.replace("NAME", "sea-lion")
    assert sum("«> Sources: The Zoo, 2020»" in note for note in made["notes"]) == 2


@pytest.mark.parametrize(
    ("title", "heading", "wanted"),
    [
        ("Ice - A Study | The Zoo", "Ice - A Study", "ice-a-study"),
        ("Zoo — Life on Ice", "Life on Ice", "life-on-ice"),
        ("Life on Ice | Zoo", "Zoo", "life-on-ice-zoo"),
        ("Life on Ice", "Life", "life-on-ice"),
    ],
)
def test_a_sites_name_is_no_part_of_a_title(folder, tmp_path_factory, title, heading, wanted):
    write_each(folder, {"raw/NAME.md": "NAME", "wiki/sources/on-NAME.md": "# NAME\n\nText.\n"})
    file = tmp_path_factory.mktemp("downloads") / "page.html"
    file.write_text(f"<head><title>{title}</title></head><h1>{heading}</h1><p>It is cold.</p>")
    assert folder.json("ingest", str(file))["sources"][0]["id"] == wanted


@pytest.mark.parametrize("gap", ["", "\n"])
def test_headings_are_spaced_like_the_others(folder, ingest, gap):
    page = f"# NAME\n\n## Summary\n{gap}It swims.\n\n## Food\n{gap}Fish.\n"
    page += "\n### Season{}\nMore.\n".format("" if gap else "\n") * 3  # Spaced the other way.
    write_each(folder, {"raw/NAME.md": "NAME", "wiki/sources/NAME.md": page})
    source = ingest("walrus.md")
    folder.apply(
        {"replace": source["id"], "section": "Summary", "body": "It dives."},
        {"append": source["id"], "section": "Food", "body": "Clams."},
    )
    wanted = f"## Summary\n{gap}It dives.\n\n## Food\n{gap}Clams.\n"
    assert folder.read(source["page"]).endswith(wanted)


@pytest.mark.parametrize(
    ("old", "new", "gap"),
    [
        ("It swims.\nIt dives.\nIt eats.\n", "It meets a [[grey-seal]].", ""),
        ("It swims.\nIt dives.\nIt eats.\n", "It sleeps ([[raw/grey-seal.md]]).", "\n"),
        ("It swims and\ndives and\neats.\n", "It sleeps.", "\n"),
        ("## May\n## June\n## July\n", "## August", ""),
    ],
)
def test_a_line_joins_a_run_of_such_lines_unless_it_cites(folder, old, new, gap):
    write_each(folder, {"raw/NAME.md": "NAME", "wiki/pages/NAME.md": f"# The NAME\n\n{old}"})
    folder.apply({"append": "wiki/pages/sea-lion.md", "body": new})
    assert folder.read("wiki/pages/sea-lion.md").endswith(f"{old}{gap}{new}\n")


@pytest.mark.parametrize(
    ("first", "last", "closes"),
    [
        ("On NAME", "## Open questions\n\nWhy?\n", True),
        ("Food", "## Kin of NAME\n\n- [[grey-seal]]\n", True),
        ("Food", "## Habits\n\nIt dives.\n", False),
    ],
)
def test_closing_sections_are_learnt_from_the_pages(folder, first, last, closes):
    write_each(folder, {"wiki/NAME.md": f"# NAME\n\n## {first}\n\nFish.\n\n{last}"})
    folder.apply({"append": "sea-lion", "body": "It barks."})
    assert folder.read("wiki/sea-lion.md").endswith("It barks.\n") != closes


def test_the_log_that_ingest_names_takes_an_entry_at_its_end(folder, ingest):
    write_each(folder, {"wiki/NAME.md": "---\nupdated: 2020-01-01\n---\nText.\n"})
    folder.write("docs/log.md", log := "---\ntitle: Log\n---\n## 2020-01-01\n\n- [[sea-lion]]\n")
    assert "docs/log.md is written by hand" in ingest("walrus.md")["notes"]
    folder.apply({"append": "docs/log.md", "body": (entry := "## 2020-01-02\n\nA study.\n")})
    assert folder.read("docs/log.md") == f"{log}\n{entry}"


@pytest.mark.parametrize(
    ("remark", "wanted"),
    [
        ("(retrieved 2020-01-01)", [f"https://zoo.example/walrus (retrieved {_TODAY})"]),
        ("(ok)", []),
    ],
)
def test_an_address_gets_its_day_of_access_but_no_other_remark(folder, ingest, remark, wanted):
    summary = f'---\nsource_urls: ["https://zoo.example/NAME {remark}"]\n---\nIt swims.\n'
    write_each(folder, {"raw/NAME.md": "NAME", "wiki/sources/NAME.md": summary})
    assert parse(folder.read(ingest("walrus.md")["page"])).fields["source_urls"] == wanted


def test_a_wiki_without_quotations_is_told_how_to_finish_a_long_source(folder, tmp_path_factory):
    write_each(folder, {"raw/NAME.md": "NAME", "wiki/NAME.md": "Text. (source: NAME.md)\n"})
    file = tmp_path_factory.mktemp("downloads") / "book.md"
    file.write_text("".join(f"## {name}\n\n{'It swims far. ' * 600}\n\n" for name in _NAMES))
    batch = folder.json("ingest", str(file))
    source = batch["sources"][0]["id"]
    assert f"`touch: {source}`, `add:`, `skipped: [TITLE]`" in "".join(batch["notes"])
    folder.apply({"touch": source, "add": {"skipped": list(_NAMES)}})
    assert folder.json("sources", "outline", source)["counts"]["open"] == 0


def test_only_touch_adds_the_usual_date_and_quotes_it_like_the_others(folder):
    write_each(folder, {"wiki/NAME.md": '---\ntags: [zoo]\nupdated: "2020-01-01"\n---\nNAME.\n'})
    folder.write("wiki/walrus.md", "---\ntags: [zoo]\n---\nIt dives.\n")
    folder.apply({"append": "walrus", "body": "It eats."})
    assert "updated" not in folder.read("wiki/walrus.md")
    folder.run("touch", "walrus")
    assert f'updated: "{date.today()}"\n' in folder.read("wiki/walrus.md")


def test_of_two_names_that_differ_in_case_the_exact_one_is_meant(folder):
    folder.write("wiki/entities/MemGym.md", "A benchmark.\n")
    folder.write("wiki/papers/memgym.md", "A paper.\n")
    folder.apply({"append": "MemGym", "body": "It is new."})
    assert "It is new." in folder.read("wiki/entities/MemGym.md")
    assert "several pages" in folder.run("show", "MEMGYM", code=2).err

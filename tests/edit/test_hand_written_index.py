"""A new page gets its line in a hand-written index, where its place and its form are plain."""

import pytest

_NAMES = ("carp", "mink", "seal", "vole", "wren")
_OTTER = {"create": "Otter", "type": "concept", "description": "It floats.", "body": "Text."}


@pytest.fixture
def house(folder):
    for name in _NAMES:
        folder.write(f"wiki/concepts/{name}.md", f"# The {name}\n\nIt swims.\n")
    return folder


@pytest.mark.parametrize(
    ("top", "form", "line", "newline"),
    [
        ("## Animals", "- [[{0}]] — A {0}.", "- [[otter]] — It floats.", "\n"),
        ("", "* **[[concepts/{0}|A]]**: Yes.", "* **[[concepts/otter|Otter]]**: It floats.", "\n"),
        ("\ufeff# All", "- [{0}](concepts/{0}.md)", "- [Otter](concepts/otter.md)", "\r\n"),
        ("| A | B |\n|---|---|", "| [[{0}]] | A {0}. |", "| [[otter]] | It floats. |", "\n"),
    ],
)
def test_the_line_has_the_form_and_the_order_of_the_others(house, top, form, line, newline):
    rows = [top, *(form.format(name) for name in _NAMES)]
    house.write("wiki/index.md", newline.join(rows).encode())
    made = house.apply(_OTTER)
    rows.insert(3, line)
    assert (house.root / "wiki/index.md").read_bytes().decode().strip() == newline.join(
        rows
    ).strip()
    assert not {"missing-description", "orphan"} & made["counts"].keys()


@pytest.mark.parametrize(
    "index",
    [
        "## Wet\n\n- [[carp]]\n- [[seal]]\n- [[mink]]\n\n## Dry\n\n- [[vole]]\n- [[wren]]\n",
        "".join(f"| [[{name}]] | A {name}. | 3 sources |\n" for name in _NAMES),
        "".join(f"- [[{name}]] - A {name} (3 sources)\n" for name in _NAMES),
    ],
)
def test_otherwise_the_result_says_where_it_belongs(house, index):
    house.write("wiki/index.md", index)
    made = house.apply(_OTTER)
    assert house.read("wiki/index.md") == index and "missing-description" not in made["counts"]
    assert "add a line to it, with [[otter]], " in made["notes"][-1]
    assert ('one of the sections "Wet", "Dry"' in made["notes"][-1]) == ("Wet" in index)


def test_a_page_that_git_ignores_gets_no_line(house):
    house.write("wiki/index.md", index := "".join(f"- [[{name}]]\n" for name in _NAMES))
    house.write(".gitignore", "otter.md\n")
    house.git("init", "-q")
    house.apply(_OTTER)
    assert house.read("wiki/index.md") == index


def test_a_source_gets_its_line_with_its_summary_under_the_heading_of_its_folder(house):
    entries = "".join(f"- [[{name}]] - A {name}.\n" for name in _NAMES)
    house.write("wiki/index.md", index := f"## Sources\n\n## Concepts\n\n{entries}")
    source = house.source("Census", "We counted 120 otters.")
    assert house.read("wiki/index.md") == index
    house.apply({"replace": source["id"], "section": "Summary", "body": "A count. Of otters."})
    assert house.read("wiki/index.md").startswith("## Sources\n\n- [[census]] - A count.\n\n## C")


def test_the_line_of_a_removed_source_goes_with_it(house):
    entries = "".join(f"- [[{name}]] - A {name}.\n" for name in _NAMES)
    house.write("wiki/index.md", index := f"## Sources\n\n## Concepts\n\n{entries}")
    source = house.source("Census", "We counted 120 otters.")
    house.apply({"replace": source["id"], "section": "Summary", "body": "A count."})
    assert (
        "removed its line from wiki/index.md" in house.json("sources", "remove", "census")["notes"]
    )
    assert house.read("wiki/index.md").split() == index.split()
    assert "census" not in house.read(".gitattributes")


def test_an_index_above_the_page_root_can_be_edited(house):
    house.write("index.md", "- [[carp]]\n")
    house.apply({"append": "index.md", "body": "- [[mink]]"})
    house.apply({"edit": "index.md", "old": "- [[mink]]", "new": "- [[seal]]"})
    assert house.read("index.md") == "- [[carp]]\n- [[seal]]\n"


@pytest.mark.parametrize(
    ("entry", "joint"),
    [
        ("- [[{0}]] — It swims.", "\n"),
        ("* **[{1}](concepts/{0}.md)**\r\n  - It swims.", "\r\n"),
        ("| [[{0}\\|{1}]] | It swims. |", "\n"),
    ],
)
def test_an_appended_entry_keeps_a_sorted_list_in_order(house, entry, joint):
    def listed(names):
        return joint.join(entry.format(name, name.title()) for name in names.split(","))

    top = f"# Index{joint}{joint}" + "| Page | About |\n|---|---|\n" * entry.startswith("|")
    for old, new in [
        ("carp,carp pond,seal", "carp,carp pond,mink,seal,vole"),
        ("seal,carp,wren", "seal,carp,wren,vole,mink"),
    ]:
        house.write("wiki/index.md", top + listed(old) + joint)
        house.apply({"append": "wiki/index.md", "body": listed("vole,mink")})
        assert (house.root / "wiki/index.md").read_bytes().decode() == top + listed(new) + joint


def test_an_appended_entry_goes_above_the_footer(house):
    index = "- [[carp]]\n{}- [[seal]]\n- [[vole]]\n\n---\n_Kept by Ann_\n"
    house.write("wiki/index.md", index.format(""))
    house.apply({"append": "wiki/index.md", "body": "- [[mink]]"})
    assert house.read("wiki/index.md") == index.format("- [[mink]]\n")


def test_the_lines_of_one_batch_are_sorted_among_themselves(house):
    house.write("wiki/index.md", "- [[carp]]\n- [[mink]]\n- [[seal]]\n- [[vole]]\n")
    house.apply({**_OTTER, "create": "Pike"}, _OTTER)
    assert "- [[mink]]\n- [[otter]]\n- [[pike]]\n- [[seal]]" in house.read("wiki/index.md")


def test_a_tag_chooses_the_section_and_the_total_stays_true(house):
    index = "## wet\n- [[carp]]\n- [[seal]]\n- [[mink]]\n## dry\n- [[vole]]\n- [[wren]]\n"
    house.write("wiki/index.md", f"{index}\n_5 pages | 5 May_\n")
    house.apply({**_OTTER, "tags": ["dry"]})
    assert house.read("wiki/index.md") == f"{index}- [[otter]]\n\n_6 pages | 5 May_\n"


def test_a_first_claim_is_not_taken_for_a_summary(house):
    house.write("wiki/index.md", index := "".join(f"- [[{name}]] - Wet\n" for name in _NAMES))
    made = house.apply({"create": "Otter", "type": "concept", "body": "It eats 9 fish a day."})
    assert house.read("wiki/index.md") == index and "add a line to it" in made["notes"][-1]


def test_a_home_page_is_asked_for_no_line(house):
    house.write("wiki/index.md", "# Welcome\n\nThis site is about rivers.\n")
    assert "index.md" not in str(house.apply(_OTTER)["notes"])


def test_a_line_of_an_index_is_no_rival(house):
    house.write("wiki/index.md", "- [[carp]] - The carp pond by the weir holds 120 grown fish.\n")
    house.write("wiki/concepts/pond.md", "The carp pond by the weir holds 120 grown fish.\n")
    body = "The carp pond by the weir holds 150 grown fish."
    rivals = house.apply({"append": "carp", "body": body})["rivals"]
    assert [each["path"] for each in rivals] == ["wiki/concepts/pond.md"]

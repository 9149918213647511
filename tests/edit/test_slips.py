"""A model's slips are mended or refused, never written."""

import pytest

PATH = "kb/concepts/Otter.md"


def after(wiki, old, **edit):
    wiki.page("Otter", old)
    wiki.apply(edit)
    return wiki.read(PATH).split("---\n", 2)[2]


def test_replacing_a_section_names_what_went_with_it(wiki):
    wiki.page("Otter", "## Diet\nFish.\n\n### Winter\nCrabs.[^1]\n\n[^1]: https://example.org")
    wiki.page("River", "[[Otter#Winter]]")
    assert wiki.apply({"replace": "Otter", "section": "Diet", "body": "Eels."})["notes"] == [
        f"these sections of {PATH} went with it: Winter",
        f'dropped 1 cited claim from {PATH}: "Crabs." (example.org)',
        f"these links point at a part of {PATH} that is gone: kb/concepts/River.md:6",
    ]


@pytest.mark.parametrize(
    ("edit", "wanted"),
    [
        ({"replace": "Otter", "section": "Diet", "body": "\n## diet\nB."}, "## Diet\n\nB.\n"),
        ({"append": "Otter#Diet", "body": "# Diet\n\nB."}, "## Diet\nA.\n\nB.\n"),
        ({"append": "Otter", "section": "X", "body": "## X\nB."}, "## Diet\nA.\n\n## X\n\nB.\n"),
    ],
)
def test_a_body_that_repeats_its_heading_gives_one_heading(wiki, edit, wanted):
    assert after(wiki, "## Diet\nA.", **edit) == wanted


@pytest.mark.parametrize("wrapping", ["{}", "\n{}", "```markdown\n{}\n```"])
def test_a_body_that_brings_frontmatter_gives_one_block(wiki, wrapping):
    text = wrapping.format("---\ndescription: New: d\ntags: a, b\n---\nB.")
    assert after(wiki, "A.", replace="Otter", body=text) == "B.\n"
    assert 'title: Otter\ndescription: "New: d"\ntags: [a, b]\n' in wiki.read(PATH)
    assert after(wiki, "A.", append="Otter", body=text) == "A.\n\nB.\n"
    assert "description: About Otter.\ntags: [a, b]\n" in wiki.read(PATH)
    wiki.apply({"create": "Seal", "type": "concept", "body": text})
    assert wiki.read("kb/concepts/Seal.md").count("---") == 2


TABLE = "| x | y |\n|---|---|\n| 1 | 2 |"


@pytest.mark.parametrize(
    ("old", "addition", "added"),
    [
        (TABLE, "| a | b |", "\n| a | b |"),
        (TABLE, "| X | y |\n|-|-|\n| [[A|a]] | b |", "\n| [[A\\|a]] | b |"),
        (TABLE, "| p | q |\n|-|-|", "\n\n| p | q |\n|-|-|"),
        (TABLE, "Either a | b.", "\n\nEither a | b."),
        ("- a\n- b\n  more", "- c\n\nText.", "\n- c\n\nText."),
        ("* a\n  - b", "- c\n  - d", "\n* c\n  - d"),
        ("1. a", "2. b", "\n2. b"),
        ("- a\n\n- b", "- c", "\n\n- c"),
        ("1. a", "- c", "\n\n- c"),
        ("```\n- a\n```", "- c", "\n\n- c"),
    ],
)
def test_rows_and_items_continue_their_table_or_list(wiki, old, addition, added):
    text = after(wiki, f"## S\n{old}\n\n## T", append="Otter", section="S", body=addition)
    assert text == f"## S\n{old}{added}\n\n## T\n"


@pytest.mark.parametrize(
    "text",
    [
        "```python\nx = 1",
        "A.\n\n<!-- open",
        "One.\\n\\nTwo.",
        "New.\n\n[... rest of the section unchanged ...]",
        "New.\n\n## Range\nCoasts.",
        "---\ntags: [a\n---\nText.",
    ],
)
def test_a_body_that_would_damage_the_page_is_refused(wiki, text):
    wiki.page("Otter", "## Diet\nA.\n\n## Range\nB.")
    assert wiki.apply({"replace": "Otter", "section": "Diet", "body": text}, code=2)["error"][
        "hint"
    ]


@pytest.mark.parametrize(
    ("edit", "line"),
    [
        ("set: {tags: 'a, b'}", "tags: [a, b]"),
        ("set: {tags: '[a, b]'}", "tags: [a, b]"),
        ("set: {aliases: 'Otter, Sea'}", 'aliases: ["Otter, Sea"]'),
        ("set: {title: [Lutra]}", "title: Lutra"),
        ("set: {related: [[Otter]]}", 'related: "[[Otter]]"'),
        ("add: {related: [[[Otter]], b]}", 'related: ["[[Otter]]", "b"]'),
        ("set: {title: [a, b]}", None),
        ("set: {tags: {a: b}}", None),
        ("set: {updated: yesterday}", None),
        ("add: {description: More.}", None),
    ],
)
def test_a_value_in_the_wrong_shape_is_taken_as_meant_or_refused(wiki, edit, line):
    wiki.page("Otter")
    result = wiki.json("apply", "-", stdin=f"- {{touch: Otter, {edit}}}", code=0 if line else 2)
    assert f"\n{line}\n" in wiki.read(PATH) if line else result["error"]["code"] == "bad-value"

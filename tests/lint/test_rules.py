import os
import random

import pytest
from harness import page, slow_property
from hypothesis import given
from hypothesis import strategies as st

from wikitool.lint.rules import RULES


def prose(seed, words=200):
    draw = random.Random(seed)
    return " ".join(f"word{draw.randrange(5000)}" for _ in range(words))


def answers(wiki, rule):
    return [(f["path"].removeprefix("kb/"), f["line"]) for f in wiki.findings(rule)]


def test_every_rule_of_the_design_exists_with_its_severity(wiki):
    wiki.run("lint")
    errors = """invalid-frontmatter unreadable-page missing-field broken-link ambiguous-link
        name-collision broken-citation quote-not-found raw-modified secret conflict-marker
        figure-mismatch claim-contradicted corrected-claim corrected-description"""
    warnings = """loose-link broken-anchor orphan uncited-page unused-source superseded-source
        retracted-source
        quote-unchecked duplicate-page missing-description stale-page stale-index oversized-page
        prompt-echo
        conflicted-copy unportable-name unfinished-source claim-unsupported figure-not-found
        figure-elsewhere figure-unchecked wrong-place link-style unread-symlink"""
    expected = dict.fromkeys(errors.split(), "error") | dict.fromkeys(warnings.split(), "warning")
    assert {name: rule.severity for name, rule in RULES.items()} == expected


@pytest.mark.parametrize(
    ("rule", "content", "line"),
    [
        ("invalid-frontmatter", "---\na: 1\na: 2\n---\n", 3),
        ("invalid-frontmatter", "---\na: 1\n", 1),
        ("unreadable-page", b"one\ncaf\xe9", 2),
        ("missing-field", "---\ntype: concept\n---\n", 1),
        ("broken-link", page("A", "\n[[Ghost]]"), 7),
        ("broken-link", page("A", "[a](../Good.md)"), 6),
        ("broken-anchor", page("A", "[[Good#Ghost]]"), 6),
        ("broken-anchor", page("A", "[[Good#^ghost]]"), 6),
        ("broken-citation", page("A", sources="[log.md]"), 5),
        ("broken-citation", page("A", 'x[^1]\n\n[^1]: [[Source - Ghost]] "x"'), 8),
        ("broken-citation", page("A", "A claim.[^7]"), 6),
        ("uncited-page", page("A", sources="[]"), 1),
        ("conflict-marker", page("A", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x"), 6),
        ("missing-description", "---\ntype: concept\ntitle: A\n---\n", 1),
        ("stale-page", page("A", updated="2001-01-01"), 1),
        ("stale-page", page("A", stale_after="2001-01-01"), 1),
        ("oversized-page", page("A", "x" * 70_000), 1),
        ("prompt-echo", page("A", "next: wikitool publish -m x"), 6),
        ("orphan", page("A", "[[A]]"), 1),
    ],
    ids=lambda value: value if value in RULES else "_",
)
def test_a_rule_finds_its_defect_at_its_line_and_spares_a_good_page(wiki, rule, content, line):
    wiki.page(
        "Good",
        "## A Part\nText ^block\n\n[[Other#a part]] [x](Other.md#a-part)",
        sources="[https://a.example]",
    )
    wiki.page(
        "Other",
        "## A Part\n[[Good#^block]] [[#A Part]]\n```\n<<<<<<< HEAD\n```",
        sources="[https://a.example]",
        updated="2001-01-01",
        stale_after="2999-01-01",
    )
    wiki.write("kb/A.md", content)
    wiki.write("work/draft.md", content)
    wiki.run("index", "rebuild")
    assert answers(wiki, rule) == [("A.md", line)]
    assert all(f["path"] == "kb/A.md" for f in wiki.json("lint", code=None)["findings"])


def test_a_link_resolves_by_whole_name_and_is_never_redirected(wiki):
    dam = wiki.page("dam")
    wiki.page("dam-repair")
    wiki.page("Otter", "[[dam]] [[Otter Diet]]")
    assert len(wiki.findings("broken-link")) == 1
    (wiki.root / dam).unlink()
    before = wiki.read("kb/concepts/Otter.md")
    assert wiki.json("lint", "--fix", "--unsafe", code=1)["counts"]["broken-link"] == 2
    assert wiki.read("kb/concepts/Otter.md") == before


@pytest.mark.parametrize(
    ("link", "rule"),
    [
        ("[[CAFE\u0301]]", None),
        ("[[ru/x]]", None),
        ("[[x]]", None),
        ("[[notes]] [[pic.png]] [[index]] [a](../../README.md) [b](../wiki-ru/)", None),
        ("[[u/x]]", "broken-link"),
        ("[[pic]]", "broken-link"),
        ("[[draft]]", "broken-link"),
        ("[[C++]]", "broken-link"),
        ("[[twice]]", "ambiguous-link"),
        ("[[The Title]]", "loose-link"),
        ("[[an alias]]", "loose-link"),
        ("[[Sea-Otter]]", "loose-link"),
    ],
)
def test_each_answer_of_the_resolver(wiki, link, rule):
    for path in (
        "kb/Café.md",
        "kb/wiki-ru/x.md",
        "kb/concepts/x.md",
        "kb/a/twice.md",
        "kb/b/twice.md",
        "kb/notes.md",
        "raw/notes.md",
        "raw/pic.png",
        "README.md",
        "work/draft.md",
        "kb/C.md",
    ):
        wiki.write(path, "")
    wiki.write("kb/SeaOtter.md", "---\ntitle: The Title\naliases: [An Alias]\n---\n")
    wiki.page("From", link)
    assert [name for name in wiki.json("lint", code=None)["counts"] if name.endswith("-link")] == [
        rule
    ] * bool(rule)


def test_paths_that_differ_only_in_case_collide(wiki):
    wiki.page("Otter")
    wiki.page("Otter", folder="entities")
    assert not wiki.findings("name-collision")
    if wiki.has("kb/concepts/otter.md"):
        pytest.skip("this disk folds case")
    wiki.page("otter")
    assert answers(wiki, "name-collision") == [("concepts/otter.md", 1)]


def test_broken_links_are_grouped_and_ranked_with_a_near_name(wiki):
    wiki.page("A", "[[Rare]] [[Rare]]\n[[Rare]] [[Beavers]]")
    wiki.page("B", "[[beavers]]")
    wiki.page("Beaver")
    report = wiki.json("lint", code=1)
    assert report["wanted"] == [
        {"target": "Beavers", "pages": 2, "near": "Beaver"},
        {"target": "Rare", "pages": 1, "near": None},
    ]
    assert "did you mean [[Beaver]]" in report["findings"][1]["message"]


def test_near_duplicates_are_found_in_any_script_and_others_are_not(wiki):
    chinese = "".join(chr(0x4E00 + number * 37 % 3000) for number in range(200))
    for seed in range(30):
        wiki.page(f"Page {seed}", prose(seed) + " " + prose("boilerplate", 60))
    wiki.page("Twin", prose(7).replace("word1", "other1", 4) + " " + prose("boilerplate", 60))
    wiki.page("甲", chinese)
    wiki.page("乙", chinese[:100] + "另外" + chinese[100:])
    assert [f["message"].split("/")[-1] for f in wiki.findings("duplicate-page")] == [
        "Page 7.md",
        "乙.md",
    ]


def test_output_is_bounded_and_counts_are_complete(wiki):
    wiki.pages(30, body="[[Ghost]]")
    report = wiki.json("lint", code=1)
    assert (report["pages"], report["counts"]["broken-link"], len(report["findings"])) == (
        30,
        30,
        20,
    )
    assert wiki.run("lint", code=1).out.count(" error broken-link: ") == 20
    assert wiki.json("lint", "Page 3", code=1)["counts"]["broken-link"] == 1


def test_severities_follow_the_settings_and_strict_fails_on_warnings(wiki):
    wiki.page("A", "[[Ghost]]")
    wiki.edit(
        "wikitool.toml",
        "[lint]",
        '[lint]\nbroken-link = "warning"\norphan = "off"\nnonsense = "off"\n',
    )
    report = wiki.json("lint")
    assert "orphan" not in report["counts"] and "nonsense" in report["warnings"][0]
    wiki.run("lint", "--strict", code=1)


def test_github_annotations_escape_their_text(wiki):
    wiki.page("A, B", "[[100%]]")
    line = wiki.run("lint", "--format", "github", code=1).out.splitlines()[0]
    assert line.startswith(
        "::error file=kb/concepts/A%2C B.md,line=6,title=broken-link::[[100%25]]"
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("related: [[a]], [[b|c]]\r\n", 'related: ["[[a]]", "[[b|c]]"]\r\n'),
        ("topic: Otters: a guide\n", 'topic: "Otters: a guide"\n'),
        ("topic: a: b # perhaps a comment\n", None),
        ("topic: a: b\nother: [\n", None),
    ],
)
def test_fix_repairs_frontmatter_only_when_it_is_certain(wiki, before, after):
    text = "---\ntitle: A # kept\n{}---\nBody"
    wiki.write("kb/A.md", text.format(before))
    wiki.run("lint", "--fix", code=None)
    assert wiki.read("kb/A.md") == text.format(after or before)


def test_fix_removes_only_wikitools_own_text(wiki):
    kept = (
        "next: ask whether wikitool is any good\nAs an AI, "
        "{{ title }}.\n```\nnext: wikitool lint\n<!-- wikitool: x -->\n```\n"
    )
    path = wiki.json("new", "A", "--type", "concept")["path"]
    wiki.write(
        path,
        wiki.read(path) + kept + "budget: call 36 of 60, past the usual\nnext: wikitool lint\n",
    )
    assert len(wiki.findings("prompt-echo")) == 3
    wiki.run("lint", "--fix")
    assert wiki.read(path).endswith(f"\n---\n{kept}")


def test_loose_links_are_rewritten_only_when_asked_and_read_as_before(wiki):
    wiki.page("sea-otter")
    path = wiki.page("A", "[[Sea Otter#x]] [[SeaOtter|them]]\n| [[Sea Otter]] |")
    assert wiki.json("lint", "--fix")["counts"]["loose-link"] == 3
    wiki.run("lint", "--fix", "--unsafe")
    assert wiki.read(path).endswith(
        "[[sea-otter#x|Sea Otter > x]] [[sea-otter|them]]\n| [[sea-otter\\|Sea Otter]] |\n"
    )


LINES = [
    "---",
    "---",
    "title: a: b",
    "related: [[Sea Otter]], [[b]]",
    "next: wikitool lint",
    "<!-- wikitool: x -->",
    "```",
    "[[Sea Otter]]",
    "",
    "    x",
    "type: concept",
]


@pytest.mark.long
@slow_property(15)
@given(st.lists(st.lists(st.sampled_from(LINES), max_size=7), min_size=10, max_size=10))
def test_fixes_settle_after_one_run(new_wiki, texts):
    wiki = new_wiki()
    wiki.page("sea-otter")
    for number, lines in enumerate(texts):
        wiki.write(f"kb/Page {number}.md", "---\n" * (number % 2) + "\n".join(lines))
    wiki.run("lint", "--fix", "--unsafe", code=None)
    assert wiki.json("lint", "--fix", "--unsafe", code=None)["fixed"] == []


def test_a_folder_that_cannot_be_listed_is_reported(wiki, monkeypatch):
    wiki.page("Otter", folder="private")
    scandir = os.scandir

    def refusing(place):  # Permissions would not stop a test that runs as root.
        if str(place).endswith("kb/private/"):
            raise PermissionError(13, "Permission denied")
        return scandir(place)

    monkeypatch.setattr(os, "scandir", refusing)
    assert answers(wiki, "unreadable-page") == [("private/", 1)]

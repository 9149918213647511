import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikitool.page.mask import mask
from wikitool.page.model import parse
from wikitool.page.names import file_name
from wikitool.page.record import outline_of
from wikitool.page.targets import LinkKind


def targets(text):
    return [link.name + (link.anchor and f"#{link.anchor}") for link in parse(text).all_links]


def outline(text):
    return outline_of(parse(text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        "```\ntr -d '[[:digit:]]'\n```",
        "é `[[Demo]]` and ``a ` [[Demo]]``",
        "~~~\n[[Demo]]\n~~~",
        "````\n```\n[[Demo]]\n````",
        "```\n[[Demo]]",
        "Text\n\n    [[Demo]] [a](b.md)",
        "- item\n  ```\n  [[Demo]]\n  ```",
        "> ```\n> [[Demo]]\n> ```",
        "<!-- [[Demo]]\n\n[a](b.md) -->",
        "$$[[1]]$$ and $x[[i]]$",
        "\\[[Demo]] \\[a](b.md)",
        "[a](https://a.example/b.md) [b](mailto:a@b.example) [[1]](https://a.example)",
        "A claim[^1](aside). f(x)](y)\n\n[Note]: remember",
        "---\n# [[Demo]]\nsources: [https://a.example]\n---\n",
    ],
)
def test_these_hold_no_link(text):
    assert targets(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "[[A]] [[b/C.md|text]] ![[d.png|300]] [[E#F#G]] [[#H]] [[I#^j]]",
            ["A", "b/C.md", "d.png", "E#F#G", "#H", "I#^j"],
        ),
        ("| [[Otter\\|otters]] | [[A#B\\|c]] | [[D|e]] |", ["Otter", "A#B", "D"]),
        (
            '[a](My%20Note.md#Part) [b](<c d.md> "title") [e](f(1).md)',
            ["My Note.md#Part", "c d.md", "f(1).md"],
        ),
        ("[![badge](a.png)](b.md) [[C]](an-aside)", ["a.png", "b.md", "C"]),
        ('[a][ref]\n\n[ref]: ../b.md\n<img src="c.png">', ["../b.md", "c.png"]),
        ("- list\n    - nested [[A]]\n\n[^1]: note\n\n    more [[B]]", ["A", "B"]),
        (
            "[[A|a [x] b]] [b](\nB.md) [c](C&amp;D.md)\n\n> [e]: E.md",
            ["A", "B.md", "C&D.md", "E.md"],
        ),
        ("$5, see [[A]] or 6$ <video src='b.mp4'> <img src=c.png>", ["A", "b.mp4", "c.png"]),
        ("`[[` or `x]]`, [[$0$]] [[Use `y`]]", ["$0$", "Use `y`"]),
        ("$5 for [[A]] or US$6; %% [[B]] %%", ["A", "B"]),
        ("---\na: '[[It''s]]'\nb: [[B]]\nc:\n  - \"[[\\u6cb3]]\"\n---\n", ["It's", "B", "河"]),
        ("---\nrelated: [[a]], [[b]]\n---\n", ["a", "b"]),
        ("---\nsources: [a, raw/b.pdf, {resource: c, title: d}]\n---\n", ["a", "raw/b.pdf", "c"]),
    ],
)
def test_links_are_found_in_every_form(text, expected):
    assert targets(text) == expected


MARKUP = st.lists(
    st.sampled_from(
        [
            *"[]()<>|#^\\`$!*: \t\n\n\raé🦦\"'",
            "[[",
            "]]",
            "](",
            "[^1]",
            "[^1]: ",
            "```",
            "<!--",
            "-->",
            "---\n",
            "    ",
            "sources: ",
        ]
    ),
    max_size=40,
).map("".join)


@given(MARKUP)
def test_the_scanner_gives_true_spans_and_lines_for_any_text(text):
    assert [c == "\n" for c in mask(text)] == [c == "\n" for c in text]
    for link in parse(text).links:
        if link.kind == LinkKind.WIKILINK and not link.holder:
            assert text[link.start : link.end] == link.name
            assert link.field or link.line == text.count("\n", 0, link.start) + 1
    page = parse(text.encode())
    assert [each.target for each in outline_of(page).links] == [link.target for link in page.links]


@pytest.mark.parametrize(
    ("note", "quotations"),
    [
        ('[[S]] "one"', [["one"]]),
        ("[[S]], p. 3: “one” and „two“, «three»", [["one", "two", "three"]]),
        ('[[S]] "one" and "two"', [["one", "two"]]),
        ('[[S]] "he said "no" twice"', [['he said "no" twice']]),
        ('[[S]] "他说"不"了"', [['他说"不"了']]),
        ("[[S]] 'it's one'", [["it's one"]]),
        ("[[S]] from the '90s", [[]]),
        ('[[S]] "never closed', [["never closed"]]),
        ('[[S]] "wrapped\n    line"', [["wrapped line"]]),
        ('[[S]] "one"; [[T]] 「二」', [["one"], ["二"]]),
        ('[[S|"alias"]] "see [[X]] here"', [["see [[X]] here"]]),
        ('"one" ([[S]])', [["one"]]),
        ('p. 3: "one more", [[S]] ‹two›', [["one more", "two"]]),
        ("[[S]]\n    > one\n    > more", [["one more"]]),
        ('[[S]]\n- a list item, "not quoted"', [[]]),
        ('Smith, "A Title", [[S]]', [[]]),
    ],
)
def test_a_footnote_pairs_each_link_with_its_quotations(note, quotations):
    assert [
        cited.quotations for cited in outline(f"Claim.[^1]\n\n[^1]: {note}\n").citations
    ] == quotations


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("TCP/IP", "TCP-IP"),
        ("Otters: a guide?", "Otters - a guide"),
        ("🦦", "🦦"),
        ("con", "con_"),
        ("../../x", "x"),
        ("C#", "C＃"),
        ("河" * 99, "河" * 60),
    ],
)
def test_a_file_name_keeps_what_it_can(title, name):
    assert file_name(title) == name


@pytest.mark.long
@given(st.text(min_size=1))
def test_any_title_gives_a_name_that_a_link_can_hold(title):
    name = file_name(title)
    assert targets(f"[[{name}]]") == [name] and 0 < len(name.encode()) <= 181 and name[0] != "."


def test_an_indented_underline_makes_a_heading_wherever_it_stands():
    assert [each.title for each in parse("Diet\n ----\n\nUrchins.\n").sections] == ["Diet"]

"""Rename, move and delete sections; replace a phrase; mend dead links."""

import json
from collections import Counter

import pytest
from harness import REAL_WIKIS, Folder, needs_shared, real_wiki, slow_property
from hypothesis import given
from hypothesis import strategies as st

from wikitool import Wiki
from wikitool.claims.claim import claims_in
from wikitool.page.anchors import Anchors

OTTER = """Intro.[^a] See [[#Diet]].

## Diet

Eats urchins.[^1] Swims.[^a] Not in [[#Range]]. ^meal

### Winter

Eats less, says [the guide][g].[^2]

## Range

Coasts.

[g]: ../entities/Guide.md

[^a]: [[Source - Notes]] "otters swim"
[^1]: [[Source - Notes]] "otters eat urchins"
[^2]: [[Source - Notes]]
    > less in winter"""
RIVER = "[[Otter#Diet|food]] ![[Otter#^meal]] [w](Otter.md#winter) [[Otter#Diet#Winter]]"


def body(wiki, title, folder="concepts"):
    return wiki.read(f"kb/{folder}/{title}.md").split("---\n", 2)[2]


@pytest.fixture
def otter(wiki):
    wiki.source("Notes", "We saw that otters swim, that otters eat urchins, and less in winter.")
    wiki.page("Guide", folder="entities")
    wiki.page("Otter", OTTER, tags="[zoo]", sources='["[[Source - Notes]]", Ghost]')
    wiki.page("River", RIVER)
    return wiki


def test_anchors_follow_a_renamed_heading_each_in_its_own_style(otter):
    card = {"nodes": [{"file": "kb/concepts/Otter.md", "subpath": "#Winter"}]}
    otter.write("a.canvas", json.dumps(card))
    otter.run("mv", "Otter#Diet", "Otter#Food: [what]?")
    otter.apply({"edit": "Otter", "old": "### Winter", "new": "### Cold Months"})
    assert body(otter, "River") == (
        "[[Otter#Food: what?|food]] ![[Otter#^meal]] [w](Otter.md#cold-months) "
        "[[Otter#Cold Months]]\n"
    )
    renamed = OTTER.replace("## Diet", "## Food: [what]?").replace("[#Diet", "[#Food: what?")
    assert body(otter, "Otter") == renamed.replace("Winter", "Cold Months") + "\n"
    assert otter.read("a.canvas") == json.dumps(card).replace("Winter", "Cold Months")


def test_a_split_takes_footnotes_sources_and_links_along_and_can_be_undone(otter):
    before = otter.contents()
    result = otter.apply({"move": "Otter#Diet", "to": "Otter Diet", "description": "Food."})
    assert body(otter, "Otter Diet") == (
        "## Diet\n\nEats urchins.[^1] Swims.[^a] Not in [[Otter#Range]]. ^meal\n\n### Winter\n\n"
        "Eats less, says [the guide][g].[^2]\n\n[g]: ../entities/Guide.md\n\n"
        + OTTER[OTTER.index("[^a]:") :]
        + "\n"
    )
    assert body(otter, "Otter") == (
        "Intro.[^a] See [[Otter Diet#Diet]].\n\n## Range\n\nCoasts.\n\n"
        '[g]: ../entities/Guide.md\n\n[^a]: [[Source - Notes]] "otters swim"\n'
    )
    assert (
        body(otter, "River")
        == RIVER.replace("[Otter", "[Otter Diet").replace("(Otter", "(Otter%20Diet") + "\n"
    )
    text = otter.read("kb/concepts/Otter Diet.md")
    assert "description: Food.\ntags: [zoo]\n" in text and 'sources: ["[[Source - Notes]]"]' in text
    assert result["notes"] == ["these `sources` lead nowhere, and were not copied: Ghost"]
    assert [f["path"] for f in result["findings"] if f["severity"] == "error"] == [
        "kb/concepts/Otter.md"
    ]
    otter.run("undo")
    assert otter.contents() == before


def test_a_section_joins_its_namesake_and_its_footnotes_are_renumbered(otter):
    otter.page("Seal", "# Seal\n\n## Food\n\nFish.[^2]\n\n### Pups\n\n[^2]: Own.", "entities")
    otter.run("mv", "Otter#Winter", "Seal#Food")
    assert body(otter, "Seal", "entities") == (
        "# Seal\n\n## Food\n\nFish.[^2]\n\nEats less, says [the guide][g].[^1]\n\n[g]: Guide.md\n\n"
        "### Pups\n\n[^2]: Own.\n[^1]: [[Source - Notes]]\n    > less in winter\n"
    )
    assert body(otter, "River").endswith("[w](../entities/Seal.md#food) [[Seal#Food]]\n")


def test_a_section_is_deleted_once_no_link_needs_it_and_says_what_went(otter):
    assert "kb/concepts/River.md:6" in otter.run("rm", "Otter#Winter", code=2).err
    otter.page("River", "[[Otter#Diet|food]]")
    notes = otter.apply({"relink": "Otter#Diet", "to": "Otter#Range"}, {"delete": "Otter#Diet"})[
        "notes"
    ]
    assert notes[0].endswith("went with it: Winter")
    assert notes[1].startswith('dropped 4 cited claims from kb/concepts/Otter.md: "Eats urchins."')
    assert "[^1]" not in body(otter, "Otter") and "[^a]:" in body(otter, "Otter")
    assert body(otter, "River") == "[[Otter#Range|food]]\n"


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        ({"move": "Otter#Diet", "to": "Otter#range"}, "name-taken"),
        ({"move": "Otter#Diet", "to": "Otter"}, "bad-move"),
        ({"move": "Otter#Diet", "to": "index"}, "not-a-page"),
        ({"move": "Otter#Diet", "to": "../x.md"}, "outside-wiki"),
        ({"move": "Otter#Diet", "to": "entities/"}, "name-taken"),
        ({"move": "Otter#Diet", "to": ""}, "bad-name"),
        ({"move": "Otter#Diet", "to": "X", "rev": "0000000000"}, "stale-revision"),
        ({"move": "River", "to": "Otter#River"}, "bad-move"),
        ({"delete": "Otter#"}, "no-such-section"),
        ({"delete": "Otter#Pups"}, "no-such-section"),
        ({"relink": "River", "to": "Otter"}, "no-such-link"),
        ({"edit": "Otter", "old": "", "new": "x"}, "bad-edit"),
        ({"edit": "Otter", "old": "Coasts.", "new": "```"}, "bad-text"),
        ({"edit": "Otter", "old": "[zoo]", "new": "[zoo"}, "invalid-frontmatter"),
    ],
)
def test_an_edit_that_cannot_be_meant_writes_nothing(wiki, edit, code):
    wiki.page("Otter", OTTER, tags="[zoo]")
    wiki.page("Otter Pups")
    wiki.page("River")
    before = wiki.contents()
    assert wiki.apply(edit, code=2)["error"]["code"] == code and wiki.contents() == before


def test_a_sign_in_a_pages_name_starts_no_heading(wiki):
    wiki.apply(
        {"create": "C", "type": "concept", "body": "## notes\nc"},
        {"create": "C# notes", "type": "concept", "body": "## Syntax\ns"},
        {"move": "C# notes#Syntax", "to": "F# notes"},
        {"delete": "C# notes"},
    )
    assert (body(wiki, "C"), body(wiki, "F＃ notes")) == ("## notes\nc\n", "## Syntax\ns\n")


def test_a_phrase_is_replaced_and_no_other_byte(folder):
    folder.write("A.md", "\ufeff---\r\nupdated: x  # c\r\n---\r\nOne\r\ntwo.[^1]\r\n\r\n[^1]: n")
    folder.apply({"edit": "A", "old": "One\ntwo.", "new": "1\n2.[^1] 3.\n\n[^1]: m"})
    assert folder.read("A.md").endswith(
        "  # c\r\n---\r\n1\r\n2.[^2] 3.[^1]\r\n\r\n[^1]: n\r\n[^2]: m"
    )


def test_a_phrase_that_does_not_occur_once_shows_the_nearest_or_all(otter):
    def refusal(old):
        return otter.apply({"edit": "Otter", "old": old, "new": "x"}, code=2)["error"]["message"]

    assert "the nearest is\n  line 12: Eats urchins." in refusal("Eats urchin s.")
    assert "2 times:\n  line 12: Eats urchins" in refusal("Eats") and "line 16" in refusal("Eats")
    otter.apply({"edit": "Otter#Winter", "old": "Eats", "new": "Takes"})


def test_an_edit_says_what_cited_text_it_drops_but_not_what_it_rewords(otter):
    def notes(old, new):
        return otter.apply({"edit": "Seal", "old": old, "new": new})["notes"]

    otter.page(
        "Seal", "Seals dive deep.[^1] Seals bark.[^1]\n\nNo source.\n\n[^1]: [[Source - Notes]]"
    )
    assert notes("dive deep", "dive deeply") == notes("No source.", "") == []
    assert notes("bark.[^1]", "bark.") == [
        '1 claim in kb/concepts/Seal.md lost a citation: "Seals bark." (Source - Notes)'
    ]
    assert notes("Seals dive deeply.[^1] ", "") == [
        'dropped 1 cited claim from kb/concepts/Seal.md: "Seals dive deeply." (Source - Notes)',
    ]
    otter.page("Eel", "Eels hide, as [[Source - Notes]] has it.")
    assert "dropped 1 cited claim" in otter.run("rm", "Eel").out


def test_relink_mends_every_dead_link_of_one_name_in_its_own_style(wiki):
    wiki.page("Sea Otter", folder="entities")
    dead = "[[oter#Diet|it]] [x](Oter.md) `[[Oter]]` [[Oters]]"
    wiki.page("River", dead, related='["[[Oter]]"]')
    wiki.write("README.md", "[x](kb/Oter.md)")
    result = wiki.apply({"relink": "[[Oter]]", "to": "Sea Otter"})
    assert result["summary"] == ["pointed 4 links in 2 files at kb/entities/Sea Otter.md"]
    assert wiki.read("kb/concepts/River.md").endswith(
        'related: ["[[Sea Otter]]"]\n---\n'
        "[[Sea Otter#Diet|it]] [x](../entities/Sea%20Otter.md) `[[Oter]]` [[Oters]]\n"
    )
    assert wiki.read("README.md") == "[x](kb/entities/Sea%20Otter.md)"


def meaning(root):
    """Every claim with what it cites, and where each link arrives: a file, or a heading's words."""
    snapshot = Wiki(root).snapshot()

    def arrival(link, path):
        target = snapshot.resolver.resolve(link.target, path).path
        if not link.anchor or not snapshot.is_page(target):
            return target or link.target.subject
        page = snapshot.page(target)
        spot = Anchors(page).spot_of(link.anchor)
        if isinstance(spot, int):  # Each heading is told from its namesakes by its first line.
            return page.text[page.sections[spot].text_start :].split()[0]
        return spot or "dead anchor"

    found = {}
    for path in snapshot.roles.pages:
        page = snapshot.page(path)
        for claim in claims_in(page):
            cited = {(arrival(each, path), *each.quotations) for each in claim.citations}
            own = [link for link in page.links if claim.start <= link.start < claim.end]
            cited |= {(arrival(link, path),) for link in own}
            identity = claim.identity(lambda target: "")
            assert identity not in found
            found[identity] = cited
    return found


LINKS = ["[[#Diet]]", "[[A#Diet]]", "[[B#Notes|n]]", "[[A#Diet#Notes]]", "[[A#^b1]]", "[[B]]"]
LINKS += ["[n](#notes-1)", "[b](../y/B.md#diet)", "[r](../../raw/s.txt)", "[d][ref]", "[[Dead]]"]
MARKS = ["", "[^1]", "[^2]", "[^Note]", "[^9]", '^[[[s.txt]] "in place"]', "`[^1]`"]
_SENTENCES = st.lists(st.tuples(st.sampled_from(LINKS), st.sampled_from(MARKS)), max_size=3)
_SECTIONS = st.lists(
    st.tuples(st.integers(1, 4), st.sampled_from(["Diet", "Notes", "C++ & more"]), _SENTENCES),
    min_size=1,
    max_size=5,
)


def drawn_page(name, sections, notes_at, newline):
    blocks = []
    for number, (level, title, sentences) in enumerate(sections):
        text = "".join(
            f" It says {link} at {name}{number}x{n}.{mark}"
            for n, (link, mark) in enumerate(sentences)
        )
        block_id = f" ^b{number}" if name == "A" else ""
        blocks.append(
            f"{'#' * level} {title}\n\nFirst{name}{'abcde'[number]} words.{text}{block_id}"
        )
    labels = ["1", "2", "note"] + ["9"] * (name == "B")
    notes = [f'[^{label}]: [s](../../raw/s.txt) "{name} {label}"' for label in labels]
    blocks.insert(min(notes_at, len(blocks)), "\n".join([f"[ref]: ./{name}.md\n", *notes]))
    return ("\n\n".join(blocks) + "\n").replace("\n", newline)


@pytest.mark.long
@slow_property(40)
@given(_SECTIONS, _SECTIONS, st.integers(1, 5), st.sampled_from(["\n", "\r\n"]), st.data())
def test_moving_any_section_keeps_every_claim_citation_and_link(
    tmp_path_factory, first, second, notes_at, newline, data
):
    folder = Folder(tmp_path_factory.mktemp("move"))
    folder.write("raw/s.txt", "A source.")
    folder.write("kb/x/A.md", drawn_page("A", first, notes_at, newline))
    folder.write("kb/y/B.md", drawn_page("B", second, notes_at, "\n"))
    folder.write(
        "kb/z/C.md", "".join(f"It says {link} at C{n}.\n\n" for n, link in enumerate(LINKS))
    )
    page = Wiki(folder.root).snapshot().page("kb/x/A.md")
    number = data.draw(st.integers(0, len(first) - 1))
    heading = Anchors(page).slug_of(number)
    if heading in ("diet", "notes") and sum(s[1].lower() == heading for s in first) > 1:
        heading += "-0"
    to = data.draw(st.sampled_from(["B", "B", "B#Moved", "New", "kb/deep/er/New.md"]))
    before = meaning(folder.root)
    namesakes = [n for n, section in enumerate(second) if section[1] == first[number][1]]
    if to == "B" and namesakes:  # The section joins the first, and its links lead there.
        own, joined = (f"FirstA{'abcde'[number]}",), (f"FirstB{'abcde'[namesakes[0]]}",)
        before = {c: {joined if each == own else each for each in to} for c, to in before.items()}
    Wiki(folder.root).apply([{"move": f"A#{heading}", "to": to}])
    after = meaning(folder.root)
    assert after.keys() == before.keys()
    for claim, cited in before.items():
        if ("dead anchor",) in cited:  # It may find a heading now.
            assert cited - {("dead anchor",)} <= after[claim]
        else:
            assert cited == after[claim]


@pytest.mark.long
@needs_shared
@pytest.mark.parametrize("name", REAL_WIKIS)
def test_splitting_the_longest_real_pages_adds_no_error_and_is_undone(name, tmp_path):
    folder = real_wiki(name, tmp_path / "wiki")
    wiki = Wiki(folder.root)
    snapshot, edits = wiki.snapshot(), []
    for path in sorted(snapshot.roles.pages, key=lambda path: -snapshot.outline(path).size)[:10]:
        page = snapshot.page(path)
        titles = Counter(section.title for section in page.sections)
        parts = [s for s in page.sections if s.level > 1 and titles[s.title] == 1]
        if longest := max(parts, key=lambda section: section.end - section.start, default=None):
            edits.append({"move": f"{path}#{longest.title}", "to": f"Part {len(edits)}"})

    def faults():
        findings = wiki.lint(limit=0).findings
        return Counter(f.rule for f in findings if f.severity == "error" or "anchor" in f.rule)

    before = faults()
    wiki.apply(edits)
    assert len(edits) >= 8 and not faults() - before
    assert not [f for f in wiki.lint(only_new=True).findings if f.severity == "error"]
    folder.run("undo")
    assert folder.git("status", "--porcelain") == ""


def test_a_batch_of_moves_reports_no_figure_as_changed(wiki):
    wiki.page("Otter", "It weighs 30 kg. See [[Seal]].\n\n## Diet\n\nIt eats 9 kg of [[Seal]].")
    wiki.page("Seal", "It weighs 30 kg. It eats 9 kg.")
    moves = [{"move": "Otter#Diet", "to": "Diet"}, {"move": "Seal", "to": "Seal 2"}]
    assert wiki.apply(*moves)["same_figure"] == []
    edits = [{"edit": "Otter", "old": "30 kg", "new": "40 kg"}, {"move": "Otter", "to": "Lutra"}]
    assert [each["path"] for each in wiki.apply(*edits)["same_figure"]] == ["kb/concepts/Seal 2.md"]

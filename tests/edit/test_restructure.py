import pytest
from harness import page


def body_of(wiki, path):
    return wiki.read(path).split("---\n", 2)[2]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("| [[Otter\\|otters]] |", "| [[Sea Lutra\\|otters]] |"),
        (
            "[[Otter]] [[animals/Otter]]\n```\n[[Otter]]\n```",
            "[[Sea Lutra]] [[animals/Sea Lutra]]\n```\n[[Otter]]\n```",
        ),
        (
            "![[otter.md#Diet|food]] [[kb/animals/Otter]]",
            "![[Sea Lutra.md#Diet|food]] [[kb/animals/Sea Lutra]]",
        ),
        (
            '[a](../animals/Otter.md#diet "t") [b](<../animals/Otter.md>)',
            '[a](../animals/Sea%20Lutra.md#diet "t") [b](<../animals/Sea Lutra.md>)',
        ),
        (
            "[a](/animals/Otter.md) [b](Otter.md) [c](../animals/Otter)",
            "[a](/animals/Sea%20Lutra.md) [b](Sea%20Lutra.md) [c](../animals/Sea%20Lutra)",
        ),
        ("[a][r]\n\n[r]: ../animals/Otter.md", "[a][r]\n\n[r]: ../animals/Sea%20Lutra.md"),
    ],
)
def test_mv_rewrites_each_link_in_its_own_style(wiki, before, after):
    wiki.page("Otter", "## Diet\n[[Dam]]", folder="animals")
    path = wiki.page("Dam", before)
    wiki.run("index", "rebuild")
    counts = wiki.json("lint")["counts"]
    wiki.run("mv", "Otter", "Sea Lutra")
    assert body_of(wiki, path) == f"{after}\n"
    assert "title: Sea Lutra\n" in wiki.read("kb/animals/Sea Lutra.md")
    assert wiki.json("lint")["counts"] == counts


def test_mv_keeps_frontmatter_valid_whatever_the_new_name(wiki):
    wiki.page("Otter")
    path = wiki.page("Dam", a="'[[Otter]]'", b='["[[Otter|x]]"]', sources="[Otter, other]")
    wiki.run("mv", "Otter", "It's, 1")
    assert (
        "a: '[[It''s, 1]]'\nb: [\"[[It's, 1|x]]\"]\nsources: [\"It's, 1\", other]\n"
        in wiki.read(path)
    )


def test_mv_mends_outbound_links_and_those_that_the_new_place_would_redirect(folder):
    folder.write(
        "a/Otter.md",
        "# Otter\n[d](Dam.md) [[Food]] ![p](pic.png) [g](ghost.md) [f](../b/) [o](../../x.py)",
    )
    for path in ("a/Dam.md", "a/Food.md", "b/c/Food.md", "a/pic.png"):
        folder.write(path, "")
    folder.run("mv", "Otter", "b/c/Lutra.md")
    assert folder.read("b/c/Lutra.md") == (
        "# Lutra\n[d](../../a/Dam.md) [[a/Food]] ![p](../../a/pic.png) "
        "[g](../../a/ghost.md) [f](../) [o](../../../x.py)"
    )


def test_mv_moves_a_folder_and_undo_restores_every_byte(wiki):
    wiki.page("Otter", "[d](deep/Dam.md) [r](../concepts/River.md)", folder="animals")
    wiki.page("Dam", folder="animals/deep")
    river = wiki.page("River", "[[animals/Otter]] [all](../animals/) [i](../animals/INDEX.md)")
    wiki.publish()
    wiki.run("mv", "animals", "kb/life/beasts")
    assert (
        body_of(wiki, river)
        == "[[life/beasts/Otter]] [all](../life/beasts/) [i](../life/beasts/INDEX.md)\n"
    )
    assert (
        body_of(wiki, "kb/life/beasts/Otter.md")
        == "[d](deep/Dam.md) [r](../../concepts/River.md)\n"
    )
    assert not wiki.has("kb/animals")
    wiki.run("index", "rebuild", "--check")
    wiki.run("undo")
    assert wiki.git("status", "--porcelain") == "" and not wiki.has("kb/life")


def test_mv_changes_only_the_case(wiki):
    wiki.page("otter")
    path = wiki.page("Dam", "[[otter]]")
    wiki.run("mv", "otter", "Otter")
    assert sorted(file.name for file in (wiki.root / "kb/concepts").glob("?tter.md")) == [
        "Otter.md"
    ]
    assert body_of(wiki, path) == "[[Otter]]\n"


@pytest.mark.parametrize(
    "new", ["Index", "LOG", "Dam", "dam", "Otter", "", "raw/Otter.md", "work/", "kb/a#b/Otter.md"]
)
def test_mv_refuses_a_reserved_taken_or_unusable_name(wiki, new):
    wiki.page("Otter")
    wiki.page("Dam", folder="entities")
    before = wiki.contents()
    wiki.run("mv", "Otter", new, code=2)
    assert wiki.contents() == before


def test_mv_writes_nothing_if_a_link_cannot_be_kept(wiki):
    wiki.page("Otter")
    wiki.write("kb/Old.md", b"caf\xe9 [[Otter]]")
    before = wiki.contents()
    assert "kb/Old.md:1" in wiki.run("mv", "Otter", "Lutra", code=2).err
    assert wiki.contents() == before


def test_mv_mends_links_in_a_page_whose_frontmatter_is_invalid(wiki):
    wiki.page("Otter")
    wiki.write("kb/Bad.md", "---\nrelated: [[Otter]], [[b]]\n---\n[[Otter]]")
    wiki.run("mv", "Otter", "Lutra")
    assert wiki.read("kb/Bad.md") == "---\nrelated: [[Lutra]], [[b]]\n---\n[[Lutra]]"


def test_merge_keeps_fields_citations_text_and_links(wiki):
    wiki.source(
        "Notes", "They eat fish. They hold hands. See [[Sea Otter]].", "--encoding", "utf-8"
    )
    wiki.write("raw/dropped.md", "[[Sea Otter]]")
    wiki.write("README.md", "Start at [[Sea Otter]].")
    note = '[^1]: [[Source - Notes]] "They {}"'
    path = wiki.page(
        "Otter",
        f"Fish.[^1] [a][r]\n\n[r]: Dam.md\n\n{note.format('eat fish')}",
        habitat="river",
        tags="[a]",
        size="small",
    )
    wiki.page(
        "Sea Otter",
        f"## Diet\nHands.[^1] [b][r]\n\n[r]: ../../README.md\n\n{note.format('hold hands')}",
        diet="fish",
        tags="[b]",
        size="big",
        id="0123",
    )
    dam = wiki.page("Dam", "[[Sea Otter#Diet|them]]")
    notes = "\n".join(wiki.json("merge", "Sea Otter", "Otter")["notes"])
    assert "conflict in `size`: kept small, dropped big" in notes and "raw/dropped.md:1" in notes
    merged = wiki.read(path)
    for kept in (
        "habitat: river",
        "diet: fish",
        "tags: [a, b]",
        "id: 0123",
        "aliases: [Sea Otter]",
        "Fish.[^1] [a][r]",
        "Hands.[^2] [b][r-2]",
        "[r-2]: ../../README.md",
    ):
        assert kept in merged
    assert merged.endswith(
        f"{note.format('eat fish')}\n{note.format('hold hands').replace('^1', '^2')}\n"
    )
    assert (wiki.read("README.md"), body_of(wiki, dam)) == (
        "Start at [[Otter]].",
        "[[Otter#Diet|them]]\n",
    )
    assert wiki.read("raw/dropped.md") == "[[Sea Otter]]" and not wiki.has(
        "kb/concepts/Sea Otter.md"
    )
    assert not wiki.findings("broken-anchor")
    wiki.run("lint")
    wiki.run("merge", "Otter", "otter", code=2)
    wiki.run("merge", "Source - Notes", "Otter", code=2)


def test_rm_refuses_while_links_point_at_the_page_and_lists_them(wiki):
    otter = wiki.page("Otter", "[[Otter]] [[Dam]]")
    wiki.page("Dam", "Text.\n[[Otter]]")
    wiki.write("work/note.md", "[[Otter]]")
    assert "1 link: kb/concepts/Dam.md:7" in wiki.run("rm", "Otter", code=2).err
    wiki.run("rm", "Otter", "Dam")
    assert not wiki.has(otter)


def test_undo_goes_back_edit_by_edit_and_refuses_after_a_later_change(wiki):
    path = wiki.page("Otter")
    (wiki.root / path).chmod(0o750)
    wiki.run("touch", "Otter", "--set", "a=1")
    touched = wiki.read(path)
    wiki.run("rm", "Otter")
    wiki.run("index", "rebuild")
    assert "+a: 1" in wiki.run("undo", "--dry-run").out and not wiki.has(path)
    wiki.run("undo")
    assert wiki.read(path) == touched and (wiki.root / path).stat().st_mode & 0o777 == 0o750
    wiki.write(path, touched + "By hand.")
    assert path in wiki.run("undo", code=2).err
    wiki.write(path, touched)
    wiki.run("undo")
    assert wiki.read(path) == page("Otter")
    assert wiki.json("undo", code=2)["error"]["code"] == "nothing-to-undo"


def test_mv_leaves_a_link_to_a_folder_alone_and_mends_a_canvas(folder):
    folder.write("README.md", "[all](notes/) [too](notes)")
    folder.write("board.canvas", '{"nodes": [{"file": "topics/Notes.md"}]}')
    for path in ("notes/a.md", "topics/Notes.md"):
        folder.write(path, "")
    folder.run("mv", "topics/Notes.md", "Jottings")
    assert folder.read("README.md") == "[all](notes/) [too](notes)"
    assert "topics/Jottings.md" in folder.read("board.canvas")


def test_merge_reports_what_it_cannot_keep_apart_and_refuses_to_bury_text(wiki):
    wiki.page("A", "## Notes\nx[^Note]\n\n[^note]: of A", size="1 # roughly")
    path = wiki.page("B", "## Notes\ny[^note]\n\n[^note]: of B")
    wiki.page("Open", "```\ncode")
    wiki.run("merge", "A", "Open", code=2)
    notes = wiki.json("merge", "A", "B")["notes"]
    assert [note.rpartition(": ")[2] for note in notes[1:]] == ["notes", "# roughly"]
    assert "x[^1]" in wiki.read(path) and "[^1]: of A" in wiki.read(path)

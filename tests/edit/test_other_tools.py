"""Other tools' habits are understood, or reported."""

import json
import os
import sys
from urllib.parse import quote

import pytest


def errors(folder):
    findings = folder.json("lint", "--limit", 0, code=None)["findings"]
    return [(f["rule"], f["path"]) for f in findings if f["severity"] == "error"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("A.md", '!!! note "Title"\n\n    See [it](img/weir.png).\n\n    ???+ tip\n        x\n'),
        ("A.md", '=== "Tab"\n\n    ![](img/weir.png)\n'),
        ("A.md", "> [!note]- Title\n> ![[img/weir.png|300]] ^block\n"),
        ("A.md", "%% later: ![[img/weir.png]] %%\n"),
        ("A.mdx", "import X from './x'\n\n![](img/weir.png)\n"),
        ("NOTES.MD", "![](img/weir.png)\n"),
        ("A.md", "---\ncover: img/weir.png # kept\ngallery:\n  - {src: 'img/weir.png'}\n---\n"),
    ],
)
def test_a_link_in_another_tools_syntax_follows_its_target(folder, path, text):
    folder.write("Home.md", "x")
    folder.write("img/weir.png", "png")
    folder.write(path, text)
    assert folder.json("mv", "img/weir.png", "pictures/dam.png")["notes"] == []
    assert folder.read(path) == text.replace("img/weir", "pictures/dam")


def test_code_inside_an_admonition_stays_code(folder):
    folder.write("A.md", "!!! note\n\n    ```\n    [[Ghost]]\n    ```\n")
    assert errors(folder) == []


def test_mv_lists_every_line_that_still_names_the_old_file(folder):
    folder.write("docs/Otter.md", "x")
    folder.write("docs/Sea Otter.md", "x")
    folder.write("mkdocs.yml", "nav:\n  - Otter: docs/Otter.md\n  - Otter\n")
    folder.write("all.base", 'filters:\n  and:\n    - file.hasLink("Otter")\n')
    stale = ['{{< ref "otter" >}}', "{% link docs/Otter.md %}", ":doc:`Otter`", "`[[Otter]]`"]
    stale += ["[site](/docs/Otter/)", "[[Otter]] and <!-- [[Otter]] -->"]
    sound = ['The "Otter" [[Otter]]', "see Sea Otter.md", "https://example.org/Otter.html"]
    folder.write("Home.md", "\n".join(stale + sound))
    places = [*(f"Home.md:{line}" for line in range(1, 7)), "all.base:3", "mkdocs.yml:2"]
    (note,) = folder.json("mv", "Otter", "Lutra")["notes"]
    assert note.endswith(": " + ", ".join(places))


def test_a_move_to_another_folder_lists_the_old_path_but_not_the_name(folder):
    folder.write("docs/Otter.md", "x")
    folder.write("Home.md", "`[[Otter]]` [[Otter]]\n`docs/Otter.md`\n`animals/Otter.md`\n")
    assert folder.json("mv", "Otter", "animals/")["notes"][0].endswith(": Home.md:2")


def test_a_batch_lists_each_moved_file_though_their_names_overlap(folder):
    names = ["Otter", "Otter Diet", "Sea Otter", "river/Otter", "Über Otter"]
    for name in names:
        folder.write(f"docs/{name}.md", "x")
    folder.write("Home.md", "x")
    for number, name in enumerate([*names, "%C3%9Cber%20Otter"]):
        folder.write(f"nav-{number}.yml", f"- docs/{name}.md\n")
    moves = [{"move": f"docs/{name}.md", "to": f"New {n}"} for n, name in enumerate(names)]
    (note,) = folder.apply(*moves)["notes"]
    assert note.endswith(": " + ", ".join(f"nav-{number}.yml:1" for number in range(6)))


@pytest.mark.parametrize(("old", "new"), [("Ä", "Ö"), ("河", "海"), ("my notes", "your notes")])
def test_a_percent_encoded_path_is_listed_only_while_it_is_stale(folder, old, new):
    folder.write(f"kb/{old}/S.md", "x")
    lines = [f"[s]({quote(old)}/S.md) and `code`", f"`{quote(new)}/S.md`", f"`{quote(old)}/S.md`"]
    folder.write("kb/T.md", "\n".join(lines))
    (note,) = folder.json("mv", f"kb/{old}", f"kb/{new}")["notes"]
    assert folder.read("kb/T.md").startswith(f"[s]({quote(new)}/S.md)")
    assert note.endswith(": kb/T.md:3")


def test_a_canvas_follows_a_move_and_holds_a_page_back(folder):
    folder.write("Bär.md", "x")
    folder.write("C.md", "x")
    cards = [{"text": 'a "{" [[Bär|b]]\n`[[x]]`'}, {"file": "Bär.md"}, {"file": "C.md"}]
    folder.write("a.canvas", json.dumps({"nodes": cards}, indent=1))
    folder.run("mv", "Bär", "zoo/Bear.md")
    cards[:2] = [{"text": 'a "{" [[Bear|b]]\n`[[x]]`'}, {"file": "zoo/Bear.md"}]
    assert folder.read("a.canvas") == json.dumps({"nodes": cards}, indent=1)
    assert "a.canvas:10" in folder.run("rm", "C", code=2).err
    assert folder.findings("orphan") == []


def test_obsidian_comments_are_no_prose_unless_they_are_left_open(folder):
    folder.write("A.md", "Text. %% [[Not Yet]] %%\n\n%%\n## Old\nmark[^9]\n%%\n")
    folder.write("B.md", "`%%` [[Ghost]] `%%` 100%%\n")
    assert errors(folder) == [("broken-link", "B.md")]


def test_templates_are_not_linted_or_queried_before_or_after_adoption(folder):
    folder.write(".obsidian/templates.json", '{"folder": "Templates"}')
    folder.write("Templates/Meeting.md", "---\nday: {{date:YY}} x\n---\n[[Project Name]]\n")
    folder.write("Daily.md", "[[{{date}}]] [[<% tp.file.title %>]]\n")
    for _ in range(2):
        assert errors(folder) == [] and folder.json("list")["total"] == 1
        folder.run("init")


def test_calling_a_folder_templates_needs_approval(wiki):
    wiki.edit("wikitool.toml", "[gate]", 'templates = ["kb/concepts"]\n[gate]')
    assert "templates" in wiki.run("publish", "-m", "Hide", code=3).text


@pytest.mark.parametrize("header", ['+++\ntitle = "A"\n+++\n', "title:: A\ntags:: b\n"])
def test_a_header_that_is_not_yaml_never_gets_yaml_above_it(folder, header):
    folder.write("A.md", f"{header}\nOld.\n")
    assert "not YAML" in folder.run("touch", "A", code=2).err
    folder.apply({"replace": "A", "body": "New."})
    assert folder.read("A.md") == f"{header}\nNew.\n"


@pytest.mark.parametrize("file", ["animals%2Fotter", "animals___otter"])
def test_a_logseq_namespace_is_found_when_its_page_arrives_and_follows_a_move(folder, file):
    folder.write("pages/Home.md", "[[animals/otter]]\n")
    assert errors(folder) == [("broken-link", "pages/Home.md")]
    folder.write(f"pages/{file}.md", "x")
    assert errors(folder) == [] and folder.findings("loose-link") == []
    folder.run("mv", "animals/otter", "Lutra")
    assert folder.read("pages/Home.md") == "[[Lutra]]\n"


@pytest.mark.parametrize("is_adopted", [False, True])
def test_a_new_page_goes_where_its_type_lies_and_the_index_is_pointed_out(folder, is_adopted):
    for number in range(3):
        folder.write(f"wiki/software/T{number}.md", "---\ntype: tool\n---\n")
        folder.write(f"wiki/ideas/C{number}.md", "---\ntype: concept\n---\n")
    folder.write("wiki/index.md", "- [[T0]]\n")
    if is_adopted:
        said = folder.run("init").out
        assert "concept in ideas/, tool in software/" in said
        assert "the first publish will add" not in said
    result = folder.apply(
        {"create": "Zep", "type": "tool"},
        {"create": "Memory", "type": "concept"},
        {"append": "wiki/index.md", "body": "- [[Memory]]"},
    )
    assert {"wiki/software/Zep.md", "wiki/ideas/Memory.md"} < set(result["changed"])
    assert result["notes"] == [
        "wiki/index.md is written by hand, and does not list wiki/software/Zep.md; add a line to it"
        ", with [[Zep]], like line 1: «- [[T0]]»"
    ]


@pytest.mark.parametrize(("old", "kind"), [("concepts", "concept"), ("software", "tool")])
def test_a_page_made_after_its_folder_moved_in_the_same_batch_goes_to_the_new_one(
    folder, old, kind
):
    for number in range(3):
        folder.write(f"wiki/{old}/P{number}.md", f"---\ntype: {kind}\n---\n## Part\n\nText.\n")
    folder.apply(
        {"move": f"wiki/{old}", "to": "wiki/things"},
        *({"create": f"New {number}", "type": kind} for number in range(5)),
        {"move": "P0#Part", "to": "Split", "type": kind},
    )
    assert not (folder.root / "wiki" / old).exists()
    assert len(list((folder.root / "wiki/things").iterdir())) == 9


def test_lint_says_that_a_symlinked_folder_is_not_read(folder, tmp_path):
    folder.write("kb/A.md", "x")
    (folder.root / "kb/shared").symlink_to(tmp_path)
    (folder.root / "kb/logo.png").symlink_to(tmp_path / "logo.png")
    assert [finding["path"] for finding in folder.findings("unread-symlink")] == ["kb/shared"]


def test_moving_a_folder_names_the_hidden_files_that_stay(folder):
    for path in ("kb/old/deep/A.md", "kb/old/.pages", "kb/old/deep/.assets/x.png"):
        folder.write(path, "x")
    notes = folder.json("mv", "old/", "new")["notes"]
    assert notes == ["hidden files stay behind: kb/old/.pages, kb/old/deep/.assets"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_moving_a_folder_says_that_a_file_stays_because_of_its_name(folder):
    folder.write("kb/old/A.md", "x")
    folder.write(os.fsdecode(b"kb/old/caf\xe9.md"), "x")
    (note,) = folder.json("mv", "old/", "new")["notes"]
    assert note.startswith("these stay behind, as their names are not UTF-8; rename them: kb/old/")


def test_brackets_in_a_sources_name_are_no_link(wiki, tmp_path):
    (tmp_path / "report[final](1).txt").write_text("some text")
    wiki.run("ingest", tmp_path / "report[final](1).txt")
    assert errors(wiki) == []

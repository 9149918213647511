from datetime import date

import pytest
from harness import finish

TODAY = date.today().isoformat()


def test_touch_changes_only_the_field_and_the_date(wiki):
    text = "\ufeff---\r\nat: 11:45 # when\r\nid: 0123\r\nlang: no\r\n{}---\r\nSee [[Otter]]."
    wiki.write("kb/Otter.md", text.format(""))
    wiki.run("touch", "otter", "--set", "status=done")
    assert wiki.read("kb/Otter.md") == text.format(f"status: done\r\nupdated: {TODAY}\r\n")
    wiki.run("touch", "kb/Otter.md", "--set", "updated=2026-01-02", "--remove", "status")
    assert wiki.read("kb/Otter.md") == text.format("updated: 2026-01-02\r\n")


def test_touch_adds_and_removes_whole_values(wiki):
    path = wiki.page("Otter", tags="[a, b]")
    wiki.run("touch", "Otter", "--add", "tags=c, d", "--add", "tags=a", "--remove", "tags=b")
    assert 'tags: [a, "c, d"]\n' in wiki.read(path)


def test_touch_gives_a_page_without_frontmatter_some_in_the_wikis_own_date_field(folder):
    folder.write("a.md", "---\nlast_updated: 2020-01-01\n---\n")
    folder.write("b.md", "# B")
    folder.run("touch", "b")
    assert folder.read("b.md") == f"---\nlast_updated: {TODAY}\n---\n# B"


@pytest.mark.parametrize(
    ("content", "place"),
    [
        (b"---\ntitle: Otters: a guide\n---\nx", ":2: frontmatter"),
        (b"a\ncaf\xe9", ":2: is not UTF-8"),
        ("a".encode("utf-16"), ":1: is UTF-16"),
    ],
)
def test_a_page_that_cannot_be_read_is_refused_with_file_and_line_and_nothing_is_written(
    wiki, content, place
):
    wiki.page("Good")
    wiki.write("kb/Bad.md", content)
    before = wiki.contents()
    assert f"kb/Bad.md{place}" in wiki.run("touch", "Good", "Bad", "--set", "a=b", code=2).err
    assert wiki.contents() == before


def test_touch_suggests_a_near_name_and_refuses_sources_and_generated_files(wiki):
    wiki.page("Authentication")
    wiki.write("raw/note.md", "A source.")
    assert "did you mean 'Authentication'" in wiki.run("touch", "autentication", code=2).err
    assert "never edited" in wiki.run("touch", "raw/note.md", code=2).err
    assert "generated" in wiki.run("touch", "kb/index.md", code=2).err
    assert "KEY=VALUE" in wiki.run("touch", "Authentication", "--set", "a", code=2).err


def test_a_dry_run_shows_the_diff_and_writes_nothing(wiki):
    wiki.page("Otter")
    before = wiki.contents()
    assert "+status: done" in wiki.run("touch", "Otter", "--set", "status=done", "--dry-run").out
    assert wiki.contents() == before


@pytest.mark.long
def test_twenty_parallel_touches_all_land_and_are_counted_as_twenty(wiki):
    path = wiki.page("Otter")
    for process in [
        wiki.start("touch", "Otter", "--add", f"tags=t{n}", "--session", "s") for n in range(20)
    ]:
        finish(process)
    tags = wiki.read(path).partition("tags: [")[2].partition("]")[0]
    assert sorted(tags.split(", ")) == sorted(f"t{n}" for n in range(20))
    assert wiki.json("budget", "status", "--session", "s")["calls"] == 20


def test_text_is_utf8_in_a_locale_that_is_not(wiki, monkeypatch):
    path = wiki.page("水獭")
    for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(name, value)
    assert path in wiki.spawn("touch", "水獭", "--set", "title=河狸").out
    assert "title: 河狸\n" in wiki.read(path)


def test_new_makes_a_page_from_its_template_and_never_overwrites(wiki):
    made = wiki.json(
        "new", "TCP/IP", "--type", "concept", "--description", "Rules: many.", stdin="---\nA body."
    )
    assert wiki.read(made["path"]) == (
        '---\ntype: concept\ntitle: TCP/IP\ndescription: "Rules: many."\ncreated: '
        f"{TODAY}\nupdated: {TODAY}\n---\n---\nA body.\n"
    )
    assert made["path"] == "kb/concepts/TCP-IP.md"
    assert wiki.json("new", "tcp/ip", "--type", "entity", code=2)["error"]["code"] == "page-exists"
    assert wiki.json("new", "TCP|IP", "--type", "concept")["path"] == "kb/concepts/TCP-IP 2.md"
    wiki.run("new", "TCP|IP", "--type", "concept", code=2)


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Index", "concept"),
        ("log", "concept"),
        ("AGENTS", "concept"),
        (" ", "concept"),
        ("A", "nonsense"),
    ],
)
def test_new_refuses_reserved_names_and_unknown_types(wiki, title, kind):
    before = wiki.contents()
    wiki.run("new", title, "--type", kind, code=2)
    assert wiki.contents() == before


def test_a_type_has_its_own_folder_fields_and_sandboxed_template(wiki):
    settings = '[types.person]\nfolder = "people"\nrequired = ["born"]\ntemplate = "person.j2"\n'
    wiki.write("wikitool.toml", wiki.read("wikitool.toml") + settings)
    wiki.write("person.j2", "---\nrole: unknown\n---\n# {{ title }}\n")
    wiki.run("new", "1984", "--type", "person", stdin="{{ 6 * 7 }}")
    text = wiki.read("kb/people/1984.md")
    assert 'role: unknown\ntype: person\ntitle: "1984"\n' in text and text.endswith(
        "# 1984\n\n{{ 6 * 7 }}\n"
    )
    assert [f["message"] for f in wiki.findings("missing-field")] == ["has no `born`"]
    wiki.write("person.j2", "{{ title.__class__.__mro__ }}")
    assert wiki.json("new", "B", "--type", "person", code=2)["error"]["code"] == "bad-template"


def test_nothing_is_written_through_a_symlink(wiki, tmp_path):
    (tmp_path / "Outside.md").write_text("Mine.")
    (wiki.root / "kb/Outside.md").symlink_to(tmp_path / "Outside.md")
    (wiki.root / "kb/entities").rmdir()
    (wiki.root / "kb/entities").symlink_to(tmp_path)
    wiki.page("Otter")
    wiki.run("touch", "kb/Outside.md", code=2)
    wiki.run("new", "A", "--type", "entity", code=2)
    for target in (
        "kb/entities/Otter.md",
        "../Otter.md",
        "kb/../../Otter.md",
        str(tmp_path / "Otter.md"),
    ):
        wiki.run("mv", "Otter", target, code=2)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("Outside.md", "Mine.")
    ]


def test_a_whole_page_given_to_new_keeps_the_types_of_its_fields(wiki):
    header = 'q: "12"\nsize: 12\nflag: no\nmood: "🦦: glad"\ntags: ["1", a b]\n'
    wiki.run("new", "Otter", "--type", "concept", stdin=f"---\n{header}---\nText.\n")
    assert header.replace('"🦦: glad"', "'🦦: glad'") in wiki.read("kb/concepts/Otter.md")

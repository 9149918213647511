"""A later export redoes little, and yet gives just what a first one would."""

import shutil

import pytest

from wikitool.web.views import page

OTTER, RIVER = "kb/concepts/Otter.md", "kb/concepts/River.md"
SVG = '<svg xmlns="http://www.w3.org/2000/svg"><title>{}</title></svg>'


def files_of(site):
    return {f.relative_to(site).as_posix(): f.read_bytes() for f in site.rglob("*") if f.is_file()}


@pytest.fixture
def made(monkeypatch):
    """The pages that are rendered."""
    paths, view = [], page.page_view
    monkeypatch.setattr(page, "page_view", lambda site, at: paths.append(at) or view(site, at))
    return paths


def test_only_the_pages_that_an_edit_reaches_are_rendered_again(otters, tmp_path, made):
    otters.page("Host", "![[River]]")
    otters.pages(3)
    otters.run("export", tmp_path / "site")
    made.clear()
    otters.edit(RIVER, "flows", "flowed")
    otters.run("export", tmp_path / "site")
    assert sorted(made) == ["kb/concepts/Host.md", RIVER]
    made.clear()
    otters.page("Beaver")
    otters.run("export", tmp_path / "site")
    assert sorted(made) == ["kb/concepts/Beaver.md", "kb/concepts/Host.md", RIVER]


@pytest.mark.long
@pytest.mark.parametrize("options", [(), ("--with-sources",)])
def test_after_any_change_the_site_is_what_a_first_export_gives(otters, tmp_path, options):
    site, fresh = tmp_path / "site", tmp_path / "fresh"
    otters.write("kb/map.svg", SVG.format("old"))
    otters.write("raw/clip.md", "A clip on the [[Heron]].")
    otters.page("Host", "![[Otter]] ![[map.svg]] <a href='Heron.md'>x</a> [[River#Banks]]")
    otters.page("Far", "![[Host]] [[Wader]]", resource="kb/late.png")
    changes = [
        lambda: otters.edit(OTTER, "45 kg", "120 otters"),
        lambda: otters.edit(OTTER, "title: Otter", "title: Lutra"),
        lambda: otters.edit(OTTER, "About Otter", "A swimmer"),
        lambda: otters.edit(RIVER, "Water", "## Banks\n\nWater"),
        lambda: otters.page("Heron", "It eats near the [[Otter]].", aliases="[Wader]", tags="[a]"),
        lambda: otters.page("Heron", folder="birds"),
        lambda: otters.write("kb/map.svg", SVG.format("new")),
        lambda: otters.write("kb/late.png", b"\x89PNG"),
        lambda: otters.edit("raw/census.txt", "120", "130"),
        lambda: otters.edit("raw/census.txt", "Volunteers", "Rangers"),
        lambda: otters.edit(RIVER, "title:", "draft: true\ntitle:"),
        lambda: otters.write(".gitignore", otters.read(".gitignore") + "raw/census.txt\n*.svg\n"),
        lambda: (site / "page/kb/concepts/Far.html").write_text("Defaced."),
        lambda: shutil.rmtree(site / "search"),
        lambda: (otters.root / OTTER).unlink(),
    ]
    otters.run("export", site, *options)
    for number, change in enumerate(changes):
        change()
        otters.run("export", site, *options)
        otters.run("export", fresh, *options)
        assert files_of(site) == files_of(fresh), number
        shutil.rmtree(fresh)


def test_sources_leave_the_site_when_the_option_is_dropped(otters, tmp_path):
    otters.run("export", tmp_path / "site", "--with-sources")
    otters.run("export", tmp_path / "site")
    assert b"Volunteers walked" not in b"".join(files_of(tmp_path / "site").values())


def test_nothing_under_work_is_published_even_if_the_pages_lie_around_it(folder, tmp_path):
    folder.write("wikitool.toml", 'pages = ["."]\n')
    for name in ("audit/verdicts.jsonl", "note.md", "plan.svg", "plan.png"):
        folder.write(f"work/{name}", "WITHHELD")
    links = "![[work/note]] ![[work/plan.svg]] ![](work/plan.png) [v](work/audit/verdicts.jsonl)"
    folder.write("a.md", links)
    folder.run("export", tmp_path / "site", "--with-sources")
    files = files_of(tmp_path / "site")
    assert not [name for name, data in files.items() if "work/" in name or b"WITHHELD" in data]

import json
import posixpath
from urllib.parse import unquote, urlsplit

import pytest
from harness import REAL_WIKIS, fake_key, needs_shared, real_wiki
from selectolax.lexbor import LexborHTMLParser


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


def files_of(site):
    return {f.relative_to(site).as_posix(): f.read_bytes() for f in site.rglob("*") if f.is_file()}


def dead_links(site):
    """Those that leave the site's folder, or name no file or no element in it."""
    files, ids, links = files_of(site), {}, set()
    for name in [name for name in files if name.endswith(".html")]:
        view = LexborHTMLParser(files[name].decode())
        ids[name] = {node.id for node in view.css("[id]")}
        for attribute in ("href", "src", "action", "data-evidence"):
            links |= {(name, node.attributes[attribute]) for node in view.css(f"[{attribute}]")}
    lines = files["llms.txt"].decode().splitlines()
    links |= {
        ("llms.txt", f"page/{each.split('](page/')[1].split(')')[0]}")
        for each in lines
        if "](page/" in each
    }
    links |= {
        (
            "graph.json",
            f"page/{page[0][:-3]}.html".replace("%", "%25").replace("#", "%23").replace("?", "%3F"),
        )
        for page in json.loads(files["graph.json"])["pages"]
    }
    assert len(links) > len(ids)
    dead = []
    for name, link in links:
        parts = urlsplit(link)
        target = (
            posixpath.join(posixpath.dirname(name), unquote(parts.path)) if parts.path else name
        )
        target, fragment = posixpath.normpath(target), unquote(parts.fragment)
        is_lost = fragment and target in ids and fragment not in ids[target]
        if not parts.scheme and (target not in files or is_lost):
            dead.append((name, link))
    return sorted(dead)


@pytest.mark.parametrize("options", [(), ("--with-sources",)])
def test_every_link_of_a_site_arrives(otters, site, options):
    otters.write("kb/pictures/a b.png", b"\x89PNG")
    otters.write(
        "kb/50% of C# & more?.md", "## A\n\n## A\n\n[x](#a-1) ![[a b.png]] [[index]] #C++ #a/b"
    )
    otters.page(
        "Links", "[[raw/census.txt]] [up](../../README.md) [[work/README]] <a name='x'></a>[x](#x)"
    )
    otters.run("export", site, *options)
    assert dead_links(site) == []
    assert "- [Otter](page/kb/concepts/Otter.html): About Otter." in (site / "llms.txt").read_text()


@pytest.mark.long
@needs_shared
@pytest.mark.parametrize("name", REAL_WIKIS)
def test_every_link_of_a_real_wikis_site_arrives(name, tmp_path, site):
    real_wiki(name, tmp_path / name).run("export", site, "--with-sources")
    assert dead_links(site) == []


def test_a_site_holds_only_what_git_would_commit_and_only_quoted_passages(otters, site):
    otters.write(".gitignore", otters.read(".gitignore") + "kb/private/\nraw/diary.txt\nkb/a.png\n")
    otters.write("kb/private/Plan.md", "---\ntitle: WITHHELD\n---\nWITHHELD [[Otter]]")
    for path in ("work/note.md", "raw/diary.txt", "kb/a.png", "top.png"):
        otters.write(path, "WITHHELD")
    otters.page(
        "Telling",
        "![[Plan]] ![[work/note]] [[raw/diary.txt]] ![[a.png]] ![[top.png]] "
        "%%WITHHELD%% <!-- WITHHELD -->\n\n"
        'Fine.[^1] Gap.[^2]\n\n[^1]: [[Source - Census]] "The weather was fine throughout"\n'
        '[^2]: [[Source - Census]] "Volunteers … most of them young"',
    )
    otters.run("export", site)
    everything = b"\n".join(files_of(site).values()).lower()
    for word in (b"withheld", b"unquoted", b"kb/private", b"walked the coast", b"data-version"):
        assert word not in everything
    assert b"<mark>counted 120 otters in the bay</mark>" in everything
    otters.run("export", site, "--with-sources")
    everything = b"\n".join(files_of(site).values()).lower()
    assert b"unquoted" in everything and b"withheld" not in everything


def test_stored_html_and_svg_become_text_files(wiki, site):
    for path in ("raw/clip.html", "kb/map.svg"):
        wiki.write(path, "<p>Hello</p><script>alert(1)</script>")
    wiki.page("Map", "[[map.svg]]")
    wiki.run("export", site, "--with-sources")
    holders = [name for name, data in files_of(site).items() if b"<script>alert" in data]
    assert sorted(holders) == ["file/kb/map.svg.txt", "file/raw/clip.html.txt"]


def test_a_second_export_rewrites_only_what_changed(otters, site):
    otters.page("Gone", folder="old")
    otters.run("export", site)
    (site / "CNAME").write_text("wiki.example")
    times = {file: file.stat().st_mtime_ns for file in site.rglob("*")}
    assert otters.json("export", site)["written"] == 0
    assert times == {file: file.stat().st_mtime_ns for file in site.rglob("*")}
    before = files_of(site)
    otters.edit("kb/concepts/River.md", "flows", "flowed")
    assert otters.json("export", site, "--dry-run")["written"] == 2  # The page, and a shard.
    assert files_of(site) == before
    (otters.root / "kb/old/Gone.md").unlink()
    assert otters.json("export", site)["removed"] > 0
    after = files_of(site)
    assert after["page/kb/concepts/Otter.html"] == before["page/kb/concepts/Otter.html"]
    assert b"flowed" in after["page/kb/concepts/River.html"]
    assert "CNAME" in after and not (site / "page/kb/old").exists()


def test_a_folder_that_is_not_a_site_is_left_alone(otters, site):
    site.mkdir()
    (site / "index.html").write_text("Mine.")
    for folder, code in ((site, "not-a-site"), (".", "inside-wiki"), ("kb/site", "inside-wiki")):
        assert otters.json("export", folder, code=2)["error"]["code"] == code
    assert files_of(site) == {"index.html": b"Mine."}


def test_a_site_inside_the_wiki_stays_out_of_git(otters):
    before = otters.git("status", "--porcelain")
    otters.run("export", "site")
    assert otters.git("status", "--porcelain") == before
    assert otters.json("export", "site")["written"] == 0


def test_a_secret_is_not_exported(otters, site):
    otters.page("Deploy", f"Log in with {fake_key()}.")
    assert "kb/concepts/Deploy.md:6" in otters.json("export", site, code=1)["error"]["message"]
    assert not site.exists()


def test_a_folder_of_notes_exports_without_git_or_settings(folder, site):
    folder.write("a.md", "See [[b]].")
    folder.write("b.md", "Text.")
    assert folder.json("export", site)["pages"] == 2
    assert dead_links(site) == []


@pytest.mark.parametrize("comment", ["%%{}%%", "<!-- {} -->"])
def test_nothing_in_a_site_comes_from_a_comment(otters, site, comment):
    private, link = comment.format("PRIVATE"), comment.format("[[River]]")
    quotation = comment.format('"The weather was UNQUOTED throughout"')
    otters.write(
        "kb/Aside.md",
        f"---\ndescription: Shown {private}\n---\n## Head {private}\n\n"
        f"Open[^1] %%PRIVATE\n\nPRIVATE%% and shut.[^1] {link}\n\n`{comment.format('code')}`\n\n"
        f"[^1]: [[Source - Census]] {quotation}\n",
    )
    otters.run("export", site)
    files = files_of(site)
    everything = b"\n".join(data for name, data in files.items() if "static/" not in name).lower()
    assert b"private" not in everything and b"unquoted" not in everything
    assert b"Aside" not in files["page/kb/concepts/River.html"]
    code = LexborHTMLParser(files["page/kb/Aside.html"].decode()).css_first(".prose code")
    assert code.text() == comment.format("code")
    assert dead_links(site) == []


def test_the_app_still_follows_a_commented_link_after_an_export(otters, site, reader):
    otters.page("Aside", "Text. %%[[River]]%%")
    otters.run("export", site)
    assert "Aside" in reader.texts("page/kb/concepts/River.html", ".links a")

"""Nothing that is private, commented out or secret reaches an exported site."""

import io
import json
import os
import signal
import subprocess
import sys
import zipfile

import pytest
from harness import Folder, fake_key


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


def holders(site, word):
    """The files and folders whose name or content has the word, in any case."""
    return sorted(
        name
        for path in site.rglob("*")
        if word.lower() in (name := path.relative_to(site).as_posix()).lower()
        or (path.is_file() and word.lower().encode() in path.read_bytes().lower())
    )


def test_a_private_page_is_in_no_view_search_embed_graph_or_list(wiki, site):
    wiki.write("kb/zebrafinch.png", b"\x89PNG")
    body = "## Pay\n\nZebrafinch earns most. [[Open]] ![[zebrafinch.png]] #zebrafinch"
    fields = {"type": "zebrafinch", "description": "Zebrafinch", "aliases": "[Wages]"}
    wiki.page("Zebrafinch pay", body, folder="zebrafinch", publish="false", **fields)
    wiki.page("Open", "![[Wages]] ![[Wages#Pay]] [[Zebrafinch pay|Herons]] wade.")
    wiki.publish()
    assert "left out 1 page: 1 private or draft" in wiki.run("export", site, "--with-sources").out
    assert holders(site, "zebrafinch") == []
    assert "page/kb/concepts/Open.html" in holders(site, "Herons")


def test_a_page_is_private_however_its_header_is_typed(folder, site):
    headers = [
        *(
            f"---\n{line}\n---\n"
            for line in (
                *("publish: false", "draft: true", "private: true", "published: false"),
                *("Publish: No", 'draft: "true"', "private: yes # for now", "draft:\n  true"),
                *("publish:false", "title: a: b: [\ndraft: true", "publish: true\ndraft: true"),
                *("draft: false\ndraft: true", "title: x\npublish:false", "draft: [true]"),
            )
        ),
        "\ufeff---\r\ndraft: true\r\n---\r\n",
        "---\rdraft: true\r---\r",
        "\n---\ndraft: true\n---\n",
        "---\ndraft: true\n\n",
        "```yaml\n---\ndraft: true\n---\n```\n",
        "+++\ndraft = true\n+++\n",
        "tags:: pay\nprivate:: true\n\n",
    ]
    for number, header in enumerate(headers):
        folder.write(f"zebrafinch {number}.md", f"{header}Text.\n")
    folder.write("zebrafinch wide.md", "---\ndraft: true\n---\nText.".encode("utf-16"))
    folder.write("zebrafinch cafe.md", "---\ndraft: true\n---\nCafé.".encode("latin-1"))
    folder.write("a.md", "---\npublish: true\ndraft: false\nprivate:\n---\ndraft: true\n")
    folder.write("b.md", "Hugo skips a page with this line:\n\ndraft: true\n")
    folder.write("c.md", "---\ncompany:\n  private: true\n---\nText.")
    exported = folder.json("export", site)
    assert holders(site, "zebrafinch") == []
    assert (exported["pages"], exported["left_out"]["private"]) == (3, len(headers) + 2)


def test_a_page_that_becomes_private_leaves_the_site(wiki, site):
    wiki.page("Open")
    wiki.page("Zebrafinch")
    wiki.run("export", site)
    assert holders(site, "zebrafinch")
    wiki.page("Zebrafinch", draft="true")
    wiki.run("export", site)
    assert holders(site, "zebrafinch") == []


def test_templates_stay_out_but_a_page_about_templates_does_not(folder, site):
    folder.write("wikitool.toml", 'templates = ["forms"]\n[types.person]\ntemplate = "person.md"\n')
    folder.write(".obsidian/templates.json", '{"folder": "Vorlagen"}')
    for path in ("forms/a.md", "person.md", "Vorlagen/b.md", "_templates/c.md"):
        folder.write(path, "Zebrafinch {{title}}" if "_" in path else "Zebrafinch")
    folder.write("templates/Jinja.md", "Write `{{ name }}`.")
    exported = folder.json("export", site)
    assert holders(site, "zebrafinch") == []
    assert (exported["pages"], exported["left_out"]["template"]) == (1, 4)


@pytest.mark.parametrize("clip", ["raw/clip.md", "raw/CLIP.MD"])
def test_the_sources_of_private_pages_stay_out(wiki, site, clip):
    record = wiki.source("Zebrafinch pay", "Zebrafinch earns most.")
    wiki.edit(record["page"], "type: source\n", "type: source\nprivate: true\n")
    wiki.write(clip, "Zebrafinch again. ![](zebrafinch.png)")
    wiki.write("raw/zebrafinch.png", b"\x89PNG")
    wiki.write("raw/diary.md", "---\nprivate: true\n---\nZebrafinch.")
    wiki.write("raw/talk.txt", "Zebrafinch, in another tool's wiki.")
    wiki.page("Talk", type="source", source_file="raw/talk.txt", private="true")
    wiki.write("raw/shared.txt", "Herons wade.")
    wiki.page("Notes", f"[[{clip}]] [[raw/shared.txt]]", draft="true")
    wiki.page("Open", "[[raw/shared.txt]] [[raw/diary.md]]")
    wiki.run("export", site, "--with-sources")
    assert holders(site, "zebrafinch") == []
    assert "file/raw/shared.txt" in holders(site, "Herons wade")


def test_a_hand_written_index_and_log_do_not_tell_of_a_private_page(folder, site):
    folder.write("Zebrafinch.md", "---\nprivate: true\n---\nText.")
    folder.write("Open.md", "See the [[log]].")
    folder.write("index.md", "- [[Open]]: herons\n- [[Zebrafinch]]: what zebrafinch earns\n")
    folder.write("log.md", "Added what zebrafinch earns.")
    folder.run("export", site)
    assert holders(site, "zebrafinch") == []
    assert "page/index.html" in holders(site, "herons")


def test_a_link_to_a_private_page_does_not_lead_to_its_namesake(folder, site):
    folder.write("a/Plan.md", "---\nprivate: true\n---\nText.")
    folder.write("b/Plan.md", "Another plan.")
    folder.write("a/Open.md", "![[Plan]]")
    folder.run("export", site)
    html = (site / "page/a/Open.html").read_text()
    assert "Another plan" not in html and "unshown-link" in html


@pytest.mark.parametrize("is_in_ignoring_repository", [False, True])
def test_ignored_files_stay_out_without_a_repository(tmp_path, site, is_in_ignoring_repository):
    home, notes = Folder(tmp_path / "home"), Folder(tmp_path / "home/notes/wiki")
    if is_in_ignoring_repository:
        home.git("init", "-q")
        home.write(".gitignore", "*\n")
    notes.write(".gitignore", "\ufeffbroken\\\r\nmine/\r\n!mine/a.md\r\n*.png\r\n")
    notes.write("deep/.gitignore", "*.md\n!kept.md\n")
    for path in ("mine/a.md", "mine/more/b.md", "deep/c.md", "d.png"):
        notes.write(path, "Zebrafinch")
    notes.write("deep/kept.md", "![[d.png]] ![[a]]")
    exported = notes.json("export", site)
    assert holders(site, "zebrafinch") == []
    assert (exported["pages"], exported["left_out"]["ignored"]) == (1, 3)


def test_nothing_is_exported_when_git_cannot_say_what_it_ignores(wiki, site):
    wiki.page("Open")
    wiki.write(".git/index", "damaged")
    wiki.run("export", site, code=5)
    assert not site.exists()


def word_file(text):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    body = f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body>"
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("[Content_Types].xml", "<Types/>")
        package.writestr(
            "word/document.xml", f'<w:document xmlns:w="{namespace}">{body}</w:document>'
        )
    return data.getvalue()


@pytest.mark.parametrize(
    ("path", "body", "fields"),
    [
        ("kb/config.txt", "[[config.txt]]", {}),
        ("kb/config.txt", "Text.", {"resource": "config.txt"}),
        ("kb/config.txt", "Text.", {"origin": "[{raw: config.txt}]"}),
        ("kb/clipped.txt", "Text.", {}),
        ("kb/map.svg", "![[map.svg]]", {}),
        ("kb/map.svg", '<img src="../map.svg">', {}),
        ("kb/keys.docx", "[[keys.docx]]", {}),
        ("raw/keys.txt", "Text.", {}),
    ],
)
def test_export_refuses_each_secret_that_publish_refuses(wiki, site, path, body, fields):
    text = f"Log in with {fake_key()} today."
    wiki.write(path, word_file(text) if path.endswith(".docx") else text)
    wiki.page("Open", body, **fields)
    wiki.write("raw/clip.md", "See [the settings](../kb/clipped.txt).")
    assert "secret" in [each["rule"] for each in wiki.publish("--dry-run", code=1)["findings"]]
    error = wiki.json("export", site, "--with-sources", code=1)["error"]
    assert error["code"] == "secret" and path in error["message"]
    assert fake_key() not in json.dumps(error)
    assert not site.exists()


def test_a_secret_that_is_allowed_or_stays_out_does_not_stop_an_export(wiki, site):
    wiki.page("Mine", f"{fake_key('b')} [[mine.txt]]", private="true")
    wiki.write("kb/mine.txt", fake_key("b"))
    wiki.write("raw/keys.txt", fake_key("b"))
    wiki.page("Open", "[[sample.txt]]")
    wiki.write("kb/sample.txt", fake_key())
    fingerprint = wiki.json("export", site, code=1)["error"]["hint"].split('"')[1]
    wiki.write("wikitool.toml", f'[secrets]\nallow = ["{fingerprint}"]\n')
    wiki.run("export", site)
    assert holders(site, fake_key()) == ["file/kb/sample.txt"]
    assert holders(site, fake_key("b")) == []


def test_a_comment_stays_out_wherever_it_starts_and_ends(folder, site):
    pages = [
        "Before. <!-- zebrafinch\n\nzebrafinch --> Herons.",
        "- Before <!-- zebrafinch\n- zebrafinch\n\n# Zebrafinch\n\n--> Herons.",
        "<div>\n<!-- zebrafinch\n\nzebrafinch -->\n</div>\n\nHerons.",
        "> <!-- zebrafinch\n\nzebrafinch --> Herons.",
        "Before <!-- zebrafinch\n\n    zebrafinch -->\n\nHerons.",
        "Before %% zebrafinch\n```\nzebrafinch %%\n\nHerons.",
        "Herons.\n\n%%\nzebrafinch, never closed",
        "Up 5%% and `<!--`. Herons. `-->`",
        "---\ntitle: A %%zebrafinch%%\nnote: b <!-- zebrafinch -->\n---\nHerons.",
    ]
    for number, text in enumerate(pages):
        folder.write(f"{number}.md", text)
    folder.write("latin.md", "Café <!-- zebrafinch\n\nzebrafinch --> Herons.".encode("latin-1"))
    folder.run("export", site)
    assert holders(site, "zebrafinch") == []
    assert sum(name.startswith("page/") for name in holders(site, "Herons")) == len(pages) + 1


def test_what_an_author_hid_from_readers_stays_out(wiki, site):
    hidden = [
        "A <span hidden>zebrafinch <span>zebrafinch</span> zebrafinch</span>. Herons.",
        "<DIV Style='color: red; DISPLAY : none'>\n\n# Zebrafinch\n\n</DIV>\n\nHerons.",
        '> <p style="visibility:hidden">\n> zebrafinch\n> </p>\n\nHerons.',
        '<table><tr hidden=""><td>zebrafinch</td></tr><tr><td>Herons</td></tr></table>',
        '<img hidden src="../zebrafinch.png"> Herons.',
        "A <span hidden>zebrafinch, never closed\n\nHerons.",
        "Herons.\n\n<div hidden>\n\nzebrafinch, never closed",
        "{% comment %}\nzebrafinch %%\n\n![[zebrafinch.png]]\n{% endcomment %}\nHerons.",
        "A {%- comment -%} zebrafinch {%- endcomment -%} {% # zebrafinch %} Herons.",
        "A {# zebrafinch #} {/* zebrafinch */} Herons.",
        "- #+BEGIN_COMMENT\n  zebrafinch\n  #+END_COMMENT\n- Herons.",
        "[//]: # (zebrafinch)\n\nHerons.",
        '<style>.k, a::after { display: none }</style>\n\n<b class="a k">zebrafinch</b> Herons.',
        "<p id=k>zebrafinch</p>\n\nHerons.\n<STYLE><!--\np#k{visibility:hidden}--></STYLE>",
        "<style>.k p{display:none}</style>\n<div class=k>\n\nzebrafinch\n\n</div>\n\nHerons.",
        "<style>@media screen{b{>i{display:none}}}</style>\n\n<b><i>zebrafinch</i>Herons</b>",
        "<style>b:not(:focus-within){display:none}</style>\n\n<b>zebrafinch</b> Herons",
        "<style>.k{display:none}</style>\n\nHerons <textarea> <td class=k>zebrafinch</td>",
        '<span class="note hidden">zebrafinch</span> <template>zebrafinch</template> Herons.',
    ]
    shown = [
        "`<span hidden>` Herons `</span>`, `{% comment %}` Egrets `{% endcomment %}`.",
        '<span title="a hidden cost" aria-hidden="true">Herons</span> Egrets.',
        '<div hidden="until-found" style="overflow: hidden">Herons</div>\n\nEgrets.',
        "## Herons {#herons}\n\nEgrets #}",
        "`<style>.k{display:none}</style>` <b class=k>Herons</b> <b class=hidden-cost>Egrets</b>",
        "<style>@media print{b{display:none}} /* b{display:none} */</style>\n<b>Herons Egrets",
        "<style>.a .k,.k::after{display:none}</style>\n\n<b class=k>Herons</b> Egrets",
    ]
    wiki.write("kb/zebrafinch.png", b"\x89PNG")
    for number, text in enumerate([*hidden, *shown]):
        wiki.write(f"kb/concepts/Bird {number}.md", f"---\ntype: concept\n---\n{text}\n")
    wiki.page("Fields", "Herons.", description="A <i hidden>zebrafinch</i> {/* zebrafinch */}")
    wiki.run("index", "rebuild")
    wiki.run("export", site)
    assert holders(site, "zebrafinch") == []
    for word, count in (("Herons", len(hidden) + len(shown) + 1), ("Egrets", len(shown))):
        pages = [name for name in holders(site, word) if name.startswith("page/")]
        assert sum("index" not in name for name in pages) == count


def test_the_wikis_own_style_sheets_hide_text_too(folder, site):
    folder.write(
        "a.md", "<b class=one>Zebrafinch</b> <b class=two>Avocet</b> <b class=off>Heron</b>"
    )
    folder.write(".obsidian/snippets/on.css", ".one { display: none !important; }")
    folder.write(".obsidian/snippets/off.css", ".off { display: none; }")
    folder.write(".obsidian/appearance.json", '{"enabledCssSnippets": ["on"]}')
    folder.run("export", site)
    assert not holders(site, "zebrafinch") and holders(site, "avocet")
    folder.write("styles/extra.css", "\ufeff.two{display:none}")
    folder.run("export", site)
    assert not holders(site, "avocet") and holders(site, "heron")


def test_the_result_names_each_sheet_that_removed_text_from_a_page(wiki, site):
    wiki.write("any/place/look.css", ".answer { display: none }")
    wiki.write("idle.css", ".menu { display: none }")
    birds = wiki.page("Birds", "<b class=answer>Zebrafinch</b> <b>Heron</b>")
    other = wiki.page("Other", "<style>i { display: none }</style>\n\nEgret <i>Zebrafinch</i>")
    named = wiki.json("export", site)["hidden_by_sheets"]
    assert named == {birds: ["any/place/look.css"], other: [other]}
    assert not holders(site, "zebrafinch") and holders(site, "heron") and holders(site, "egret")
    said = wiki.run("export", site).text
    assert f"{birds}: left out what is hidden by the styles in any/place/look.css" in said


KILLED_EXPORT = """
import os, signal, sys
from pathlib import Path
from wikitool.web.export.export import export
from wikitool.wiki.handle import WikiHandle

def progress(done, total, label):
    if done == 2:
        os.kill(os.getpid(), signal.SIGKILL)

export(WikiHandle(sys.argv[1]), Path(sys.argv[2]), progress=progress)
"""


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_pages_deleted_after_a_killed_export_leave_the_site(folder, site):
    folder.write("open.md", "Text.")
    folder.run("export", site)
    (site / "page/mine.html").write_text("Mine.")
    files = [folder.write(f"a zebrafinch/{number}.md", "Zebrafinch") for number in range(3)]
    killed = subprocess.run([sys.executable, "-c", KILLED_EXPORT, folder.root, site], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert "page/a zebrafinch/0.html" in holders(site, "zebrafinch")
    for file in files:
        file.unlink()
    folder.run("export", site)
    assert holders(site, "zebrafinch") == []
    assert (site / "page/mine.html").read_text() == "Mine."


@pytest.mark.parametrize("name", ["https://zoo.example/pay", "pay"])
def test_a_source_that_only_a_private_page_cites_by_address_or_name_stays_out(wiki, site, name):
    wiki.write("raw/pay.md", "---\nurl: https://zoo.example/pay\n---\nZebrafinch earns most.\n")
    wiki.page("Pay", draft="true", sources=f"[{name}]")
    wiki.run("export", site, "--with-sources")
    assert holders(site, "zebrafinch") == []

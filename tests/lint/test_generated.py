import re

import yaml
from harness import page

from wikitool.layout import MARKER


def test_an_index_goes_stale_and_a_rebuild_mends_it(wiki):
    wiki.page("Otter (river)", description="'Eats [[Fish|fish]] <b>'")
    before = wiki.contents()
    assert wiki.json("index", "rebuild", "--check", code=1)["changed"] == [
        "kb/concepts/INDEX.md",
        "kb/index.md",
    ]
    assert wiki.contents() == before and len(wiki.findings("stale-index")) == 2
    wiki.run("index", "rebuild")
    assert wiki.read("kb/concepts/INDEX.md").endswith(
        "* [Otter (river)](Otter%20%28river%29.md) - Eats fish \\<b>\n"
    )
    assert not wiki.findings("stale-index") and wiki.findings("orphan")
    (wiki.root / "kb/concepts/Otter (river).md").unlink()
    wiki.run("index", "rebuild")
    assert not wiki.has("kb/concepts/INDEX.md")


def test_the_wiki_is_an_open_knowledge_format_bundle(wiki):
    wiki.source("Notes", "Text.")
    wiki.page("Otter", "[[Dam]]")
    wiki.page("Dam", folder="entities/built")
    wiki.publish()
    for file in wiki.root.glob("kb/**/*.md"):
        if file.name not in ("index.md", "log.md"):
            assert yaml.safe_load(file.read_text().split("---\n")[1])["type"]
    header, listing = wiki.read("kb/index.md").split(f"---\n{MARKER}\n")
    assert header == '---\nokf_version: "0.2"\n'
    assert all(
        re.fullmatch(r"|# .+|\* \[.+\]\(\S+\)( - .+)?", line) for line in listing.splitlines()
    )
    assert re.search(r"\n## \d{4}-\d\d-\d\d\n\n\* Update ", wiki.read("kb/log.md"))


def test_the_top_index_stays_under_8_kb(wiki):
    for number in range(200):
        wiki.page(
            f"Page {number}", f"[[Top {number}]]", folder=f"folder {number}", updated="2026-01-01"
        )
        wiki.write(f"kb/Top {number}.md", page(f"Top {number}", description="河" * 400))
    wiki.run("index", "rebuild")
    index = wiki.read("kb/index.md")
    assert 4000 < len(index.encode()) <= 8000 and " of 200)" in index


def test_a_hand_written_index_is_never_overwritten_or_shadowed(wiki):
    mine = {
        "kb/index.md": "Mine.",
        "kb/concepts/Index.md": "Mine too.",
        "kb/entities/INDEX.md": "And mine.",
        "kb/log.md": "My log.",
    }
    for path, text in mine.items():
        wiki.write(path, text)
    wiki.page("Otter")
    wiki.page("Dam", folder="entities")
    assert "--adopt" in wiki.run("index", "rebuild").out
    assert not wiki.findings("stale-index")
    assert set(mine) <= set(wiki.publish()["gate"]["counted"])
    assert {path: wiki.read(path) for path in mine} == mine
    assert "INDEX.md" not in [file.name for file in (wiki.root / "kb/concepts").iterdir()]


def test_adopting_keeps_summaries_entries_and_the_text_itself(folder):
    index, log = (
        "# Mine\nAn introduction.\n- [[Otter]] — Eats fish\n",
        "# Log\n## [2020-01-02] ingest | Otters\nTwo pages.\n",
    )
    folder.write("wiki/animals/Otter.md", "Text.")
    folder.write("wiki/index.md", index)
    folder.write("wiki/log.md", log)
    assert "wiki/index.md, wiki/log.md" in folder.run("init").out
    folder.run("index", "rebuild", "--adopt")
    folder.pages(8)
    refused = folder.publish(code=3)["gate"]
    assert [file["change"] for file in refused["files"]] == ["renamed"] * 2 + ["added"] * 8
    folder.publish("--confirm", refused["token"])
    folder.run("verify", "HEAD~", "HEAD")
    assert (folder.read("wiki/index.kept.md"), folder.read("wiki/log.kept.md")) == (index, log)
    assert "[Otter](Otter.md) - Eats fish" in folder.read("wiki/animals/INDEX.md")
    assert folder.read("wiki/log.md").endswith("## 2020-01-02\n\n* ingest | Otters\n* Two pages.\n")
    assert folder.json("index", "rebuild", "--check")["hand_written"] == []
